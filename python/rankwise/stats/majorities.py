"""Whether the majorities agree with each other, and by how much they win (thesis, 5.3)."""

from itertools import pairwise, permutations
from typing import Any, TypeAlias

import numpy as np

from rankwise._results import Result, result
from rankwise._types import Array, Floats, Label
from rankwise.data.inputs import Data, as_pairwise
from rankwise.rules.majority import majorities

Triple: TypeAlias = tuple[Label, Label, Label]

ROUNDING = 1e-12
"""Shares of a pair's voters that differ by less are equal."""


@result
class Transitivity(Result):
    """Which kinds of stochastic transitivity hold. ``p(a, b)`` is the share that prefers ``a`` to ``b``."""

    weak_violation: Triple | None
    """``(a, b, c)`` with ``p(a, b) >= 1/2`` and ``p(b, c) >= 1/2``, but ``p(a, c) < 1/2``."""
    strong_violation: Triple | None
    """The same, but with ``p(a, c)`` below the larger of ``p(a, b)`` and ``p(b, c)``."""
    drawn_pair: tuple[Label, Label] | None
    """Two items with ``p = 1/2``."""

    @property
    def weak(self) -> bool:
        """Whether the majorities have no cycle, even through draws. Copeland's order is then optimal."""
        return self.weak_violation is None

    @property
    def strict(self) -> bool:
        """Whether `weak` holds with no draw. The Kemeny consensus is then unique."""
        return self.weak and self.drawn_pair is None

    @property
    def strong(self) -> bool:
        """Whether majorities grow along every chain. Borda then gives a Kemeny consensus too."""
        return self.strong_violation is None

    def to_dict(self) -> dict[str, list[Any]]:
        found = (self.weak_violation, self.weak_violation or self.drawn_pair, self.strong_violation)
        return {
            "transitivity": ["weak", "strict", "strong"],
            "holds": [self.weak, self.strict, self.strong],
            "violated by": [None if items is None else ", ".join(map(str, items)) for items in found],
        }

    def summary(self) -> list[str]:
        return []


def _weak_violation(beats: Array) -> tuple[int, ...] | None:
    # If the relation is transitive, an item that is at least as good as another covers all that it covers.
    covers = beats >= 0
    sizes = covers.sum(axis=1)
    odd = covers & (sizes > sizes[:, None]) | (beats > 0) & (sizes == sizes[:, None])
    if not odd.any():
        return None
    a, b = divmod(int(odd.argmax()), len(beats))
    return a, b, int((covers[b] & ~covers[a]).argmax())


def _strong_violation(beats: Array, shares: Floats) -> tuple[int, ...] | None:
    """Given weak transitivity: the rows must fall along the order, and be equal where it has a draw."""
    for upper, lower in pairwise(np.argsort(-beats.sum(axis=1), kind="stable").tolist()):
        rises = shares[lower] - shares[upper]
        if beats[upper, lower] == 0:
            rises = np.abs(rises)
        if rises.max() > ROUNDING:
            for a, b, c in permutations((upper, lower, int(rises.argmax()))):
                if (
                    min(beats[a, b], beats[b, c]) >= 0
                    and shares[a, c] < max(shares[a, b], shares[b, c]) - ROUNDING / 2
                ):
                    return a, b, c
    return None


def transitivity(data: Data) -> Transitivity:
    """Test weak, strict and strong stochastic transitivity (Definition 5.4), in time quadratic in the items.

    A tie counts half for each side, and a pair that was never compared is a draw.

    Examples
    --------
    >>> import rankwise as rw
    >>> cycle = rw.Rankings.from_orders([["a", "b", "c"], ["b", "c", "a"], ["c", "a", "b"]])
    >>> found = rw.stats.transitivity(cycle)
    >>> found.weak, found.weak_violation
    (False, ('a', 'b', 'c'))
    """
    pairs = as_pairwise(data)
    beats = majorities(pairs)
    weak = _weak_violation(beats)
    strong = weak or _strong_violation(beats, pairs.probabilities)
    drawn = beats == 0
    np.fill_diagonal(drawn, False)

    def named(found: tuple[int, ...] | None) -> Any:
        return None if found is None else tuple(pairs.items[position] for position in found)

    pair = divmod(int(drawn.argmax()), pairs.n_items) if drawn.any() else None
    return Transitivity(named(weak), named(strong), named(pair))


def noise_margin(data: Data) -> float:
    """``h``, the least distance of a pair's share from 1/2: 0 if a pair is drawn or was never compared.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.stats.noise_margin(rw.Pairwise([[0, 3], [1, 0]]))
    0.25
    """
    pairs = as_pairwise(data)
    distances = np.abs(pairs.probabilities - 0.5) * (majorities(pairs) != 0)
    np.fill_diagonal(distances, 0.5)
    return float(distances.min())


def condorcet_winner(data: Data) -> Label | None:
    """The item that strictly beats every other one, or None.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.stats.condorcet_winner(rw.Rankings.from_orders([["a", "b", "c"], ["b", "c", "a"]], weights=[3, 2]))
    'a'
    """
    pairs = as_pairwise(data)
    victories = (majorities(pairs) > 0).sum(axis=1)
    return pairs.items[victories.argmax()] if victories.max() == pairs.n_items - 1 else None
