"""Item labels: checking them, and translating between labels and positions."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from rankwise._errors import InputError, Option
from rankwise._types import Array, Ints, Label

MAX_ITEMS = 10_000_000
"""The most items that ballots may range over."""


def as_list(values: Iterable[Any], name: str) -> list[Any]:
    """An ordered collection as a list of plain Python values."""
    if isinstance(values, str | bytes | set | frozenset | Mapping) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list, not a {type(values).__name__}")
    if isinstance(values, range):
        check_size(len(values))
    for method in ("tolist", "to_list", "to_pylist"):
        if hasattr(values, method) and getattr(values, "ndim", 1) == 1:
            return list(getattr(values, method)())
    return [value.item() if isinstance(value, np.generic) else value for value in values]


def check_size(n_items: int) -> None:
    if n_items > MAX_ITEMS:
        raise ValueError(f"{n_items:,} items are past the limit of {MAX_ITEMS:,}; keep fewer items")


def is_blank(label: Label) -> bool:
    """Whether this is an empty cell (None, NaN, pandas' NA or spaces) rather than a name."""
    if isinstance(label, str):
        return not label.strip()
    return label is None or type(label).__name__ == "NAType" or bool(label != label)


def check_items(items: Iterable[Label] | None, n_items: int | None = None) -> tuple[Label, ...]:
    """The labels as a tuple, or ``0..n_items-1`` when there are none."""
    if items is None:
        check_size(n_items or 0)
        return tuple(range(n_items or 0))
    labels = tuple(as_list(items, "items"))
    check_size(len(labels))
    if n_items is not None and len(labels) != n_items:
        raise ValueError(f"items has {len(labels)} labels for {n_items} items; give one label per item")
    try:
        repeated = len(set(labels)) != len(labels)
    except TypeError as error:
        raise TypeError(f"items must be hashable labels such as strings or numbers ({error})") from None
    if repeated:
        label = Counter(labels).most_common(1)[0][0]
        raise ValueError(f"the item {label!r} appears twice; give each item its own name")
    return labels


def sort_labels(labels: Iterable[Label]) -> tuple[Label, ...]:
    """Labels in an order that does not depend on where they were first seen."""
    plain = as_list(list(labels), "items")
    try:
        return tuple(sorted(plain))
    except TypeError:
        return tuple(sorted(plain, key=lambda label: (type(label).__name__, repr(label))))


def label_order(items: Sequence[Label]) -> list[int]:
    """The positions of the items in the order of their labels, which settles what the data leave tied."""
    try:
        return sorted(range(len(items)), key=items.__getitem__)
    except TypeError:
        return positions(sort_labels(items), items)


def order_of(order: Any, name: str) -> list[Label]:
    """An order as a list, from itself or from a result that has one."""
    return as_list(order if isinstance(order, Iterable) else getattr(order, "order", order), name)


def positions(order: Any, items: Sequence[Label], name: str = "order", *, whole: bool = True) -> list[int]:
    """The position in ``items`` of each label of an order or a result. If ``whole``, it has all."""
    left = {label: position for position, label in enumerate(items)}
    found = []
    for label in order_of(order, name):
        if isinstance(label, set | list | np.ndarray):
            raise TypeError(f"{name} must list single items, best first, but holds {label!r}")
        if label not in left:
            problem = " twice" if label in items else ", which is not an item"
            raise InputError(
                Option(name, bare=True), f" lists {label!r}{problem}; list each item once, best first"
            )
        found.append(left.pop(label))
    if left and whole:
        raise InputError(
            Option(name, bare=True), f" leaves out {next(iter(left))!r}; list each item once, best first"
        )
    return found


def frozen(array: Array) -> Array:
    """The same array, made read-only."""
    array.setflags(write=False)
    return array


def ranks_of(order: Sequence[int] | Array) -> Ints:
    """The place, from 1, of each position that ``order`` lists."""
    ranks = np.empty(len(order), dtype=np.int64)
    ranks[order] = np.arange(1, len(order) + 1)
    return frozen(ranks)
