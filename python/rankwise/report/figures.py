"""The numbers and shapes behind the page's heat map and list of optima."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rankwise._types import Array, Ints, Label
from rankwise.consensus.optima import Optima
from rankwise.data.pairwise import Pairwise

STEPS = 5
"""Shades on each side of an even split."""

NEVER = 2 * STEPS + 1
"""The shade of a pair that was never compared."""

SHOWN_OPTIMA = 5


def _compared(pairs: Pairwise) -> Array:
    return np.asarray(pairs.wins + pairs.wins.T + pairs.ties)


class HeatMap(NamedTuple):
    """Square arrays whose rows and columns follow the consensus."""

    shares: Array
    shades: Ints
    """From 0, the row always loses, through `STEPS`, exactly even, to twice that; or `NEVER`."""

    def paths(self) -> dict[int, str]:
        """For each shade, an SVG path of one-unit strokes that covers its cells."""
        strokes: dict[int, list[str]] = {}
        for row, shades in enumerate(self.shades):
            starts = np.flatnonzero(np.diff(shades, prepend=-1))
            for start, length in zip(
                starts.tolist(), np.diff(starts, append=len(shades)).tolist(), strict=True
            ):
                strokes.setdefault(int(shades[start]), []).append(f"M{start} {row}h{length}")
        return {shade: "".join(parts) for shade, parts in sorted(strokes.items())}


def heat_map(pairs: Pairwise, rows: Ints) -> HeatMap:
    cells = np.ix_(rows, rows)
    shares = pairs.probabilities[cells]
    # Rounding away from the middle lets the slightest majority show its side.
    strength = np.clip(np.ceil(np.abs(shares - 0.5) * 2 * STEPS - 1e-9), 1, STEPS)
    shades = (STEPS + np.sign(pairs.margins[cells]) * strength).astype(np.int64)
    shades[_compared(pairs)[cells] == 0] = NEVER
    np.fill_diagonal(shades, STEPS)
    return HeatMap(shares, shades)


def ticks(n_places: int) -> list[int]:
    """Up to six round places to mark on an axis, the first among them."""
    step = next(
        step * 10**power for power in range(9) for step in (1, 2, 5) if 5 * step * 10**power >= n_places
    )
    return sorted({1, *range(step, n_places + 1, step)})


def other_optima(order: Sequence[Label], ties: Optima) -> list[list[tuple[Label, int, int]]]:
    """For the few listed optima nearest to ``order``: each item that moves, its place and its other place."""
    places = {item: place for place, item in enumerate(order, 1)}
    moves = (
        [(item, places[item], place) for place, item in enumerate(other, 1) if places[item] != place]
        for other in ties.orders
    )
    return sorted(filter(None, moves), key=lambda moved: (len(moved), moved[0][2]))[:SHOWN_OPTIMA]
