"""Checks that a method was given one of the two data types."""

from typing import TypeAlias

from rankwise._errors import InputTypeError
from rankwise.data.pairwise import Pairwise
from rankwise.data.rankings import CONSTRUCTORS, Rankings

Data: TypeAlias = Rankings | Pairwise


def _refuse(data: object) -> TypeError:
    return TypeError(f"a bare {type(data).__name__} could mean several things; say which with {CONSTRUCTORS}")


def as_pairwise(data: object, n_jobs: int | None = None) -> Pairwise:
    if isinstance(data, Pairwise):
        return data
    if isinstance(data, Rankings):
        return data.pairwise(n_jobs=n_jobs)
    raise _refuse(data)


def as_rankings(data: object, method: str) -> Rankings:
    if isinstance(data, Pairwise):
        raise InputTypeError(f"{method} needs the ballots themselves; pass a Rankings, not a Pairwise")
    if isinstance(data, Rankings):
        return data
    raise _refuse(data)
