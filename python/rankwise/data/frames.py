"""The columns of a pandas, Polars or Arrow frame, with their types. Constructors and `read` share them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rankwise._types import Array, Ints, Label

MAX_TIMES = 20_000
"""A column with more different times than this is kept as ISO text, which costs far less than objects."""


class Coded(NamedTuple):
    """A column as its distinct values, and each cell's position among them; -1 where it is missing."""

    values: list[Any]
    positions: Ints


def columns_of(frame: Any, name: str) -> list[tuple[Label, Any]]:
    """Each column, after its label."""
    if hasattr(frame, "iloc") and not hasattr(frame, "compute"):
        return list(zip(frame.columns.tolist(), (column for _, column in frame.items()), strict=True))
    if hasattr(frame, "column_names"):
        return list(zip(frame.column_names, frame.columns, strict=True))
    if hasattr(frame, "get_columns"):
        return [(column.name, column) for column in frame.get_columns()]
    raise TypeError(f"{name} must be a pandas, Polars or Arrow frame in memory; collect or compute it first")


def _hashable(cell: Any) -> Any:
    if isinstance(cell, list | tuple | np.ndarray):
        return tuple(map(_hashable, cell.tolist() if isinstance(cell, np.ndarray) else cell))
    return frozenset(cell) if isinstance(cell, set) else None if isinstance(cell, Mapping) else cell


def coded(cells: Sequence[Any]) -> Coded:
    """A list of cells. Lists in it become tuples and sets frozen ones; a mapping is missing."""
    try:
        position = dict.fromkeys(cells, 0)
    except TypeError:
        position = dict.fromkeys(cells := list(map(_hashable, cells)), 0)
    position.update(zip(list(position), range(len(position)), strict=True))
    return Coded(list(position), np.fromiter(map(position.__getitem__, cells), np.int64, len(cells)))


def _plain(column: Any) -> Array | Coded | None:
    """A column that NumPy can hold: numbers, durations, or so many times that they only date the rows."""
    if (array := np.asarray(column)).ndim != 1:
        return None
    if array.dtype.kind == "m":
        return np.asarray(array / np.timedelta64(1, "s"))
    if array.dtype.kind == "M":
        times, positions = np.unique(array, return_inverse=True)
        texts = np.datetime_as_string(times[~np.isnat(times)], "auto") if len(times) > MAX_TIMES else None
        return None if texts is None else Coded([*texts.tolist(), None], positions)
    # Integers with gaps arrive as floats, which merge the large ones.
    integers = (
        array.dtype.kind == "f"
        and "int" in str(column.dtype if hasattr(column, "dtype") else column.type).lower()
    )
    return None if array.dtype.kind not in "biuf" or (integers and (np.abs(array) >= 2**53).any()) else array


def typed(column: Any) -> Array | Coded:
    """A column of numbers as an array, with NaN for a gap and durations in seconds; any other as `Coded`."""
    if hasattr(column, "factorize"):
        if (
            column.dtype.kind in "biufmM"
            and not getattr(column.dtype, "tz", None)
            and (array := _plain(column)) is not None
        ):
            return array
        try:
            positions, values = column.factorize()
        except (TypeError, NotImplementedError):
            return coded(column.tolist())
        return Coded(values.tolist(), positions)
    if hasattr(column, "to_list"):
        plain = not column.dtype.is_nested() and column.dtype.to_python() is not str
        return array if plain and (array := _plain(column)) is not None else coded(column.to_list())
    if str(column.type).endswith("string"):
        encoded = (column.combine_chunks() if hasattr(column, "chunks") else column).dictionary_encode()
        return Coded(encoded.dictionary.to_pylist(), encoded.indices.fill_null(-1).to_numpy())
    plain = not column.type.num_fields and not str(column.type).startswith("dictionary")
    return array if plain and (array := _plain(column)) is not None else coded(column.to_pylist())
