"""The Kemeny embedding, and its decoder: the batch solver."""

import math
from typing import Any

import numpy as np

from rankwise._core import ballots, batch, codes
from rankwise._job import Job, Run, steps, threads
from rankwise._options import seed_of
from rankwise._types import Floats, Ints, RandomState, Unranked
from rankwise.data.counts import check_pair_count
from rankwise.distances.rows import as_table, check_cells, contiguous, read
from rankwise.embeddings.vectors import refuse


def kemeny_embed(ranks: Any, *, unranked: Unranked | None = None, n_jobs: int | None = None) -> Floats:
    """One sign per pair of items ``i < j``, row by row: 1 if ``i`` is first, -1 if ``j`` is.

    A tied or unknown pair is 0. Without such pairs, squared distances are four times Kendall distances.

    Parameters
    ----------
    ranks : ranks of shape (n_items,) or (n_rankings, n_items)
    unranked, n_jobs
        As in `rankwise.distances.kendall`.

    Returns
    -------
    float64 array of shape (n_pairs,) or (n_rankings, n_pairs)

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.embeddings.kemeny_embed([2, 1, 2]).tolist()
    [-1.0, 0.0, 1.0]
    """
    rows, job = read(ranks, "ranks", unranked), Job(threads(n_jobs))
    count, n = rows.levels.shape
    check_pair_count(n)
    check_cells(count, math.comb(n, 2))
    signs = np.empty((count, math.comb(n, 2)))
    if n > 1:
        codes.kemeny_embed(rows.levels, rows.gaps, signs, job)
    return rows.shaped(signs)


def kemeny_decode(
    vectors: Any,
    *,
    n_jobs: int | None = None,
    random_state: RandomState = None,
    progress: bool | None = False,
) -> Ints:
    """The ranking whose embedding is nearest to each vector: one exact Kemeny problem per row.

    Parameters
    ----------
    vectors : array of shape (n_pairs,) or (n_problems, n_pairs)
        Margins of the pairs ``i < j``, row by row; positive favours ``i``. Whole numbers are solved exactly,
        and other real numbers to 1e-9 of the sum of the row's absolute values.
    n_jobs : int, optional
        Threads; all cores by default.
    random_state : int or generator, optional
        If given, each problem's items are renumbered at random, so that ties between optima favour no item.
        Otherwise equal rows give equal rankings.
    progress : bool or None
        Whether to show progress; None does so on a terminal, after a second.

    Returns
    -------
    int64 array of shape (n_items,) or (n_problems, n_items)
        Ranks from 1.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.embeddings.kemeny_decode([[0.9, -0.2, 0.7], [-0.5, -0.1, 0.3]]).tolist()
    [[1, 2, 3], [3, 1, 2]]
    """
    values, single = as_table(vectors, "vectors", "margins")
    count, pairs = values.shape
    n = (1 + math.isqrt(1 + 8 * pairs)) // 2
    if math.comb(n, 2) != pairs:
        raise ValueError(
            f"a vector has {pairs:,} values; give one per pair of items, which is {math.comb(n, 2):,} for "
            f"{n:,} items and {math.comb(n + 1, 2):,} for {n + 1:,}"
        )
    check_pair_count(n)
    whole = np.can_cast(values.dtype, np.int64)
    margins = contiguous(values, np.int64 if whole else np.float64)
    seed = None if random_state is None else seed_of(random_state)
    ranks = np.empty((count, n), dtype=np.int64)
    with Run(n_jobs=n_jobs, progress=progress) as run:
        refused = batch.solve(margins, seed, ranks, run.job(steps("problems")))
    if refused is None:
        return ranks[0] if single else ranks
    if not whole:
        refuse(~np.isfinite(margins), margins, single, "vectors", "every margin must be finite")
    raise ValueError(
        f"row {refused + 1} of vectors is too large to solve exactly: each margin may be at most 2**53 and "
        f"their sum 2**{ballots.MAX_TOTAL.bit_length() - 1}; pass floats to have them rounded"
    )
