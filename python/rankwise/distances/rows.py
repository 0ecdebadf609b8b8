"""Reads one ranking or a batch, in any accepted form, as the rows of levels that the core takes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rankwise._core import ballots, codes
from rankwise._errors import InputError
from rankwise._job import Job, threads
from rankwise._types import Array, Ints, Label, Unranked
from rankwise.data import arrays, storage
from rankwise.data.labels import check_items, check_size
from rankwise.data.rankings import Rankings, ballots_of, check_unranked, unranked_cures

MAX_CELLS = 1 << 31
"""The largest array that a distance matrix or an embedding may fill: 16 GiB."""


class Rows(NamedTuple):
    """Rankings as a C-contiguous int64 table. The core refuses levels outside ``0..n``; see `compact`."""

    levels: Ints
    name: str
    single: bool
    """Whether one ranking was given, and not a batch."""
    items: tuple[Label, ...] | None = None
    gaps: bool = False
    """Whether some levels are ``codes.UNKNOWN``. If so, the others are within ``0..n``."""

    def compact(self) -> "Rows":
        """The same rankings as places from 1, tied items sharing the best of theirs."""
        places = _places(storage.to_levels(self.levels, self.name)[0])
        if self.gaps:
            places[self.levels == codes.UNKNOWN] = codes.UNKNOWN
        return self._replace(levels=places)

    def shaped(self, result: Array) -> Array:
        """A result with one row per ranking, without that axis if one ranking was given."""
        return result[0] if self.single else result

    def first_tie(self) -> str | None:
        """Where the first tie is, in words."""
        ordered = np.sort(self.levels, axis=1)
        tied = (ordered[:, 1:] == ordered[:, :-1]) & ~(self.gaps & (ordered[:, 1:] == codes.UNKNOWN))
        if not tied.any():
            return None
        row, column = np.unravel_index(tied.argmax(), tied.shape)
        i, j = np.flatnonzero(self.levels[row] == ordered[row, column])[:2].tolist()
        pair = f"{self.items[i]!r} and {self.items[j]!r}" if self.items else f"entries {i + 1} and {j + 1}"
        return f"{self.name if self.single else f'row {row + 1} of {self.name}'} ties {pair}"


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise ValueError(
            f"a result of {rows:,} x {columns:,} is past the limit of {MAX_CELLS:,} cells; "
            "take fewer rows at a time"
        )


def contiguous(values: Array, dtype: type) -> Array:
    """The array as the core can borrow it."""
    array: Array = np.ascontiguousarray(values, dtype=dtype)
    return array if array.flags.aligned else array.copy()


def as_table(values: Any, name: str, what: str) -> tuple[Array, bool]:
    """Numbers as a table of rows, and whether they were a single row."""
    array = arrays.numeric(values, name)
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} has shape {array.shape}; give one row of {what}, or a table of such rows")
    return (array[None], True) if array.ndim == 1 else (array, False)


def _places(levels: Array) -> Ints:
    places = np.empty(levels.shape, dtype=np.int64)
    ballots.to_ranks(levels, places, Job(threads()))
    return places


def _labelled(ranks: Any, name: str) -> tuple[Any, tuple[Label, ...] | None]:
    """The numbers, and their labels if they have any."""
    if isinstance(ranks, str):
        raise TypeError(f"{name} must hold ranks, not text; for orders of items, use Rankings.from_orders")
    if arrays.is_frame(ranks) or (
        isinstance(ranks, list | tuple) and ranks and isinstance(ranks[0], Mapping)
    ):
        return arrays.matrix(ranks, name, None)
    if isinstance(ranks, Mapping):
        return list(ranks.values()), check_items(ranks.keys())
    if hasattr(ranks, "keys") and hasattr(ranks, "to_numpy"):
        return ranks.to_numpy(), check_items(ranks.keys())
    if hasattr(ranks, "ranks") and hasattr(ranks, "items"):
        return ranks.ranks, tuple(ranks.items)
    return ranks, None


def read(ranks: Any, name: str, unranked: Unranked | None) -> Rows:
    """An array, frame, mapping, series, `Rankings` or result with ``ranks`` and ``items``."""
    check_unranked(unranked)
    if isinstance(ranks, Rankings):
        return _from_levels(ballots_of(ranks).levels, name, False, ranks.items, unranked or ranks.unranked)
    ranks, items = (ranks, None) if type(ranks) is np.ndarray else _labelled(ranks, name)
    values, single = as_table(ranks, name, "ranks")
    if values.shape[1] == 0:
        raise ValueError(f"{name} has no items; give at least one")
    check_size(values.shape[1])
    if values.dtype.kind == "i" or values.size == 0:
        return Rows(contiguous(values, np.int64), name, single, items)
    return _from_levels(storage.to_levels(values, name)[0], name, single, items, unranked)


def _from_levels(
    levels: Array, name: str, single: bool, items: tuple[Label, ...] | None, unranked: Unranked | None
) -> Rows:
    if levels.max() < storage.unranked_level(levels):
        return Rows(levels.astype(np.int64), name, single, items)
    missing = levels == storage.unranked_level(levels)
    if unranked is None:
        index = np.unravel_index(missing.argmax(), missing.shape)[single:]
        raise InputError(f"{arrays.place([int(i) for i in index], name)} has no rank", *unranked_cures())
    places = _places(levels)
    if unranked == "unknown":
        places[missing] = codes.UNKNOWN
    return Rows(places, name, single, items, unranked == "unknown")


def read_both(a: Any, b: Any, unranked: Unranked | None) -> tuple[Rows, Rows]:
    """Two sides with the same columns: matched by label if both have labels, else by position."""
    left = read(a, "a", unranked)
    right = left if b is a else read(b, "b", unranked)
    if left.items and right.items and left.items != right.items:
        column = {label: position for position, label in enumerate(right.items)}
        if odd := column.keys() ^ set(left.items):
            label = next(label for label in left.items + right.items if label in odd)
            raise ValueError(
                f"{label!r} is an item of {'b' if label in column else 'a'} only; "
                "give both the same items, with NaN where one is unranked"
            )
        levels = right.levels.take([column[label] for label in left.items], axis=1)
        right = right._replace(levels=levels, items=left.items)
    if left.levels.shape[1] != right.levels.shape[1]:
        raise ValueError(
            f"a ranks {left.levels.shape[1]:,} items and b ranks {right.levels.shape[1]:,}; "
            "give both the same items, with NaN where one is unranked"
        )
    if left.gaps != right.gaps:
        # A rank of -1 on the complete side must not be taken for a gap.
        return (left, right.compact()) if left.gaps else (left.compact(), right)
    return left, right
