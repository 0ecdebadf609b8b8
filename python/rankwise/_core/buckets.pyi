from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rankwise._job import Job
from rankwise._types import Floats, Ints

__all__ = [
    "MAX_EXTREME_ITEMS",
    "MAX_ITEMS",
    "MAX_TOTAL",
    "batch_tiers",
    "efficient_cuts",
    "extreme_sums",
    "solve",
]

MAX_ITEMS: int
MAX_TOTAL: int
MAX_EXTREME_ITEMS: int

def solve(
    costs: Ints, shape: Sequence[int] | None, count: int | None, tolerance: int, job: Job
) -> tuple[list[int], int, int, bool | None, BaseException | None]: ...
def batch_tiers(probabilities: Floats, job: Job) -> Ints: ...
def efficient_cuts(
    costs: Ints, order: list[int], weights: Sequence[int], cap: int, by_count: bool, job: Job
) -> tuple[Ints, Ints, NDArray[np.uint32]] | None: ...
def extreme_sums(margins: Floats, shapes: Sequence[Sequence[int]], job: Job) -> Floats: ...
