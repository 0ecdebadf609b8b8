"""The numbers in a table's cells, under one decimal mark."""

from collections.abc import Sequence

import numpy as np

from rankwise._types import Array, Floats
from rankwise.io.tables.table import (
    COMMA_ONLY,
    EITHER_COMMA,
    EITHER_POINT,
    GAP,
    NUMBER,
    PERCENTAGE,
    PLACE,
    POINT_ONLY,
    Table,
    Words,
)


def _uses_comma(table: Table, codes: Array, columns: Sequence[int]) -> bool:
    """Whether these cells have decimal commas. Where either mark would fit, the user must say."""
    words = table.words
    if words.decimal is not None:
        return words.decimal == ","
    if not words.marks.any() or not (marks := words.marks[codes]).any():
        return False
    need_point, need_comma = marks == POINT_ONLY, marks == COMMA_ONLY
    if need_comma.any():
        return bool(np.count_nonzero(need_comma) > np.count_nonzero(need_point))
    if words.points_group:
        doubtful = (marks >= EITHER_POINT) & ~need_point.any(axis=0)
    else:
        doubtful = (marks == EITHER_COMMA) & ~need_point.any()
    if doubtful.any():
        raise table.fault(doubtful, columns, 'that has two readings, so pass decimal="." or decimal=","')
    return False


def _values(words: Words, comma: bool, places: bool) -> Floats:
    """Each text's value. One that is no number is infinite, which no number is, so one pass finds both."""
    kinds, values = words.numbers[0], words.numbers[2 if comma else 1]
    refused = (np.isnan(values) & (kinds != GAP)) | (kinds == (PERCENTAGE if places else PLACE))
    return np.where(refused, np.inf, values)


def numbers(table: Table, columns: Sequence[int], noun: str, *, places: bool = False) -> Floats:
    """These columns as numbers, NaN for a gap. ``places`` allows cells such as ``1st``."""
    codes, words = table.cells(columns), table.words
    if (reading := (_uses_comma(table, codes, columns), places)) not in words.readings:
        words.readings[reading] = _values(words, *reading)
    values: Array = words.readings[reading]
    if places and codes.size > len(values):
        # Where the places fit in half the bytes, which is nearly always, so does the table.
        with np.errstate(over="ignore"):
            used = values[: int(codes.max()) + 1]
            if np.array_equal(narrow := used.astype(np.float32), used, equal_nan=True):
                values = narrow
    cells: Floats = values[codes]
    if cells.size and np.fmax.reduce(cells, None) == np.inf:
        faulty = np.isinf(cells)
        other_mark = words.numbers[0][codes.flat[faulty.argmax()]] == NUMBER
        cure = "its decimal mark differs from the table's; use one" if other_mark else f"give {noun}"
        raise table.fault(faulty, columns, cure)
    return cells


def weights(table: Table, column: int | None) -> Floats | None:
    """One weight for each row."""
    if column is None:
        return None
    values = numbers(table, [column], "a weight")[:, 0]
    if not (values >= 0).all():
        raise table.fault(~(values >= 0), [column], "give a weight of 0 or more")
    return values
