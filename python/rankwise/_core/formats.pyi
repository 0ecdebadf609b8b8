from collections.abc import Sequence
from typing import Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from rankwise._core.ballots import _Lists
from rankwise._job import Job
from rankwise._types import Floats, Ints

__all__ = [
    "Decoder",
    "Texts",
    "clean_orders",
    "parse_lolib",
    "parse_preflib",
    "parse_runs",
    "preflib_body",
    "split_cells",
]

_Codes: TypeAlias = NDArray[np.uint32]

@final
class Decoder:
    def __new__(cls, opening: bytes) -> Self: ...
    @property
    def encoding(self) -> str: ...
    def decode(self, bytes: bytes, last: bool) -> str: ...

@final
class Texts:
    def __new__(cls, texts: list[str]) -> Self: ...
    def __len__(self) -> int: ...
    def __getitem__(self, code: int, /) -> str: ...
    def take(self, codes: list[int]) -> list[str]: ...
    def find(self, wanted: list[str]) -> list[int]: ...
    def numbers(
        self, lexicon: Sequence[Sequence[str]], job: Job
    ) -> tuple[NDArray[np.uint8], Floats, Floats]: ...
    def orders(self, codes: list[int], before: str, tie: str | None, job: Job) -> tuple[_Lists, Texts]: ...

def parse_preflib(text: str, max_items: int, job: Job) -> tuple[list[int], list[str], _Lists, Ints]: ...
def preflib_body(lists: _Lists, counts: Ints, job: Job) -> tuple[str, int]: ...
def parse_lolib(text: str, max_items: int, job: Job) -> tuple[int, Ints]: ...
def split_cells(
    text: str, separator: int, lines_before: int, job: Job
) -> tuple[Texts, _Codes, int, _Codes, _Codes, str]: ...
def clean_orders(
    written: _Lists, meanings: Ints, n: int, stop_at_overvote: bool
) -> tuple[_Lists, Ints, Ints, int]: ...
def parse_runs(
    files: list[tuple[str, str]], job: Job
) -> list[tuple[str, tuple[str, ...], list[tuple[int, str]], _Lists, int]]: ...
