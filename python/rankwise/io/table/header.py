"""Finds a table's header, under any title, and gives its names to the rows below."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, product

import numpy as np

from rankwise._display import count
from rankwise._errors import Cure, InputError, Option
from rankwise._types import Array
from rankwise.io import words
from rankwise.io.account import Tally, listing
from rankwise.io.options import Options
from rankwise.io.table.cells import GAP, NUMBER, PERCENTAGE, TEXT
from rankwise.io.table.exports import EXPORTS
from rankwise.io.table.spelling import tidy
from rankwise.io.table.table import Header, Table

TOP_ROWS = 200
"""Rows in which the header is looked for and compared with what follows."""

MAX_TITLE_ROWS = 30

EXPORT_ROWS = 8
"""Rows among which the header of a known program is looked for."""


def under(header: Header, table: Table) -> Table:
    """The rows with these names and this width. A cell outside a header is refused."""
    width, codes = len(header.names), table.codes
    if table.width > width:
        if (outside := codes[:, width:].any(axis=1)).any():
            if not any(header.names):
                return replace(table, header=Header(("",) * table.width))
            row = int(outside.argmax())
            raise InputError(
                f"{table.line(row)} has {np.flatnonzero(codes[row])[-1] + 1} cells but the "
                f"header has {width}; "
                "quote any cell that holds the separator, or give ",
                *(Option("separator"), " or ", Option("skip_rows")),
            )
        codes = codes[:, :width]
    elif table.width < width:
        codes = np.pad(codes, ((0, 0), (0, width - table.width)))
    return (
        table
        if codes is table.codes and header == table.header
        else replace(table, codes=codes, header=header)
    )


def _recurring(top: Table, kinds: Array, row: int) -> float:
    """The share of a row's texts that come again as choices would; 1 if it holds an order like the next."""
    own, below = top.codes[row], top.codes[row + 1 :]
    if 2 * len(texts := np.flatnonzero(kinds[row] == TEXT)) < np.count_nonzero(own) or not len(texts):
        return 0
    for column, text in zip(texts.tolist(), top.cells.shown(own[texts]), strict=True):
        if text.count(">") > text.count("<") and (not len(below) or ">" in top.text(row + 1, column)):
            return 1
    wanted = np.zeros(len(top.cells), dtype=bool)
    wanted[own[texts]] = True
    if not (again := wanted[below]).any():
        return 0
    # Files that were joined repeat their header, though never at once.
    if not (copies := (below == own).all(axis=1))[0] and len(texts) > 1:
        again[copies] = False
    # A matrix repeats its header in its first column, and battles repeat theirs in the outcomes.
    if len(columns := np.flatnonzero(again.any(axis=0))) == 1 and np.count_nonzero(own) > 1:
        column = columns[0]
        if own[column] not in below[:, column] or words.says(top.text(row, column), words.OUTCOME):
            return 0
    return float(np.isin(own[texts], below[again]).mean())


def _locate(top: Table) -> tuple[int, int | None]:
    """The first row of the table itself, and how many rows its header has; None if that is in doubt."""
    if top.text(0, 0).startswith((words.WINS, words.RANK)) or top.text(0, 0) == f"{words.CHOICE} 1":
        return 0, 1
    kinds, filled = top.kinds(), top.codes != 0
    counts = filled.sum(axis=1) + ~filled[:, 0]
    usual_size = 0 if top.sizes is None else np.sort(top.sizes)[len(top) // 2]
    for row in range(min(len(top) - 1, MAX_TITLE_ROWS)):
        if (recurring := _recurring(top, kinds, row)) > 0.5:
            return row, 0
        if (named_below := ~filled[row] & (kinds[row + 1] == TEXT)).any():
            body = kinds[row + 2 :]
            if (named_below & (2 * (body == TEXT).sum(axis=0) < (body != GAP).sum(axis=0))).any():
                # The next row names columns of numbers that this one leaves blank.
                names = top.codes[row + 1, filled[row + 1]]
                spanning = filled[row] & (~filled[row + 1] | (top.codes[row] == top.codes[row + 1]))
                if (spanning.any() or len(np.unique(names)) < len(names)) and filled[row].sum() > 1:
                    return row, 2
                continue
        if (
            counts.max() == 1
            and words.says(top.text(row + 1, 0), words.TITLE)
            and ">" not in top.text(row + 1, 0)
        ):
            continue
        set_apart = top.lines[row + 1] > top.lines[row] + 1 and counts[row] < max(2, counts.max())
        short = top.sizes is not None and top.sizes[row] < usual_size - 1
        if 2 * counts[row] > counts.max() and not (set_apart or short):
            return row, None if recurring else 1
    return 0, 0 if len(top) == 1 and _recurring(top, kinds, 0) else 1


def _first_ballot(top: Table, row: int) -> int:
    """With no header to tell them apart, a short row above the others is a ballot if it reads like one."""
    names = top.cells.shown(np.unique(top.codes[row:]))
    longest, lower = max(len(name.split()) for name in names), "".join(names).islower()
    while row and top.lines[row - 1] == top.lines[row] - 1:
        texts = top.cells.shown(top.codes[row - 1])
        if any(text.startswith("#") or words.says(text, words.TITLE) for text in texts):
            break
        # With semicolons it may also be the header of one column of lists.
        odd = (
            len(text.split()) > longest or ":" in text or (lower and text != text.lower()) for text in texts
        )
        if (top.cells.points_group or any(odd)) and not set(texts) <= {"", *names}:
            raise InputError(
                f"{top.line(row - 1)}, {listing(texts[:1])}, may be a title or a ballot",
                Cure("if it is a title", skip_rows=int(top.lines[row - 1])),
                Cure("if it is a ballot", header_rows=0),
            )
        row -= 1
    return row


def _holds_numbers(top: Table, row: int) -> bool:
    """Whether a row that may name the columns holds what the data do."""
    kinds, named = top.cells.kinds[top.codes[row]], top.codes[row, top.codes[row] != 0]
    if not (numbers := (kinds == NUMBER) | (kinds == PERCENTAGE)).any():
        return False
    matrix = (
        kinds[0] == GAP and len(named) > 1 and set(named.tolist()) == set(top.codes[row + 1 :, 0].tolist())
    )
    only_numbers = np.count_nonzero(numbers | ((kinds == GAP) & (top.codes[row] != 0))) == len(named) and (
        numbers.sum() > 1 or len(named) == 1
    )
    fractions = np.count_nonzero(top.cells.rough(top.codes[row])[numbers] % 1)
    return bool((only_numbers and not matrix) or 2 * fractions > len(named))


def _names(top: Table, row: int, n_rows: int) -> tuple[str, ...]:
    if n_rows == 0:
        return ("",) * top.width
    width = top.width if top.sizes is None else int(top.sizes[row : row + n_rows].max())
    first, *others = (
        list(map(tidy, top.cells.shown(codes[:width]))) for codes in top.codes[row : row + n_rows]
    )
    if not others:
        return tuple(first)
    questions: Iterator[str] = accumulate(first, lambda last, name: name or last)
    return tuple(
        own
        if part in ("", own) or part.endswith("Response")
        else f"{question} [{part}]"
        if question
        else part
        for own, question, part in zip(first, questions, others[0], strict=True)
    )


def _find(top: Table, options: Options) -> tuple[Header, int, int]:
    """The header, its first row, and how many rows it has."""
    rows = [top.cells.shown(codes) for codes in top.codes[:EXPORT_ROWS]]
    for start, export in product(range(max(0, len(rows) - 2)), EXPORTS):
        if (found := export(rows[start:])) and options.header_rows in (None, found[1]):
            return found[0]._replace(names=tuple(map(tidy, found[0].names))), start, found[1]
    row, n_rows = _locate(top)
    if options.skip_rows is not None or (options.header_rows == 0 and n_rows == 0):
        row, n_rows = 0, n_rows if row == 0 else 1
    elif n_rows == 0:
        row = _first_ballot(top, row)
    if options.header_rows is not None:
        n_rows = min(options.header_rows, len(top) - row)
    elif n_rows is None or (n_rows == 1 and _holds_numbers(top, row)):
        raise InputError(
            f"{top.line(row)} holds {'names that come again below' if n_rows is None else 'numbers'}",
            Cure("if they name the columns", header_rows=1),
            Cure("if the table has no header", header_rows=0),
        )
    return Header(_names(top, row, n_rows)), row, n_rows


def with_header(table: Table, options: Options, tally: Tally) -> Table:
    """The rows below the header, with its names."""
    if table.names:
        return table
    table = table.rows(slice(int(np.searchsorted(table.lines, options.skip_rows or 0, side="right")), None))
    top = table.rows(slice(TOP_ROWS))
    if not (filled := top.codes.any(axis=1)).all():
        top = table.rows(slice(10 * TOP_ROWS))
        filled = top.codes.any(axis=1)
    if not len(top := top.rows(np.flatnonzero(filled)[:TOP_ROWS])):
        raise InputError("it is empty")
    header, row, n_rows = _find(top, options)
    if row:
        tally.notes.append(f"{count(row, top.unit)} above the table left out")
    if n_rows != 1:
        tally.notes.append(f"{n_rows} header rows" if n_rows else "no header row")
    start = np.searchsorted(
        table.lines, top.lines[row + max(0, n_rows - 1)], side="right" if n_rows else "left"
    )
    return under(header, table.rows(slice(int(start), None)))
