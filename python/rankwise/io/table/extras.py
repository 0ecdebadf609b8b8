"""Rows under the header that are no data: totals, averages, and the header again where files were joined."""

import numpy as np

from rankwise._errors import Cure, InputError
from rankwise._types import Floats
from rankwise.io import words
from rankwise.io.account import Tally, listing
from rankwise.io.table.cells import NUMBER, TEXT
from rankwise.io.table.filters import as_tests
from rankwise.io.table.table import Table

EDGE_ROWS = 12
"""Rows at either end of a table among which summaries are looked for."""

NEAR_MEAN = 0.05
"""A value within this many standard deviations of its column's mean may be that mean, rounded."""


def _lone_texts(table: Table) -> dict[int, str]:
    """The rows near the ends that have a label and then numbers, with that label; "" for a blank row."""
    n = len(table)
    rows = np.arange(n) if n <= 2 * EDGE_ROWS else np.r_[:EDGE_ROWS, n - EDGE_ROWS : n]
    codes = table.codes[rows]
    kinds = table.cells.kinds[codes]
    texts, numbers = kinds == TEXT, (kinds == NUMBER).sum(axis=1)
    lone = (texts.sum(axis=1) == 1) | ((numbers > 1) & texts[:, 0]) | ~codes.any(axis=1)
    labels = codes[np.arange(len(rows)), texts.argmax(axis=1)]
    return dict(zip(rows[lone].tolist(), table.cells.shown(labels[lone]), strict=True))


def _ends_in_sums(table: Table) -> bool:
    """Whether the last row holds the sum of each column of numbers, whatever it is called."""
    if len(table) < 4:
        return False
    first, last = table.cells.rough(table.codes[[0, -1]])
    columns = np.flatnonzero(last == last).tolist()
    if len(columns) < 2 or last[columns].max() <= table.width or (last <= first).any():
        return False
    return all(
        np.isclose(np.nansum(table.rough([column])[:-1]), last[column], rtol=1e-9) for column in columns
    )


def without_summaries(table: Table, items_in_rows: bool, tally: Tally) -> Table:
    """The table without rows such as Average. Among items, one called Mean is a summary only at the end."""
    written = words.WEIGHT in table.names or table.names[0] in (words.WINS, f"{words.CHOICE} 1")
    if written or (len(table.cells.texts) == 1 and table.cells.index is None):
        return table
    if _ends_in_sums(table):
        tally.met(1, "row", "of totals left out")
        table = table.rows(slice(-1))
    if not any((labels := _lone_texts(table)).values()):
        return table
    sure = f"{words.SUMMARY}|{words.STATISTIC}"
    rows = {
        row for row, label in labels.items() if words.says(label, words.SUMMARY if items_in_rows else sure)
    }
    last = len(table)
    while last - 1 in labels and words.says(labels[last - 1], f"|{sure}|{words.EXTREME}"):
        last -= 1
    if any(words.says(labels[row], sure) for row in range(last, len(table))):
        rows.update(row for row in range(last, len(table)) if labels[row])
    # A name that other rows hold in other columns is an item.
    rows = {row for row in rows if not _is_choice(table, row)}
    if not rows:
        return table
    tally.met(len(rows), "summary row", f"left out: {listing(labels[row] for row in sorted(rows))}")
    return table.rows(np.delete(np.arange(len(table)), sorted(rows)))


def _is_choice(table: Table, row: int) -> bool:
    column = int((table.cells.kinds[table.codes[row]] == TEXT).argmax())
    return bool(np.delete(table.sample().codes == table.codes[row, column], column, axis=1).any())


def without_copies_of_header(table: Table, tally: Tally) -> Table:
    named = [column for column, name in enumerate(table.names) if name]
    if (
        table.header.labels
        or len(named) < 2
        or not (codes := table.cells.texts.find([table.names[named[-1]]]))
    ):
        return table
    if table.cells.kinds[codes[0]] != TEXT and table.names[named[-1]][0].isdigit():
        return table
    suspects = np.flatnonzero(table.codes[:, named[-1]] == codes[0]).tolist()
    if not suspects or not (
        copies := [row for row in suspects if tuple(table.cells.shown(table.codes[row])) == table.names]
    ):
        return table
    tally.met(len(copies), "row", "that repeated the header left out")
    return table.rows(np.delete(np.arange(len(table)), copies))


def refuse_row_of_means(table: Table, values: Floats, where: object) -> None:
    """A last row that holds the mean of every column is a summary, whatever it is called."""
    if len(values) < 4 or values.shape[1] < 3 or not (values[-1] % 1 > 0).any():
        return
    for column in values.T:
        above = column[:-1][~np.isnan(column[:-1])]
        if not (len(above) and abs(column[-1] - above.mean()) <= NEAR_MEAN * above.std()):
            return
    if np.nanmax(np.abs(values[:-1] - values[-1])) > 0:
        named = np.flatnonzero(table.cells.kinds[table.codes[-1]] == TEXT).tolist()[:1]
        tests = [f"{table.names[column] or column + 1}!={table.text(-1, column)}" for column in named]
        raise InputError(
            f"{table.line(-1)} holds the mean of each column; remove it, or move it up if it is no summary",
            *(Cure("to leave it out", where=[*as_tests(where), test]) for test in tests),
        )
