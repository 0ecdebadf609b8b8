"""How to read one table: made once from its first part, then applied to each part, here or on a worker."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from rankwise._errors import Cure, InputError, Option
from rankwise._types import Array, Label
from rankwise.data.inputs import Data
from rankwise.data.rankings import Rankings
from rankwise.io import words
from rankwise.io.account import Tally, listing
from rankwise.io.layouts import names as checks
from rankwise.io.layouts.offer import Offer
from rankwise.io.layouts.rank_columns import rank_columns
from rankwise.io.layouts.recognise import choose
from rankwise.io.options import Options
from rankwise.io.table.columns import select, select_one
from rankwise.io.table.extras import without_copies_of_header, without_summaries
from rankwise.io.table.filters import Among, as_tests, conditions
from rankwise.io.table.header import under
from rankwise.io.table.table import Table

NO_ROWS = "it has no rows under its header"


def by_group(table: Table, column: int) -> Iterator[tuple[Label, Table]]:
    """The rows of each value of a column, in the order in which the values first appear."""
    positions, labels = table.cells.labels(table.codes[:, column])
    order = np.argsort(positions, kind="stable")
    parts: list[Array] = np.split(order, np.flatnonzero(np.diff(positions[order])) + 1) if len(table) else []
    for rows in sorted(parts, key=lambda rows: int(rows[0])):
        position = positions[rows[0]]
        yield labels[position] if position >= 0 else "", table.rows(rows)


class Plan:
    def __init__(self, table: Table, options: Options, tally: Tally) -> None:
        # A plan travels to workers; an open file or a whole collection must not.
        self.options = options = replace(options, source=None)
        self.header, names = table.header, table.names
        self.conditions = conditions(self.header, options.where)
        self.group = select_one(self.header, options.group_by, "group_by")
        offer = self._without_flags(self._offer(table, tally))
        if not offer.columns:
            raise InputError(
                "no column is left to read; check ", Option("columns"), " and ", Option("ignore")
            )
        self.layout = choose(offer)
        read = {
            *self.layout.used,
            *self.layout.voter,
            offer.weight,
            self.group,
            *(c.column for c in self.conditions),
        }
        self._refuse_checks(offer, [column for column in offer.free if column not in read])
        if offer.weight is not None:
            tally.notes.append(f"weights from {table.titles([offer.weight])}")
        filled = offer.sample.codes.max(axis=0)
        unread = (
            column for column in range(len(names)) if column not in read and column not in self.header.levels
        )
        tally.ignored = [table.title(column) for column in unread if names[column] or filled[column]]
        self.size = max((column + 1 for column, name in enumerate(names) if name), default=len(names))

    def _offer(self, table: Table, tally: Tally) -> Offer:
        header, names, options = self.header, self.header.names, self.options
        weight, ignored = (
            select_one(header, options.weight, "weight"),
            select(header, options.ignore, "ignore"),
        )
        if weight is None and words.WEIGHT in names and names[0] != words.WINS:
            weight = None if names.index(words.WEIGHT) in ignored else names.index(words.WEIGHT)
        taken = {weight, self.group, *ignored}
        free = [column for column in range(len(names)) if column not in taken]
        labels = {*header.levels, *select(header, options.voter, "voter")}
        if options.columns is None:
            columns = [column for column in free if column not in labels]
        else:
            columns = [column for column in select(header, options.columns, "columns") if column not in taken]
        whole = without_summaries(self._data_rows(table, Tally()), False, Tally())
        kept = self._filter(whole, Tally())
        if not (sample := (table := kept if len(kept) else whole).sample()).codes.any():
            if not table.codes.any():
                raise InputError(NO_ROWS)
            sample = (table := table.rows(table.codes.any(axis=1))).sample()
        return Offer(table, sample, options, columns, free, weight, tally)

    def _without_flags(self, offer: Offer) -> Offer:
        """A column of numbers that is filtered by value is a flag, unless it is one of the ranks."""
        flags = {c.column for c in self.conditions if isinstance(c, Among)}
        if offer.chosen or not (flags := set(offer.numeric(flags))):
            return offer
        with suppress(ValueError):
            ranks, shown = rank_columns(offer)
            flags -= set(ranks if shown else ())
        return replace(offer, columns=[column for column in offer.columns if column not in flags])

    def _refuse_checks(self, offer: Offer, unread: list[int]) -> None:
        """Rows that are flagged as attention checks, previews or spam are no votes."""
        table, tests = offer.table, as_tests(self.options.where)
        for column in offer.named(f"{words.CONTROL}|{words.STATUS}", unread):
            present, _ = table.cells.counts(table.codes[:, column])
            marks = ("1", *words.TICKS) if words.says(offer.names[column], words.CONTROL) else words.NOT_VOTES
            values = list(dict.fromkeys(table.cells.shown(present)))
            if 0 < len(found := [value for value in values if value.casefold() in marks]) < len(values):
                raise InputError(
                    f"the rows whose {table.titles([column])} is {listing(found)} may be no votes",
                    Cure(
                        "to leave them out",
                        where=[*tests, *(f"{offer.names[column]}!={value}" for value in found)],
                    ),
                    offer.ignoring([column], "if they count like the others"),
                )

    def _data_rows(self, table: Table, tally: Tally) -> Table:
        cells = table.cells.read_with(self.options.decimal, self.options.gap_marks)
        table = under(self.header, table if cells is table.cells else replace(table, cells=cells))
        return without_copies_of_header(table, tally)

    def _filter(self, table: Table, tally: Tally) -> Table:
        if not self.conditions or not len(table):
            return table
        keep = np.logical_and.reduce([condition.holds(table) for condition in self.conditions])
        tally.met((~keep).sum(), "row", "left out by the filter")
        return table.rows(keep)

    def _refuse_short_rows(self, table: Table) -> None:
        if table.sizes is not None and not self.layout.allows_short_rows:
            short = np.flatnonzero(table.sizes < self.size)
            if len(short := short[table.codes[short].any(axis=1)]):
                raise InputError(
                    f"{table.line(short[0])} has {table.sizes[short[0]]} of the header's {self.size} cells; "
                    "give it a cell for every column, blank for a gap, or remove it"
                )

    def apply(self, table: Table, tally: Tally) -> dict[Any, Data]:
        """The data of each group in these rows, which lie under the header."""
        table = without_summaries(self._data_rows(table, tally), self.layout.items_in_rows, tally)
        self._refuse_short_rows(table := self._filter(table, tally))
        tally.rows += len(table)
        groups: dict[Any, Data] = {}
        for name, rows in [(None, table)] if self.group is None else by_group(table, self.group):
            if len(rows) and (data := self.layout.read(rows, tally)) is not None:
                groups[name] = data
                tally.voters += data.n_voters if isinstance(data, Rankings) else 0
        return groups

    def checked(self, groups: dict[Any, Data], tally: Tally, in_parts: bool) -> tuple[str, dict[Any, Data]]:
        """The layout's name and the same groups, unless their items, seen together, cannot be items."""
        if self.layout.names_in_cells and groups:
            items = list(dict.fromkeys(item for data in groups.values() for item in data.items))
            if in_parts or len(groups) > 1:
                checks.refuse_spellings(items, self.options)
            if len(groups) == 1 and tally.rows >= self.layout.doubted_from:
                checks.refuse_strangers(items, tally.mentions, self.options)
        return self.layout.name, groups
