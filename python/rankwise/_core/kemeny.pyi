from typing import Any, final

from rankwise._job import Job
from rankwise._types import Floats, Ints

__all__ = ["Found", "distance_bound", "solve", "solve_arcs"]

@final
class Found:
    @property
    def order(self) -> list[int]: ...
    @property
    def cost(self) -> int: ...
    @property
    def bound(self) -> int: ...
    @property
    def unique(self) -> bool | None: ...
    @property
    def effort(self) -> tuple[int, int, int]: ...
    @property
    def work(self) -> int: ...
    @property
    def proof(self) -> list[dict[str, Any]] | None: ...
    @property
    def raised(self) -> BaseException | None: ...

def solve(
    wins: Ints,
    job: Job,
    *,
    by_label: list[int],
    draws: bool | Floats,
    tolerance: int,
    seed: int,
    center: list[int] | None = None,
    first_better: bool = False,
    certify: bool = False,
) -> Found: ...
def solve_arcs(
    arcs: tuple[Ints, Ints, Ints],
    job: Job,
    *,
    by_label: list[int],
    draws: Floats | None,
    tolerance: int,
    seed: int,
    center: list[int] | None = None,
    first_better: bool = False,
    certify: bool = False,
) -> Found: ...
def distance_bound(wins: Ints, order: list[int]) -> tuple[float, int, int]: ...
