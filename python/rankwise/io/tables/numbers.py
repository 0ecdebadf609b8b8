"""The numbers in a table's cells, under one decimal mark."""

from collections.abc import Sequence

import numpy as np

from rankwise._types import Array, Floats
from rankwise.io.tables.table import GAP, PERCENTAGE, PLACE, TEXT, Table


def _values(table: Table, codes: Array, columns: Sequence[int]) -> Floats:
    """The value of each text, with the decimal mark that these cells allow."""
    words = table.words
    _, points, commas = words.numbers
    if words.decimal is not None:
        return points if words.decimal == "." else commas
    differs = (points != commas) & ~(np.isnan(points) & np.isnan(commas))
    if not differs.any() or not (found := differs[codes]).any():
        return points
    need_point, need_comma = found & np.isnan(commas)[codes], found & np.isnan(points)[codes]
    if need_comma.sum() > need_point.sum():
        return commas
    if words.points_group:
        doubtful = found & ~need_comma & ~need_point.any(axis=0)
    else:
        doubtful = found & (abs(commas) < abs(points))[codes] & ~need_point.any()
    if doubtful.any() and not need_comma.any():
        raise table.fault(doubtful, columns, 'that has two readings, so pass decimal="." or decimal=","')
    return points


def numbers(table: Table, columns: Sequence[int], noun: str, *, places: bool = False) -> Floats:
    """These columns as numbers, NaN for a gap. ``places`` allows cells such as ``1st``."""
    codes, kinds = table.cells(columns), table.words.numbers[0]
    values = _values(table, codes, columns)
    # A text that is no number becomes infinite, which no number is, so that one pass finds both.
    refused = (
        (kinds == TEXT) | (np.isnan(values) & (kinds != GAP)) | (kinds == (PERCENTAGE if places else PLACE))
    )
    values = np.where(refused, np.inf, values)
    if (
        places
        and (abs(values[~refused & (kinds != GAP)]) < 1 << 20).all()
        and not (values[~refused] * 2 % 1 > 0).any()
    ):
        values = values.astype(np.float32)  # Whole and half places lose nothing, and take half the memory.
    cells: Floats = values[codes]
    if refused.any() and (faulty := np.isinf(cells)).any():
        other_mark = kinds[codes.flat[faulty.argmax()]] < PERCENTAGE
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
