"""`Rankings`: the ballots of many voters over one set of items."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

import numpy as np

from rankwise._core import ballots
from rankwise._display import count
from rankwise._errors import Cure, InputError, Option
from rankwise._job import Job, threads
from rankwise._types import Array, Ints, Label, Unranked
from rankwise.data import arrays, storage
from rankwise.data import orders as order_lists
from rankwise.data.amounts import Amounts, to_weights
from rankwise.data.labels import frozen
from rankwise.data.pairwise import Pairwise, check_pair_count
from rankwise.data.storage import Lists

CONSTRUCTORS = (
    "Rankings.from_orders (each row lists items, best first), Rankings.from_ranks (each column is an item, "
    "each cell its place) or Rankings.from_scores (each cell is a score)"
)
UNRANKED_MEANINGS = (
    'unranked="last" if an item left out comes after the ranked ones (a top-k ballot), or unranked="unknown" '
    "if the voter said nothing about it (a ballot over a subset); the choice can change the winner"
)


def unranked_cures() -> tuple[Cure, Cure]:
    """The two things that it may mean when a ballot leaves an item out."""
    return (
        Cure("if an item left out comes after the ranked ones (a top-k ballot)", unranked="last"),
        Cure(
            "if the voter said nothing about it (a ballot over a subset); the choice can change the winner",
            unranked="unknown",
        ),
    )


def check_unranked(unranked: object) -> None:
    if not isinstance(unranked, str | None) or unranked not in (None, "last", "unknown"):
        raise InputError(Option("unranked", bare=True), f" cannot be {unranked!r}", *unranked_cures())


class Rankings:
    """Ballots over one set of items: full or partial, with or without ties, each with a weight.

    Build them with `from_orders`, `from_ranks` or `from_scores`. They never change afterwards.
    """

    _items: tuple[Label, ...]
    _stored: Array | Lists
    _listed: int
    """How many cells of the voters x items table are ranked."""
    _unranked: Unranked | None
    _amounts: Amounts | None
    """The weights as integers; None if each is 1."""
    _counted: Pairwise | None

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError(f"say what the data mean with {CONSTRUCTORS}")

    @classmethod
    def _build(
        cls,
        stored: Array | Lists,
        listed: int,
        items: tuple[Label, ...],
        weights: Any,
        unranked: Unranked | None,
    ) -> Self:
        check_unranked(unranked)
        votes = cls.__new__(cls)
        votes._stored, votes._listed, votes._items, votes._unranked = stored, listed, items, unranked
        votes._amounts = votes._counted = None
        if len(votes) == 0 or not items:
            raise ValueError(f"there are no {'items' if len(votes) else 'ballots'}; give at least one")
        if unranked is None and not votes.is_complete:
            ballot = int((votes._sizes < len(items)).argmax())
            raise InputError(
                f"ballot {ballot + 1} ranks {votes._sizes[ballot]:,} of the {len(items):,} items",
                *unranked_cures(),
            )
        if weights is not None:
            votes.__dict__["weights"], votes._amounts = to_weights(weights, len(votes), "ballot")
        return votes

    @classmethod
    def _from_lists(
        cls, lists: Lists, items: tuple[Label, ...], weights: Any, unranked: Unranked | None
    ) -> Self:
        """From positions in ``items``, with levels that never fall within a ballot."""
        if repeat := ballots.first_repeat(lists, len(items)):
            raise ValueError(
                f"ballot {repeat[0] + 1} lists {items[repeat[1]]!r} twice; each item may appear once"
            )
        return cls._build(lists, len(lists.items), items, weights, unranked)

    @classmethod
    def _from_table(
        cls,
        values: Array,
        name: str,
        items: tuple[Label, ...],
        weights: Any,
        unranked: Unranked | None,
        flip: Any,
    ) -> Self:
        levels, missing = storage.to_levels(values, name, flip) if values.size else (values, 0)
        return cls._build(levels, values.size - missing, items, weights, unranked)

    @classmethod
    def from_orders(
        cls,
        orders: Any,
        *,
        items: Iterable[Label] | None = None,
        weights: Any = None,
        unranked: Unranked | None = None,
    ) -> Self:
        """From ballots that list items, best first.

        Parameters
        ----------
        orders : lists, array or data frame
            One list or row per ballot. A set inside it is a tie; blanks (None, NaN, "") are skipped.
        items : list, optional
            All the items; by default those named, sorted.
        weights : list of shape (n_ballots,), optional
            How many voters each ballot stands for.
        unranked : {"last", "unknown"}, optional
            What it means that a ballot leaves an item out. Needed only if one does.

        Examples
        --------
        >>> import rankwise as rw
        >>> rw.Rankings.from_orders([["b", "a", "c"], [{"a", "c"}, "b"]]).ranks.tolist()
        [[2, 1, 3], [1, 3, 1]]
        """
        lists, labels = order_lists.number_items(*order_lists.encode(orders), items)
        return cls._from_lists(lists, labels, weights, unranked)

    @classmethod
    def from_ranks(
        cls,
        ranks: Any,
        *,
        items: Iterable[Label] | None = None,
        weights: Any = None,
        unranked: Unranked | None = None,
    ) -> Self:
        """From a table of places, one row per ballot and one column per item.

        Parameters
        ----------
        ranks : lists, array or data frame of shape (n_ballots, n_items)
            Lower is better, with any base, gaps and ties; NaN is unranked. Rows may be dicts.
        items : list, optional
            The labels of the columns; for a frame, the columns to use.
        weights, unranked
            As in `from_orders`.

        Examples
        --------
        >>> import rankwise as rw
        >>> rw.Rankings.from_ranks([[20, 10, 30]], items=["a", "b", "c"]).orders
        [('b', 'a', 'c')]
        """
        values, labels = arrays.matrix(ranks, "ranks", items)
        return cls._from_table(values, "ranks", labels, weights, unranked, None)

    @classmethod
    def from_scores(
        cls, scores: Any, *, higher_is_better: Any, items: Iterable[Label] | None = None, weights: Any = None
    ) -> Self:
        """From a table of scores, one row per voter (a benchmark, say) and one column per item.

        Parameters
        ----------
        scores : lists, array or data frame of shape (n_ballots, n_items)
            Equal scores tie. A missing score is unknown: that voter compares the item with nothing.
        higher_is_better : bool, or one per row
        items, weights
            As in `from_ranks`.

        Examples
        --------
        >>> import rankwise as rw
        >>> accuracy_and_error = [[0.9, 0.8], [0.3, 0.1]]
        >>> rw.Rankings.from_scores(accuracy_and_error, higher_is_better=[True, False]).orders
        [(0, 1), (1, 0)]
        """
        values, labels = arrays.matrix(scores, "scores", items)
        flags = np.asarray(higher_is_better)
        if flags.dtype != bool:
            raise TypeError(
                f"higher_is_better must be True, False or a list of them, not {higher_is_better!r}"
            )
        if flags.shape not in ((), (len(values),)):
            raise ValueError(
                f"higher_is_better has {flags.size} flags for {len(values)} rows; give one per row"
            )
        return cls._from_table(
            values, "scores", labels, weights, "unknown", np.broadcast_to(flags, len(values))
        )

    @property
    def items(self) -> tuple[Label, ...]:
        """The labels, in the order of the columns of `ranks`."""
        return self._items

    @property
    def n_items(self) -> int:
        return len(self._items)

    def __len__(self) -> int:
        """The number of ballots, whatever their weights."""
        return len(self._stored.offsets) - 1 if isinstance(self._stored, Lists) else len(self._stored)

    @property
    def n_voters(self) -> int | float:
        """The sum of the weights."""
        return len(self) if self._amounts is None else self._amounts.value(int(self._amounts.units.sum()))

    @cached_property
    def weights(self) -> Array:
        """One weight per ballot: int64 if all are whole, else float64."""
        return frozen(np.ones(len(self), dtype=np.int64))

    @property
    def unranked(self) -> Unranked | None:
        """What it means that a ballot leaves an item out."""
        return self._unranked

    @property
    def is_complete(self) -> bool:
        """Whether every ballot ranks every item."""
        return self._listed == len(self) * len(self._items)

    @cached_property
    def has_ties(self) -> bool:
        """Whether a ballot ties two items that it ranks."""
        offsets, _, levels = self._lists
        level_with_last = np.concatenate([[False], levels[1:] == levels[:-1], [False]])
        level_with_last[offsets] = False
        return bool(level_with_last.any())

    @cached_property
    def _lists(self) -> Lists:
        """The ballots as lists, whichever way they are stored."""
        return self._stored if isinstance(self._stored, Lists) else Lists(*ballots.to_lists(self._stored))

    @cached_property
    def _levels(self) -> Array:
        """The ballots as dense levels, whichever way they are stored."""
        return (
            storage.to_dense(self._stored, self.n_items) if isinstance(self._stored, Lists) else self._stored
        )

    @cached_property
    def _sizes(self) -> Ints:
        """How many items each ballot ranks."""
        if isinstance(self._stored, Lists):
            return np.diff(self._stored.offsets)
        return np.asarray((self._stored != storage.unranked_level(self._stored)).sum(axis=1))

    def _places(self) -> Ints:
        """Ranks in which the items left out share the place after the ranked ones."""
        places = np.empty(self._levels.shape, dtype=np.int64)
        ballots.to_ranks(self._levels, places, Job(threads()))
        return places

    @cached_property
    def ranks(self) -> Array:
        """Each item's place in each ballot, of shape (n_ballots, n_items).

        Places start at 1, and tied items share the best of theirs (1, 1, 3). The array is int64, or float64
        with NaN if a ballot leaves an item out.
        """
        if self.is_complete:
            return frozen(self._places())
        return frozen(np.where(self._levels == storage.unranked_level(self._levels), np.nan, self._places()))

    @property
    def orders(self) -> list[tuple[Any, ...]]:
        """Each ballot's items, best first, with a frozenset for each tie."""
        return order_lists.decode(self._lists, self._items, self.has_ties)

    def __getitem__(self, index: Any) -> Self:
        """The ballots at a position, a slice, a list of positions or a mask."""
        if isinstance(index, int | np.integer) and not isinstance(index, bool):
            rows = np.array([range(len(self))[index]])
        else:
            rows = np.atleast_1d(np.arange(len(self))[index])
        stored = self._stored.take(rows) if isinstance(self._stored, Lists) else self._stored[rows]
        listed = len(rows) * self.n_items if self.is_complete else int(self._sizes[rows].sum())
        weights = None if self._amounts is None else self.weights[rows]
        return self._build(stored, listed, self._items, weights, self._unranked)

    def with_weights(self, weights: Any) -> Self:
        """The same ballots with other weights."""
        return self._build(self._stored, self._listed, self._items, weights, self._unranked)

    def pairwise(self, *, n_jobs: int | None = None) -> Pairwise:
        """The pairwise counts. With ``unranked="last"``, two items that a ballot leaves out are tied."""
        if n_jobs is not None:
            threads(n_jobs)  # A wrong value is refused even where the counts are at hand.
        if self._counted is None:
            check_pair_count(n := self.n_items)
            sparse = self._listed < storage.SPARSE_SHARE * len(self) * n
            gaps = self._unranked == "unknown" and not self.is_complete
            units = None if self._amounts is None else self._amounts.units
            total = len(self) if units is None else int(units.sum())
            wins, compared = np.zeros((n, n), dtype=np.int64), np.zeros(n * n if gaps else 0, dtype=np.int64)
            stored = self._lists if sparse else self._levels
            ballots.count_pairs(stored, units, wins, compared, Job(threads(n_jobs)))
            counted = Amounts(wins) if self._amounts is None else self._amounts._replace(units=wins)
            self._counted = Pairwise._from_counts(
                self._items, counted, compared.reshape(n, n) if gaps else total, total
            )
        return self._counted

    def __eq__(self, other: object) -> bool:
        """Whether both hold the same ballots and weights in the same order."""
        if not isinstance(other, Rankings):
            return NotImplemented
        return (
            self._items == other._items
            and (self.is_complete or self._unranked == other._unranked)
            and np.array_equal(self.weights, other.weights)
            and self.orders == other.orders
        )

    def __repr__(self) -> str:
        parts = [count(self.n_voters, "voter"), count(self.n_items, "item")]
        return f"<Rankings: {', '.join(parts)}{'' if self.is_complete else f', unranked={self._unranked!r}'}>"
