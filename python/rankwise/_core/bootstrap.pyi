from rankwise._job import Job
from rankwise._types import Array, Ints
from rankwise.data.ballots import Profile
from rankwise.stats.urns import Urn

__all__ = ["distinct", "drawn_counts", "solve_resamples"]

def distinct(profile: Profile, job: Job) -> tuple[Ints, Ints]: ...
def drawn_counts(counts: Ints, seed: int, index: int) -> Ints: ...
def solve_resamples(
    urn: Urn, indices: list[int], seed: int, seconds_each: float | None, out: tuple[Array, Array], job: Job
) -> BaseException | None: ...
