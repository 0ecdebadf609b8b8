from rankwise._job import Job
from rankwise._types import Ints

def solve(
    wins: Ints, center: list[int] | None, tolerance: int, seed: int, job: Job
) -> tuple[list[int], int, int, BaseException | None]: ...
def distance_bound(wins: Ints, order: list[int]) -> tuple[float, int, int]: ...
