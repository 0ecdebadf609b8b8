"""A square table of how often each row's item beat each column's."""

from collections import Counter
from dataclasses import replace

import numpy as np

from rankwise._types import Floats
from rankwise.data.labels import check_items
from rankwise.data.pairwise import Pairwise
from rankwise.io.account import Tally, listing
from rankwise.io.layouts.base import Layout, Offer
from rankwise.io.tables.columns import TIES, WINS, split_name
from rankwise.io.tables.numbers import numbers
from rankwise.io.tables.table import Table, tidy


def label_column(offer: Offer) -> int | None:
    """The column whose cells are mostly the names of other columns."""
    sample = offer.sample
    if sample.names[0] == WINS:
        return 0
    names = Counter(name.casefold() for name in sample.names if name)
    for column in dict.fromkeys([0, *offer.census()[1]]):
        labels = [tidy(text).casefold() for text in sample.texts(column) if text]
        own = sample.names[column].casefold()
        found = sum(names[label] > (label == own) for label in labels)
        if 2 * len(set(labels)) > len(labels) and 2 * found > len(labels):
            return column
    return None


class Matrix(Layout):
    name = "matrix"
    by_row = False

    def __init__(self, offer: Offer) -> None:
        super().__init__(offer)
        self.label, names = label_column(offer), offer.sample.names
        textual = offer.census()[1]
        if self.label is None and textual:
            self.label = textual[0]
        columns = [c for c in offer.columns if c != self.label and (names[c] or not any(names))]
        self.tied = [column for column in columns if split_name(names[column])[0] == TIES]
        self.columns = sorted(set(columns) - set(self.tied))
        if self.label is not None and not offer.chosen:
            rows = set(map(tidy, offer.sample.texts(self.label)))
            self.columns = [
                column for column in self.columns if column not in textual or names[column] in rows
            ]
        self.used = [*self.columns, *self.tied, *([] if self.label is None else [self.label])]
        offer.tally.notes.append("each cell counts the wins of its row over its column")

    def _counts(self, table: Table, columns: list[int]) -> Floats:
        codes = table.codes.copy()
        codes[np.arange(len(columns)), columns] = 0  # The diagonal may hold any mark.
        values = np.nan_to_num(numbers(replace(table, codes=codes), columns, "a count"))
        if (values < 0).any():
            raise table.fault(values < 0, columns, "give wins, which are never negative, rather than margins")
        return values

    def read(self, table: Table, tally: Tally) -> Pairwise:
        table = table.rows(table.cells(self.used).any(axis=1))
        items = check_items([table.names[column] or str(column + 1) for column in self.columns])
        if self.label is not None:
            rows = [tidy(text) for text in table.texts(self.label)]
            if "" in rows:
                raise table.fault(
                    table.codes[:, self.label] == 0, [self.label], "name the item, or remove the row"
                )
            if stray := sorted(set(rows) ^ set(items)):
                raise ValueError(
                    f"the rows and the columns must name the same items, "
                    f"but only one of them has {listing(stray)}; "
                    "correct the names, or leave some out with ignore= or where="
                )
            row_of = {label: row for row, label in enumerate(check_items(rows))}
            table = table.rows([row_of[item] for item in items])
        if len(table) != len(items):
            raise ValueError(
                f"it has {len(table):,} rows for {len(items):,} columns; a matrix must be square"
            )
        ties = None
        if self.tied:
            column_of = {split_name(table.names[column])[1]: column for column in self.tied}
            if set(column_of) != set(items):
                raise ValueError(f'the columns "{TIES} [item]" must name every item once')
            ties = self._counts(table, [column_of[item] for item in items])
        return Pairwise(self._counts(table, self.columns), ties=ties, items=items)
