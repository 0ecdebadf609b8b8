"""A square table of how often each row's item beat each column's."""

from collections import Counter
from dataclasses import replace

import numpy as np

from rankwise._errors import InputError, Option
from rankwise._types import Floats
from rankwise.data.labels import check_items
from rankwise.data.pairwise import Pairwise
from rankwise.io import words
from rankwise.io.account import Tally, listing
from rankwise.io.layouts.base import Layout
from rankwise.io.layouts.offer import Offer
from rankwise.io.table.columns import split_name
from rankwise.io.table.numbers import numbers
from rankwise.io.table.spelling import tidy
from rankwise.io.table.table import Table


def label_column(offer: Offer) -> int | None:
    """The column whose cells are mostly the names of other columns."""
    if offer.names[0] == words.WINS:
        return 0
    if len(offer.table) > 4 * offer.table.width:
        return None
    names = Counter(name.casefold() for name in offer.names if name)
    for column in dict.fromkeys(
        [*offer.sample.header.levels, *[0] * (not offer.sample.header.levels), *offer.textual()]
    ):
        labels = [tidy(text).casefold() for text in offer.sample.texts(column) if text]
        own = offer.names[column].casefold()
        found = sum(names[label] > (label == own) for label in labels)
        # Numbers under a numbered column are more likely its counts than the names of the rows.
        plain = column in offer.numeric([column]) and own.isdigit()
        if not plain and 2 * len(set(labels)) > len(labels) and 2 * found > len(labels):
            return column
    return None


class Matrix(Layout):
    name = "matrix"
    takes = ()
    by_row = False

    def __init__(self, offer: Offer) -> None:
        super().__init__(offer)
        self.label, names, textual = offer.once(label_column), offer.names, offer.textual()
        if self.label is None and textual:
            self.label = textual[0]
        columns = [c for c in offer.columns if c != self.label and (names[c] or not any(names))]
        self.tied = [column for column in columns if split_name(names[column])[0] == words.TIES]
        self.columns = sorted(set(columns) - set(self.tied))
        if self.label is not None and not offer.chosen:
            rows = set(map(tidy, offer.table.texts(self.label)))
            aside = {*textual, *offer.named(f"{words.SUMMARY}|{words.STATISTIC}")}
            aside = aside if names[0] != words.WINS else set()
            self.columns = [c for c in self.columns if c not in aside or (c in textual and names[c] in rows)]
        self.used = [*self.columns, *self.tied, *([] if self.label is None else [self.label])]
        offer.tally.notes.append("each cell counts the wins of its row over its column")

    def _counts(self, table: Table, columns: list[int]) -> Floats:
        codes = table.codes.copy()
        codes[np.arange(len(columns)), columns] = 0  # The diagonal may hold any mark.
        values = np.nan_to_num(numbers(replace(table, codes=codes, starts=None), columns, "count"))
        if (values < 0).any():
            raise table.fault(values < 0, columns, "give wins, which are never negative, rather than margins")
        return values

    def read(self, table: Table, tally: Tally) -> Pairwise:
        table = table.rows(table.of(self.used).any(axis=1))
        names = check_items([table.names[column] or str(column + 1) for column in self.columns])
        if self.label is not None:
            rows = [tidy(text) for text in table.texts(self.label)]
            if "" in rows:
                raise table.fault(
                    table.codes[:, self.label] == 0, [self.label], "name the item, or remove the row"
                )
            if stray := sorted(set(rows) ^ set(names)):
                raise InputError(
                    "the rows and the columns must name the same items, but only one of them "
                    f"has {listing(stray)}; "
                    "correct the names, or leave some out with ",
                    *(Option("ignore"), " or ", Option("where")),
                )
            row_of = {label: row for row, label in enumerate(check_items(rows))}
            table = table.rows([row_of[name] for name in names])
        if len(table) != len(names):
            raise InputError(
                f"it has {len(table):,} rows for {len(names):,} columns; a matrix must be square"
            )
        ties = None
        if self.tied:
            column_of = {split_name(table.names[column])[1]: column for column in self.tied}
            if set(column_of) != set(names):
                raise InputError(f'the columns "{words.TIES} [item]" must name every item once')
            ties = self._counts(table, [column_of[name] for name in names])
        return Pairwise(
            self._counts(table, self.columns), ties=ties, items=list(map(table.label, self.columns))
        )
