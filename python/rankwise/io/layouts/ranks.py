"""A row for each voter and a column for each item, whose cells are places."""

import re
from collections.abc import Sequence

import numpy as np

from rankwise._types import Floats
from rankwise.data.labels import check_items
from rankwise.data.rankings import Rankings
from rankwise.io.account import Tally, listing
from rankwise.io.layouts.base import Layout, Offer, counted, require_complete, with_spare
from rankwise.io.tables.columns import RANK, RECORD_WORDS, split_name
from rankwise.io.tables.numbers import numbers, weights
from rankwise.io.tables.table import Table

PROPER_SHARE = 0.9
"""Rows that must be proper rankings for columns to be taken for ranks: the rest allows for slips."""

LAST_ROWS = 20
"""Rows at the end of a table among which a row of totals is looked for."""

FACT_WORDS = r"(.* )?(age|year|date|time|duration|seconds|zip|code|precinct|ward|district|progress)( .*)?"


def _values(sample: Table, columns: Sequence[int]) -> Floats:
    _, points, commas = sample.words.numbers
    codes = sample.cells(columns)
    return np.asarray(np.fmin(points[codes], commas[codes]))


def are_rankings(sample: Table, columns: Sequence[int]) -> bool:
    """Whether nearly every row counts places from 1, or from 0, with a tie sharing its best or mean place."""
    rows = np.sort(_values(sample, columns), axis=1)
    if len(columns) < 2 or not len(rows := rows[~np.isnan(rows[:, 0])]):
        return False
    places = np.arange(len(columns))
    steps = rows[:, 1:] != rows[:, :-1]
    best = np.maximum.accumulate(np.where(np.insert(steps, 0, True, axis=1), places, 0), axis=1)
    ends = np.where(np.insert(steps, len(columns) - 1, True, axis=1), places, len(columns))
    mean = (best + np.minimum.accumulate(ends[:, ::-1], axis=1)[:, ::-1]) / 2
    blank = np.isnan(rows)
    # A ballot that skips a place is no sign of ranks, since ratings do that too, but it is none against them.
    skipping = (((rows >= 1) & (rows <= len(columns)) & (rows % 1 == 0)) | blank).all(axis=1) & steps.all(
        axis=1
    )
    styles = (((rows == style) | blank).all(axis=1) for style in (best + 1, mean + 1, best))
    return any(proper.mean() > 0.5 and (proper | skipping).mean() >= PROPER_SHARE for proper in styles)


def _beyond(sample: Table, columns: Sequence[int], most: int) -> list[int]:
    """The columns whose numbers are mostly too large to be places."""
    values = _values(sample, columns)
    large = 2 * (values > most).sum(axis=0) > (~np.isnan(values)).sum(axis=0)
    return [column for column, flag in zip(columns, large.tolist(), strict=True) if flag]


def rank_columns(offer: Offer) -> list[int]:
    """The columns that would be the items: the one ranking question, or all numbers but the bookkeeping."""
    if offer.chosen:
        return offer.columns
    sample, (numeric, _, empty) = offer.sample, offer.census()
    questions: dict[str, list[int]] = {}
    for column in sorted(numeric + empty):
        questions.setdefault(split_name(sample.names[column])[0], []).append(column)
    if RANK in questions:
        return questions[RANK]
    if len(questions) > 1 and are_rankings(sample, numeric):
        spans = [question for question, columns in questions.items() if set(columns) & set(numeric)]
        if len(spans) > 1:
            return numeric
    ranked = [
        question for question, columns in questions.items() if question and are_rankings(sample, columns)
    ]
    if len(ranked) > 1:
        raise ValueError(f"it holds several rankings, {listing(ranked)}; choose one with columns=")
    if not ranked and offer.request.layout == "ranks":
        # Ranks with gaps or unusual ties: a question counts if it holds all numbers but the bookkeeping.
        data = set(numeric).difference(offer.named(RECORD_WORDS))
        ranked = [question for question, columns in questions.items() if question and data <= set(columns)]
    if ranked:
        return questions[ranked[0]]
    if not any(sample.names) or are_rankings(sample, numeric):
        return numeric
    beyond = _beyond(sample, numeric, len(numeric) + len(empty))
    aside = {*offer.named(RECORD_WORDS, numeric), *offer.named(FACT_WORDS, beyond)}
    return [column for column in numeric if column not in aside]


def could_be_choices(names: Sequence[str]) -> bool:
    """Whether the names differ only by a number, as both items and successive choices may."""
    return len({re.sub(r"\d+(st|nd|rd|th)?", "", name.casefold()) for name in names}) == 1


class Ranks(Layout):
    name = "ranks"

    def __init__(self, offer: Offer) -> None:
        sample, self.used = offer.sample, rank_columns(offer)
        super().__init__(offer)
        self.proper = offer.request.layout is None

        if not self.used:
            raise ValueError("no column holds ranks; check layout=, or choose the columns with columns=")
        beyond = [] if offer.chosen else _beyond(sample, self.used, sample.width)
        if 0 < len(beyond) < len(self.used):
            name = sample.titles(beyond[:1])
            raise ValueError(
                f"the numbers in column {name} are too large for ranks; pass ignore={name} or weight={name}, "
                "or choose the items with columns="
            )
        questions = {split_name(sample.names[column])[0] for column in self.used}
        self.shortened = len(questions) == 1 and questions != {""}
        offer.refuse_unclaimed_weight(self.used if self.shortened or are_rankings(sample, self.used) else [])
        # A column with nothing in the sample is an item if a rank turns up in it.
        self.spare = (
            [] if offer.chosen or self.shortened else [c for c in offer.census()[2] if sample.names[c]]
        )
        self.items_vary = bool(self.spare)
        self.labels = {column: self._label(sample, column) for column in sorted(self.used + self.spare)}
        if offer.chosen:
            self.labels = {column: self.labels[column] for column in self.used}
        check_items(list(self.labels.values()))

    def _label(self, table: Table, column: int) -> str:
        name = table.names[column]
        return split_name(name)[1] if self.shortened else name or str(column + 1)

    def arrange(self, items: Sequence[str]) -> list[str]:
        present = set(items)
        return [label for label in self.labels.values() if label in present]

    def read(self, table: Table, tally: Tally) -> Rankings | None:
        columns = with_spare(table, self.used, self.spare, tally)
        if 0 not in columns:
            last = range(max(0, len(table) - LAST_ROWS), len(table))
            if totals := [row for row in last if table.text(row, 0).casefold() in ("total", "totals", "sum")]:
                tally.met(len(totals), "row", "of totals left out")
                table = table.rows(np.delete(np.arange(len(table)), totals))
        values = numbers(table, columns, "a rank or leave it blank", places=True)
        if (
            self.proper
            and values.size
            and (np.fmax.reduce(values, None) > len(self.labels) or np.fmin.reduce(values, None) < 0)
        ):
            beyond = (values > len(self.labels)) | (values < 0)
            cure = f'that is no place among {len(self.labels)} items; correct it, or pass layout="ranks"'
            raise table.fault(beyond, columns, cure)
        if (gaps := np.isnan(values)).any():
            sizes = len(columns) - np.einsum("ij->i", gaps, dtype=np.int32)
            if not (voted := sizes > 0).all():
                tally.blank_rows += int((~voted).sum())
                table, values, sizes = table.rows(voted), values[voted], sizes[voted]
            if self.unranked is None:
                require_complete(table, sizes, len(columns))
        if not len(table) or not counted(amounts := weights(table, self.weight)):
            return None
        items = [self.labels[column] for column in columns]
        return Rankings.from_ranks(values, items=items, weights=amounts, unranked=self.unranked)
