"""`Counts`: what a `Pairwise` stores, by position and in whole units. Methods get it from `counts_of`.

The counts are a matrix or a list of the pairs that met, whichever the data suit. Only `matrix`, `wins` and
`ties` always take a cell for every pair; the other members cost what the stored form does.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rankwise._core import ballots
from rankwise._types import Array, Floats, Ints
from rankwise.data.amounts import Amounts, fits, rounded, slack, to_amounts
from rankwise.data.labels import frozen, ranks_of
from rankwise.data.shipping import Shipped

MAX_PAIRWISE_ITEMS = 20_000
"""The most items of a matrix of pairs, which then takes 3.2 GB."""

SPARSE_FROM, SPARSE_CELLS = 100, 16
"""Counts are a list from this many items on, if a matrix would have this many cells for each comparison."""

MAX_LISTED_PAIRS = 200_000_000
"""The most comparisons that are counted as a list, which then takes about as much as the largest matrix."""

BLOCK_ROWS = 32
"""Rows of a matrix taken at a time: more make fewer calls; fewer keep the matching columns in cache."""


def check_pair_count(n_items: int) -> None:
    if n_items == 0:
        raise ValueError("there are no items; give at least one")
    if n_items > MAX_PAIRWISE_ITEMS:
        raise ValueError(
            f"{n_items:,} items are past the limit of {MAX_PAIRWISE_ITEMS:,} for a table of all pairs; "
            "keep only the items that matter, such as each ballot's first few"
        )


def is_sparse(n_items: int, comparisons: int) -> bool:
    few = n_items > MAX_PAIRWISE_ITEMS or SPARSE_CELLS * comparisons < n_items**2
    return n_items >= SPARSE_FROM and few and comparisons <= MAX_LISTED_PAIRS


def with_mirror(matrix: Array) -> Iterator[tuple[slice, Array, Array]]:
    """Some rows, their cells, and the same cells of the transpose. Ctrl-C gets through between blocks."""
    for start in range(0, len(matrix), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        yield rows, matrix[rows], np.ascontiguousarray(matrix[:, rows]).T


def mirror(matrix: Array) -> Array:
    """The transpose as a new array."""
    flipped = np.empty(matrix.shape, matrix.dtype)
    for rows, _, cells in with_mirror(matrix):
        flipped[rows] = cells
    return flipped


class Edges(NamedTuple):
    """The pairs that met, in increasing order, with the weight of each outcome for the first of the two."""

    first: Ints
    second: Ints
    won: Array
    lost: Array
    tied: Array

    @property
    def met(self) -> Floats:
        return np.asarray(self.won + self.lost + self.tied, dtype=np.float64)

    def per_item(self, n: int, of_first: Array, of_second: Array | None = None) -> Floats:
        """Each item's sum over its pairs; by default a pair gives both items the same."""
        other = of_first if of_second is None else of_second
        return np.asarray(np.bincount(self.first, of_first, n) + np.bincount(self.second, other, n), float)


def _within_limits(wins: Amounts, most: int) -> tuple[Amounts, Array | None]:
    """Counted units, none above ``most``, on a grid that the core takes; and their values, if it is new."""
    if wins.exact and fits(wins.units, most, ballots.MAX_TOTAL):
        return wins, None
    values = wins.values(wins.units)
    if values.dtype.kind != "f":
        return to_amounts(values, "the counts", ballots.MAX_TOTAL), values
    return rounded(values, ballots.MAX_TOTAL), values


@dataclass(frozen=True, repr=False, eq=False)
class Counts(Shipped, ABC):
    n: int
    amounts: Amounts
    """The wins as integers, in the stored form. Outside this module only its unit is of use."""
    given: Array | None
    """The wins in the same form, where `amounts` had to round them."""

    @property
    def exact(self) -> bool:
        return self.amounts.exact

    @property
    def whole(self) -> bool:
        """Whether the wins and the ties are whole numbers."""
        return self.exact and self.amounts.scale == 1 and not self._fractional_ties

    @property
    def _fractional_ties(self) -> bool:
        tied = getattr(self, "tied", None)
        return isinstance(tied, np.ndarray) and tied.dtype.kind == "f"

    def value(self, units: int) -> int | float:
        """What a number of units is worth."""
        return self.amounts.value(units)

    @cached_property
    def total(self) -> int:
        """The units of all wins."""
        return int(self.amounts.units.sum())

    @property
    def slack(self) -> int:
        """The gap, in units, at which a search may stop."""
        return 0 if self.exact else slack(self.total)

    @cached_property
    def _values(self) -> Array:
        return self.amounts.values(self.amounts.units) if self.given is None else self.given

    @property
    @abstractmethod
    def matrix(self) -> Ints:
        """The wins in units, as the core's dense methods take them."""

    @property
    @abstractmethod
    def wins(self) -> Array: ...

    @property
    @abstractmethod
    def ties(self) -> Array: ...

    @property
    @abstractmethod
    def edges(self) -> Edges: ...

    @property
    @abstractmethod
    def met(self) -> Floats:
        """The weight of the comparisons that each item is in."""

    @property
    @abstractmethod
    def balanced(self) -> bool:
        """Whether all pairs met equally often, as when every voter judges every pair."""

    @property
    @abstractmethod
    def draws(self) -> bool | Floats: ...

    @property
    @abstractmethod
    def unavoidable(self) -> int:
        """The units that every order goes against: each pair's minority."""

    @abstractmethod
    def cost(self, order: list[int]) -> int:
        """The units that an order of positions goes against."""

    @abstractmethod
    def select(self, kept: Ints) -> "Counts":
        """The counts among the items at these positions."""


@dataclass(frozen=True, repr=False, eq=False)
class DenseCounts(Counts):
    tied: Array | tuple[Amounts, Ints | int] | None = None
    """The ties; or the counted wins, and the units that compared each pair or all; None without ties."""

    @classmethod
    def of(cls, wins: Array, ties: Array | None = None) -> "DenseCounts":
        """From private matrices with a zero diagonal."""
        amounts = to_amounts(wins, "wins", ballots.MAX_TOTAL)
        if ties is not None:
            tied = to_amounts(ties, "ties", ballots.MAX_TOTAL)
            ties = tied.values(tied.units)
        return cls(len(wins), amounts, None if amounts.exact else wins.astype(np.float64, copy=False), ties)

    @classmethod
    def counted(cls, wins: Amounts, met: Ints | int, most: int) -> "DenseCounts":
        """From counted units, none above ``most``, and the units that compared each pair."""
        return cls(len(wins.units), *_within_limits(wins, most), (wins, met))

    @property
    def matrix(self) -> Ints:
        return self.amounts.units

    @property
    def wins(self) -> Array:
        return frozen(self._values)

    @cached_property
    def ties(self) -> Array:
        if not isinstance(self.tied, tuple):
            return frozen(np.zeros(self.wins.shape, self.wins.dtype) if self.tied is None else self.tied)
        counted, met = self.tied
        tied = mirror(counted.units)
        tied += counted.units
        np.subtract(met, tied, out=tied)
        np.fill_diagonal(tied, 0)
        return frozen(counted.values(tied))

    def _meetings(self) -> Iterator[tuple[slice, Array]]:
        for rows, won, lost in with_mirror(self.wins):
            yield rows, won + lost if self.tied is None else won + lost + self.ties[rows]

    @property
    def _counted_alike(self) -> bool:
        return isinstance(self.tied, tuple) and isinstance(self.tied[1], int)

    @cached_property
    def edges(self) -> Edges:
        found = [
            np.argwhere(np.triu(met, rows.start + 1)) + np.array([rows.start, 0])
            for rows, met in self._meetings()
        ]
        first, second = np.ascontiguousarray(np.concatenate(found).T)
        won = self.wins[first, second]
        tied = np.zeros_like(won) if self.tied is None else self.ties[first, second]
        return Edges(first, second, won, self.wins[second, first], tied)

    @cached_property
    def met(self) -> Floats:
        if isinstance(self.tied, tuple) and isinstance(self.tied[1], int):
            return np.full(self.n, float(self.tied[0].value(self.tied[1])) * (self.n - 1))
        return np.concatenate([met.sum(axis=1, dtype=np.float64) for _, met in self._meetings()])

    @cached_property
    def balanced(self) -> bool:
        if self._counted_alike or self.n == 1:
            return True
        level = self.met[0] / (self.n - 1)
        # Sums of decimals differ in their last bits. The diagonal is the one cell of a row that may differ.
        uneven = (
            np.count_nonzero(abs(met - level) > 1e-12 * level) > len(met) for _, met in self._meetings()
        )
        return bool(level) and not any(uneven)

    @property
    def draws(self) -> bool | Floats:
        """For the core: True if the ties make all pairs meet alike, False if none, else their units."""
        if self.tied is None or self._counted_alike or not self.ties.any():
            return self._counted_alike
        return self.ties * float(self.amounts.scale)

    @cached_property
    def unavoidable(self) -> int:
        return sum(int(np.minimum(won, lost).sum()) for _, won, lost in with_mirror(self.matrix)) // 2

    def cost(self, order: list[int]) -> int:
        return ballots.cost(self.matrix, order)

    def select(self, kept: Ints) -> Counts:
        cells = np.ix_(kept, kept)
        amounts = self.amounts._replace(units=self.matrix[cells])
        given = None if self.given is None else self.given[cells]
        return DenseCounts(len(kept), amounts, given, None if self.tied is None else self.ties[cells])


@dataclass(frozen=True, repr=False, eq=False)
class SparseCounts(Counts):
    """`amounts` has two rows: the wins of each pair's first item, and those of its second."""

    first: Ints
    second: Ints
    tied: Array

    @classmethod
    def of_log(cls, n: int, winners: Array, losers: Array, drawn: Array, each: Amounts | None) -> Counts:
        """From single comparisons, which weigh 1 without ``each``. The result is dense if that suits it."""
        amounts = Amounts(np.ones(len(winners), np.int64)) if each is None else each
        winners, losers, most = winners.astype(np.int64), losers.astype(np.int64), int(amounts.units.sum())
        if not is_sparse(n, len(winners)):
            check_pair_count(n)
            wins, met = np.zeros((2, n * n), dtype=np.int64)
            np.add.at(wins, winners * n + losers, amounts.units * ~drawn)
            np.add.at(met, winners * n + losers, amounts.units)
            np.add.at(met, losers * n + winners, amounts.units)
            return DenseCounts.counted(amounts._replace(units=wins.reshape(n, n)), met.reshape(n, n), most)
        counted = np.flatnonzero(amounts.units) if each is not None else slice(None)
        keys = (np.minimum(winners, losers) * n + np.maximum(winners, losers))[counted]
        pairs, pair = np.unique(keys, return_inverse=True)
        outcomes: Ints = np.zeros(3 * len(pairs), dtype=np.int64)
        np.add.at(
            outcomes,
            np.where(drawn, 2, winners > losers)[counted] * len(pairs) + pair,
            amounts.units[counted],
        )
        outcomes = outcomes.reshape(3, -1)
        limited = _within_limits(amounts._replace(units=outcomes[:2]), most)
        return cls(n, *limited, pairs // n, pairs % n, amounts.values(outcomes[2]))

    @classmethod
    def of(cls, n: int, edges: Edges) -> Counts:
        """From pairs that each occur once, in any order and direction. The result may be dense."""
        first, second = np.minimum(edges.first, edges.second), np.maximum(edges.first, edges.second)
        rows = np.argsort(first * n + second, kind="stable")
        rows = rows[edges.met[rows] > 0]
        wins = np.where(first == edges.first, [edges.won, edges.lost], [edges.lost, edges.won])[:, rows]
        amounts, tied = (
            to_amounts(part, "the counts", ballots.MAX_TOTAL) for part in (wins, edges.tied[rows])
        )
        given = None if amounts.exact else wins.astype(np.float64)
        counts = cls(n, amounts, given, first[rows], second[rows], tied.values(tied.units))
        return counts if is_sparse(n, len(rows)) else counts._dense

    def _spread(self, upper: Array, lower: Array) -> Array:
        check_pair_count(self.n)
        matrix = np.zeros((self.n, self.n), upper.dtype)
        matrix[self.first, self.second], matrix[self.second, self.first] = upper, lower
        return matrix

    @cached_property
    def _dense(self) -> DenseCounts:
        amounts = self.amounts._replace(units=self._spread(*self.amounts.units))
        given = None if self.given is None else self._spread(*self.given)
        return DenseCounts(
            self.n, amounts, given, self._spread(self.tied, self.tied) if self.tied.any() else None
        )

    @property
    def matrix(self) -> Ints:
        return self._dense.matrix

    @property
    def wins(self) -> Array:
        return self._dense.wins

    @property
    def ties(self) -> Array:
        return self._dense.ties

    @property
    def edges(self) -> Edges:
        return Edges(self.first, self.second, self._values[0], self._values[1], self.tied)

    @cached_property
    def met(self) -> Floats:
        return self.edges.per_item(self.n, self.edges.met)

    @property
    def balanced(self) -> bool:
        return False

    @property
    def draws(self) -> bool | Floats:
        return self._dense.draws

    @property
    def unavoidable(self) -> int:
        return int(self.amounts.units.min(axis=0).sum())

    def cost(self, order: list[int]) -> int:
        ranks, (won, lost) = ranks_of(order), self.amounts.units
        return int(np.where(ranks[self.first] < ranks[self.second], lost, won).sum())

    def select(self, kept: Ints) -> Counts:
        if (np.diff(kept) < 0).any():
            return self._dense.select(kept)
        number = np.full(self.n, -1)
        number[kept] = np.arange(len(kept))
        first, second = number[self.first], number[self.second]
        rows = np.flatnonzero((first >= 0) & (second >= 0))
        amounts = self.amounts._replace(units=self.amounts.units[:, rows])
        given = None if self.given is None else self.given[:, rows]
        counts = SparseCounts(len(kept), amounts, given, first[rows], second[rows], self.tied[rows])
        return counts if is_sparse(len(kept), len(rows)) else counts._dense
