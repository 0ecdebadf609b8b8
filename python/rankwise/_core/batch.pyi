from rankwise._job import Job
from rankwise._types import Floats, Ints

def solve(problems: Ints | Floats, seed: int | None, out: Ints, job: Job) -> int | None: ...
