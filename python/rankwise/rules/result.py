"""What a rule is given and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from rankwise._core import rules as core
from rankwise._display import count, number
from rankwise._job import Job, Run
from rankwise._results import Ordered, Status, result
from rankwise._types import Floats, Ints, Label, OrderLike
from rankwise.consensus.result import Consensus
from rankwise.data.inputs import Data, as_pairwise, as_rankings
from rankwise.data.labels import positions, ranks_of
from rankwise.data.pairwise import Pairwise, counts_of
from rankwise.data.rankings import Rankings, ballots_of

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
    start: OrderLike | None = None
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


@result
class Aggregate(Ordered[tuple[Label, ...]]):
    """The order that a voting rule gives. Only the rule ``"kemeny"`` has a bound, and can be `optimal`."""

    method: str
    scores: Floats
    """The rule's score of each of `items`; higher is always better, and minus infinity means no data."""
    ties: tuple[tuple[Label, ...], ...]
    """The groups of items with equal scores. Each is ordered by Borda score, and then by label."""
    tie_broken: bool
    """Whether the order rests on a broken tie, among the scores or inside the rule."""
    details: Mapping[str, Any] = field(compare=False)
    """What else the rule found, such as ``"cyclic_share"`` or ``"model"``."""
    notes: tuple[str, ...]
    _data: Data = field(compare=False)

    @cached_property
    def cost(self) -> int | float:
        """The weight of the comparisons that the order goes against."""
        order = positions(self.order, self.items)
        if isinstance(self._data, Pairwise):
            return counts_of(self._data).value(counts_of(self._data).cost(order))
        ballots = ballots_of(self._data)
        units = core.cost(ballots.profile, order, Job(1))
        return units if ballots.amounts is None else ballots.amounts.value(units)

    @property
    def consensus(self) -> Consensus | None:
        """The search behind the rule ``"kemeny"``."""
        found: Consensus | None = self.details.get("consensus")
        return found

    @property
    def lower_bound(self) -> int | float | None:
        return None if self.consensus is None else self.consensus.lower_bound

    @property
    def gap(self) -> float | None:
        return None if self.consensus is None else self.consensus.gap

    @property
    def optimal(self) -> bool:
        """Whether it is proved that no order costs less."""
        return self.status == "optimal"

    @property
    def status(self) -> Status:
        return "complete" if self.consensus is None else self.consensus.status

    def to_dict(self) -> dict[str, list[Any]]:
        return self._table(score=self.scores)

    def summary(self) -> list[str]:
        if self.consensus is not None:
            # A consensus states its own cost, proof and ties.
            return list(self.notes)
        lines = [
            f"{self.method}, cost {number(self.cost)}" if "cost" in vars(self) else self.method,
            *self.notes,
        ]
        if self.ties:
            tied = count(sum(map(len, self.ties)), "item")
            lines.append(f"a tie was broken: {tied} share a score, and go by Borda score, then by label")
        elif self.tie_broken:
            lines.append("a tie was broken: the rule allows other orders too")
        return lines
