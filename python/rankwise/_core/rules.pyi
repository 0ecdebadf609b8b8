from typing import Literal

from rankwise._job import Job
from rankwise._types import Array, Floats, Ints
from rankwise.models.profile import Profile
from rankwise.stats.urns import Urn

__all__ = [
    "assign",
    "distinct",
    "drawn_counts",
    "medians",
    "points",
    "ranked_pairs",
    "schulze",
    "solve_resamples",
    "table",
]

def points(profile: Profile, points: Floats, share_rest: bool, job: Job) -> tuple[Floats, Ints]: ...
def medians(profile: Profile, job: Job) -> Floats: ...
def table(
    profile: Profile, kind: Literal["footrule", "lehmer", "mc2", "mc3"], out: Floats, job: Job
) -> None: ...
def schulze(wins: Ints, least: int, job: Job) -> list[int]: ...
def ranked_pairs(wins: Ints, least: int, priority: list[int], job: Job) -> tuple[list[int], bool]: ...
def distinct(profile: Profile, job: Job) -> tuple[Ints, Ints]: ...
def drawn_counts(counts: Ints, seed: int, index: int) -> Ints: ...
def solve_resamples(
    urn: Urn, indices: list[int], seed: int, seconds_each: float | None, out: tuple[Array, Array], job: Job
) -> BaseException | None: ...
def assign(costs: Floats, guess: list[int], job: Job) -> tuple[list[int], bool]: ...
