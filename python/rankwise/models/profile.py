"""Ballots as the core's rules and likelihoods take them."""

from typing import NamedTuple

import numpy as np

from rankwise._types import Ints
from rankwise.data.rankings import Rankings
from rankwise.data.storage import Lists


class Profile(NamedTuple):
    lists: Lists
    units: Ints | None
    """The weights as integers; None if each is 1."""
    n_items: int
    last: bool
    """Whether every ballot compares every pair: it is complete, or what it leaves out is last."""


def has_unknowns(votes: Rankings) -> bool:
    """Whether some ballot says nothing about some item."""
    return votes.unranked == "unknown" and not votes.is_complete


def profile_of(votes: Rankings) -> Profile:
    units = None if votes._amounts is None else votes._amounts.units
    return Profile(votes._lists, units, votes.n_items, not has_unknowns(votes))


def unit_of(votes: Rankings) -> float:
    """The weight that one unit stands for."""
    return 1.0 if votes._amounts is None else float(votes._amounts.value(1))


def tie_sizes(lists: Lists) -> tuple[Ints, Ints]:
    """The ballot and the size of each group of two or more tied entries."""
    starts = np.ones(len(lists.levels) + 1, dtype=bool)
    starts[1:-1] = lists.levels[1:] != lists.levels[:-1]
    starts[lists.offsets] = True
    edges = np.flatnonzero(starts)
    tied = np.flatnonzero((sizes := np.diff(edges)) > 1)
    return np.searchsorted(lists.offsets, edges[tied], side="right") - 1, sizes[tied]
