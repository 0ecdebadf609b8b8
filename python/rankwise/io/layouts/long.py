"""Scores or ranks in a long table: a row for each item, voter and run."""

from itertools import permutations

import numpy as np

from rankwise._errors import Cure, InputError, Option
from rankwise.data.rankings import Rankings
from rankwise.io import words
from rankwise.io.account import Tally
from rankwise.io.layouts.base import row_names
from rankwise.io.layouts.names import refuse_spellings
from rankwise.io.layouts.offer import Offer
from rankwise.io.layouts.runs import combine_runs, refuse_settings
from rankwise.io.layouts.scores import Scores, no_scores, refuse_mixed_units
from rankwise.io.table.numbers import numbers
from rankwise.io.table.table import Table

MAX_LABELS = 8
"""The most columns that are tried as the item and the voter."""


def _overlap(offer: Offer, *columns: int) -> float:
    """The share of the rows that repeat an earlier one in these columns."""
    rows = offer.table.rows(slice(20_000))
    keys = [rows.cells.labels(rows.codes[:, column])[0] for column in columns]
    return 1 - len(np.unique(np.column_stack(keys), axis=0)) / len(rows)


def _names_rows(offer: Offer, column: int) -> bool:
    """Whether a column holds labels: text, or whole numbers."""
    return bool(offer.textual([column])) or not (offer.values([column]) % 1 > 0).any()


def long_roles(offer: Offer) -> tuple[list[int], list[int]]:
    """The columns that name each row's item and its voter."""
    item, voter = offer.given("item"), offer.given("voter")
    free = [column for column in offer.free if column not in item + voter]
    items, voters = (
        [c for c in offer.named(known, free) if _names_rows(offer, c)] for known in (words.ITEM, words.VOTER)
    )
    readings = [
        (i, v)
        for i in [item] * bool(item) or [[c] for c in items]
        for v in [voter] * bool(voter) or [[c] for c in voters]
    ]
    if len(readings) > 1:
        # A team has several drivers in each race, and a driver one row.
        overlaps = [_overlap(offer, *i, *v) for i, v in readings]
        readings = [
            reading for reading, overlap in zip(readings, overlaps, strict=True) if overlap == min(overlaps)
        ]
    if len(readings) > 1:
        cures = (Cure(item=offer.selection(i), voter=offer.selection(v)) for i, v in readings[:4])
        raise InputError("several columns could name the items or the voters", *cures)
    return readings[0] if readings else (item or items[:1], voter or voters[:1])


def place_column(offer: Offer) -> list[int]:
    """The column that holds a place in each row, if the header shows one."""
    places = offer.numeric(offer.named(words.PLACE, offer.given("value") or None))
    return places if len(places) == 1 else []


def long_cures(offer: Offer) -> list[Cure]:
    """The ways to read one value a row, for a table whose header does not name its items and voters."""
    value = offer.given("value") or place_column(offer)
    labels = [
        c
        for c in offer.free
        if c not in value and _names_rows(offer, c) and 1 < len(offer.held(c)) < len(offer.sample)
    ]
    known = offer.named(f"{words.RECORD}|{words.ITEM}|{words.VOTER}", offer.free)
    labels = [column for column in labels if column in known or offer.textual([column])]
    value = value or [c for c in offer.numeric() if c not in labels or len(offer.textual(labels)) >= 2]
    labels = offer.textual(labels) if len(offer.textual(labels)) >= 2 else labels
    if not value or len(labels) > MAX_LABELS or (len(value) > 1 and not all(offer.once(long_roles))):
        return []
    ranks, (items, voters), cures = value == place_column(offer), offer.once(long_roles), []
    for item, voter in permutations((c for c in labels if c not in value), 2):
        fits = items in ([], [item]) and voters in ([], [voter]) and _overlap(offer, item, voter) == 0
        if fits and not (
            ranks and _overlap(offer, voter, value[0]) > min(0.5, _overlap(offer, item, value[0]))
        ):
            roles = {
                "item": offer.selection([item]),
                "voter": offer.selection([voter]),
                "value": offer.selection(value[:1]),
            }
            cures.append(
                Cure(
                    f"to rank the values of {offer.sample.titles([item])}",
                    layout="ranks" if ranks else "scores",
                    **roles,
                )
            )
    return cures[:4]


class LongScores(Scores):
    names_in_cells = items_in_rows = True

    def __init__(self, offer: Offer, name: str) -> None:
        super().__init__(offer, name)
        self.item, self.voter = offer.once(long_roles)
        if not self.item or not self.voter:
            raise InputError(
                "name the columns of a table with one value per row",
                *(
                    long_cures(offer)
                    or (" with ", Option("item"), ", ", Option("voter"), " and ", Option("value"))
                ),
            )
        self.value = self._value_column(offer)
        self.used = [*self.item, self.value]
        self.measures.append(offer.names[self.value])
        if len({*self.used, *self.voter}) < len(self.used) + len(self.voter):
            raise InputError("the item, the voter and the value must be in three different columns")
        offer.refuse_unclaimed_weight(self.used, "weights?")
        self.others = [column for column in offer.free if column not in self.used + self.voter]
        roles = map(offer.sample.titles, (self.item, self.voter, [self.value]))
        offer.tally.notes.append("items from {}, voters from {}, values from {}".format(*roles))

    def _value_column(self, offer: Offer) -> int:
        if len(given := offer.given("value") or (place_column(offer) if self.name == "ranks" else [])) == 1:
            return given[0]
        aside = {*self.item, *self.voter, *offer.named(f"{words.RUN}|{words.RECORD}|weights?")}
        columns = given or [column for column in offer.numeric() if column not in aside]
        flags = no_scores([offer.names[column] for column in columns], self.options, facts=True)
        facts = {c for c, flag in zip(columns, flags, strict=True) if flag} - {
            *offer.named(f"{words.STATISTIC}|{words.PLACE}")
        }
        facts |= {*offer.named(words.SPREAD, columns)}
        if len(columns := [column for column in columns if column not in facts] or columns) != 1:
            among = f" among {offer.sample.titles(columns)}" if columns else ""
            cures = [Cure(value=offer.selection([column])) for column in columns[:6]]
            raise InputError(
                f"choose the column of {self.name}{among}", *(cures or (" with ", Option("value")))
            )
        return columns[0]

    def read(self, table: Table, tally: Tally) -> Rankings | None:
        if not (filled := table.filled(self.used + self.voter)).all():
            tally.blank_rows += len(table) - len(table := table.rows(filled))
        if not len(table := self.without_summaries(table, tally)):
            return None
        items_at, items = row_names(table, self.item, "item", self.fold)
        voters_at, voters = row_names(table, self.voter, "voter", self.fold)
        refuse_spellings(items, self.options)
        tally.mentions += len(table) * (1 if len(voters) > 1 else 2)
        values = numbers(table, [self.value], self.noun)
        refuse_mixed_units(table, [self.value], values, voters_at[:, None])
        cells, shape = voters_at * len(items) + items_at, (len(voters), len(items))
        combined = combine_runs(cells, values[:, 0], shape, self.options.repeats, tally)
        if np.count_nonzero(combined == combined) < np.count_nonzero(values == values):
            refuse_settings(table, cells, self.others, self.voter, self.options)
        if len(voters) == len(table) > 2:
            raise InputError(
                f"each value of {table.titles(self.voter)} has one row, so it compares nothing; check ",
                Option("voter"),
            )
        self.check_places(combined, table, [self.value], values, tally)
        return self.rankings(
            combined, items, voters, self.voter_weights(table, voters_at, len(voters)), tally
        )
