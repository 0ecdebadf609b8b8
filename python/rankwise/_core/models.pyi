from rankwise._job import Job
from rankwise._types import Array, Floats
from rankwise.data.ballots import Profile
from rankwise.data.storage import Lists

__all__ = ["luce_pass", "sample_mallows", "setbacks"]

def sample_mallows(center: list[int], phi: Floats, seed: int, out: Array, job: Job) -> None: ...
def setbacks(lists: Lists, center: list[int], job: Job) -> Array: ...
def luce_pass(
    profile: Profile, log_worths: Floats, vector: Floats | None, job: Job
) -> tuple[Floats, Floats]: ...
