"""A column for each voter that lists its items from the top down. The lists may differ in length."""

import numpy as np

from rankwise._errors import InputError, Option
from rankwise.data.rankings import Rankings, build_rankings, unranked_cures
from rankwise.io import words
from rankwise.io.account import Tally
from rankwise.io.layouts.choices import Choices, Written, from_grid
from rankwise.io.layouts.offer import Offer
from rankwise.io.table.numbers import amounts
from rankwise.io.table.table import Table


class ListsInColumns(Choices):
    name = "lists"
    takes = ("weights", "names")
    by_row = in_columns = False

    def __init__(self, offer: Offer) -> None:
        super().__init__(offer)
        places = offer.numeric(offer.named(words.PLACE, offer.free))
        self.place = places[0] if places else None
        rest = [c for c in offer.columns if c != self.place and offer.table.codes[:, c].any()]
        records = offer.numeric(offer.named(words.RECORD, rest)) if any(offer.names) else []
        self.lists = rest if offer.chosen else offer.textual(rest) or [c for c in rest if c not in records]
        if not self.lists:
            raise InputError("no column holds a list; choose them with ", Option("columns"))
        self.used = self.lists + places[:1]

    def error_at(self, written: Written, code: int, table: Table) -> ValueError:
        return table.fault(
            table.of(self.lists) == code, self.lists, "that is a spreadsheet's error; correct it"
        )

    def read(self, table: Table, tally: Tally) -> Rankings | None:
        if not len(table := table.rows(table.of(self.lists).any(axis=1))):
            return None
        levels = np.arange(len(table))
        if self.place is not None:
            levels = np.unique(amounts(table, [self.place], "rank")[:, 0], return_inverse=True)[1]
            table, levels = table.rows(np.argsort(levels, kind="stable")), np.sort(levels)
        lists, cells = from_grid(table.of(self.lists).T, table.cells)
        written = Written(lists._replace(levels=levels.astype(np.uint32)[lists.levels]), cells)
        lists, items = self.clean(written, table, tally)
        voters = tuple(map(table.label, self.lists))
        if self.unranked is None and (short := (sizes := np.diff(lists.offsets)) < len(items)).any():
            ranked = f"lists {sizes[short.argmax()]:,} of the {len(items):,} items"
            raise InputError(f"{table.titles([self.lists[short.argmax()]])} {ranked}", *unranked_cures())
        weights = self.weights_by_name(None, voters, tally)
        return build_rankings(lists, len(lists.items), items, weights, self.unranked, voters)
