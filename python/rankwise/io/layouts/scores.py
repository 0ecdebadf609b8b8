"""What wide and long tables of scores share. They also read ranks that are laid out as scores are."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from rankwise._errors import InputError, Option
from rankwise._types import Floats, Ints, Label
from rankwise.data.rankings import Rankings, rankings_of_table, unranked_cures
from rankwise.io import words
from rankwise.io.account import Tally, listing
from rankwise.io.layouts.base import FOR_VOTERS, Layout, counted
from rankwise.io.layouts.directions import directions
from rankwise.io.layouts.offer import Offer
from rankwise.io.layouts.places import are_rankings, refuse_codes, zero_error
from rankwise.io.options import Options
from rankwise.io.table.cells import NUMBER, PERCENTAGE
from rankwise.io.table.filters import as_tests
from rankwise.io.table.numbers import amounts
from rankwise.io.table.table import SAMPLE_ROWS, Table


def no_scores(names: Sequence[str], options: Options, facts: bool, units: bool = False) -> list[bool]:
    """Which names are of summaries, spreads or sizes; or ``facts`` by their words, or by their ``units``.

    One that the user gives a value by name is none.
    """
    keys = set(map(words.key, names))
    asked = {
        str(name)
        for option in (options.higher_is_better, options.weights)
        if isinstance(option, dict)
        for name in option
    }
    vocabulary = f"{words.SUMMARY}|{words.STATISTIC}|{words.SPREAD}|{words.SIZE}" + f"|{words.FACT}" * facts

    def aside(name: str) -> bool:
        stem, _, suffix = words.key(name).rpartition(" ")
        return bool(
            words.says(name, vocabulary)
            or (units and name.endswith(")") and re.fullmatch(words.FACT_UNIT, name))
            or name.startswith("\u00b1")
            or (
                stem
                and (stem in keys or f"{stem} mean" in keys)
                and re.fullmatch(words.SPREAD_SUFFIX, suffix)
            )
        )

    return [aside(name) and name not in asked for name in names]


def refuse_mixed_units(table: Table, columns: list[int], values: Floats, voters: Ints) -> None:
    """85% beside 0.8 or 80 on one benchmark has two readings. ``voters`` broadcasts against the cells."""
    if (
        PERCENTAGE in table.cells.parsed[0]
        and ((kinds := table.cells.kinds[table.of(columns)]) == PERCENTAGE).any()
    ):
        voters = np.broadcast_to(voters, values.shape)
        bare = (kinds == NUMBER) & (values != 0) & np.isin(voters, voters[kinds == PERCENTAGE])
        if bare.any():
            raise table.fault(
                bare, columns, "the scores that it is compared with have a % sign; write all alike"
            )


class Scores(Layout):
    takes = (*FOR_VOTERS, "item", "value", "repeats", "items_in", "names", "higher_is_better")
    by_row = False

    def __init__(self, offer: Offer, name: str) -> None:
        super().__init__(offer)
        self.name, self.noun = name, name[:-1]
        self.unranked = offer.options.unranked or ("unknown" if name == "scores" else None)
        kept = (
            str(test).partition("=")[2] for test in as_tests(offer.options.where) if "!=" not in str(test)
        )
        self.measures = [value for value in kept if words.says(value, words.LOWER_IS_BETTER)]
        """What all the scores are called: by a filter that keeps one metric, or by their column."""
        if name == "ranks":
            offer.options.refuse_unused(name, set(offer.options.given) - {"higher_is_better"})

    def without_summaries(self, table: Table, tally: Tally) -> Table:
        """Without the rows of a voter such as Average, or of one that is a spread or a size."""
        if len(self.voter) != 1 or not len(table):
            return table
        present, _ = table.cells.counts(codes := table.codes[:, self.voter[0]])
        if len(present) > 10 * SAMPLE_ROWS:
            return table
        names = table.cells.shown(present)
        aside = np.array(no_scores(names, self.options, facts=False), dtype=bool)
        if not aside.any() or aside.all():
            return table
        rows = table.cells.spread(present, aside, codes)
        tally.met(rows.sum(), "row", f"with no scores left out: {listing(np.array(names)[aside].tolist())}")
        return table.rows(~rows)

    def voter_weights(self, table: Table, voters: Ints, n_voters: int) -> Floats | None:
        """The one weight that all rows of a voter carry."""
        if self.weight is None:
            return None
        given, weights = amounts(table, [self.weight], "weight")[:, 0], np.zeros(n_voters)
        weights[voters[::-1]] = given[::-1]
        if (differs := weights[voters] != given).any():
            raise table.fault(
                differs, [self.weight], "an earlier row gives this voter another weight; make them agree"
            )
        return weights

    def check_places(
        self, ballots: Floats, table: Table, columns: list[int], found: Floats, tally: Tally
    ) -> None:
        """Ranks may hide a code for a gap, also when they are passed off as scores where lower is better."""
        if self.name == "ranks":
            if refuse_codes(ballots, self.options, False, table, columns, found, ballots.shape[1]):
                tally.say("places count from 0")
        elif self.options.higher_is_better is False and min(ballots.shape) > 2:
            zeros = (some := ballots[:SAMPLE_ROWS]) == 0
            if (
                0 < zeros.any(axis=1).mean() < 1
                and (some > 2).any()
                and are_rankings(np.where(zeros, np.nan, some))
            ):
                raise zero_error(table, columns, found)

    def rankings(
        self,
        values: Floats,
        items: Sequence[Label],
        voters: Sequence[Label] | None,
        weights: Floats | None,
        tally: Tally,
    ) -> Rankings | None:
        """From a row for each voter."""
        if not values.size or not counted(weights := self.weights_by_name(weights, voters, tally)):
            return None
        if len(set(items)) < len(items):
            raise InputError(
                f"the item {listing([Counter(items).most_common(1)[0][0]])} appears twice; give each its own "
                "name, or for a table with one score per row give ",
                *(Option("item"), ", ", Option("voter"), " and ", Option("value")),
            )
        flip = None
        if self.name == "scores":
            flip = np.broadcast_to(
                directions(
                    self.options, [""] if voters is None else voters, tally, next(iter(self.measures), "")
                ),
                len(values),
            )
        if (gaps := np.isnan(values)).any():
            if self.unranked is None:
                short = int(gaps.any(axis=1).argmax())
                ranked = f"ranks {(~gaps[short]).sum():,} of the {len(items):,} items"
                raise InputError(
                    f"{listing(['' if voters is None else voters[short]])} {ranked}", *unranked_cures()
                )
            treatment = "ranked last" if self.unranked == "last" else "taken as unknown, not as worst"
            tally.met(np.count_nonzero(gaps), f"missing {self.noun}", treatment)
            if bare := [items[item] for item in np.flatnonzero(gaps.all(axis=0)).tolist()]:
                tally.met(len(bare), "item", f"with no {self.noun} at all: {listing(bare)}")
        names = tuple(voters) if isinstance(voters, list) else voters
        return rankings_of_table(values, self.name, tuple(items), weights, self.unranked, flip, names)
