from rankwise._job import Job
from rankwise._types import Floats, Ints

__all__ = ["matrix", "paired"]

def paired(a: Ints, b: Ints, gaps: bool, metric: tuple[str, float], out: Floats, job: Job) -> str | None: ...
def matrix(a: Ints, b: Ints, gaps: bool, metric: tuple[str, float], out: Floats, job: Job) -> str | None: ...
