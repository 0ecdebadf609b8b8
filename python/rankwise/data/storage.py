"""The two stored forms of ballots.

A *level* is an item's standing within one ballot: lower is better, equal is a tie, gaps mean nothing. Dense
ballots are a voters x items array of the narrowest unsigned type, whose largest value means unranked.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rankwise._core import ballots
from rankwise._job import Job, threads
from rankwise._types import Array, Ints
from rankwise.data.arrays import place

CHUNK_CELLS = 1 << 19
"""Cells converted at a time: more makes fewer calls, fewer need less memory."""

MAX_CELLS = 1 << 30
"""The largest voters x items table that is built from shorter ballots."""

SPARSE_SHARE = 1 / 8
"""Ballots that name less than this share of the items are cheaper as lists than as a table."""


class Lists(NamedTuple):
    """Ballot ``b`` is ``items[offsets[b]:offsets[b + 1]]``, best first, with a level for each entry."""

    offsets: Ints
    items: NDArray[np.uint32]
    levels: NDArray[np.uint32]

    def ballot_of(self, entry: int) -> int:
        return int(np.searchsorted(self.offsets, entry, side="right")) - 1

    def keep(self, entries: NDArray[np.bool_]) -> "Lists":
        """The same ballots with only the flagged entries."""
        kept = np.concatenate([[0], np.cumsum(entries)])
        return Lists(kept[self.offsets], self.items[entries], self.levels[entries])

    def take(self, rows: Ints) -> "Lists":
        sizes = np.diff(self.offsets)[rows]
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        entries = np.arange(offsets[-1]) + np.repeat(self.offsets[rows] - offsets[:-1], sizes)
        return Lists(offsets, self.items[entries], self.levels[entries])

    def pairs(self) -> tuple[Ints, Ints, Ints]:
        """For every two entries of one ballot: the ballot, the earlier entry and the later one."""
        sizes = np.diff(self.offsets)
        ballot = np.repeat(np.arange(len(sizes)), sizes)
        later = self.offsets[ballot + 1] - np.arange(len(ballot)) - 1
        first = np.repeat(np.arange(len(ballot)), later)
        return ballot[first], first, first + 1 + np.arange(len(first)) - (np.cumsum(later) - later)[first]


def unranked_level(levels: Array) -> int:
    return int(np.iinfo(levels.dtype).max)


def _empty_levels(n_ballots: int, n_items: int) -> Array:
    return np.empty((n_ballots, n_items), dtype=np.min_scalar_type(n_items + 1))


def to_dense(lists: Lists, n_items: int) -> Array:
    n_ballots = len(lists.offsets) - 1
    if n_ballots * n_items > max(MAX_CELLS, len(lists.items) / SPARSE_SHARE):
        raise ValueError(
            f"a table of {n_ballots:,} ballots by {n_items:,} items is past the limit of {MAX_CELLS:,} "
            "cells; take fewer ballots at a time, or use a method that needs only the pairs"
        )
    levels = _empty_levels(n_ballots, n_items)
    ballots.to_dense(lists, levels)
    return levels


def to_levels(values: Array, name: str, flip: NDArray[np.bool_] | None = None) -> tuple[Array, int]:
    """Dense levels from numbers where lower is better, except in the flipped rows; and how many are NaN."""
    levels = _empty_levels(*values.shape)
    job = Job(threads())
    if flip is None and values.dtype == np.int64 and values.flags.c_contiguous and values.flags.aligned:
        return levels, ballots.to_levels(values, levels, job)
    missing = 0
    step = max(1, CHUNK_CELLS // values.shape[1])
    for start in range(0, len(values), step):
        rows = slice(start, start + step)
        chunk = _comparable(values[rows], start, name)
        if flip is not None:
            chunk = np.where(flip[rows, None], -chunk if chunk.dtype.kind == "f" else ~chunk, chunk)
        missing += ballots.to_levels(chunk, levels[rows], job)
    return levels, missing


def _comparable(chunk: Array, start: int, name: str) -> Array:
    """The rows as contiguous int64 or float64, in the same order within each row."""
    if chunk.dtype.kind != "f":
        if chunk.dtype.kind == "u" and chunk.itemsize == 8 and chunk.max() >= 2**63:
            chunk = chunk ^ np.uint64(2**63)
        return np.require(chunk, np.int64, ["C", "A"])
    if np.isinf(chunk).any():
        row, column = np.argwhere(np.isinf(chunk))[0].tolist()
        raise ValueError(f"{place((start + row, column), name)} is infinite; give a number, or NaN for a gap")
    if chunk.itemsize > 8:
        dense = np.unique(chunk, return_inverse=True)[1].reshape(chunk.shape)
        chunk = np.where(np.isnan(chunk), np.nan, dense)
    return np.require(chunk, np.float64, ["C", "A"])
