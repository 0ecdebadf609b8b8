"""The two data types as one: checks that a method was given either, and what both can do."""

from typing import TypeAlias, TypeVar

import numpy as np

from rankwise._errors import InputTypeError
from rankwise._types import Ints, Label
from rankwise.data.labels import sort_labels
from rankwise.data.pairwise import Pairwise, counts_of, select_pair_items
from rankwise.data.rankings import CONSTRUCTORS, Rankings, ballots_of, select_ballot_items

Data: TypeAlias = Rankings | Pairwise
_Data = TypeVar("_Data", Rankings, Pairwise, Data)


def as_data(data: object) -> Data:
    if isinstance(data, Rankings | Pairwise):
        return data
    raise TypeError(f"a bare {type(data).__name__} could mean several things; say which with {CONSTRUCTORS}")


def as_pairwise(data: object, n_jobs: int | None = None) -> Pairwise:
    known = as_data(data)
    return known if isinstance(known, Pairwise) else known.pairwise(n_jobs=n_jobs)


def as_rankings(data: object, method: str) -> Rankings:
    if isinstance(known := as_data(data), Pairwise):
        raise InputTypeError(f"{method} needs the ballots themselves; pass a Rankings, not a Pairwise")
    return known


def compared_items(data: Data) -> Ints:
    """The positions of the items that were compared with another; of all items, if none was."""
    if isinstance(data, Pairwise):
        compared = counts_of(data).met > 0
    elif ballots_of(data).has_unknowns:
        compared = ballots_of(data).support(data.weights) > 0
    else:
        return np.arange(data.n_items)
    return np.flatnonzero(compared) if compared.any() else np.arange(data.n_items)


def select_items(data: _Data, kept: Ints) -> _Data:
    """The data over the items at these positions."""
    if len(kept) == data.n_items and (np.diff(kept) > 0).all():
        return data
    return select_ballot_items(data, kept) if isinstance(data, Rankings) else select_pair_items(data, kept)


def split_idle(data: _Data) -> tuple[_Data, Ints, tuple[Label, ...]]:
    """The data over the items that were compared; their positions; and the other items, by label."""
    kept = compared_items(data)
    if len(kept) == data.n_items:
        return data, kept, ()
    idle = np.delete(np.arange(data.n_items), kept).tolist()
    return select_items(data, kept), kept, sort_labels(data.items[at] for at in idle)
