"""Pairwise counts a few rows at a time, which stays in cache and lets Ctrl-C through."""

from collections.abc import Iterator

import numpy as np

from rankwise._types import Array, Floats
from rankwise.data.pairwise import Pairwise

ROWS = 32
"""More rows make fewer calls; fewer keep the matching columns in cache."""


def with_mirror(matrix: Array) -> Iterator[tuple[slice, Array, Array]]:
    """Some rows, their cells, and the same cells of the transpose."""
    for start in range(0, len(matrix), ROWS):
        rows = slice(start, start + ROWS)
        yield rows, matrix[rows], np.ascontiguousarray(matrix[:, rows]).T


def margins_and_counts(pairs: Pairwise) -> Iterator[tuple[slice, Array, Floats]]:
    """Some rows, their margins, and how often each of their pairs was compared."""
    for rows, won, lost in with_mirror(pairs.wins):
        yield rows, won - lost, np.add(won + lost, pairs.ties[rows], dtype=np.float64)
