"""The Hamming embedding, and its decoder: the assignment problem."""

import math
from typing import Any

import numpy as np

from rankwise._types import Floats, Ints, Unranked
from rankwise.distances.rows import check_cells
from rankwise.embeddings.vectors import finite_rows, read_complete

MAX_ITEMS = 1_000
"""The most items that are decoded: an assignment takes up to n**3 steps, and cannot be interrupted."""


def hamming_embed(ranks: Any, *, unranked: Unranked | None = None) -> Floats:
    """The permutation matrix, flattened: entry ``i * n_items + p`` is 1 if item ``i`` has rank ``p + 1``.

    Tied items share their places equally. Without ties, squared distances are twice Hamming distances.

    Parameters
    ----------
    ranks : ranks of shape (n_items,) or (n_rankings, n_items)
    unranked : {"last"}, optional
        Ties unranked items for the last place.

    Returns
    -------
    float64 array of shape (n_items**2,) or (n_rankings, n_items**2)

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.embeddings.hamming_embed([3, 1, 1]).reshape(3, 3).tolist()
    [[0.0, 0.0, 1.0], [0.5, 0.5, 0.0], [0.5, 0.5, 0.0]]
    """
    rows = read_complete(ranks, unranked, "the Hamming embedding")
    count, n = rows.levels.shape
    check_cells(count, n * n)
    first = rows.compact().levels - 1
    tie = (first + n * np.arange(count)[:, None]).ravel()
    sizes = np.bincount(tie)[tie]
    cells = n * np.arange(count * n) + first.ravel()
    shares = np.zeros(count * n * n)
    for step in range(1, sizes.max(initial=0) + 1):
        shares[cells] = 1 / sizes
        longer = sizes > step
        cells, sizes = cells[longer] + 1, sizes[longer]
    return rows.shaped(shares.reshape(count, n * n))


def hamming_decode(vectors: Any) -> Ints:
    """The ranking whose Hamming embedding is nearest to each vector. Equal rows give equal rankings.

    Parameters
    ----------
    vectors : array of shape (n_items**2,) or (n_problems, n_items**2)
        How much each item is wanted at each place, laid out as in `hamming_embed`.

    Returns
    -------
    int64 array of shape (n_items,) or (n_problems, n_items)
        Ranks from 1.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.embeddings.hamming_decode([0.6, 0.4, 0.9, 0.1]).tolist()
    [2, 1]
    """
    from scipy.optimize import linear_sum_assignment

    values, single = finite_rows(vectors)
    n = math.isqrt(values.shape[1])
    if n == 0 or n * n != values.shape[1]:
        raise ValueError(f"a vector has {values.shape[1]:,} values; give n * n of them for n items")
    if n > MAX_ITEMS:
        raise ValueError(f"{n:,} items are past the limit of {MAX_ITEMS:,}; use the Lehmer embedding")
    wishes = values.reshape(-1, n, n)
    # Where every item wants another place most, that is the best assignment.
    places: Ints = wishes.argmax(axis=2).astype(np.int64, copy=False)
    contested = np.flatnonzero((np.sort(places, axis=1) != np.arange(n)).any(axis=1))
    # Scaling by a power of two loses nothing, and keeps sums finite.
    exponents = np.frexp(np.abs(values[contested]).max(axis=1))[1]
    costs = -np.ldexp(wishes[contested], -exponents[:, None, None])
    for row, cost in zip(contested.tolist(), costs, strict=True):
        places[row] = linear_sum_assignment(cost)[1]
    places += 1
    return places[0] if single else places
