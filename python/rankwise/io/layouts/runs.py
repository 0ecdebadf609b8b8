"""Several scores for one item and voter: whether they are runs of one thing, and how they are combined."""

from collections.abc import Sequence

import numpy as np

from rankwise._errors import Cure, InputError, Option
from rankwise._types import Floats, Ints
from rankwise.io import words
from rankwise.io.account import Tally, listing
from rankwise.io.options import Options
from rankwise.io.table.cells import TEXT
from rankwise.io.table.columns import selection_of
from rankwise.io.table.filters import as_tests
from rankwise.io.table.table import Table

MAX_CELLS = 1 << 27
"""The largest voters x items table that is built from fewer scores."""

MEAN_DIGITS = 12
"""Significant digits kept in a mean of runs, so that the order of summing cannot break a tie."""

MAX_SETTINGS = 30
"""A column with more different values than this holds measurements or ids, and no settings."""


def _distinct(*keys: Ints) -> int:
    """How many different rows these columns of positions have."""
    joined = keys[0]
    for key in keys[1:]:
        joined = np.unique(joined, return_inverse=True)[1] * (key.max() + 2) + key + 1
    return len(np.unique(joined))


def refuse_settings(
    table: Table, cells: Ints, others: Sequence[int], voter: Sequence[int], options: Options
) -> None:
    """Rows of one cell that differ in a column such as ``metric`` or ``shots`` are not runs of one thing."""
    if not others or (n_cells := _distinct(cells)) == len(cells):
        return
    runs = [column for column in others if words.says(table.names[column], words.RUN)]
    keys = [cells, *(table.cells.labels(table.codes[:, column])[0] for column in runs)]
    if runs and (n_cells := _distinct(*keys)) == len(cells):
        return
    for column in others:
        name, codes = table.names[column], table.codes[:, column]
        if column in runs or words.says(name, f"{words.RECORD}|{words.ABOUT_VOTER}"):
            continue
        text = (table.cells.kinds[codes] == TEXT).any()
        if not (text or words.says(name, words.SETTING)) and (table.rough([column]) % 1 > 0).any():
            continue
        positions, values = table.cells.labels(codes)
        few = len(values) <= min(MAX_SETTINGS, len(cells) if text else len(cells) // 2)
        if few and _distinct(*keys, positions) > n_cells:
            title = name or str(column + 1)
            cures = [Cure("to keep one", where=[*as_tests(options.where), f"{title}={values[0]}"])]
            cures += [Cure(where=[*as_tests(options.where), f"{title}={value}"]) for value in values[1:3]]
            cures.append(Cure("to make each a voter", voter=selection_of(table.header, [*voter, column])))
            raise InputError(
                f"rows of one item and voter differ in {table.titles([column])} "
                f"({listing(values)}), so they are "
                "not averaged unless that column is in ",
                Option("ignore"),
                *cures,
            )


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
        raise InputError(
            f"{shape[0]:,} voters by {shape[1]:,} items are past the limit of {MAX_CELLS:,} cells"
        )
    table = np.full(shape[0] * shape[1], np.nan)
    cells, values = cells[~np.isnan(values)], values[~np.isnan(values)].astype(np.float64, copy=False)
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
