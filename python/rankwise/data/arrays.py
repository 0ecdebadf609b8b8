"""Turns lists, arrays and data frames into numeric NumPy arrays, with NaN for what is missing."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from rankwise._types import Array, Label
from rankwise.data.frames import Coded, columns_of, typed
from rankwise.data.labels import check_items, is_blank, sort_labels

MAX_INPUT_CELLS = 1 << 34


def is_frame(table: object) -> bool:
    return hasattr(table, "columns") and not isinstance(table, np.ndarray)


def place(index: Sequence[int], name: str) -> str:
    """Where a cell is, in words, counting from 1."""
    if len(index) == 2:
        return f"row {index[0] + 1}, column {index[1] + 1} of {name}"
    return f"entry {', '.join(str(i + 1) for i in index)} of {name}" if len(index) else name


def check_cells(array: Array, name: str) -> None:
    """A view or a mapped file can be far larger than memory."""
    if array.size > MAX_INPUT_CELLS:
        raise ValueError(
            f"{name} has over {MAX_INPUT_CELLS:,} cells; take it in parts, whose pair counts add"
        )


def numeric(values: Any, name: str) -> Array:
    """``values`` as a bool, integer or float array. An array that is one already is not copied."""
    if isinstance(values, np.ndarray):
        check_cells(values, name)
    if type(values) is np.ndarray and values.dtype.kind in "biuf":
        return values
    if is_frame(values):
        return _frame_columns(values, name, None)[0]
    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        return np.where(values.mask, np.nan, numeric(values.filled(0), name))
    if isinstance(values, str | bytes | set | Mapping):
        raise TypeError(f"{name} must be a list, an array or a data frame, not a {type(values).__name__}")
    if isinstance(values, Iterable) and not hasattr(values, "__len__"):
        values = list(values)
    try:
        array = np.asarray(values)
    except ValueError:
        sizes = [len(row) if hasattr(row, "__len__") else 1 for row in values]
        row = next((row for row, size in enumerate(sizes) if size != sizes[0]), None)
        if row is None:
            raise TypeError(f"each cell of {name} must be a single number") from None
        raise ValueError(
            f"row {row + 1} of {name} has {sizes[row]} values but row 1 has {sizes[0]}; "
            "give every row one value per item, with NaN for a gap"
        ) from None
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind not in "OUST":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    return _from_objects(np.asarray(values, dtype=object), name)


def _from_objects(cells: Array, name: str) -> Array:
    numbers = np.empty(cells.shape)
    for index, value in np.ndenumerate(cells):
        blank = np.ndim(value) == 0 and is_blank(value)
        if not blank and (
            np.ndim(value) or isinstance(value, str | bytes) or not hasattr(value, "__float__")
        ):
            raise TypeError(f"{place(index, name)} is {value!r}; give a number, or NaN for a gap")
        if isinstance(value, int) and abs(value) > 2**53:
            raise ValueError(f"{place(index, name)} is too large to hold exactly; stay below 2**53")
        numbers[index] = np.nan if blank else value
    return numbers


def frame_of(table: Any, name: str) -> Any:
    """A pandas, Polars or Arrow table as a Narwhals frame."""
    import narwhals

    try:
        return narwhals.from_native(table, eager_only=True)
    except narwhals.exceptions.DuplicateError:
        check_items(table.columns)
        raise
    except TypeError:
        raise TypeError(f"{name} must be a data frame in memory; collect or compute it first") from None


def _column(column: Any, name: str) -> Array:
    if not isinstance(values := typed(column), Coded):
        return values
    cells = np.fromiter([*values.values, None], dtype=object, count=len(values.values) + 1)
    return _from_objects(cells[values.positions], name)


def _frame_columns(table: Any, name: str, items: tuple[Label, ...] | None) -> tuple[Array, tuple[Label, ...]]:
    labelled = columns_of(table, name)
    names, by_name = check_items([label for label, _ in labelled]), dict(labelled)
    if items is not None and set(items) & set(names):
        if absent := [item for item in items if item not in by_name]:
            raise ValueError(f"{name} has no column {absent[0]!r}; items must name its columns")
        names, items = items, None
    try:
        columns = [_column(by_name[label], f"column {label!r} of {name}") for label in names]
    except TypeError as error:
        raise TypeError(f"{error}, or choose the columns with items=") from None
    array = np.array(columns).T if columns else np.empty((len(table), 0))
    return array, check_items(names if items is None else items, len(names))


def matrix(table: Any, name: str, items: Iterable[Label] | None) -> tuple[Array, tuple[Label, ...]]:
    """A table with one column per item, and the items. Rows may be mappings from item to value.

    For a frame, ``items`` picks columns by name, or renames all of them if it shares no name with them.
    """
    labels = None if items is None else check_items(items)
    if is_frame(table):
        return _frame_columns(table, name, labels)
    if isinstance(table, list | tuple) and table and all(isinstance(row, Mapping) for row in table):
        named = set().union(*table)
        labels = sort_labels(named) if labels is None else labels
        if unknown := sort_labels(named.difference(labels)):
            raise ValueError(f"{name} names {unknown[0]!r}, which is not in items; add it there")
        table = [[row.get(label, np.nan) for label in labels] for row in table]
    array = numeric(table, name)
    if array.ndim != 2:
        shape = "is empty" if array.size == 0 else f"has shape {array.shape}"
        raise ValueError(f"{name} {shape}; give a table of rows with one column per item")
    return array, check_items(labels, array.shape[1])
