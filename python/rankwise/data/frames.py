"""The columns of a pandas, Polars or Arrow frame, with their types. Constructors and `read` share them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rankwise._types import Array, Ints, Label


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


def _numbers(column: Any) -> Array | None:
    array = np.asarray(column)
    if array.ndim != 1 or array.dtype.kind not in "biufm":
        return None
    if array.dtype.kind == "m":
        return np.asarray(array / np.timedelta64(1, "s"))
    # Integers with gaps arrive as floats, which merge the large ones.
    integers = array.dtype.kind == "f" and "int" in str(getattr(column, "dtype", None) or column.type).lower()
    return None if integers and (np.abs(array) >= 2**53).any() else array


def typed(column: Any) -> Array | Coded:
    """A column of numbers as an array, with NaN for a gap and durations in seconds; any other as `Coded`."""
    if hasattr(column, "factorize"):
        if column.dtype.kind in "biufm" and (array := _numbers(column)) is not None:
            return array
        try:
            positions, values = column.factorize()
        except (TypeError, NotImplementedError):
            return coded(column.tolist())
        return Coded(list(values), positions)
    if hasattr(column, "to_list"):
        plain = not column.dtype.is_nested() and column.dtype.to_python() is not str
        return array if plain and (array := _numbers(column)) is not None else coded(column.to_list())
    if str(column.type).endswith("string"):
        encoded = (column.combine_chunks() if hasattr(column, "chunks") else column).dictionary_encode()
        return Coded(encoded.dictionary.to_pylist(), encoded.indices.fill_null(-1).to_numpy())
    plain = not column.type.num_fields and not str(column.type).startswith("dictionary")
    return array if plain and (array := _numbers(column)) is not None else coded(column.to_pylist())
