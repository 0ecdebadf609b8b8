from rankwise._job import Job
from rankwise._types import Floats, Ints

__all__ = ["solve"]

def solve(problems: Ints | Floats, seed: int | None, out: Ints, job: Job) -> int | None: ...
