"""The plot of each item's plausible places."""

from typing import TYPE_CHECKING

import numpy as np

from rankwise._display import count
from rankwise._options import whole
from rankwise.plot.axes import axes, label
from rankwise.standings.result import Standings
from rankwise.stats.intervals import Bootstrap

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ROW_INCHES = 0.22

MAX_ROWS = 500
"""More labelled rows make a figure too tall to draw or read."""


def rank_intervals(result: Standings | Bootstrap, *, top: int = 60, ax: "Axes | None" = None) -> "Axes":
    """Draw each item's place as a dot on its plausible places, best first.

    Parameters
    ----------
    result : Standings or Bootstrap
        From `rankwise.rank` or `rankwise.stats.bootstrap`.
    top : int
        How many items to draw, at most 500. The title says so if some are left out.
    ax : matplotlib Axes, optional

    Examples
    --------
    >>> import rankwise as rw
    >>> ax = rw.plot.rank_intervals(rw.rank(rw.datasets.political_goals()))
    >>> ax.get_yticklabels()[0].get_text()
    'Fight rising prices'
    """
    if not isinstance(result, Standings | Bootstrap):
        raise TypeError(
            f"expected the result of rankwise.rank or stats.bootstrap, not a {type(result).__name__}"
        )
    shown = np.argsort(result.ranks)[: whole(top, "top", least=1, most=MAX_ROWS)]
    rows = np.arange(len(shown))
    ax = axes(ax, 7, 1.4 + ROW_INCHES * len(shown))
    ax.hlines(rows, result.low[shown], result.high[shown], linewidth=5, alpha=0.4, capstyle="round")
    ax.plot(rows + 1, rows, "o", markersize=5)
    ax.set_yticks(rows, [label(result.items[position]) for position in shown])
    ax.set_ylim(len(shown) - 0.5, -0.5)
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    worst = max(len(shown), int(result.high[shown].max()))
    ax.set_xlim(0.5 - worst / 100, worst * 1.01 + 0.5)
    ax.set_xlabel("rank (1 is best)")
    ax.grid(axis="x", alpha=0.3)
    notes = [f"{100 * result.confidence:g}% rank intervals"]
    if isinstance(result, Bootstrap):
        notes[0] += f", {count(result.n_resamples, 'resample')}"
        unproved = not result.exact or result.consensus.status not in ("optimal", "complete")
    else:
        notes += ["an estimate"] * (result.method == "estimate")
        unproved = not result.finished
    if len(shown) < len(result.items):
        notes.append(f"first {len(shown):,} of {len(result.items):,} items")
    if unproved:
        notes.append("not all proved optimal")
    ax.set_title("\n".join([notes[0], "; ".join(notes[1:])]).strip(), fontsize="medium")
    return ax
