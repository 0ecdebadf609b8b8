"""What the layouts share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from rankwise._types import Array, Floats
from rankwise.data.inputs import Data
from rankwise.data.rankings import UNRANKED_MEANINGS
from rankwise.io.account import Tally
from rankwise.io.request import Request
from rankwise.io.tables.columns import WEIGHT_WORDS, named
from rankwise.io.tables.table import Table


@dataclass(frozen=True, repr=False, eq=False)
class Offer:
    """A sample of a table, from which a layout takes its columns."""

    sample: Table
    request: Request
    columns: list[int]
    """Those that the user chose, or else all that have no other role."""
    weight: int | None
    tally: Tally

    @property
    def chosen(self) -> bool:
        return self.request.columns is not None

    def named(self, words: str, among: Sequence[int] | None = None) -> list[int]:
        return named(self.sample.names, self.columns if among is None else among, words)

    def census(self) -> tuple[list[int], list[int], list[int]]:
        """The offered columns of numbers, of text, and with nothing in the sample."""
        offered = set(self.columns)
        numeric, textual, empty = ([c for c in kind if c in offered] for kind in self.sample.census())
        return numeric, textual, empty

    def refuse_unclaimed_weight(self, used: Sequence[int]) -> None:
        """A column of counts that nobody asked about changes the result if it is ignored."""
        if self.weight is None and not self.chosen:
            for column in self.named(WEIGHT_WORDS, sorted(set(self.census()[0]) - set(used))):
                name = self.sample.titles([column])
                raise ValueError(f"the column {name} may hold weights; pass weight={name} or ignore={name}")


class Layout:
    """Turns rows into data. It is made from a sample, then applied to each part or group of the table."""

    name: str
    used: list[int]
    """The columns that it reads."""
    by_row = True
    """Whether each row stands alone, so that a table can be counted in parts."""
    items_vary = False
    """Whether the items depend on the rows."""
    allows_short_rows: ClassVar[bool] = False
    names_in_cells = False
    """Whether items are named again in every row, and so may be spelt in several ways."""

    def __init__(self, offer: Offer) -> None:
        self.weight, self.unranked = offer.weight, offer.request.unranked
        self.fold = offer.request.names == "lower"

    def read(self, table: Table, tally: Tally) -> Data | None:
        """The data of these rows, or None if they hold no vote."""
        raise NotImplementedError

    def arrange(self, items: Sequence[str]) -> list[str]:
        """The items of several parts, in the order that reading them as one gives."""
        return sorted(items)


def require_complete(table: Table, sizes: Array, n_items: int) -> None:
    if (short := sizes < n_items).any():
        row = int(short.argmax())
        ranked = f"ranks {sizes[row]:,} of the {n_items:,} items"
        raise ValueError(f"{table.line(row)} {ranked}; pass {UNRANKED_MEANINGS}")


def with_spare(table: Table, columns: list[int], spare: list[int], tally: Tally) -> list[int]:
    """The columns, and those of the spare ones, which were empty in the sample, that hold numbers here."""
    if not spare or not table.cells(spare).any():
        return columns
    late = set(spare).intersection(table.census()[0])
    tally.late.update(map(table.title, late))
    return sorted({*columns, *late})


def counted(weights: Floats | None) -> bool:
    """Whether any of these rows has weight."""
    return weights is None or bool(np.any(weights))
