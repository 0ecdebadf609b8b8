"""What the layouts share."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from rankwise._errors import InputError, Option
from rankwise._types import Array, Floats, Ints, Label
from rankwise.data.frames import coded
from rankwise.data.inputs import Data
from rankwise.data.labels import sort_labels
from rankwise.data.rankings import unranked_cures
from rankwise.io import words
from rankwise.io.account import Tally
from rankwise.io.layouts.offer import Offer
from rankwise.io.table.cells import ERROR
from rankwise.io.table.numbers import amounts
from rankwise.io.table.table import Table
from rankwise.io.voters import weights_of

FOR_ANY_TABLE = (
    *("columns", "ignore", "where", "group_by", "gap_marks"),
    *("sheet", "separator", "decimal", "header_rows", "skip_rows"),
)
FOR_VOTERS = ("weight", "weights", "voter")


class Layout:
    """Turns rows into data. It is made from an `Offer`, then applied to each part or group of the table."""

    name: str
    takes: ClassVar[tuple[str, ...]]
    """The options that mean something to it, beyond `FOR_ANY_TABLE`."""
    used: list[int]
    """The columns that it reads, but for those that name the voters."""
    by_row = True
    """Whether each row stands alone, so that a table can be counted in parts."""
    items_vary = False
    """Whether the items depend on the rows."""
    items_in_rows = False
    allows_short_rows: ClassVar[bool] = False
    doubted_from = 2
    """From this many rows on, items that nearly all occur once are refused. A telling header raises it."""
    names_in_cells = False
    """Whether items are named again in every row, and so may be spelt in several ways."""

    def __init__(self, offer: Offer) -> None:
        self.options, self.weight, self.unranked = offer.options, offer.weight, offer.options.unranked
        self.fold = offer.options.names == "lower"
        self.voter = offer.given("voter")

    def read(self, table: Table, tally: Tally) -> Data | None:
        """The data of these rows, or None if they hold no vote."""
        raise NotImplementedError

    def arrange(self, items: Sequence[Label]) -> Sequence[Label]:
        """The items of several parts, in the order that reading them as one gives."""
        return sort_labels(items)

    def find_voter(self, offer: Offer) -> None:
        """Unless the user named it, take the column that tells whose ballot a row is."""
        if not self.voter and (not self.options.pairwise or self.options.weights is not None):
            free = [
                column
                for column in offer.free
                if column not in self.used and offer.sample.codes[:, column].any()
            ]
            named = offer.named(f"{words.VOTER}|{words.PERSON}", free)
            ids = [c for c in offer.named(words.IDENTIFIER, free) if len(offer.held(c)) == len(offer.sample)]
            self.voter = named[:1] or [c for c in offer.sample.header.levels if c in free] or ids[:1]

    def voters(self, table: Table) -> Any:
        """The voter of each row, as a tuple or as a frame's own index; None if no column tells."""
        if (
            len(self.voter) == 1
            and (index := table.cells.index_at(table.codes[:, self.voter[0]])) is not None
        ):
            return index
        return tuple(row_labels(table, self.voter)) if self.voter else None

    def weights(self, table: Table, voters: Sequence[Label] | None, tally: Tally) -> Floats | None:
        """The weight of each row: that of its column times that of its voter's name."""
        given = None if self.weight is None else amounts(table, [self.weight], "weight")[:, 0]
        return self.weights_by_name(given, voters, tally)

    def weights_by_name(
        self, given: Floats | None, voters: Sequence[Label] | None, tally: Tally
    ) -> Floats | None:
        if self.options.weights is None:
            return given
        if voters is None:
            raise InputError(
                "weights by name need a column that names the voters; give it as ", Option("voter")
            )
        return weights_of(self.options.weights, voters, given, tally)


def row_labels(table: Table, columns: Sequence[int], fold: bool = False) -> list[Any]:
    """What these columns call each row. Several give one name, such as ``maths / accuracy``."""
    names = [table.cells.names(table.codes[:, column], fold) for column in columns]
    if len(names) == 1:
        return names[0]
    return [" / ".join(str(part) for part in parts if part != "") for parts in zip(*names, strict=True)]


def row_names(
    table: Table, columns: Sequence[int], noun: str, fold: bool = False
) -> tuple[Ints, tuple[Label, ...]]:
    """Each row's position among the names in these columns, which come in the table's order."""
    refuse_errors(table, columns)
    if len(columns) == 1:
        present, _ = table.cells.counts(codes := table.codes[:, columns[0]])
        names, at = (
            table.cells.names(present, fold),
            table.cells.spread(present, np.arange(len(present)), codes),
        )
    else:
        names, at = row_labels(table, columns, fold), np.arange(len(table))
    if "" in names:
        blank = np.array([name == "" for name in names])[at]
        raise table.fault(blank, columns[:1], f"name the {noun}, or remove the row")
    first = np.empty(len(names), dtype=np.int64)
    first[at[::-1]] = np.arange(len(at))[::-1]
    order = np.argsort(first)
    labels, positions = coded(list(map(names.__getitem__, order.tolist())))
    return positions[np.argsort(order)][at], tuple(labels)


def refuse_errors(table: Table, columns: Sequence[int]) -> None:
    """A spreadsheet's error is no name."""
    if len(errors := table.cells.memo(_errors)) and (faulty := np.isin(table.of(columns), errors)).any():
        raise table.fault(faulty, columns, "that is a spreadsheet's error, not a name; correct it")


def _errors(cells: Any) -> Array:
    failed = np.union1d(np.flatnonzero(cells.parsed[0] == ERROR), cells.texts.find([words.NOT_AVAILABLE]))
    return np.setdiff1d(failed, cells.declared_gaps) if len(failed) else failed


def require_complete(table: Table, sizes: Array, n_items: int) -> None:
    if (short := sizes < n_items).any():
        row = int(short.argmax())
        raise InputError(
            f"{table.line(row)} ranks {sizes[row]:,} of the {n_items:,} items", *unranked_cures()
        )


def counted(weights: Floats | None) -> bool:
    """Whether any of these rows has weight."""
    return weights is None or bool(np.any(weights))
