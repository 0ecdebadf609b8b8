"""A row for each voter and a column for each item, whose cells are places."""

from collections.abc import Sequence

import numpy as np

from rankwise._errors import InputError, Option
from rankwise._types import Floats, Label
from rankwise.data.labels import check_items
from rankwise.data.rankings import Rankings, build_rankings, rankings_of_table
from rankwise.io.account import Tally
from rankwise.io.layouts.base import FOR_VOTERS, Layout, counted, require_complete
from rankwise.io.layouts.offer import Offer
from rankwise.io.layouts.places import refuse_codes
from rankwise.io.layouts.rank_columns import rank_columns, refuse_other_numbers
from rankwise.io.table.cells import GAP, TEXT
from rankwise.io.table.columns import split_name
from rankwise.io.table.extras import refuse_row_of_means
from rankwise.io.table.numbers import numbers, whole_places
from rankwise.io.table.table import Table


class Ranks(Layout):
    name = "ranks"
    takes = (*FOR_VOTERS, "items_in", "names")

    def __init__(self, offer: Offer) -> None:
        super().__init__(offer)
        self.used, shown = offer.once(rank_columns)
        if not self.used:
            raise InputError(
                "no column holds ranks; check ", Option("layout"), ", or choose them with ", Option("columns")
            )
        questions = {split_name(offer.names[column])[0] for column in self.used}
        shortened = len(questions) == 1 and questions != {""}
        offer.refuse_unclaimed_weight(self.used if shown or shortened else [])
        if not shown and not offer.chosen:
            refuse_other_numbers(offer, self.used)
        self.inferred = offer.options.layout is None
        self.n_places = offer.sample.width if offer.chosen else len(self.used) + len(offer.empty())
        # A column with nothing in the sample is an item if a rank turns up in it.
        self.spare = [] if offer.chosen or shortened else [c for c in offer.empty() if offer.names[c]]
        self.items_vary = bool(self.spare)
        self.labels = {
            column: split_name(offer.names[column])[1] if shortened else offer.sample.label(column)
            for column in (self.used if offer.chosen else sorted(self.used + self.spare))
        }
        check_items(list(self.labels.values()))
        self.find_voter(offer)

    def arrange(self, items: Sequence[Label]) -> list[Label]:
        present = set(items)
        return [label for label in self.labels.values() if label in present]

    def _columns(self, table: Table, tally: Tally) -> list[int]:
        if not self.spare or not (codes := table.of(self.spare)).any():
            return self.used
        kinds = table.cells.kinds[codes]
        ranked = 2 * (kinds == TEXT).sum(axis=0) < (kinds != GAP).sum(axis=0)
        late = [column for column, flag in zip(self.spare, ranked.tolist(), strict=True) if flag]
        tally.late.update(map(table.title, late))
        return sorted(self.used + late)

    def _places(self, table: Table, columns: list[int], tally: Tally) -> tuple[Table, Floats]:
        """The rows that are not blank, and their checked places."""
        values, sizes = numbers(table, columns, "rank"), None
        if (gaps := np.isnan(values)).any():
            sizes = len(columns) - np.einsum("ij->i", gaps, dtype=np.int32)
            if not (voted := sizes > 0).all():
                tally.blank_rows += int((~voted).sum())
                table, values, sizes = table.rows(voted), values[voted], sizes[voted]
        if not len(table):
            return table, values
        # Halves are the mean places of ties, if other rows have them too.
        if (values[-1] % 0.5 > 0).any() or ((values[-1] % 1 > 0).any() and not (values[:-1] % 1 > 0).any()):
            refuse_row_of_means(table, values, self.options.where)
        if refuse_codes(values, self.options, self.inferred, table, columns, values, self.n_places):
            tally.say("places count from 0")
        if self.unranked is None and sizes is not None:
            require_complete(table, sizes, len(columns))
        return table, values

    def read(self, table: Table, tally: Tally) -> Rankings | None:
        columns = self._columns(table, tally)
        if (levels := whole_places(table, columns)) is None:
            table, values = self._places(table, columns, tally)
        voters = self.voters(table)
        if not len(table) or not counted(weights := self.weights(table, voters, tally)):
            return None
        items = tuple(self.labels[column] for column in columns)
        if levels is not None:
            return build_rankings(levels, levels.size, items, weights, self.unranked, voters)
        return rankings_of_table(values, "ranks", items, weights, self.unranked, None, voters)
