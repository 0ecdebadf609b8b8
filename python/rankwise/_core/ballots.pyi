from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rankwise._job import Job
from rankwise._types import Array, Ints

__all__ = [
    "MAX_COUNT",
    "MAX_TOTAL",
    "TOLERANCE",
    "cost",
    "count_pairs",
    "encode_orders",
    "first_repeat",
    "to_dense",
    "to_levels",
    "to_lists",
    "to_ranks",
]

_Lists: TypeAlias = tuple[Ints, NDArray[np.uint32], NDArray[np.uint32]]

MAX_COUNT: int
MAX_TOTAL: int
TOLERANCE: float

def to_levels(values: Array, out: Array, job: Job) -> int: ...
def to_ranks(levels: Array, out: Ints, job: Job) -> None: ...
def to_lists(levels: Array) -> _Lists: ...
def to_dense(lists: _Lists, out: Array) -> None: ...
def first_repeat(lists: _Lists, n: int) -> tuple[int, int] | None: ...
def count_pairs(
    ballots: Array | _Lists, weights: Ints | None, wins: Ints, compared: Ints, job: Job
) -> None: ...
def cost(wins: Ints, order: list[int]) -> int: ...
def encode_orders(orders: Iterable[Any], codes: dict[Any, int]) -> _Lists: ...
