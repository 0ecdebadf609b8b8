"""How to read one table: made once from its first part, then applied to each part, here or on a worker."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from rankwise._types import Array
from rankwise.data.inputs import Data
from rankwise.data.rankings import Rankings
from rankwise.io.account import Tally, listing
from rankwise.io.layouts.base import Offer
from rankwise.io.layouts.infer import choose
from rankwise.io.layouts.ranks import are_rankings, rank_columns
from rankwise.io.request import Request
from rankwise.io.tables.columns import WEIGHT, WINS, select, select_one
from rankwise.io.tables.filters import conditions
from rankwise.io.tables.header import Header
from rankwise.io.tables.table import Table, folded

NO_ROWS = "it has no rows under its header"


def by_group(table: Table, column: int) -> Iterator[tuple[str, Table]]:
    """The rows of each value of a column, in the order in which the values first appear."""
    positions, labels = table.words.labels(table.codes[:, column])
    order = np.argsort(positions, kind="stable")
    parts: list[Array] = np.split(order, np.flatnonzero(np.diff(positions[order])) + 1) if len(table) else []
    for rows in sorted(parts, key=lambda rows: int(rows[0])):
        position = positions[rows[0]]
        yield labels[position] if position >= 0 else "", table.rows(rows)


class Plan:
    def __init__(self, header: Header, table: Table, request: Request, tally: Tally) -> None:
        request = copy(request)
        request.source = None  # A plan travels to workers; an open file or a whole collection must not.
        self.header, self.names, names = header, request.names, header.names
        self.conditions = conditions(names, request.where)
        self.group = select_one(names, request.group_by, "group_by")
        weight = select_one(names, request.weight, "weight")
        ignored = select(names, request.ignore, "ignore")
        if weight is None and WEIGHT in names and names[0] != WINS and names.index(WEIGHT) not in ignored:
            weight = names.index(WEIGHT)
        roles = {weight, self.group}
        columns = select(names, request.columns, "columns")
        columns = list(range(len(names))) if request.columns is None else columns
        columns = [column for column in columns if column not in roles and column not in ignored]
        kept = self._filter(table, Tally())
        sample = (kept if len(kept) else table).sample()
        if not sample.codes.any():
            raise ValueError(NO_ROWS)
        offer = self._without_flags(Offer(sample, request, columns, weight, tally))
        if not offer.columns:
            raise ValueError("no column is left to read; check columns= and ignore=")
        self.layout = choose(offer)
        if weight is not None:
            tally.notes.append(f"weights from {sample.titles([weight])}")
        read = {*self.layout.used, *roles, *(condition.column for condition in self.conditions)}
        filled = np.count_nonzero(sample.codes, axis=0)
        tally.ignored = [
            sample.title(c) for c in range(len(names)) if c not in read and (names[c] or filled[c])
        ]
        self.size = max((column + 1 for column, name in enumerate(names) if name), default=len(names))

    def _without_flags(self, offer: Offer) -> Offer:
        """A column of numbers that is filtered on is a flag, not data, unless it is one of the ranks."""
        flags = {condition.column for condition in self.conditions}.intersection(offer.census()[0])
        if offer.chosen or not flags:
            return offer
        rest = replace(offer, columns=[column for column in offer.columns if column not in flags])
        with suppress(ValueError):
            if flags & set(ranks := rank_columns(offer)) and are_rankings(offer.sample, ranks):
                return replace(offer, columns=sorted({*rest.columns, *ranks}))
        return rest

    def _filter(self, table: Table, tally: Tally) -> Table:
        if not self.conditions:
            return table
        keep = np.logical_and.reduce([condition.holds(table) for condition in self.conditions])
        tally.met((~keep).sum(), "row", "left out by the filter")
        return table.rows(keep)

    def _refuse_short_rows(self, table: Table) -> None:
        if table.sizes is not None and not self.layout.allows_short_rows:
            short = np.flatnonzero(table.sizes < self.size)
            if len(short := short[table.codes[short].any(axis=1)]):
                raise ValueError(
                    f"{table.line(short[0])} has {table.sizes[short[0]]} of the header's {self.size} cells; "
                    "give it a cell for every column, blank for a gap, or remove it"
                )

    def check_spellings(self, groups: dict[Any, Data]) -> dict[Any, Data]:
        """The same groups, unless two items may be one that was typed in two ways."""
        if self.layout.names_in_cells and self.names is None:
            spelling: dict[str, str] = {}
            for item in dict.fromkeys(item for data in groups.values() for item in data.items):
                if (other := spelling.setdefault(folded(item), item)) != item:
                    raise ValueError(
                        f"{listing([other])} and {listing([item])} may be one item; "
                        'pass names="lower" to join such names, or names="exact" to keep them apart'
                    )
        return groups

    def apply(self, table: Table, tally: Tally) -> dict[Any, Data]:
        """The data of each group in these rows, which lie under the header."""
        table = self._filter(self.header.over(table), tally)
        self._refuse_short_rows(table)
        groups: dict[Any, Data] = {}
        for name, rows in [(None, table)] if self.group is None else by_group(table, self.group):
            if len(rows) and (data := self.layout.read(rows, tally)) is not None:
                groups[name] = data
                tally.voters += data.n_voters if isinstance(data, Rankings) else 0
        return groups
