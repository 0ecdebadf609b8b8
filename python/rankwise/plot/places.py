"""The plot of what each place would cost an item."""

from typing import TYPE_CHECKING

import numpy as np

from rankwise.consensus.explain import Explanation
from rankwise.plot.axes import axes, label

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def place_costs(result: Explanation, *, ax: "Axes | None" = None) -> "Axes":
    """Draw the extra cost of giving an item each place or a better one, with a dot on the place that it has.

    Parameters
    ----------
    result : Explanation
        From `rankwise.explain` without ``place``.
    ax : matplotlib Axes, optional

    Examples
    --------
    >>> import rankwise as rw
    >>> ax = rw.plot.place_costs(rw.explain(rw.datasets.political_goals(), "Maintain order"))
    >>> ax.get_ylabel()
    'extra cost'
    """
    if not isinstance(result, Explanation):
        raise TypeError(f"expected the result of rankwise.explain, not a {type(result).__name__}")
    if result.extra_costs is None:
        raise ValueError("this explanation is of one place; call rankwise.explain without place")
    costs = np.array(result.extra_costs, dtype=float)
    places = np.arange(1, len(costs) + 1)
    ax = axes(ax, 7, 3.5)
    ax.bar(places, np.where(np.isfinite(costs), costs, np.nan), alpha=0.6)
    ax.plot(result.consensus_place, 0, "o", clip_on=False, zorder=3)
    ax.set(xlim=(0.4, len(costs) + 0.6), xlabel="this place or better", ylabel="extra cost")
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    notes = [f"{label(result.item)}, now in place {result.consensus_place:,}"]
    if forbidden := int(np.isinf(costs).sum()):
        notes.append(f"the rules allow no place above {forbidden + 1:,}")
    ax.set_title("; ".join(notes + ["not all proved"] * (not result.optimal)), fontsize="medium")
    return ax
