"""Pictures of bucket orders: what they cost, how they merge, and the pairs behind them."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

import numpy as np

from rankwise._types import Floats, Label
from rankwise.buckets.cuts import Frontier, frontier
from rankwise.buckets.merging import Agglomeration, agglomerate
from rankwise.buckets.objective import limited_pairs
from rankwise.buckets.order import Buckets, as_order
from rankwise.buckets.search import tiers
from rankwise.buckets.shape import log_extensions, shape_text
from rankwise.data.inputs import Data
from rankwise.data.labels import positions
from rankwise.plot.axes import axes, label

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

MOST_CUTS = 2048
"""The most cuts drawn behind a frontier: all those of 12 items, and beyond that a sample."""

MOST_NAMES = 80
"""With more items than this along an axis, only every few are named."""

ACCENT = "#d55e00"


def _name(axis: "Axis", items: Sequence[Label], rotation: float = 0) -> None:
    shown = range(0, len(items), math.ceil(len(items) / MOST_NAMES))
    size = 9 if len(shown) <= 30 else 7
    axis.set_ticks(shown, [label(items[place]) for place in shown], fontsize=size, rotation=rotation)


def _cloud(front: Frontier) -> Floats:
    """The distortion, decimal logarithm of the dimension plus one, and size of many cuts."""
    n, objective = len(front.consensus), front._objective
    if 2 ** (n - 1) <= MOST_CUTS:
        breaks = np.arange(2 ** (n - 1))[:, None] >> np.arange(n - 1) & 1
    else:
        random = np.random.default_rng(0)
        breaks = random.random((MOST_CUTS, n - 1)) < random.random((MOST_CUTS, 1)) ** 2
    sums, points = objective.rectangles(front._start.positions), []
    for row in breaks:
        ends = np.concatenate([[0], np.flatnonzero(row) + 1, [n]])
        units = int((sums[ends[:-1], ends[1:]] - sums[ends[:-1], ends[:-1]]).sum())
        digits = log_extensions(tuple(np.diff(ends).tolist())) / math.log(10)
        points.append((objective.value(units), digits, len(ends) - 1))
    return np.array(points).T


def dimension_distortion(
    data: Data | Frontier, chosen: Buckets | None = None, *, ax: "Axes | None" = None
) -> "Axes":
    """Dimension against distortion for the cuts of the consensus, with their frontier (thesis, Figure 6.1).

    Up to 12 items every cut is a point, coloured by its number of buckets; beyond, a fixed sample of 2,048.

    Parameters
    ----------
    data : Rankings, Pairwise or the result of `rankwise.buckets.frontier`
    chosen : BucketOrder or a result that holds one, optional
        The order to mark. It need not be a cut.
    ax : matplotlib.axes.Axes, optional

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.datasets.political_goals()
    >>> rw.plot.dimension_distortion(votes, rw.buckets.select(votes, max_dimension=3)).get_xlabel()
    'distortion'
    """
    front = data if isinstance(data, Frontier) else frontier(data)
    order = None if chosen is None else as_order(chosen)
    levels = None if order is None else order._levels(front.consensus)[np.argsort(front._start.positions)]
    ax = axes(ax, 7, 4.5)
    from matplotlib.ticker import MaxNLocator

    distortions, digits, sizes = _cloud(front)
    cloud = ax.scatter(
        distortions, digits, c=sizes, s=30 if len(sizes) < 100 else 10, alpha=0.7, linewidths=0
    )
    ax.figure.colorbar(cloud, ax=ax, label="buckets", ticks=MaxNLocator(integer=True, min_n_ticks=1))
    heights = [log_extensions(shape) / math.log(10) for shape in front.shapes]
    ax.step(front.distortions, heights, where="pre", color="black", linewidth=1.2, label="frontier")
    if order is not None and levels is not None:
        point = front._objective.of(levels), log_extensions(order.shape) / math.log(10)
        name = shape_text(order.shape) if len(order) <= 10 else f"{len(order)} buckets"
        ax.plot(*point, "*", color=ACCENT, markersize=16, markeredgecolor="white", label=f"chosen: {name}")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter("$10^{{{x:.0f}}}$")
    ax.set(xlabel="distortion", ylabel="dimension + 1")
    ax.legend(loc="upper right", frameon=False)
    return ax


def merge_tree(data: Data | Agglomeration, *, ax: "Axes | None" = None) -> "Axes":
    """The merges of `rankwise.buckets.agglomerate`, each drawn at the distortion that it leaves.

    The merges that were made are coloured, and the rest of the path is grey.

    Parameters
    ----------
    data : Rankings, Pairwise or the result of `rankwise.buckets.agglomerate`
    ax : matplotlib.axes.Axes, optional

    Examples
    --------
    >>> import rankwise as rw
    >>> merged = rw.buckets.agglomerate(rw.datasets.political_goals(), max_dimension=3)
    >>> rw.plot.merge_tree(merged).get_xlabel()
    'distortion left'
    """
    merged = data if isinstance(data, Agglomeration) else agglomerate(data)
    n = len(merged.consensus)
    ax = axes(ax, 7, 1.8 + 0.16 * min(n, MOST_NAMES))
    from matplotlib.collections import LineCollection

    # The point at which each bucket's branch ends, by the place where the bucket starts.
    tips = {place: (merged.initial_distortion, float(place)) for place in range(n)}
    forks = []
    for merge in merged.path:
        upper, lower = tips[merge.start], tips.pop(merge.middle)
        forks.append([upper, (merge.distortion, upper[1]), (merge.distortion, lower[1]), lower])
        tips[merge.start] = (merge.distortion, (upper[1] + lower[1]) / 2)
    colours = [ACCENT if step < merged.n_merges else "0.65" for step in range(len(forks))]
    ax.add_collection(LineCollection(forks, colors=colours))
    for start, end in list(pairwise(accumulate(merged.order.shape, initial=0)))[::2]:
        ax.axhspan(start - 0.5, end - 0.5, color="0.94", zorder=0)
    ax.axvline(merged.distortion, color="black", linestyle=":", linewidth=1)
    reach = merged.initial_distortion or 1
    ax.set(xlim=(merged.initial_distortion + 0.01 * reach, -0.03 * reach), ylim=(n - 0.5, -0.5))
    ax.set(xlabel="distortion left", title=merged.order.summary()[0] if len(merged.order) <= 10 else None)
    _name(ax.yaxis, merged.consensus)
    return ax


def pairwise_heatmap(data: Data, order: Buckets | None = None, *, ax: "Axes | None" = None) -> "Axes":
    """How often each item comes before each other one, with the buckets outlined.

    Parameters
    ----------
    data : Rankings or Pairwise
        At most 2,000 items.
    order : BucketOrder or a result that holds one, optional
        By default ``rankwise.buckets.tiers(data)``. Inside a bucket, items are sorted by their mean share.
    ax : matplotlib.axes.Axes, optional

    Examples
    --------
    >>> import rankwise as rw
    >>> len(rw.plot.pairwise_heatmap(rw.datasets.political_goals()).images)
    1
    """
    pairs = limited_pairs(data, "a heat map")
    buckets = tiers(pairs).order if order is None else as_order(order)
    places = np.array(positions(buckets.items, pairs.items, "the bucket order"))
    strengths = pairs.probabilities.sum(axis=1)
    places = places[np.lexsort((-strengths[places], buckets._levels(buckets.items)))]
    side = 4.5 + 0.1 * min(pairs.n_items, MOST_NAMES)
    ax = axes(ax, side + 1, side)
    from matplotlib.patches import Rectangle

    shares = pairs.probabilities[np.ix_(places, places)]
    image = ax.imshow(shares, cmap="RdBu", vmin=0, vmax=1, interpolation="nearest")
    ax.figure.colorbar(image, ax=ax, shrink=0.7, label="share with the row before the column")
    for start, size in zip(accumulate(buckets.shape, initial=0), buckets.shape, strict=False):
        corner = (start - 0.5, start - 0.5)
        ax.add_patch(Rectangle(corner, size, size, fill=False, linewidth=1.8, clip_on=False))
    names = [pairs.items[place] for place in places]
    _name(ax.xaxis, names, rotation=90)
    _name(ax.yaxis, names)
    return ax
