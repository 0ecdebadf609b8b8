"""Finds a table's header, under any title, and gives its names to the rows below."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from rankwise._display import count
from rankwise._types import Array
from rankwise.io.account import Tally
from rankwise.io.request import Request
from rankwise.io.tables.columns import RANK, WINS
from rankwise.io.tables.table import GAP, NUMBER, PERCENTAGE, TEXT, Table, tidy

TOP_ROWS = 200
"""Rows in which the header is looked for and compared with what follows."""

MAX_TITLE_ROWS = 30


@dataclass(frozen=True, repr=False, eq=False)
class Header:
    names: tuple[str, ...]
    named: bool = True

    def over(self, table: Table) -> Table:
        """The rows with these names and this width. A cell outside the header is refused."""
        width = len(self.names)
        if table.width > width:
            if (outside := table.codes[:, width:].any(axis=1)).any():
                if not self.named:
                    return replace(table, names=("",) * table.width)
                row = int(outside.argmax())
                raise ValueError(
                    f"{table.line(row)} has {np.flatnonzero(table.codes[row])[-1] + 1} cells but the "
                    f"header has {width}; "
                    "quote any cell that holds the separator, or pass separator= or skip_rows="
                )
            table = replace(table, codes=table.codes[:, :width])
        elif table.width < width:
            table = replace(table, codes=np.pad(table.codes, ((0, 0), (0, width - table.width))))
        return replace(table, names=self.names)


def _is_ballot(top: Table, kinds: Array, row: int) -> bool:
    """Whether a row of text is like those below: it is an order, or its names come again."""
    cells = top.codes[row, kinds[row] == TEXT]
    if 2 * len(cells) < np.count_nonzero(top.codes[row]):
        return False
    below = top.codes[row + 1 :]
    if any(top.words.texts[code].count(">") > top.words.texts[code].count("<") for code in cells.tolist()):
        pairs = zip(top.codes[row].tolist(), below[0].tolist() if len(below) else top.codes[row], strict=True)
        if any(">" in top.words.texts[own] and ">" in top.words.texts[other] for own, other in pairs):
            return True
    # A matrix repeats its header in its first column, and battles repeat theirs in the outcomes.
    columns = np.isin(below, cells).any(axis=0)
    elsewhere = columns.sum() == 1 and np.count_nonzero(top.codes[row]) > 1
    return bool(2 * np.isin(cells, below).sum() > len(cells)) and not elsewhere


def _locate(top: Table) -> tuple[int, int]:
    """The first row of the table itself, and how many rows its header has."""
    if top.text(0, 0).startswith((WINS, RANK)):
        return 0, 1
    kinds, filled = top.kinds(), top.codes != 0
    counts = filled.sum(axis=1) + ~filled[:, 0]
    usual_size = 0 if top.sizes is None else np.median(top.sizes)
    for row in range(min(len(top) - 1, MAX_TITLE_ROWS)):
        if _is_ballot(top, kinds, row):
            return row, 0
        body = kinds[row + 2 :]
        numeric = 2 * (body == TEXT).sum(axis=0) < (body != GAP).sum(axis=0)
        if (~filled[row] & (kinds[row + 1] == TEXT) & numeric).any():
            # The next row names columns of numbers that this one leaves blank.
            names = top.codes[row + 1, filled[row + 1]]
            incomplete = (filled[row] & ~filled[row + 1]).any() or len(np.unique(names)) < len(names)
            if incomplete and filled[row].sum() > 1:
                return row, 2
            continue
        set_apart = top.lines[row + 1] > top.lines[row] + 1 and counts[row] < max(2, counts.max())
        short = top.sizes is not None and top.sizes[row] < usual_size - 1
        if 2 * counts[row] > counts.max() and not (set_apart or short):
            return row, 1
    return (0, 0 if len(top) == 1 and _is_ballot(top, kinds, 0) else 1)


def _refuse_numbers(top: Table, row: int) -> None:
    """Refuse to guess whether a row of numbers names the columns."""
    kinds, points, _ = (values[top.codes[row]] for values in top.words.numbers)
    numbers, named = (kinds == NUMBER) | (kinds == PERCENTAGE), top.codes[row, top.codes[row] != 0]
    matrix = (
        kinds[0] == GAP and len(named) > 1 and set(named.tolist()) == set(top.codes[row + 1 :, 0].tolist())
    )
    if (numbers.sum() == len(named) and not matrix) or 2 * (points[numbers] % 1 != 0).sum() > len(named):
        raise ValueError(
            f"{top.line(row)} holds numbers; pass header_rows=1 if they name the columns, or header_rows=0 "
            "if the table has no header"
        )


def _names(top: Table, row: int, n_rows: int) -> tuple[str, ...]:
    width = top.width if top.sizes is None or not n_rows else int(top.sizes[row : row + n_rows].max())
    if n_rows == 0:
        return ("",) * width
    first, *others = (
        [tidy(top.words.texts[code]) for code in codes[:width]]
        for codes in top.codes[row : row + n_rows].tolist()
    )
    if not others:
        return tuple(first)
    questions: Iterator[str] = accumulate(first, lambda last, name: name or last)
    return tuple(
        own if not part or part.endswith("Response") else f"{question} [{part}]" if question else part
        for own, question, part in zip(first, questions, others[0], strict=True)
    )


def find_header(table: Table, request: Request, tally: Tally) -> tuple[Header, Table]:
    """The header, and the rows below it. Two header rows give names of the form ``Question [item]``."""
    if table.names:
        return Header(table.names), table
    table = table.rows(slice(int(np.searchsorted(table.lines, request.skip_rows or 0, side="right")), None))
    top = table.rows(slice(10 * TOP_ROWS))
    top = top.rows(np.flatnonzero(top.codes.any(axis=1))[:TOP_ROWS])
    if not len(top):
        raise ValueError("it is empty")
    row, n_rows = _locate(top)
    if request.skip_rows is not None or request.header_rows == 0:
        row, n_rows = 0, n_rows if row == 0 else 1
    if request.header_rows is not None:
        n_rows = min(request.header_rows, len(top) - row)
    elif n_rows == 1:
        _refuse_numbers(top, row)
    if row:
        tally.notes.append(f"{count(row, top.unit)} above the table left out")
    if n_rows != 1:
        tally.notes.append(f"{n_rows} header rows" if n_rows else "no header row")
    start = np.searchsorted(
        table.lines, top.lines[row + max(0, n_rows - 1)], side="right" if n_rows else "left"
    )
    header = Header(_names(top, row, n_rows), named=n_rows > 0)
    return header, header.over(table.rows(slice(int(start), None)))
