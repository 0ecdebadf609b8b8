"""A table from columns that arrive typed: those of frames, Parquet, JSON and workbooks."""

import datetime
import numbers
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from rankwise._core import formats
from rankwise._types import Array
from rankwise.data.frames import Coded, coded
from rankwise.data.labels import is_blank
from rankwise.io.table.cells import Cells, as_text
from rankwise.io.table.table import Table

EXACT = 2**53
"""From here on, a float no longer tells integers apart."""


def _number(value: Any) -> float | None:
    """A number, a flag, or a duration in seconds."""
    if type(value) is float or (type(value) is int and abs(value) < EXACT):
        return float(value)
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, numbers.Integral | np.bool_):
        return float(value) if abs(int(value)) < EXACT else None
    return float(value) if isinstance(value, numbers.Real | Decimal) else None


def _compact(column: Array | Coded) -> Array | Coded:
    """Flags keep their type, and integers their digits."""
    if isinstance(column, Coded) or column.dtype.kind == "f" or not len(column):
        return column
    if column.dtype.kind == "b":
        return Coded([False, True], column.astype(np.int64))
    low, high = int(column.min()), int(column.max())
    if max(-low, high) >= EXACT:
        return coded(column.tolist())
    # Ids and places repeat, and are then interpreted once each.
    few = high - low < len(column) // 8
    return Coded(list(range(low, high + 1)), column.astype(np.int64, copy=False) - low) if few else column


class _Collector:
    """Numbers the distinct cells: texts from 0 up, and numbers from -1 down until the texts are all known."""

    def __init__(self) -> None:
        self.known: dict[Any, int] = {"": 0}
        self.texts: list[str] = [""]
        self.numbers: list[float] = []
        self.objects: dict[int, Any] = {}

    def code(self, value: Any) -> int:
        if isinstance(value, str):
            if (code := self.known.setdefault(text := value.strip(), len(self.texts))) == len(self.texts):
                self.texts.append(text)
            return code
        if (
            is_blank(value)
            or isinstance(value, bytes)
            or (isinstance(value, tuple | frozenset) and not value)
        ):
            return 0
        if (identity := (isinstance(value, bool | np.bool_), value)) not in self.known:
            if (number := _number(value)) is None:
                self.texts.append(as_text(value))
            else:
                self.numbers.append(number)
            self.known[identity] = code = len(self.texts) - 1 if number is None else -len(self.numbers)
            if number is None or identity[0]:
                self.objects[code] = value.item() if isinstance(value, np.generic) else value
        return self.known[identity]


def cells_of(columns: Sequence[Array | Coded], n_rows: int) -> tuple[Cells, Array, Array]:
    """The cells of these columns, their codes row by row, and each one's start among the numbers or -1."""
    columns, found = list(map(_compact, columns)), _Collector()
    numbering = [
        np.array([*map(found.code, column.values), 0]) if isinstance(column, Coded) else column
        for column in columns
    ]
    first = len(found.texts)
    blocks, start = [np.array(found.numbers)], first + len(found.numbers)
    codes = np.empty((len(columns), n_rows), dtype=np.uint32)
    starts, steps = np.full(len(columns), -1), np.arange(n_rows, dtype=np.uint32)
    for index, (row, column, own) in enumerate(zip(codes, columns, numbering, strict=True)):
        if isinstance(column, Coded):
            row[:] = np.where(own < 0, first - 1 - own, own)[column.positions]
            continue
        np.add(steps, start, out=row)
        starts[index], start = start - first, start + n_rows
        blocks.append(column)
        if column.dtype.kind == "f" and (gaps := np.isnan(column)).any():
            row[gaps] = 0
    objects = {first - 1 - code if code < 0 else code: value for code, value in found.objects.items()}
    texts = formats.Texts(found.texts)
    return Cells(texts, np.concatenate(blocks, dtype=np.float64), objects), codes.T, starts


def from_rows(rows: Sequence[Sequence[Any]]) -> Table:
    """A table whose header is still to be found. Short rows end in blanks."""
    width = max(map(len, rows), default=0)
    flat = [cell for row in rows for cell in (*row, *[None] * (width - len(row)))]
    cells, codes, _ = cells_of([coded(flat)], len(flat))
    return Table(cells, codes.reshape(len(rows), width), np.arange(1, len(rows) + 1))
