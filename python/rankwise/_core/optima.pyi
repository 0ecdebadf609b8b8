from rankwise._job import Job
from rankwise._types import Array, Ints

__all__ = ["is_unique", "survey"]

def survey(
    wins: Ints, optimum: list[int], tolerance: int, need: int, job: Job
) -> tuple[tuple[Array, bool, list[list[int]], bool], BaseException | None]: ...
def is_unique(wins: Ints, optimum: list[int], tolerance: int, job: Job) -> bool | None: ...
