"""`Rankings`: the ballots of many voters over one set of items."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from rankwise._core.ballots import first_repeat
from rankwise._display import count
from rankwise._errors import Cure, InputError, Option
from rankwise._job import threads
from rankwise._types import Array, Ints, Label, Unranked
from rankwise.data import arrays, storage
from rankwise.data import orders as order_lists
from rankwise.data.amounts import to_weights
from rankwise.data.ballots import Ballots
from rankwise.data.labels import as_list, frozen
from rankwise.data.named import by_label, voter_names
from rankwise.data.pairwise import Pairwise, build_pairwise
from rankwise.data.shipping import Shipped
from rankwise.data.storage import Lists

CONSTRUCTORS = (
    "Rankings.from_orders (each row lists items, best first), Rankings.from_ranks (each column is an item, "
    "each cell its place) or Rankings.from_scores (each cell is a score)"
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


class Rankings(Shipped):
    """Ballots over one set of items: full or partial, with or without ties, each with a weight.

    Build them with `from_orders`, `from_ranks` or `from_scores`. They never change afterwards.
    """

    _items: tuple[Label, ...]
    _ballots: Ballots
    _voters: Any
    """The ballots' labels, as a tuple or a pandas index; None if they have none."""
    _counted: Pairwise | None

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError(f"say what the data mean with {CONSTRUCTORS}")

    @classmethod
    def from_orders(
        cls,
        orders: Any,
        *,
        items: Iterable[Label] | None = None,
        weights: Any = None,
        unranked: Unranked | None = None,
        voters: Iterable[Label] | None = None,
    ) -> "Rankings":
        """From ballots that list items, best first.

        Parameters
        ----------
        orders : lists, array or data frame
            One list or row per ballot. A set inside it is a tie; blanks (None, NaN, "") are skipped.
        items : list, optional
            All the items; by default those named, sorted.
        weights : list of shape (n_ballots,), dict or Series, optional
            How many voters each ballot stands for. A dict or a Series is matched with `voters` by label.
        unranked : {"last", "unknown"}, optional
            What it means that a ballot leaves an item out. Needed only if one does.
        voters : list, optional
            A label for each ballot; by default the index of a pandas frame, or ``0..n_ballots-1``.

        Examples
        --------
        >>> import rankwise as rw
        >>> rw.Rankings.from_orders([["b", "a", "c"], [{"a", "c"}, "b"]]).ranks.tolist()
        [[2, 1, 3], [1, 3, 1]]
        """
        lists, labels = order_lists.number_items(*order_lists.encode(orders), items)
        if repeat := first_repeat(lists, len(labels)):
            raise ValueError(
                f"ballot {repeat[0] + 1} lists {labels[repeat[1]]!r} twice; each item may appear once"
            )
        names = voter_names(orders, voters, len(lists.offsets) - 1)
        return build_rankings(lists, len(lists.items), labels, weights, unranked, names)

    @classmethod
    def from_ranks(
        cls,
        ranks: Any,
        *,
        items: Iterable[Label] | None = None,
        weights: Any = None,
        unranked: Unranked | None = None,
        voters: Iterable[Label] | None = None,
    ) -> "Rankings":
        """From a table of places, one row per ballot and one column per item.

        Parameters
        ----------
        ranks : lists, array or data frame of shape (n_ballots, n_items)
            Lower is better, with any base, gaps and ties; NaN is unranked. Rows may be dicts.
        items : list, optional
            The labels of the columns; for a frame, the columns to use.
        weights, unranked, voters
            As in `from_orders`.

        Examples
        --------
        >>> import rankwise as rw
        >>> rw.Rankings.from_ranks([[20, 10, 30]], items=["a", "b", "c"]).orders
        [('b', 'a', 'c')]
        """
        values, labels = arrays.matrix(ranks, "ranks", items)
        names = voter_names(ranks, voters, len(values))
        return rankings_of_table(values, "ranks", labels, weights, unranked, None, names)

    @classmethod
    def from_scores(
        cls,
        scores: Any,
        *,
        higher_is_better: Any,
        items: Iterable[Label] | None = None,
        weights: Any = None,
        voters: Iterable[Label] | None = None,
    ) -> "Rankings":
        """From a table of scores, one row per voter (a benchmark, say) and one column per item.

        Parameters
        ----------
        scores : lists, array or data frame of shape (n_ballots, n_items)
            Equal scores tie. A missing score is unknown: that voter compares the item with nothing.
        higher_is_better : bool, or one per row
            A dict or a Series is matched with `voters` by label.
        items, weights, voters
            As in `from_ranks`.

        Examples
        --------
        >>> import rankwise as rw
        >>> accuracy_and_error = [[0.9, 0.8], [0.3, 0.1]]
        >>> rw.Rankings.from_scores(accuracy_and_error, higher_is_better=[True, False]).orders
        [(0, 1), (1, 0)]
        """
        values, labels = arrays.matrix(scores, "scores", items)
        names = voter_names(scores, voters, len(values))
        rows = range(len(values)) if names is None else names
        flags = np.asarray(by_label(higher_is_better, rows, "higher_is_better", "voter"))
        if flags.dtype != bool:
            raise TypeError(
                f"higher_is_better must be True, False or a list of them, not {higher_is_better!r}"
            )
        if flags.shape not in ((), (len(values),)):
            raise ValueError(
                f"higher_is_better has {flags.size} flags for {len(values)} rows; give one per row"
            )
        flip = np.broadcast_to(flags, len(values))
        return rankings_of_table(values, "scores", labels, weights, "unknown", flip, names)

    @property
    def items(self) -> tuple[Label, ...]:
        """The labels, in the order of the columns of `ranks`."""
        return self._items

    @property
    def n_items(self) -> int:
        return len(self._items)

    def __len__(self) -> int:
        """The number of ballots, whatever their weights."""
        return len(self._ballots)

    @cached_property
    def voters(self) -> tuple[Label, ...]:
        """The label of each ballot: a task, a judge or a run. Without labels they are ``0..n_ballots-1``."""
        return tuple(range(len(self)) if self._voters is None else as_list(self._voters, "voters"))

    @property
    def n_voters(self) -> int | float:
        """The sum of the weights."""
        amounts = self._ballots.amounts
        return len(self) if amounts is None else amounts.value(int(amounts.units.sum()))

    @cached_property
    def weights(self) -> Array:
        """One weight per ballot: int64 if all are whole, else float64."""
        return frozen(np.ones(len(self), dtype=np.int64))

    @property
    def unranked(self) -> Unranked | None:
        """What it means that a ballot leaves an item out."""
        return self._ballots.unranked

    @property
    def is_complete(self) -> bool:
        """Whether every ballot ranks every item."""
        return self._ballots.complete

    @cached_property
    def has_ties(self) -> bool:
        """Whether a ballot ties two items that it ranks."""
        offsets, _, levels = self._ballots.lists
        level_with_last = np.concatenate([[False], levels[1:] == levels[:-1], [False]])
        level_with_last[offsets] = False
        return bool(level_with_last.any())

    @cached_property
    def ranks(self) -> Array:
        """Each item's place in each ballot, of shape (n_ballots, n_items).

        Places start at 1, and tied items share the best of theirs (1, 1, 3). The array is int64, or float64
        with NaN if a ballot leaves an item out.
        """
        places, levels = self._ballots.places(), self._ballots.levels
        if self.is_complete:
            return frozen(places)
        return frozen(np.where(levels == storage.unranked_level(levels), np.nan, places))

    @property
    def orders(self) -> list[tuple[Any, ...]]:
        """Each ballot's items, best first, with a frozenset for each tie."""
        return order_lists.decode(self._ballots.lists, self._items, self.has_ties)

    def __getitem__(self, index: Any) -> "Rankings":
        """The ballots at a position, a slice, a list of positions or a mask."""
        if isinstance(index, int | np.integer) and not isinstance(index, bool):
            rows = np.array([range(len(self))[index]])
        else:
            rows = np.atleast_1d(np.arange(len(self))[index])
        own, names = self._ballots, self._voters
        stored = own.stored.take(rows) if isinstance(own.stored, Lists) else own.stored[rows]
        listed = len(rows) * self.n_items if self.is_complete else int(own.sizes[rows].sum())
        if names is not None:
            names = tuple(map(names.__getitem__, rows.tolist())) if isinstance(names, tuple) else names[rows]
        weights = self.weights[rows] if own.weighted else None
        return build_rankings(stored, listed, self._items, weights, self.unranked, names)

    def with_weights(self, weights: Any) -> "Rankings":
        """The same ballots with other weights. A dict or a Series is matched with `voters` by label."""
        own = self._ballots
        return build_rankings(own.stored, own.listed, self._items, weights, self.unranked, self._voters)

    def pairwise(self, *, n_jobs: int | None = None) -> Pairwise:
        """The pairwise counts. With ``unranked="last"``, two items that a ballot leaves out are tied."""
        if n_jobs is not None:
            threads(n_jobs)  # A wrong value is refused even where the counts are at hand.
        if self._counted is None:
            self._counted = build_pairwise(self._items, self._ballots.count(n_jobs))
        return self._counted

    def __eq__(self, other: object) -> bool:
        """Whether both hold the same ballots and weights in the same order."""
        if not isinstance(other, Rankings):
            return NotImplemented
        return (
            self._items == other._items
            and (self.is_complete or self.unranked == other.unranked)
            and np.array_equal(self.weights, other.weights)
            and self.orders == other.orders
        )

    def __repr__(self) -> str:
        parts = [count(self.n_voters, "voter"), count(self.n_items, "item")]
        return f"<Rankings: {', '.join(parts)}{'' if self.is_complete else f', unranked={self.unranked!r}'}>"


def ballots_of(votes: Rankings) -> Ballots:
    return votes._ballots


def has_named_voters(votes: Rankings) -> bool:
    """Whether the ballots have names, as tasks and judges do, and not just row numbers."""
    return votes._voters is not None and isinstance(votes._voters[0], str)


def _wrap(ballots: Ballots, items: tuple[Label, ...], voters: Any) -> Rankings:
    votes = Rankings.__new__(Rankings)
    votes._ballots, votes._items, votes._voters, votes._counted = ballots, items, voters, None
    return votes


def select_ballot_items(votes: Rankings, kept: Ints) -> Rankings:
    """The same voters, over the items at these positions."""
    part = _wrap(votes._ballots.select(kept), tuple(votes.items[at] for at in kept.tolist()), votes._voters)
    part.__dict__["weights"] = votes.weights
    return part


def build_rankings(
    stored: Array | Lists,
    listed: int,
    items: tuple[Label, ...],
    weights: Any,
    unranked: Unranked | None,
    voters: Any = None,
) -> Rankings:
    """From a stored form in which no ballot lists an item twice, and a tuple of the ballots' labels."""
    check_unranked(unranked)
    ballots = Ballots(stored, listed, len(items), unranked)
    if len(ballots) == 0 or not items:
        raise ValueError(f"there are no {'items' if len(ballots) else 'ballots'}; give at least one")
    if unranked is None and not ballots.complete:
        short = int((ballots.sizes < len(items)).argmax())
        ranked = f"ranks {ballots.sizes[short]:,} of the {len(items):,} items"
        raise InputError(f"ballot {short + 1} {ranked}", *unranked_cures())
    if weights is None:
        return _wrap(ballots, items, voters)
    weights = by_label(weights, range(len(ballots)) if voters is None else voters, "weights", "voter")
    values, amounts = to_weights(weights, len(ballots), "ballot")
    votes = _wrap(replace(ballots, amounts=amounts), items, voters)
    votes.__dict__["weights"] = values
    return votes


def rankings_of_table(
    values: Array,
    name: str,
    items: tuple[Label, ...],
    weights: Any,
    unranked: Unranked | None,
    flip: Any,
    voters: Any = None,
) -> Rankings:
    """From numbers where lower is better, except in the rows that ``flip`` flags."""
    levels, missing = storage.to_levels(values, name, flip) if values.size else (values, 0)
    return build_rankings(levels, values.size - missing, items, weights, unranked, voters)
