"""What wide and long tables of scores share: directions, units, repeated runs and names."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from rankwise._types import Array, Floats, Ints
from rankwise.data.rankings import Rankings, rankings_of_table
from rankwise.io.account import Tally, listing
from rankwise.io.layouts.base import Layout, Offer, counted
from rankwise.io.request import Request
from rankwise.io.tables.columns import matching
from rankwise.io.tables.numbers import numbers, weights
from rankwise.io.tables.table import NUMBER, PERCENTAGE, Table

MAX_CELLS = 1 << 27
"""The largest voters x items table that is built from fewer scores."""

ITEM_WORDS = (
    r"(model|method|system|classifier|algorithm|item|candidate|team|agent|solver|llm)s?( ?(name|id))?"
)
VOTER_WORDS = (
    r"(benchmark|data ?set|task|instance|problem|voter|judge|criterion|criteria|respondent|user)"
    r"s?( ?(name|id))?"
)
RUN_WORDS = r"seed|run|iteration|fold|trial|repeat|repetition|replicate|epoch"
SUMMARY_WORDS = r"(average|avg|mean|median|overall|total|totals|sum)( (score|rank|accuracy))?"

MEAN_DIGITS = 12
"""Significant digits kept in a mean of runs, so that the order of summing cannot break a tie."""

DIRECTION = "say which way the scores point with higher_is_better=True or higher_is_better=False"


def directions(request: Request, voters: Sequence[str]) -> Array:
    """For each voter, whether higher is better. A name overrides a pattern, and a pattern earlier ones."""
    asked = request.higher_is_better
    if not isinstance(asked, Mapping):
        return np.full(len(voters), bool(asked))
    flags = np.full(len(voters), -1)
    for name in sorted(asked, key=lambda name: "*" not in str(name)):
        if not (found := matching(voters, str(name))) and name != "*":
            raise ValueError(f"higher_is_better= names {listing([name])}, which is none of {listing(voters)}")
        flags[found] = asked[name]
    if (flags < 0).any():
        missing = listing(voters[index] for index in np.flatnonzero(flags < 0).tolist())
        raise ValueError(
            f'higher_is_better= gives no direction for {missing}; add them, or "*" for all others'
        )
    return np.asarray(flags == 1)


def refuse_mixed_units(table: Table, columns: list[int], values: Floats, voters: Ints) -> None:
    """85% beside 0.8 or 80 on one benchmark has two readings. ``voters`` broadcasts against the cells."""
    kinds = table.words.numbers[0][table.cells(columns)]
    if (kinds == PERCENTAGE).any():
        voters = np.broadcast_to(voters, values.shape)
        bare = (kinds == NUMBER) & (values != 0) & np.isin(voters, voters[kinds == PERCENTAGE])
        if bare.any():
            raise table.fault(
                bare, columns, "the scores that it is compared with have a % sign; write all alike"
            )


def row_names(table: Table, column: int, noun: str, fold: bool = False) -> tuple[Ints, tuple[str, ...]]:
    """Each row's position among the names of a column, which come in the table's order."""
    positions, labels = table.words.labels(table.codes[:, column], fold)
    if (positions < 0).any():
        raise table.fault(positions < 0, [column], f"name the {noun}, or remove the row")
    first = np.full(len(labels), len(positions))
    np.minimum.at(first, positions, np.arange(len(positions)))
    order = np.argsort(first)
    return np.argsort(order)[positions], tuple(labels[index] for index in order.tolist())


def voter_weights(table: Table, column: int | None, voters: Ints, n_voters: int) -> Floats | None:
    """The one weight that all rows of a voter carry."""
    if column is None or (given := weights(table, column)) is None:
        return None
    amounts = np.zeros(n_voters)
    amounts[voters[::-1]] = given[::-1]
    if (differs := amounts[voters] != given).any():
        raise table.fault(
            differs, [column], "an earlier row gives this voter another weight; make them agree"
        )
    return amounts


def _rounded(means: Floats) -> Floats:
    """To `MEAN_DIGITS` significant digits; those too large or small for an exact scale stay as they are."""
    digits = MEAN_DIGITS - np.ceil(np.log10(np.abs(means), out=np.zeros(len(means)), where=means != 0))
    scale = 10.0 ** np.clip(digits, 0, 22)
    return np.where((digits >= 0) & (digits <= 22), np.rint(means * scale) / scale, means)


def combine_runs(
    cells: Ints, values: Floats, shape: tuple[int, int], how: str | None, tally: Tally
) -> Floats:
    """The table of this shape, given each value's cell in it. Several values for one cell are combined."""
    if shape[0] * shape[1] > max(MAX_CELLS, len(values)):
        raise ValueError(
            f"{shape[0]:,} voters by {shape[1]:,} items are past the limit of {MAX_CELLS:,} cells"
        )
    table = np.full(shape[0] * shape[1], np.nan)
    cells, values = cells[~np.isnan(values)], values[~np.isnan(values)]
    table[cells] = values
    if np.count_nonzero(~np.isnan(table)) < len(values):
        order = np.lexsort((values, cells))
        cells, values = cells[order], values[order]
        starts = np.flatnonzero(np.diff(cells, prepend=-1))
        runs = np.diff(starts, append=len(cells))
        tally.met((runs > 1).sum(), "score", f"with repeated runs: took their {how or 'mean'}")
        if how in ("min", "max"):
            table[cells[starts]] = values[starts if how == "min" else starts + runs - 1]
        else:
            middle = values[starts + (runs - 1) // 2] / 2 + values[starts + runs // 2] / 2
            means = middle if how == "median" else np.add.reduceat(values / np.repeat(runs, runs), starts)
            table[cells[starts]] = _rounded(means)
    return table.reshape(shape)


class Scores(Layout):
    """Also reads ranks that are laid out as scores are: long, or with the items in rows."""

    by_row = False

    def __init__(self, offer: Offer, name: str) -> None:
        super().__init__(offer)
        self.name, self.request = name, offer.request
        self.unranked = offer.request.unranked or ("unknown" if name == "scores" else None)
        if name == "scores" and offer.request.higher_is_better is None:
            raise ValueError(DIRECTION)

    def _numbers(self, table: Table, columns: list[int]) -> Floats:
        return numbers(table, columns, f"a {self.name[:-1]} or leave it blank", places=self.name == "ranks")

    def _rankings(
        self, values: Floats, items: Sequence[str], flip: Array, amounts: Floats | None, tally: Tally
    ) -> Rankings | None:
        if not values.size or not counted(amounts):
            return None
        if len(set(items)) < len(items):
            raise ValueError(
                f"the item {listing([Counter(items).most_common(1)[0][0]])} appears twice; give each its own "
                "name, or for a table with one score per row pass item=, voter= and value="
            )
        treatment = "ranked last" if self.unranked == "last" else "taken as unknown, not as worst"
        tally.met(np.isnan(values).sum(), f"missing {self.name[:-1]}", treatment)
        return rankings_of_table(values, self.name, tuple(items), amounts, self.unranked, flip)
