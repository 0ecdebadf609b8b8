"""Scores in a wide table, whose items are either its rows or its columns."""

import re
from collections.abc import Sequence

import numpy as np

from rankwise._types import Array, Ints
from rankwise.data.rankings import Rankings
from rankwise.io.account import Tally, listing
from rankwise.io.layouts import scores
from rankwise.io.layouts.base import Offer, with_spare
from rankwise.io.layouts.scores import ITEM_WORDS, RUN_WORDS, SUMMARY_WORDS, VOTER_WORDS, Scores, directions
from rankwise.io.tables.columns import RECORD_WORDS, key, select_one
from rankwise.io.tables.numbers import weights
from rankwise.io.tables.table import NUMBER, PERCENTAGE, Table

FACT_WORDS = r"rank|ranking|position|year|(n |num |total )?(params|parameters)( [bm])?|(model )?size( [bm])?"

SCORE_SHARE = 0.2
"""A column with this share of numbers holds scores, so that its other texts are faults to report."""


class WideScores(Scores):
    def __init__(self, offer: Offer, name: str) -> None:
        super().__init__(offer, name)
        self.items_in, self.label = _orientation(offer)
        if self.items_in == "rows" and self.weight is not None:
            raise ValueError("weight= needs a row for each voter, but here each is a column; leave it out")
        self.columns, self.spare = offer.columns, []
        if not offer.chosen:
            kinds, (numeric, _, empty) = offer.sample.kinds(), offer.census()
            shares = ((kinds == NUMBER) | (kinds == PERCENTAGE)).mean(axis=0)
            scored = {*numeric, *(column for column in offer.columns if shares[column] >= SCORE_SHARE)}
            facts = offer.named(f"{SUMMARY_WORDS}|{FACT_WORDS}|{RUN_WORDS}|{RECORD_WORDS}")
            aside = {self.label, *(facts if any(offer.sample.names) else [])}
            self.columns, self.spare = sorted(scored - aside), sorted(set(empty) - aside)
            if self.items_in == "columns":
                offer.refuse_unclaimed_weight(list(set(self.columns) - set(offer.named("weights?|counts?"))))
        self.columns = [column for column in self.columns if column != self.label]
        if not self.columns:
            raise ValueError(f"no column holds {name}; choose them with columns=")
        self.used = self.columns + ([] if self.label is None else [self.label])
        self.by_row = self.label is None
        self.items_vary = bool(self.spare)
        self.headers = [header or str(column + 1) for column, header in enumerate(offer.sample.names)]
        offer.tally.notes.append(f"the items are in the {self.items_in}")

    def arrange(self, items: Sequence[str]) -> list[str]:
        return sorted(items, key=self.headers.index) if self.spare else list(items)

    def _summaries(self, positions: Ints, labels: Sequence[str], tally: Tally) -> Array:
        """Flags a row such as Average. An item may be so named, so among items only the last row counts."""
        pattern = re.compile(SUMMARY_WORDS)
        summary: Array = np.array([bool(pattern.fullmatch(key(label))) for label in labels])[positions]
        summary[:-1] &= self.items_in == "columns"
        tally.met(
            summary.sum(), "summary row", f"left out: {listing(labels[at] for at in positions[summary])}"
        )
        return summary

    def read(self, table: Table, tally: Tally) -> Rankings | None:
        columns = with_spare(table, self.columns, self.spare, tally)
        values = self._numbers(table, columns)
        if (blank := np.isnan(values).all(axis=1)).any():
            tally.blank_rows += int(blank.sum())
            table, values = table.rows(~blank), values[~blank]
        if not len(table):
            return None
        headers = [self.headers[column] for column in columns]
        positions: Ints = np.arange(len(table))
        labels: Sequence[str] = [""]
        if self.label is not None:
            positions, labels = scores.row_names(table, self.label, "row")
            if (summary := self._summaries(positions, labels, tally)).all():
                return None
            if summary.any():
                table, values = table.rows(~summary), values[~summary]
                positions, labels = scores.row_names(table, self.label, "row")
        if self.items_in == "rows":
            scores.refuse_mixed_units(table, columns, values, np.arange(len(columns)))
            items = [labels[position] for position in positions.tolist()]
            return self._rankings(values.T, items, directions(self.request, headers), None, tally)
        scores.refuse_mixed_units(table, columns, values, positions[:, None])
        amounts = weights(table, self.weight)
        if self.label is not None and len(labels) < len(table):
            cells, shape = (
                positions[:, None] * len(columns) + np.arange(len(columns)),
                (len(labels), len(columns)),
            )
            values = scores.combine_runs(cells.ravel(), values.ravel(), shape, self.request.repeats, tally)
            amounts = scores.voter_weights(table, self.weight, positions, len(labels))
        flip = np.broadcast_to(directions(self.request, labels), len(values))
        return self._rankings(values, headers, flip, amounts, tally)


def _orientation(offer: Offer) -> tuple[str, int | None]:
    """Where the items are, and the column that names the rows, if one does."""
    sample, request = offer.sample, offer.request
    free = offer.columns
    if offer.chosen:
        free = sorted(set(range(sample.width)) - {*offer.columns, offer.weight})
    of_items, of_voters = offer.named(ITEM_WORDS, free), offer.named(VOTER_WORDS, free)
    item, voter = (
        select_one(sample.names, request.item, "item"),
        select_one(sample.names, request.voter, "voter"),
    )
    textual = sorted(set(sample.census()[1]).intersection(free))
    items_in = request.items_in or ("rows" if item is not None else "columns" if voter is not None else None)
    if items_in is None:
        if textual and bool(of_items) == bool(of_voters):
            raise ValueError(
                f'pass items_in="rows" to rank {listing(sample.texts(textual[0])[:2])} and the other rows, '
                'or items_in="columns" to rank the columns'
            )
        items_in = "rows" if of_items else "columns"
    if items_in == "rows":
        if (label := next((c for c in (item, *of_items, *textual) if c is not None), None)) is None:
            raise ValueError("no column names the items; choose it with item=")
        return items_in, label
    # Rows that share a name are runs of one voter, so a column that may be a mere remark must not name them.
    distinct = [
        c for c in textual if len(set(sample.texts(c)) - {""}) == np.count_nonzero(sample.codes.any(axis=1))
    ]
    return items_in, next((c for c in (voter, *of_voters, *distinct) if c is not None), None)
