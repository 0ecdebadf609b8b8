"""Calls the core on two sides of rankings: row by row, or each row against each row."""

from collections.abc import Callable

import numpy as np

from rankwise._core import distances as core
from rankwise._job import Job, threads
from rankwise._types import Floats
from rankwise.distances.rows import Rows, check_cells


def _fill(
    kernel: Callable[..., str | None],
    a: Rows,
    b: Rows,
    metric: tuple[str, float],
    out: Floats,
    n_jobs: int | None,
) -> Floats:
    job = Job(threads(n_jobs))
    fault = kernel(a.levels, b.levels, a.gaps or b.gaps, metric, out, job)
    if fault == "range":
        left = a.compact()
        right = left if b is a else b.compact()
        fault = kernel(left.levels, right.levels, a.gaps or b.gaps, metric, out, job)
    if fault:
        raise ValueError(
            f"{a.first_tie() or b.first_tie()}, and the {metric[0].title()} distance takes no ties; "
            "use kendall or footrule"
        )
    return out


def row_by_row(a: Rows, b: Rows, metric: str, n_jobs: int | None, penalty: float = 0.5) -> Floats:
    """One value per row. A side with one row stands for all."""
    left, right = len(a.levels), len(b.levels)
    if left != right and 1 not in (left, right):
        raise ValueError(
            f"a has {left:,} rankings and b has {right:,}; give both as many, or one of them a single "
            "ranking, or use distances.matrix to compare each with each"
        )
    return _fill(core.paired, a, b, (metric, penalty), np.empty(right if left == 1 else left), n_jobs)


def each_with_each(a: Rows, b: Rows, metric: str, n_jobs: int | None, penalty: float = 0.5) -> Floats:
    """A row for each ranking of ``a``, and a column for each of ``b``."""
    shape = len(a.levels), len(b.levels)
    check_cells(*shape)
    return _fill(core.matrix, a, b, (metric, penalty), np.empty(shape), n_jobs)
