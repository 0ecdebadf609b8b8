"""`Ballots`: what a `Rankings` stores, by position and in whole units. Methods get it from `ballots_of`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rankwise._core import ballots as core
from rankwise._job import Job, threads
from rankwise._types import Array, Ints, Unranked
from rankwise.data import storage
from rankwise.data.amounts import Amounts
from rankwise.data.counts import Counts, DenseCounts, SparseCounts, check_pair_count, is_sparse
from rankwise.data.shipping import Shipped
from rankwise.data.storage import Lists


class Profile(NamedTuple):
    """Ballots as the core's rules and likelihoods take them."""

    lists: Lists
    units: Ints | None
    """The weights as integers; None if each is 1."""
    n_items: int
    last: bool
    """Whether every ballot compares every pair: it is complete, or what it leaves out is last."""


@dataclass(frozen=True, repr=False, eq=False)
class Ballots(Shipped):
    """Weighted ballots in either stored form. Each view of them is built on first use."""

    stored: Array | Lists
    listed: int
    """How many cells of the voters x items table are ranked."""
    n_items: int
    unranked: Unranked | None
    amounts: Amounts | None = None
    """The weights as integers; None if each is 1."""

    def __len__(self) -> int:
        return len(self.stored.offsets) - 1 if isinstance(self.stored, Lists) else len(self.stored)

    @property
    def complete(self) -> bool:
        return self.listed == len(self) * self.n_items

    @property
    def has_unknowns(self) -> bool:
        """Whether some ballot says nothing about some item."""
        return self.unranked == "unknown" and not self.complete

    @property
    def weighted(self) -> bool:
        return self.amounts is not None

    @property
    def units(self) -> Ints | None:
        return None if self.amounts is None else self.amounts.units

    @property
    def unit(self) -> float:
        """The weight that one unit stands for."""
        return 1.0 if self.amounts is None else float(self.amounts.value(1))

    @cached_property
    def lists(self) -> Lists:
        return self.stored if isinstance(self.stored, Lists) else Lists(*core.to_lists(self.stored))

    @cached_property
    def levels(self) -> Array:
        """The ballots as a table of levels."""
        return storage.to_dense(self.stored, self.n_items) if isinstance(self.stored, Lists) else self.stored

    @property
    def compact(self) -> Array | Lists:
        """The form whose pairs are counted faster."""
        return self.lists if self.listed < storage.SPARSE_SHARE * len(self) * self.n_items else self.levels

    @property
    def profile(self) -> Profile:
        return Profile(self.lists, self.units, self.n_items, not self.has_unknowns)

    @cached_property
    def sizes(self) -> Ints:
        """How many items each ballot ranks."""
        if isinstance(self.stored, Lists):
            return np.diff(self.stored.offsets)
        return np.asarray((self.stored != storage.unranked_level(self.stored)).sum(axis=1))

    def places(self) -> Ints:
        """Ranks in which the items left out share the place after the ranked ones."""
        places = np.empty(self.levels.shape, dtype=np.int64)
        core.to_ranks(self.levels, places, Job(threads()))
        return places

    def tie_sizes(self) -> tuple[Ints, Ints]:
        """The ballot and the size of each group of two or more tied entries."""
        offsets, _, levels = self.lists
        starts = np.ones(len(levels) + 1, dtype=bool)
        starts[1:-1] = levels[1:] != levels[:-1]
        starts[offsets] = True
        edges = np.flatnonzero(starts)
        tied = np.flatnonzero((sizes := np.diff(edges)) > 1)
        return np.searchsorted(offsets, edges[tied], side="right") - 1, sizes[tied]

    def support(self, weights: Array, least: int = 2) -> Array:
        """For each item, the sum of ``weights`` over the ballots of ``least`` items or more that place it."""
        if not self.has_unknowns:
            return np.full(self.n_items, weights.sum() * (self.n_items > 1))
        return np.bincount(
            self.lists.items, np.repeat(weights * (self.sizes >= least), self.sizes), self.n_items
        )

    def select(self, kept: Ints) -> "Ballots":
        """The same ballots over the items at these positions."""
        number = np.full(self.n_items, -1)
        number[kept] = np.arange(len(kept))
        lists = self.lists.keep(number[self.lists.items] >= 0)
        lists = lists._replace(items=number[lists.items].astype(np.uint32))
        return replace(self, stored=lists, listed=len(lists.items), n_items=len(kept))

    def count(self, n_jobs: int | None = None) -> Counts:
        """Count the pairs. Short ballots over many items are counted with no matrix."""
        n, gaps, amounts = self.n_items, self.has_unknowns, self.amounts
        if gaps and is_sparse(n, int((self.sizes * (self.sizes - 1)).sum()) // 2):
            ballot, better, worse = self.lists.pairs()
            items, levels = self.lists.items, self.lists.levels
            each = None if amounts is None else amounts._replace(units=amounts.units[ballot])
            return SparseCounts.of_log(n, items[better], items[worse], levels[better] == levels[worse], each)
        check_pair_count(n)
        total = len(self) if amounts is None else int(amounts.units.sum())
        wins, met = np.zeros((n, n), dtype=np.int64), np.zeros(n * n if gaps else 0, dtype=np.int64)
        core.count_pairs(self.compact, self.units, wins, met, Job(threads(n_jobs)))
        counted = Amounts(wins) if amounts is None else amounts._replace(units=wins)
        return DenseCounts.counted(counted, met.reshape(n, n) if gaps else total, total)
