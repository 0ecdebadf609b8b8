"""Values that come with labels, such as a Series or a dict, are matched by label and never by position."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rankwise._types import Label
from rankwise.data.labels import as_list


def index_of(values: object) -> Any:
    """The index of a pandas Series or frame, or None."""
    index = getattr(values, "index", None)
    return index if hasattr(index, "equals") else None


def _counts_up(index: Any, count: int) -> bool:
    """Whether this is pandas' default index, ``0..count-1``."""
    return (getattr(index, "start", None), getattr(index, "step", None), len(index)) == (0, 1, count)


def voter_names(table: object, voters: Iterable[Label] | None, count: int) -> Any:
    """The labels of a table's rows: those given, or else its index. None stands for ``0..count-1``."""
    if voters is None:
        index = index_of(table)
        return None if index is None or _counts_up(index, count) else index
    names = tuple(as_list(voters, "voters"))
    if len(names) != count:
        raise ValueError(f"voters has {len(names):,} labels for {count:,} ballots; give one label per ballot")
    try:
        hash(names)
    except TypeError as error:
        raise TypeError(f"voters must be hashable labels such as strings or numbers ({error})") from None
    return names


def by_label(values: Any, labels: Sequence[Label], name: str, noun: str) -> Any:
    """``values`` in the order of ``labels``. Values that carry no labels are returned as they are."""
    if (index := index_of(values)) is None and not isinstance(values, Mapping):
        return values
    if index is not None and (
        index.equals(labels) or (isinstance(labels, range) and _counts_up(index, len(labels)))
    ):
        return values
    keys, labels = as_list(list(values) if index is None else index, name), as_list(labels, noun)
    if index is not None and keys == labels:
        return values
    named = dict(zip(keys, values.values() if index is None else as_list(values, name), strict=True))
    if len(named) < len(keys):
        raise ValueError(f"{name} has a label twice, so it cannot be matched; give each {noun} one value")
    cure = f"label it by {noun}, or pass a plain list to match by position"
    known = set(labels)
    for key in named:
        if key not in known:
            raise ValueError(f"{name} names {key!r}, which is no {noun} here; {cure}")
    for label in labels:
        if label not in named:
            raise ValueError(f"{name} has no value for the {noun} {label!r}; give one for each {noun}")
    return [named[label] for label in labels]
