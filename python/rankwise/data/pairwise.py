"""`Pairwise`: how often each item came before each other one."""

from collections.abc import Iterable
from functools import cached_property
from itertools import product
from typing import Any, Self

import numpy as np

from rankwise._core import ballots
from rankwise._display import count
from rankwise._types import Array, Floats, Ints, Label
from rankwise.data import orders
from rankwise.data.amounts import Amounts, check_amounts, fits, rounded, to_amounts, to_weights
from rankwise.data.arrays import frame_of, is_frame, matrix, numeric, place
from rankwise.data.labels import as_list, check_items, frozen, is_blank, positions

MAX_PAIRWISE_ITEMS = 20_000
"""The most items whose pairs are counted: one matrix then takes 3.2 GB."""

TOLERANCE = 1e-9
"""With weights that are not decimals, costs are optimal to this share of the weight of all comparisons."""

TILE = 256
"""The side of the squares in which a matrix is transposed."""


def check_pair_count(n_items: int) -> None:
    if n_items == 0:
        raise ValueError("there are no items; give at least one")
    if n_items > MAX_PAIRWISE_ITEMS:
        raise ValueError(
            f"{n_items:,} items are past the limit of {MAX_PAIRWISE_ITEMS:,} for counting pairs; "
            "keep only the items that matter, such as each ballot's first few"
        )


def _mirror(square: Array) -> Array:
    """The transpose as a new array. Copied in tiles, a large one is read from the cache."""
    if len(square) <= TILE:
        return square.T.copy()
    mirror = np.empty(square.shape, square.dtype)
    for rows, columns in product([slice(at, at + TILE) for at in range(0, len(square), TILE)], repeat=2):
        mirror[rows, columns] = square[columns, rows].T
    return mirror


def _square(table: Any, name: str, items: Iterable[Label] | None) -> tuple[Array, tuple[Label, ...]]:
    """A private copy with a zero diagonal, its rows in the order of its columns."""
    values, labels = matrix(table, name, items)
    check_pair_count(len(labels))
    if is_frame(table):
        columns = as_list(frame_of(table, name).columns, "columns")
        rows = as_list(table.index, "index") if hasattr(table, "index") else columns
        if set(rows) != set(columns):
            if rows != list(range(len(rows))):
                raise ValueError(f"the rows and the columns of {name} name different items; make them agree")
            rows = columns
        if len(rows) == len(values) and set(labels) <= set(rows):
            values = values[[rows.index(label) for label in labels]]
        elif len(rows) == len(values):
            values = values[positions(columns, rows, "the columns")]
    if values.shape[0] != values.shape[1]:
        raise ValueError(
            f"{name} has shape {values.shape}; it must be square, with a row and column per item"
        )
    values = np.array(values, order="C")
    values.ravel()[:: len(values) + 1] = 0
    return values, labels


class Pairwise:
    """Pairwise counts: all that most methods need to know about the voters.

    Parameters
    ----------
    wins : array or data frame of shape (n_items, n_items)
        ``wins[i, j]`` is the weight of the voters who put ``i`` strictly before ``j``. The diagonal is
        ignored. Whole and decimal values are kept exactly.
    ties : array or data frame of shape (n_items, n_items), optional
        The weight of the voters who tie each pair; symmetric.
    items : list, optional
        The labels; by default a frame's columns, or ``0..n_items-1``.

    Examples
    --------
    >>> import rankwise as rw
    >>> pairs = rw.Pairwise([[0, 3], [1, 0]], items=["tea", "coffee"])
    >>> (pairs + pairs).margins.tolist()
    [[0, 4], [-4, 0]]
    """

    _items: tuple[Label, ...]
    _amounts: Amounts
    """The wins as integers, which is what the core takes."""
    _compared: Array | int | None
    """Each pair's wins either way plus its ties; one number if all pairs share it; None without ties."""
    _compared_in: Amounts

    def __init__(self, wins: Any, *, ties: Any = None, items: Iterable[Label] | None = None) -> None:
        values, self._items = _square(wins, "wins", items)
        self._amounts = to_amounts(values, "wins", ballots.MAX_TOTAL)
        self._compared = None
        if not self._amounts.exact:
            self.__dict__["wins"] = frozen(values.astype(np.float64, copy=False))
        if ties is not None:
            tied, _ = _square(ties, "ties", self._items)
            check_amounts(tied, "ties")
            if (tied != _mirror(tied)).any():
                index = np.argwhere(tied != tied.T)[0].tolist()
                raise ValueError(f"{place(index, 'ties')} differs from its mirror; ties must be symmetric")
            amounts = to_amounts(tied, "ties", ballots.MAX_TOTAL)
            self.__dict__["ties"] = frozen(amounts.values(amounts.units))

    @classmethod
    def _from_counts(cls, items: tuple[Label, ...], wins: Amounts, compared: Ints | int, most: int) -> Self:
        """From counted units, none above ``most``, and the units that compared each pair."""
        pairs = cls.__new__(cls)
        pairs._items, pairs._amounts, pairs._compared, pairs._compared_in = items, wins, compared, wins
        if not (wins.exact and fits(wins.units, most, ballots.MAX_TOTAL)):
            values = wins.values(wins.units)
            pairs._amounts = (
                to_amounts(values, "the counts", ballots.MAX_TOTAL)
                if values.dtype.kind != "f"
                else rounded(values, ballots.MAX_TOTAL)
            )
            pairs.__dict__["wins"] = frozen(values)
        return pairs

    @classmethod
    def from_comparisons(
        cls,
        winners: Iterable[Label],
        losers: Iterable[Label],
        *,
        draws: Any = None,
        weights: Any = None,
        items: Iterable[Label] | None = None,
    ) -> Self:
        """Count a log of comparisons.

        Parameters
        ----------
        winners, losers : lists of shape (n_comparisons,)
            The two items of each comparison.
        draws : list of bool of shape (n_comparisons,), optional
            True where the two drew.
        weights : list of shape (n_comparisons,), optional
        items : list, optional
            All the items; by default those named, sorted.

        Examples
        --------
        >>> import rankwise as rw
        >>> pairs = rw.Pairwise.from_comparisons(["a", "a"], ["b", "b"], draws=[False, True])
        >>> pairs.probabilities[0].tolist()
        [0.5, 0.75]
        """
        sides = as_list(winners, "winners"), as_list(losers, "losers")
        size = len(sides[0])
        if size != len(sides[1]) or size == 0:
            raise ValueError(
                f"got {size:,} winners and {len(sides[1]):,} losers; give one of each per comparison"
            )
        lists, seen = orders.encode(zip(*sides, strict=True))
        if len(lists.items) != 2 * size:
            raise TypeError("each winner and each loser must be one item, not a set")
        if blanks := [code for code, label in enumerate(seen) if is_blank(label)]:
            row = int(np.isin(lists.items, blanks).argmax()) // 2
            raise ValueError(f"comparison {row + 1} has a blank side; name both items or drop it")
        lists, labels = orders.number_items(lists, seen, items, "comparison")
        check_pair_count(n := len(labels))
        first, second = lists.items.astype(np.int64).reshape(-1, 2).T
        if (first == second).any():
            row = int((first == second).argmax())
            raise ValueError(f"comparison {row + 1} sets {labels[first[row]]!r} against itself; drop it")
        drawn = np.zeros(size, dtype=bool) if draws is None else numeric(draws, "draws")
        if drawn.shape != (size,) or not np.isin(drawn, (0, 1)).all():
            raise ValueError(f"draws must hold True or False for each of the {size:,} comparisons")
        amounts = (
            Amounts(np.ones(size, np.int64))
            if weights is None
            else to_weights(weights, size, "comparison")[1]
        )
        wins, met = np.zeros((2, n * n), dtype=np.int64)
        np.add.at(wins, first * n + second, amounts.units * (drawn == 0))
        np.add.at(met, first * n + second, amounts.units)
        np.add.at(met, second * n + first, amounts.units)
        counted = amounts._replace(units=wins.reshape(n, n))
        return cls._from_counts(labels, counted, met.reshape(n, n), int(amounts.units.sum()))

    @property
    def items(self) -> tuple[Label, ...]:
        """The labels, in the order of the rows and columns."""
        return self._items

    @property
    def n_items(self) -> int:
        return len(self._items)

    @cached_property
    def wins(self) -> Array:
        """The weight of the voters who put the row's item strictly before the column's."""
        return frozen(self._amounts.values(self._amounts.units))

    @cached_property
    def ties(self) -> Array:
        """The weight of the voters who tie each pair."""
        if self._compared is None:
            return frozen(np.zeros(self.wins.shape, self.wins.dtype))
        wins = self._compared_in.units
        tied = _mirror(wins)
        tied += wins
        np.subtract(self._compared, tied, out=tied)
        np.fill_diagonal(tied, 0)
        return frozen(self._compared_in.values(tied))

    @cached_property
    def margins(self) -> Array:
        """``wins - wins.T``."""
        losses = _mirror(self._amounts.units)
        return frozen(self._amounts.values(np.subtract(self._amounts.units, losses, out=losses)))

    @cached_property
    def probabilities(self) -> Floats:
        """The share of a pair's comparisons that the row's item wins, a tie counting half.

        It is 0.5 on the diagonal and for a pair that was never compared.
        """
        compared = self.wins + _mirror(self.wins) + self.ties
        shares = np.full(compared.shape, 0.5)
        return frozen(np.divide(self.wins + self.ties / 2, compared, out=shares, where=compared > 0))

    @property
    def exact(self) -> bool:
        """Whether the wins are whole or decimal numbers, so that costs and proofs carry no tolerance."""
        return self._amounts.exact

    @property
    def _slack(self) -> int:
        """The gap, in units, at which a search may stop: half the tolerance, the rest covering rounding."""
        return 0 if self.exact else int(TOLERANCE / 2 * int(self._amounts.units.sum()))

    def cost(self, order: Iterable[Label]) -> int | float:
        """The weight of the comparisons that ``order``, a list of all items best first, goes against."""
        return self._amounts.value(ballots.cost(self._amounts.units, positions(order, self._items)))

    def pairwise(self) -> Self:
        """This object, so that code can call ``pairwise()`` on either data type."""
        return self

    def __add__(self, other: "Pairwise") -> "Pairwise":
        """Both sets of counts, matched by label."""
        if not isinstance(other, Pairwise):
            return NotImplemented
        items = check_items(list(dict.fromkeys(self._items + other._items)))
        check_pair_count(len(items))
        position = {label: index for index, label in enumerate(items)}
        theirs = np.ix_(*[[position[label] for label in other._items]] * 2)

        def merge(own: Array, added: Array, name: str) -> Array:
            # Adding in decimal units keeps 0.1 + 0.2 at exactly 0.3.
            parts = [to_amounts(part, name, ballots.MAX_TOTAL) for part in (own, added)]
            scale = max(part.scale for part in parts)
            decimal = all(part.exact for part in parts) and scale * float(max(own.max(), added.max())) < 2**52
            if decimal:
                own, added = (part.units * int(scale // part.scale) for part in parts)
            total = np.zeros((len(items),) * 2, dtype=np.result_type(own, added))
            total[: len(own), : len(own)] = own
            total[theirs] += added
            return Amounts(total, scale).values(total) if decimal else total

        wins, ties = merge(self.wins, other.wins, "wins"), merge(self.ties, other.ties, "ties")
        return Pairwise(wins, ties=ties, items=items)

    def __radd__(self, other: object) -> "Pairwise":
        """Lets ``sum`` start from 0."""
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pairwise):
            return NotImplemented
        same_wins = self._items == other._items and np.array_equal(self.wins, other.wins)
        return same_wins and np.array_equal(self.ties, other.ties)

    def __repr__(self) -> str:
        total = self._amounts.value(int(self._amounts.units.sum()))
        return f"<Pairwise: {count(self.n_items, 'item')}, {count(total, 'decided comparison')}>"
