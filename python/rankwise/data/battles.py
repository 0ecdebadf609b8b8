"""`Battles`: a log of single comparisons, with who judged each."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from rankwise._types import Array, Ints, Label
from rankwise.data import orders
from rankwise.data.amounts import to_weights
from rankwise.data.arrays import numeric
from rankwise.data.counts import Counts, SparseCounts
from rankwise.data.labels import as_list, check_size, is_blank, sort_labels
from rankwise.data.named import by_label, index_of


class Battles(NamedTuple):
    """One entry per comparison in each array. Items and judges are positions."""

    winners: Array
    losers: Array
    drawn: Array
    weights: Array | None = None
    """As `to_weights` returns them; None if each is 1."""
    judges: Array | None = None
    voters: tuple[Label, ...] | None = None
    """The judges' labels, sorted."""

    def counts(self, n: int) -> Counts:
        each = None if self.weights is None else to_weights(self.weights, len(self.drawn), "comparison")[1]
        return SparseCounts.of_log(n, self.winners, self.losers, self.drawn, each)

    @property
    def each(self) -> Array:
        """The weight of each comparison."""
        return np.ones(len(self.drawn), dtype=np.int64) if self.weights is None else self.weights

    def select(self, kept: Ints, n: int) -> "Battles":
        """The comparisons among the items at these positions."""
        number = np.full(n, -1)
        number[kept] = np.arange(len(kept))
        winners, losers = number[self.winners], number[self.losers]
        rows = (winners >= 0) & (losers >= 0)
        weights, judges = (None if part is None else part[rows] for part in (self.weights, self.judges))
        return Battles(winners[rows], losers[rows], self.drawn[rows], weights, judges, self.voters)

    def joined(self, other: "Battles", number: Ints) -> "Battles":
        """Both logs, whose judges are matched by label. ``number`` places the other's items."""
        voters = sort_labels({*(self.voters or ()), *(other.voters or ())})
        position = {label: index for index, label in enumerate(voters)}
        judges = [
            np.array([position[name] for name in log.voters or ()])[log.judges] for log in (self, other)
        ]
        return Battles(
            np.concatenate([self.winners, number[other.winners]]),
            np.concatenate([self.losers, number[other.losers]]),
            np.concatenate([self.drawn, other.drawn]),
            None
            if self.weights is None and other.weights is None
            else np.concatenate([self.each, other.each]),
            np.concatenate(judges),
            voters,
        )


def _numbered(
    columns: list[Any], items: Iterable[Label] | None, role: str
) -> tuple[Array, tuple[Label, ...]]:
    """Columns of labels as positions among ``items``, which default to those named, sorted."""
    if all(getattr(getattr(column, "dtype", None), "kind", "") == "i" for column in columns):
        lists, seen = orders.encode(np.column_stack(columns))
        if items is None and all(type(column) is np.ndarray for column in columns):
            # Whole numbers come sorted, and none is blank.
            check_size(len(seen))
            return lists.items.reshape(-1, len(columns)).T, tuple(seen)
    else:
        lists, seen = orders.encode(zip(*(as_list(column, role) for column in columns), strict=True))
    if len(lists.items) != len(columns) * len(columns[0]):
        raise TypeError(f"each {role} must be one label, not a set")
    if blanks := [code for code, label in enumerate(seen) if is_blank(label)]:
        row = int(np.isin(lists.items, blanks).argmax()) // len(columns)
        raise ValueError(f"comparison {row + 1} has a blank {role}; name it, or drop the comparison")
    lists, labels = orders.number_items(lists, seen, items, "comparison")
    return lists.items.reshape(-1, len(columns)).T, labels


def _column(values: Any, name: str) -> Any:
    return (
        values
        if getattr(values, "ndim", 0) == 1 and not isinstance(values, np.ma.MaskedArray)
        else as_list(values, name)
    )


def read_battles(
    winners: Any, losers: Any, draws: Any, weights: Any, items: Iterable[Label] | None, voters: Any
) -> tuple[tuple[Label, ...], Battles]:
    """The checked arguments of `Pairwise.from_comparisons`."""
    by_voter = isinstance(weights, Mapping) and voters is not None
    columns = {"winners": winners, "losers": losers, "draws": draws, "voters": voters}
    if (
        rows := next((index for index in map(index_of, columns.values()) if index is not None), None)
    ) is not None:
        winners, losers, draws, voters = (by_label(part, rows, name, "row") for name, part in columns.items())
    winners, losers = _column(winners, "winners"), _column(losers, "losers")
    if (size := len(winners)) != len(losers) or size == 0:
        raise ValueError(f"got {size:,} winners and {len(losers):,} losers; give one of each per comparison")
    (first, second), labels = _numbered([winners, losers], items, "side")
    if (first == second).any():
        row = int((first == second).argmax())
        raise ValueError(f"comparison {row + 1} sets {labels[first[row]]!r} against itself; drop it")
    drawn = np.zeros(size, dtype=bool) if draws is None else numeric(draws, "draws")
    if drawn.shape != (size,) or not ((drawn == 0) | (drawn == 1)).all():
        raise ValueError(f"draws must hold True or False for each of the {size:,} comparisons")
    judges = names = None
    if voters is not None:
        if len(voters := _column(voters, "voters")) != size:
            raise ValueError(f"voters has {len(voters):,} labels for {size:,} comparisons; give one for each")
        (judges,), names = _numbered([voters], None, "voter")
        by_voter |= (index := index_of(weights)) is not None and len(index) == len(names) != size
    if by_voter and names is not None:
        weights = numeric(by_label(weights, names, "weights", "voter"), "weights")[judges]
    if weights is not None:
        weights = by_label(weights, range(size) if rows is None else rows, "weights", "row")
        weights = to_weights(weights, size, "comparison")[0]
    return labels, Battles(first, second, drawn != 0, weights, judges, names)
