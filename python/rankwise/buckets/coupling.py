"""Ballots seen through a bucket order: their projection, its cost, and what is left inside each bucket."""

import numpy as np

from rankwise._core import buckets as core
from rankwise._options import one_of
from rankwise._types import Array, Ints
from rankwise.buckets.objective import distortion_objective
from rankwise.buckets.order import Buckets, as_order
from rankwise.data.inputs import Data, as_pairwise, as_rankings
from rankwise.data.labels import positions
from rankwise.data.rankings import Rankings, ballots_of


def strict_ranks(data: object, method: str) -> tuple[Rankings, Ints]:
    """The ballots and their ranks, after refusing ties and gaps."""
    votes = as_rankings(data, method)
    places, n = ballots_of(votes).places(), votes.n_items
    # Tied items share the best of their places, so only a strict ballot has the full sum.
    flawed = places.sum(axis=1) != n * (n + 1) // 2
    if votes.unranked == "unknown":
        flawed |= ballots_of(votes).sizes < n
    if flawed.any():
        raise ValueError(
            f"{method} needs complete ballots without ties, but ballot {flawed.argmax() + 1} has a tie or a "
            "gap; keep only the strict ballots, with votes[mask]"
        )
    return votes, places


def _places(votes: Rankings) -> Array:
    """Ranks with NaN for an unknown item, while the items that a top-k ballot leaves out tie for last."""
    return votes.ranks if votes.unranked == "unknown" else ballots_of(votes).places()


def _rebuild(votes: Rankings, ranks: Array, items: tuple[object, ...]) -> Rankings:
    weights = votes.weights if ballots_of(votes).weighted else None
    return Rankings.from_ranks(
        ranks, items=items, weights=weights, unranked="unknown" if ranks.dtype.kind == "f" else None
    )


def project(votes: Rankings, order: Buckets) -> Rankings:
    """Sort each ballot by bucket, keeping its own order inside each: the optimal coupling (6.5).

    The result is a sample of the bucket distribution that is closest to the ballots. Ties inside a bucket,
    unknown items and weights are kept.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([list("cba")])
    >>> rw.buckets.project(votes, [{"a", "b"}, "c"]).orders
    [('b', 'a', 'c')]
    """
    votes = as_rankings(votes, "project")
    levels = as_order(order)._levels(votes.items)
    return _rebuild(votes, _places(votes) + levels * votes.n_items, votes.items)


def marginals(votes: Rankings, order: Buckets) -> tuple[Rankings, ...]:
    """For each bucket, how the ballots rank its items among themselves.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([list("cba"), list("acb")])
    >>> rw.buckets.marginals(votes, [{"a", "b"}, "c"])[0].orders
    [('b', 'a'), ('a', 'b')]
    """
    votes, order = as_rankings(votes, "marginals"), as_order(order)
    places = _places(votes)[:, positions(order.items, votes.items, "the bucket order")]
    parts = np.split(places, np.cumsum(order.shape)[:-1], axis=1)
    return tuple(_rebuild(votes, part, bucket) for part, bucket in zip(parts, order, strict=True))


def distortion(data: Data, order: Buckets, *, metric: str = "kendall") -> float:
    """The Wasserstein distance from the data to the closest distribution that respects a bucket order.

    Parameters
    ----------
    data : Rankings or Pairwise
    order : BucketOrder or list of buckets
    metric : {"kendall", "spearman"}
        ``"kendall"`` (6.7) is the number of pairs that a voter reverses across buckets, on average; a tie
        counts half, and so does a pair that nobody compared. ``"spearman"`` (6.22) is the mean sum of squared
        changes of rank under `project`, and needs complete ballots without ties.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([list("abc"), list("cba")])
    >>> rw.buckets.distortion(votes, [{"a", "b"}, "c"])
    1.0
    >>> rw.buckets.distortion(votes, [{"a", "b"}, "c"], metric="spearman")
    3.0
    """
    if one_of(metric, "metric", ("kendall", "spearman")) == "spearman":
        votes, ranks = strict_ranks(data, "the Spearman distortion")
        moves = (project(votes, order).ranks - ranks).astype(np.float64)
        return float(np.average(np.einsum("ij,ij->i", moves, moves), weights=votes.weights))
    pairs = as_pairwise(data)
    levels = as_order(order)._levels(pairs.items)
    if pairs.n_items > core.MAX_ITEMS:
        return float(pairs.probabilities.sum(where=levels[:, None] > levels))
    return distortion_objective(pairs).of(levels)
