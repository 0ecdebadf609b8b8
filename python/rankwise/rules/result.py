"""What a rule is given and what it gives back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from rankwise._display import Tabular, count, number
from rankwise._job import Run
from rankwise._types import Floats, Ints, Label
from rankwise.data.counts import MAX_PAIRWISE_ITEMS
from rankwise.data.inputs import Data, as_pairwise, as_rankings
from rankwise.data.labels import positions, ranks_of
from rankwise.data.pairwise import Pairwise
from rankwise.data.rankings import Rankings

MAX_TABLE_ITEMS = 10_000
"""The limit of the rules that keep several tables of pairs, or may take time cubic in the items."""

ROUNDING = 1e-13
"""Sums that differ by less than this share of the largest are equal but for rounding."""


class NotApplicable(ValueError):
    """The rule is not defined on this kind of data, or the data are past its size limit."""


@dataclass(frozen=True)
class Call:
    """The data and the checked options of one call of a rule."""

    data: Data
    run: Run
    seed: int
    progress: bool | None = False
    k: int | None = None
    points: Any = None
    start: Iterable[Label] | None = None
    damping: float | None = None
    prior: float | None = None

    @property
    def votes(self) -> Rankings:
        return as_rankings(self.data, "this rule")

    @property
    def pairs(self) -> Pairwise:
        return as_pairwise(self.data, self.run.threads)

    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


@dataclass(frozen=True)
class Outcome:
    """A rule's scores, higher being better."""

    scores: Floats
    tolerance: float | None = None
    """Scores this close are equal; by default `ROUNDING` of the largest."""
    keys: Floats | None = None
    """What to sort by in place of the scores, if those lose digits."""
    tie_broken: bool = False
    """Whether the rule broke a tie on its way to the scores."""
    notes: tuple[str, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)

    def levels(self) -> Ints:
        """Each item's standing, from 0 for the best, with equal scores sharing one."""
        keys = self.scores if self.keys is None else self.keys
        tolerance = ROUNDING * np.abs(keys).max() if self.tolerance is None else self.tolerance
        order = np.argsort(-keys, kind="stable")
        levels = np.zeros(len(keys), dtype=np.int64)
        levels[order[1:]] = np.cumsum(np.diff(keys[order]) < -tolerance)
        return levels


def below(order: Any) -> Floats:
    """Scores for a rule that gives only an order of positions: how many items each one is above."""
    return (len(order) - ranks_of(order)).astype(np.float64)


@dataclass(frozen=True, repr=False, eq=False)
class Aggregate(Tabular):
    """The order that a voting rule gives."""

    method: str
    order: tuple[Label, ...]
    """The items, best first."""
    scores: Floats
    """The rule's score of each of `items`; higher is always better."""
    ties: tuple[tuple[Label, ...], ...]
    """The groups of items with equal scores. Each is ordered by Borda score, and then as in `items`."""
    tie_broken: bool
    """Whether the order rests on a broken tie, among the scores or inside the rule."""
    details: Mapping[str, Any]
    """What else the rule found, such as ``"cyclic_share"`` or ``"model"``."""
    notes: tuple[str, ...]
    _data: Data

    @property
    def items(self) -> tuple[Label, ...]:
        """The labels that `ranks` and `scores` are aligned with."""
        return self._data.items

    @cached_property
    def ranks(self) -> Ints:
        """The place of each of `items`, from 1."""
        return ranks_of(positions(self.order, self.items))

    @cached_property
    def cost(self) -> int | float:
        """The weight of the comparisons that the order goes against."""
        return self._data.pairwise().cost(self.order)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Aggregate):
            return NotImplemented
        same = (self.method, self.order, self.items) == (other.method, other.order, other.items)
        return same and np.array_equal(self.scores, other.scores)

    def to_dict(self) -> dict[str, list[Any]]:
        scores = self.scores[np.argsort(self.ranks)].tolist()
        return {"rank": list(range(1, len(scores) + 1)), "item": list(self.order), "score": scores}

    def summary(self) -> list[str]:
        if "consensus" in self.details:
            # A consensus states its own cost, proof and ties.
            return list(self.notes)
        countable = len(self.order) <= MAX_PAIRWISE_ITEMS
        lines = [f"{self.method}, cost {number(self.cost)}" if countable else self.method, *self.notes]
        if self.ties:
            tied = count(sum(map(len, self.ties)), "item")
            lines.append(f"a tie was broken: {tied} share a score, and go by Borda score, then as listed")
        elif self.tie_broken:
            lines.append("a tie was broken: the rule allows other orders too")
        return lines
