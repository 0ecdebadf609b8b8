from collections.abc import Sequence
from typing import Any, TypeAlias, final

from rankwise._job import Job
from rankwise._types import Ints
from rankwise.consensus.limits import Limit

__all__ = ["Tree", "plant"]

_Open: TypeAlias = tuple[list[list[int]], int]

@final
class Tree:
    def restrict(self, nodes: Sequence[_Open], room: int | None = None) -> None: ...
    def run(self, job: Job, pause: float, enough: int) -> BaseException | None: ...
    def is_done(self) -> bool: ...
    def best(self) -> tuple[list[int], int] | None: ...
    def bound(self) -> int: ...
    def open(self) -> list[_Open]: ...
    def effort(self) -> tuple[int, int, int, int]: ...
    def proof(self) -> dict[str, Any] | None: ...

def plant(
    wins: Ints,
    start: list[int],
    rules: Sequence[Limit],
    job: Job,
    *,
    tolerance: int,
    seed: int,
    cutoff: int | None = None,
    certify: bool = False,
) -> tuple[Tree, BaseException | None]: ...
