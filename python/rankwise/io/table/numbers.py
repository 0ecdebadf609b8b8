"""The numbers in a table's cells, under one decimal mark."""

from collections.abc import Sequence

import numpy as np

from rankwise._errors import Cure, InputError
from rankwise._types import Array, Floats
from rankwise.io.table.cells import GAP, NUMBER, PERCENTAGE, PLACE, Cells
from rankwise.io.table.table import SAMPLE_ROWS, Table

POINT_ONLY, COMMA_ONLY, EITHER_POINT, EITHER_COMMA = range(1, 5)
"""What a number shows of its decimal mark, as in 1.5, 1,5, 1.234 and 1,234; 0 if nothing."""

MAX_MARKS = 8
"""More different words than this among numbers are no marks for a gap."""


def _marks(cells: Cells) -> Array:
    _, points, commas = cells.parsed
    no_point, no_comma = np.isnan(points), np.isnan(commas)
    marks = np.zeros(len(cells), dtype=np.uint8)
    marks[: len(points)] = (no_comma > no_point) * np.uint8(POINT_ONLY) + (no_point > no_comma) * np.uint8(
        COMMA_ONLY
    )
    either = np.flatnonzero((points != commas) & ~(no_point | no_comma))
    marks[either] = np.where(abs(points[either]) < abs(commas[either]), EITHER_POINT, EITHER_COMMA)
    return marks


def _uses_comma(table: Table, codes: Array, columns: Sequence[int]) -> bool:
    """Whether these cells have decimal commas. Where either mark would fit, the user must say."""
    cells = table.cells
    if cells.decimal is not None:
        return cells.decimal == ","
    if not (marks := cells.memo(_marks)).any() or not (marks := marks[codes]).any():
        return False
    need_point, need_comma = marks == POINT_ONLY, marks == COMMA_ONLY
    if need_comma.any():
        return bool(np.count_nonzero(need_comma) > np.count_nonzero(need_point))
    if cells.points_group:
        doubtful = (marks >= EITHER_POINT) & ~need_point.any(axis=0)
    else:
        doubtful = (marks == EITHER_COMMA) & ~need_point.any()
    if doubtful.any():
        cures = (
            Cure(f"if decimals follow a {name}", decimal=mark)
            for name, mark in (("point", "."), ("comma", ","))
        )
        raise table.fault(doubtful, columns, "that has two readings", *cures)
    return False


def _values(cells: Cells, comma: bool, places: bool, gaps: bool) -> Floats:
    """Each code's value. One that is no number is infinite, which no number is, so one pass finds both."""
    kinds, values = cells.parsed[0], cells.parsed[2 if comma else 1]
    refused = (np.isnan(values) & (kinds != GAP)) | (kinds == (PERCENTAGE if places else PLACE))
    values = np.append(np.where(refused, np.inf, values), cells.numbers)
    values[cells.declared_gaps if gaps else []] = np.nan
    return values


def gap_cure(cells: Cells, marks: Sequence[str], meaning: str) -> Cure:
    """Declaring more marks for a gap."""
    return Cure(
        f"if {'that means' if len(marks) == 1 else 'these mean'} {meaning}",
        gap_marks=[*cells.gap_marks, *marks],
    )


def _no_number(table: Table, columns: Sequence[int], faulty: Array, noun: str, gaps: bool) -> InputError:
    cells, codes = table.cells, table.of(columns)[faulty]
    if cells.kinds[codes[0]] == NUMBER and codes[0] < len(cells.texts):
        return table.fault(faulty, columns, "its decimal mark differs from the table's; use one")
    marks = list(dict.fromkeys(cells.shown(np.unique(codes))))
    # Words that hold digits, or that fill the table, are data that were not understood.
    plain = len(marks) <= MAX_MARKS and not faulty.all() and not any(mark[0].isdigit() for mark in marks)
    cures = [gap_cure(cells, marks, f"no {noun}")] if gaps and plain else []
    return table.fault(faulty, columns, f"that is no {noun}{'' if cures else '; correct it'}", *cures)


def _typed_block(table: Table, columns: Sequence[int]) -> Floats | None:
    """Whole columns of typed numbers with no copy, if they lie one after the other as a frame's do."""
    if table.starts is None or table.cells.gap_marks or not (n_rows := len(table)):
        return None
    starts = table.starts[list(columns)]
    if starts[0] < 0 or (np.diff(starts) != n_rows).any():
        return None
    return table.cells.numbers[starts[0] : starts[-1] + n_rows].reshape(-1, n_rows).T


def numbers(table: Table, columns: Sequence[int], noun: str, *, gaps: bool = True) -> Floats:
    """These columns as numbers, NaN for a gap. A rank may be written as ``1st``."""
    if (block := _typed_block(table, columns)) is not None and not np.isinf(block).any():
        return block
    codes, places = table.of(columns), noun == "rank"
    values: Array = table.cells.memo(_values, _uses_comma(table, codes, columns), places, gaps)
    if places and codes.size > 4 * len(values):
        # Where the places fit in half the bytes, which is nearly always, so does the table.
        with np.errstate(over="ignore"):
            if np.array_equal(narrow := values.astype(np.float32), values, equal_nan=True):
                values = narrow
    found: Floats = values[codes]
    if np.isinf(found).any():
        raise _no_number(table, columns, np.isinf(found), noun, gaps)
    return found


def _levels(cells: Cells, n: int) -> Array:
    """Each code's place counted from 0, or ``n`` if it holds no whole place among ``n`` items."""
    values = cells.memo(_values, False, True, True)
    return np.where((values >= 1) & (values <= n) & (np.rint(values) == values), values - 1, n).astype(
        np.min_scalar_type(n + 1)
    )


def whole_places(table: Table, columns: Sequence[int]) -> Array | None:
    """The levels of complete ballots whose places are whole, which need neither checking nor sorting."""
    n, codes = len(columns), table.of(columns)
    if len(table.cells) > codes.size // 4 or table.cells.decimal == ",":
        return None
    levels = table.cells.memo(_levels, n)
    if levels[codes[:SAMPLE_ROWS]].max() == n or (found := levels[codes]).max() == n:
        return None
    return np.ascontiguousarray(found)


def amounts(table: Table, columns: Sequence[int], noun: str) -> Floats:
    """Weights or counts, which no mark for a gap touches."""
    values = numbers(table, columns, noun, gaps=False)
    if not (values >= 0).all():
        raise table.fault(~(values >= 0), columns, f"give a {noun} of 0 or more")
    return values
