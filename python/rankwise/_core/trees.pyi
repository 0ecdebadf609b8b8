from rankwise._job import Job
from rankwise._types import Array, Floats, Ints
from rankwise.learn.growth import Growth, Trees

__all__ = ["CATEGORICAL", "LEAF", "MISSING_LEFT", "apply", "average", "grow", "is_sound", "weakest_links"]

LEAF: int
MISSING_LEFT: int
CATEGORICAL: int

def grow(
    table: Floats, categorical: list[bool], ranks: Floats, weights: Floats, growth: Growth, job: Job
) -> dict[str, Array]: ...
def is_sound(trees: Trees, n_features: int) -> bool: ...
def apply(trees: Trees, table: Floats, out: Ints, job: Job) -> bool: ...
def average(trees: Trees, table: Floats, bags: Array | None, out: Floats, job: Job) -> bool: ...
def weakest_links(tree: Trees, gains: Floats) -> list[tuple[float, float, int]]: ...
