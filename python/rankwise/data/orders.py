"""Turns orders of labels into lists of item positions, and back."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from rankwise._core import ballots
from rankwise._types import Array, Label
from rankwise.data.arrays import check_cells, is_frame
from rankwise.data.frames import Coded, columns_of, typed
from rankwise.data.labels import check_items, is_blank, sort_labels
from rankwise.data.storage import Lists


def _labels(column: Array | Coded) -> list[Label]:
    """The cells of a column. Gaps turn a column of ids into floats, so a whole number is an int again."""
    if isinstance(column, Coded):
        return list(map([*column.values, None].__getitem__, column.positions.tolist()))
    return [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in column.tolist()]


def encode(orders: Any) -> tuple[Lists, list[Label]]:
    """The orders as positions in a list of the labels seen, blanks among them."""
    if is_frame(orders):
        columns = [typed(column) for _, column in columns_of(orders, "orders")]
        arrays = [column for column in columns if isinstance(column, np.ndarray) and column.dtype.kind == "i"]
        whole = columns and len(arrays) == len(columns)
        orders = np.column_stack(arrays) if whole else zip(*map(_labels, columns), strict=True)
    if isinstance(orders, str | bytes | set | Mapping) or not isinstance(orders, Iterable):
        raise TypeError(f"orders must be a list of ballots, not a {type(orders).__name__}")
    if isinstance(orders, np.ndarray):
        check_cells(orders, "orders")
        if type(orders) is np.ndarray and orders.ndim == 2 and orders.dtype.kind in "iu" and orders.size:
            return _encode_integers(orders)
        orders = orders.tolist()
    codes: dict[Label, int] = {}
    return Lists(*ballots.encode_orders(orders, codes)), list(codes)


def _encode_integers(orders: Array) -> tuple[Lists, list[Label]]:
    flat = orders.ravel()
    if flat.min() >= 0 and flat.max() <= flat.size:
        seen = np.zeros(int(flat.max()) + 1, dtype=bool)
        seen[flat] = True
        labels, codes = np.flatnonzero(seen), (np.cumsum(seen) - 1).astype(np.uint32)[flat]
    else:
        labels, inverse = np.unique(flat, return_inverse=True)
        codes = inverse.astype(np.uint32)
    count, width = orders.shape
    levels = np.tile(np.arange(width, dtype=np.uint32), count)
    return Lists(np.arange(count + 1, dtype=np.int64) * width, codes, levels), labels.tolist()


def number_items(
    lists: Lists, seen: list[Label], items: Iterable[Label] | None, noun: str = "ballot"
) -> tuple[Lists, tuple[Label, ...]]:
    """Drop the blanks, and renumber the labels seen by ``items``, which default to those labels sorted."""
    blank = np.array([is_blank(label) for label in seen], dtype=bool)
    if blank.any():
        lists = lists.keep(~blank[lists.items])
    named = (label for label, empty in zip(seen, blank, strict=True) if not empty)
    labels = check_items(sort_labels(named) if items is None else items)
    position = {label: index for index, label in enumerate(labels)}
    renumber = np.array([position.get(label, -1) for label in seen], dtype=np.int64)
    if (unknown := (renumber < 0) & ~blank).any():
        entry = int(unknown[lists.items].argmax())
        raise ValueError(
            f"{noun} {lists.ballot_of(entry) + 1} lists {seen[lists.items[entry]]!r}, "
            "which is not in items; add it there or correct the name"
        )
    if (renumber != np.arange(len(seen))).any():
        lists = lists._replace(items=renumber.astype(np.uint32)[lists.items])
    return lists, labels


def decode(lists: Lists, items: tuple[Label, ...], has_ties: bool) -> list[tuple[Any, ...]]:
    """Each ballot as a tuple of labels, with a frozenset for each tie."""
    labels = np.fromiter(items, dtype=object, count=len(items))[lists.items].tolist()
    spans = pairwise(lists.offsets.tolist())
    if not has_ties:
        return [tuple(labels[start:end]) for start, end in spans]
    levels = lists.levels.tolist()

    def entries(start: int, end: int) -> Iterator[Any]:
        for _, group in groupby(range(start, end), key=levels.__getitem__):
            tie = [labels[entry] for entry in group]
            yield tie[0] if len(tie) == 1 else frozenset(tie)

    return [tuple(entries(start, end)) for start, end in spans]
