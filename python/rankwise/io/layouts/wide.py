"""Scores or ranks in a wide table, whose items are either its rows or its columns."""

from collections.abc import Sequence

import numpy as np

from rankwise._errors import Cure, InputError, Option
from rankwise._types import Floats, Label
from rankwise.data.rankings import Rankings
from rankwise.io import words
from rankwise.io.account import Tally, listing
from rankwise.io.layouts.base import row_labels, row_names
from rankwise.io.layouts.directions import stated
from rankwise.io.layouts.long import long_cures
from rankwise.io.layouts.offer import Offer
from rankwise.io.layouts.runs import combine_runs, refuse_settings
from rankwise.io.layouts.scores import Scores, no_scores, refuse_mixed_units
from rankwise.io.table.cells import NUMBER, PERCENTAGE
from rankwise.io.table.columns import matching, split_name
from rankwise.io.table.extras import refuse_row_of_means
from rankwise.io.table.numbers import numbers
from rankwise.io.table.table import Table

SCORE_SHARE = 0.2
"""A column with this share of numbers holds scores, so that its other texts are faults to report."""

MIN_SIZE = 8
"""Beside shares, whole numbers that reach this may be sizes."""


def _named_side(offer: Offer, label: int) -> str:
    """Where the items are, as voters with a direction or a weight by name show; else the user is asked."""
    options = offer.options
    asked = [
        str(name)
        for named in (options.higher_is_better, options.weights)
        if isinstance(named, dict)
        for name in named
    ]
    in_header, in_rows = (
        any(matching(names, name) for name in asked if name != "*")
        or any(stated(name) >= 0 for name in names)
        for names in (offer.names, list(offer.held(label)))
    )
    if in_header != in_rows:
        return "rows" if in_header else "columns"
    if not offer.labels() and (cures := long_cures(offer)):
        raise InputError("it looks like a table with one value per row", *cures)
    raise InputError(
        "it is not clear what is to be ranked",
        Cure(f"to rank {listing(offer.sample.texts(label)[:2])} and the other rows", items_in="rows"),
        Cure("to rank the columns", items_in="columns"),
    )


def orientation(offer: Offer, items_in: str | None) -> tuple[str, list[int]]:
    """Where the items are, and the columns that name the rows, if any do."""
    free = [
        column
        for column in offer.free
        if not (offer.chosen and column in offer.columns and offer.numeric([column]))
    ]
    of_items, of_voters = offer.named(words.ITEM, free), offer.named(words.VOTER, free)
    item, voter, textual = offer.given("item"), offer.given("voter"), offer.textual(free)
    textual = [column for column in textual if not words.says(offer.names[column], words.TIMESTAMP)]
    items_in = items_in or ("rows" if item else "columns" if voter else None)
    if items_in is None and textual and bool(of_items) == bool(of_voters):
        items_in = _named_side(offer, (offer.labels() or textual)[0])
    if (items_in := items_in or ("rows" if of_items else "columns")) == "columns":
        # Rows that share a name are runs of one voter, so a column that may be a mere remark must not name
        # them.
        return items_in, voter or (of_voters or offer.labels())[:1]
    distinct = offer.labels()
    named = [c for c in of_items if c in distinct] or of_items
    if not (label := item or (named or distinct or textual)[:1]):
        raise InputError("no column names the items; choose it with ", Option("item"))
    return items_in, label


class WideScores(Scores):
    def __init__(self, offer: Offer, name: str, items_in: str | None) -> None:
        super().__init__(offer, name)
        items_in, self.label = orientation(offer, items_in)
        self.items_in_rows = items_in == "rows"
        self.voter = [] if self.items_in_rows else self.label
        if self.items_in_rows and self.weight is not None:
            raise InputError(
                "a column of weights needs a row for each voter, but here each is a column", Cure(weight=None)
            )
        self.columns = [
            c for c in (offer.columns if offer.chosen else self._scored(offer)) if c not in self.label
        ]
        if not offer.numeric(self.columns) and not offer.textual(self.columns):
            raise InputError(f"no column holds {name}; choose them with ", Option("columns"))
        if len(self.columns) == 1 and not (self.items_in_rows or offer.chosen):
            raise InputError(
                f"{offer.sample.titles(self.columns)} would be its only item; name the items with ",
                Option("item"),
            )
        if self.items_in_rows and not offer.chosen:
            self._refuse_other_scales(offer)
            self._refuse_repeated_items(offer)
        self.used, self.by_row = self.columns + self.label, not self.label
        self.others = [column for column in offer.free if column not in self.used]
        questions = {split_name(offer.names[column])[0] for column in self.columns}
        if not (self.items_in_rows or offer.chosen) and 1 < len(questions) < len(self.columns):
            cures = (Cure(columns=question) for question in sorted(questions - {""})[:6])
            raise InputError(
                f"its columns belong to several questions, {listing(sorted(questions - {''}))} among them",
                *cures,
            )
        self.headers: list[Label] = [
            split_name(offer.names[c])[1]
            if len(questions) == 1 and "" not in questions
            else offer.sample.label(c)
            for c in self.columns
        ]
        offer.tally.notes.append(f"the items are in the {items_in}")

    def _scored(self, offer: Offer) -> list[int]:
        """The columns of scores. An item that has none yet is still an item."""
        shares = ((offer.kinds == NUMBER) | (offer.kinds == PERCENTAGE)).mean(axis=0).tolist()
        scored = {*offer.numeric(), *(column for column in offer.columns if shares[column] >= SCORE_SHARE)}
        for column in offer.empty():
            named = offer.names[column] and not words.says(offer.names[column], words.REMARK)
            if (named and not self.items_in_rows) or not np.isnan(offer.table.rough([column])).all():
                scored.add(column)
        columns = sorted(scored - set(offer.sample.header.levels))
        if not any(offer.names):
            return columns
        flags = no_scores(
            [offer.names[column] for column in columns], self.options, facts=True, units=self.items_in_rows
        )
        records = offer.named(f"{words.RUN}|{words.RECORD}", columns)
        if not self.items_in_rows:
            offer.refuse_unclaimed_weight([], words.SURE_WEIGHTS)
            records += offer.named(f"{words.STATUS}|{words.BACKGROUND}", columns)
        return [
            column for column, flag in zip(columns, flags, strict=True) if not flag and column not in records
        ]

    def _refuse_other_scales(self, offer: Offer) -> None:
        """Among shares or percentages, larger numbers that are not named as scores may be sizes."""
        if self.name == "ranks":
            return
        values = offer.values(self.columns)
        tops, whole = np.fmax.reduce(values, axis=0), ~(values % 1 > 0).any(axis=0)
        limit = next((top for top in (1, 100) if (tops <= top).sum() >= max(3, 0.7 * len(tops))), np.inf)
        large = (tops > limit) | (whole & (tops >= MIN_SIZE) & ((tops <= 1) & ~whole).any())
        named = self.options.higher_is_better if isinstance(self.options.higher_is_better, dict) else {}
        odd = [
            column
            for column, is_large in zip(self.columns, large.tolist(), strict=True)
            if is_large
            and not words.says(name := offer.names[column], f"{words.OTHER_SCALE}|{words.LOWER_IS_BETTER}")
            and not (stated(name) >= 0 or any(matching([name], str(one)) for one in named if one != "*"))
            and PERCENTAGE not in offer.kinds[:, column]
        ]
        if odd:
            raise InputError(
                f"the numbers in {offer.sample.titles(odd)} are on another scale than the other scores",
                offer.ignoring(odd, "if they are facts about the items"),
                Cure("if they are scores too", columns=offer.selection(self.columns)),
            )

    def _refuse_repeated_items(self, offer: Offer) -> None:
        """Offer a second column that tells apart the rows of one name."""
        rows = offer.table.rows(offer.table.filled(self.label))
        if self.options.group_by is None and len(set(row_labels(rows, self.label))) < len(rows):
            others = [c for c in offer.textual(offer.free) if c not in self.label]
            both = [
                [*self.label, c] for c in others if len(set(row_labels(rows, [*self.label, c]))) == len(rows)
            ]
            cures = [Cure("if each row is an item", item=offer.selection(columns)) for columns in both[:2]]
            if cures := long_cures(offer) + cures:
                raise InputError(f"several rows have the same {rows.titles(self.label)}", *cures)

    def arrange(self, items: Sequence[Label]) -> list[Label]:
        return list(items)

    def read(self, table: Table, tally: Tally) -> Rankings | None:
        if not len(table := self.without_summaries(table, tally)):
            return None
        values = numbers(table, self.columns, self.noun)
        if np.isnan(values[:, 0]).any():
            kept = ~np.isnan(values).all(axis=1) | (table.filled(self.label) if self.items_in_rows else False)
            tally.blank_rows += len(table) - len(table := table.rows(kept))
            values = values[kept]
        if not len(table) or (np.isnan(values[0, 0]) and np.isnan(values).all()):
            return None
        refuse_row_of_means(table, values, self.options.where)
        if not self.items_in_rows:
            return self._voters_in_rows(table, values, tally)
        positions, labels = row_names(table, self.label, "item")
        refuse_mixed_units(table, self.columns, values, np.arange(len(self.columns)))
        self.check_places(values.T, table, self.columns, values, tally)
        items = labels if len(labels) == len(table) else [labels[position] for position in positions.tolist()]
        return self.rankings(values.T, items, self.headers, None, tally)

    def _voters_in_rows(self, table: Table, values: Floats, tally: Tally) -> Rankings | None:
        if not self.label or (
            len(self.label) == 1 and table.cells.index_at(table.codes[:, self.label[0]]) is not None
        ):
            positions, voters = np.arange(len(table)), self.voters(table)
        else:
            positions, voters = row_names(table, self.label, "row")
        refuse_mixed_units(table, self.columns, values, positions[:, None])
        self.check_places(values, table, self.columns, values, tally)
        n_voters, width = len(table if voters is None else voters), len(self.columns)
        if n_voters < len(table):
            refuse_settings(table, positions, self.others, self.label, self.options)
            cells = (positions[:, None] * width + np.arange(width)).ravel()
            values = combine_runs(cells, values.ravel(), (n_voters, width), self.options.repeats, tally)
        return self.rankings(
            values, self.headers, voters, self.voter_weights(table, positions, n_voters), tally
        )
