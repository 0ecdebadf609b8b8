from rankwise._job import Job
from rankwise._types import Array, Floats, Ints

__all__ = ["UNKNOWN", "kemeny_embed", "lehmer_decode", "lehmer_encode"]

UNKNOWN: int

def lehmer_encode(tables: tuple[Array, Array], count_ties: bool | None, job: Job) -> str | None: ...
def lehmer_decode(tables: tuple[Array, Array], job: Job) -> str | None: ...
def kemeny_embed(levels: Ints, gaps: bool, out: Floats, job: Job) -> str | None: ...
