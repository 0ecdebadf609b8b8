"""`Pairwise`: how often each item came before each other one."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

import numpy as np

from rankwise._core.ballots import MAX_TOTAL
from rankwise._display import count
from rankwise._types import Array, Floats, Ints, Label, OrderLike
from rankwise.data.amounts import Amounts, check_amounts, to_amounts
from rankwise.data.arrays import frame_of, is_frame, matrix, place
from rankwise.data.battles import Battles, read_battles
from rankwise.data.counts import Counts, DenseCounts, Edges, SparseCounts, check_pair_count, mirror
from rankwise.data.labels import as_list, check_items, frozen, positions
from rankwise.data.shipping import Shipped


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


def _sparse(wins: Any, ties: Any, items: Iterable[Label] | None) -> tuple[Counts, tuple[Label, ...]]:
    """From SciPy's sparse matrices, whose repeated entries add up."""
    from scipy.sparse import csr_array, triu

    won: Any = csr_array(wins)
    if won.ndim != 2 or not 0 < (n := won.shape[0]) == won.shape[1]:
        raise ValueError(f"wins has shape {won.shape}; it must be square, with a row and column per item")
    labels = check_items(items, n)
    tied: Any = csr_array((n, n), dtype=np.int64) if ties is None else csr_array(ties)
    if tied.shape != won.shape or (tied != tied.T).nnz:
        raise ValueError("ties must be symmetric, and have the shape of wins")
    for name, part in ("wins", won), ("ties", tied):
        if part.dtype.kind not in "biuf":
            raise TypeError(f"{name} must hold real numbers, not {part.dtype}")
        check_amounts(part.data, f"the stored values of {name}")
    rows, columns = triu((won != 0) + (won.T != 0) + (tied != 0), 1).nonzero()
    first, second = rows.astype(np.int64), columns.astype(np.int64)
    cells = ((won, first, second), (won, second, first), (tied, first, second))
    values = (part[a, b] if len(a) else np.zeros(0, part.dtype) for part, a, b in cells)
    return SparseCounts.of(n, Edges(first, second, *values)), labels


def _sum(own: Array, added: Array, size: int, mine: Any, theirs: Any) -> Array:
    """Two arrays added at the given cells of a larger one. Decimal units keep 0.1 + 0.2 at exactly 0.3."""
    parts = [to_amounts(part, "the counts", MAX_TOTAL) for part in (own, added)]
    scale, top = max(part.scale for part in parts), max(own.max(initial=0), added.max(initial=0))
    if decimal := all(part.exact for part in parts) and scale * float(top) < 2**52:
        own, added = (part.units * int(scale // part.scale) for part in parts)
    total = np.zeros((size,) * own.ndim, dtype=np.result_type(own, added))
    total[mine] = own
    total[theirs] += added
    return Amounts(total, scale).values(total) if decimal else total


def _add(own: Counts, added: Counts, number: Ints, n: int) -> Counts:
    """The sum over ``n`` items, of which ``own`` has the first and ``added`` those at ``number``."""
    if isinstance(own, DenseCounts) and isinstance(added, DenseCounts) and n <= 2 * max(own.n, added.n):
        check_pair_count(n)
        cells = np.s_[: own.n, : own.n], np.ix_(number, number)
        return DenseCounts.of(_sum(own.wins, added.wins, n, *cells), _sum(own.ties, added.ties, n, *cells))
    mine, (a, b, won, lost, tied) = own.edges, added.edges
    a, b = number[a], number[b]
    theirs = np.where(a < b, won, lost), np.where(a < b, lost, won), tied
    keys = np.concatenate([mine.first * n + mine.second, np.minimum(a, b) * n + np.maximum(a, b)])
    pairs, at = np.unique(keys, return_inverse=True)
    sums = (
        _sum(*parts, len(pairs), *np.split(at, [len(mine.first)]))
        for parts in zip(mine[2:], theirs, strict=True)
    )
    return SparseCounts.of(n, Edges(pairs // n, pairs % n, *sums))


class Pairwise(Shipped):
    """Pairwise counts: all that most methods need to know about the voters.

    Parameters
    ----------
    wins : array, sparse matrix or data frame of shape (n_items, n_items)
        ``wins[i, j]`` is the weight of the voters who put ``i`` strictly before ``j``. The diagonal is
        ignored. Whole and decimal values are kept exactly.
    ties : array, sparse matrix or data frame of shape (n_items, n_items), optional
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
    _counts: Counts
    _battles: Battles | None = None
    """The single comparisons, where the counts do not tell which of them are independent."""
    _independent = False
    """Whether each unit of the counts is known to be a comparison of its own."""

    def __init__(self, wins: Any, *, ties: Any = None, items: Iterable[Label] | None = None) -> None:
        if hasattr(wins, "tocsr"):
            self._counts, self._items = _sparse(wins, ties, items)
            return
        values, self._items = _square(wins, "wins", items)
        if ties is not None:
            ties, _ = _square(ties.toarray() if hasattr(ties, "tocsr") else ties, "ties", self._items)
            check_amounts(ties, "ties")
            if (ties != mirror(ties)).any():
                index = np.argwhere(ties != ties.T)[0].tolist()
                raise ValueError(f"{place(index, 'ties')} differs from its mirror; ties must be symmetric")
        self._counts = DenseCounts.of(values, ties)

    @classmethod
    def from_comparisons(
        cls,
        winners: Iterable[Label],
        losers: Iterable[Label],
        *,
        draws: Any = None,
        weights: Any = None,
        items: Iterable[Label] | None = None,
        voters: Iterable[Label] | None = None,
    ) -> "Pairwise":
        """Count a log of comparisons.

        Parameters
        ----------
        winners, losers : lists of shape (n_comparisons,)
            The two items of each comparison. Arguments that are Series are matched with each other by index.
        draws : list of bool of shape (n_comparisons,), optional
            True where the two drew.
        weights : list of shape (n_comparisons,), or dict, optional
            A dict gives a weight for each voter.
        items : list, optional
            All the items; by default those named, sorted.
        voters : list of shape (n_comparisons,), optional
            Who judged each comparison. Intervals then allow for one judge's comparisons going together.

        Examples
        --------
        >>> import rankwise as rw
        >>> pairs = rw.Pairwise.from_comparisons(["a", "a"], ["b", "b"], draws=[False, True])
        >>> pairs.probabilities[0].tolist()
        [0.5, 0.75]
        """
        return pairwise_of_battles(*read_battles(winners, losers, draws, weights, items, voters))

    @property
    def items(self) -> tuple[Label, ...]:
        """The labels, in the order of the rows and columns."""
        return self._items

    @property
    def n_items(self) -> int:
        return len(self._items)

    @property
    def voters(self) -> tuple[Label, ...] | None:
        """The judges of a log of comparisons, each once; None if the counts do not name any."""
        return None if self._battles is None else self._battles.voters

    @property
    def wins(self) -> Array:
        """The weight of the voters who put the row's item strictly before the column's."""
        return self._counts.wins

    @property
    def ties(self) -> Array:
        """The weight of the voters who tie each pair."""
        return self._counts.ties

    @cached_property
    def margins(self) -> Array:
        """``wins - wins.T``."""
        losses = mirror(units := self._counts.matrix)
        return frozen(self._counts.amounts.values(np.subtract(units, losses, out=losses)))

    @cached_property
    def probabilities(self) -> Floats:
        """The share of a pair's comparisons that the row's item wins, a tie counting half.

        It is 0.5 on the diagonal and for a pair that was never compared.
        """
        compared = self.wins + mirror(self.wins) + self.ties
        shares = np.full(compared.shape, 0.5)
        return frozen(np.divide(self.wins + self.ties / 2, compared, out=shares, where=compared > 0))

    @property
    def exact(self) -> bool:
        """Whether the wins are whole or decimal numbers, so that costs and proofs carry no tolerance."""
        return self._counts.exact

    def cost(self, order: OrderLike) -> int | float:
        """The weight of the comparisons that ``order``, a list of all items best first, goes against."""
        return self._counts.value(self._counts.cost(positions(order, self._items)))

    def pairwise(self) -> Self:
        """This object, so that code can call ``pairwise()`` on either data type."""
        return self

    def __add__(self, other: "Pairwise") -> "Pairwise":
        """Both sets of counts, matched by label."""
        if not isinstance(other, Pairwise):
            return NotImplemented
        items = check_items(list(dict.fromkeys(self._items + other._items)))
        position = {label: index for index, label in enumerate(items)}
        number = np.array([position[label] for label in other._items])
        total = build_pairwise(items, _add(self._counts, other._counts, number, len(items)))
        total._independent = self._independent and other._independent
        if self._battles and other._battles and self.voters and other.voters:
            total._battles = self._battles.joined(other._battles, number)
        return total

    def __radd__(self, other: object) -> "Pairwise":
        """Lets ``sum`` start from 0."""
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pairwise):
            return NotImplemented
        if self is other or self._items != other._items:
            return self is other
        if isinstance(self._counts, DenseCounts) and isinstance(other._counts, DenseCounts):
            return np.array_equal(self.wins, other.wins) and np.array_equal(self.ties, other.ties)
        return all(map(np.array_equal, self._counts.edges, other._counts.edges))

    def __repr__(self) -> str:
        total = self._counts.value(self._counts.total)
        return f"<Pairwise: {count(self.n_items, 'item')}, {count(total, 'decided comparison')}>"


def counts_of(pairs: Pairwise) -> Counts:
    return pairs._counts


def battles_of(pairs: Pairwise) -> Battles | None:
    """The log behind the counts, if it names judges or has weights that are not whole."""
    return pairs._battles


def is_independent(pairs: Pairwise) -> bool:
    """Whether the counts are known to be of single comparisons, with no judge behind several."""
    return pairs._independent


def build_pairwise(items: tuple[Label, ...], counts: Counts) -> Pairwise:
    pairs = Pairwise.__new__(Pairwise)
    pairs._items, pairs._counts = items, counts
    return pairs


def pairwise_of_battles(items: tuple[Label, ...], battles: Battles) -> Pairwise:
    pairs = build_pairwise(items, battles.counts(len(items)))
    pairs._independent = battles.judges is None and (
        battles.weights is None or battles.weights.dtype.kind == "i"
    )
    pairs._battles = None if pairs._independent else battles
    return pairs


def select_pair_items(pairs: Pairwise, kept: Ints) -> Pairwise:
    """The counts among the items at these positions."""
    part = build_pairwise(tuple(pairs.items[at] for at in kept.tolist()), pairs._counts.select(kept))
    part._independent = pairs._independent
    part._battles = pairs._battles and pairs._battles.select(kept, pairs.n_items)
    return part
