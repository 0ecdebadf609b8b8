"""The result of the bootstrap."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from rankwise._display import count
from rankwise._options import check_confidence
from rankwise._results import CUT_SHORT, Ordered, Status, result
from rankwise._types import Array, Floats, Ints, Label
from rankwise.consensus.result import Consensus
from rankwise.data.labels import frozen, ranks_of
from rankwise.data.rankings import Rankings
from rankwise.models.evidence import Unit
from rankwise.rules.result import Aggregate
from rankwise.stats.places import Tests

INDEPENDENT = "the comparisons were taken as independent; if judges made several each, name them as voters"

FEW_UNITS = 10
"""Resampling fewer voters than this cannot show how much a larger population varies."""


@result
class Bootstrap(Ordered[tuple[Label, ...]]):
    """How a rule's order varies over resamples. Arrays over items are aligned with `items`."""

    method: str
    consensus: Consensus | Aggregate
    """The result of the rule on the data themselves."""
    samples: Array
    """The ranks, from 1, in each resample's order, of shape (n_resamples, n_items)."""
    proved: Array
    """For each resample, whether its order was proved optimal; True for a rule that needs no proof."""
    n_requested: int
    confidence: float
    unit: Unit
    """What was drawn with replacement."""
    n_units: int
    """How many of them each resample holds."""
    status: Status
    """``"complete"`` if every resample that was asked for was solved with proof; else why not."""
    _compared: Ints
    """The positions of the items that have data."""
    tests: Tests
    """The p-values behind the intervals."""

    @property
    def n_resamples(self) -> int:
        """The resamples that the results rest on: fewer than asked for if the run was stopped."""
        return len(self.samples)

    @property
    def exact(self) -> bool:
        """Whether there are resamples, and each one's order was proved optimal."""
        return bool(self.n_resamples and self.proved.all())

    @cached_property
    def intervals(self) -> Ints:
        """Each item's best and worst plausible rank, of shape (n_items, 2).

        These are the places that tests between the items leave open, widened to hold the item's own place and
        all but ``1 - confidence`` of its resamples. For an item with no data, every rank is plausible.
        """
        n, kept = len(self.items), self._compared
        ranks = ranks_of(np.argsort(self.ranks[kept]))
        low, high, _ = self.tests.places(ranks, self.confidence)
        if size := self.n_resamples:
            outside = min(math.floor(size * (1 - self.confidence) / 2 + 1e-9), (size - 1) // 2)
            best, worst = np.sort(self.samples[:, kept], axis=0)[[outside, -1 - outside]]
            low, high = np.minimum(low, best), np.maximum(high, worst)
        intervals = np.tile([1, n], (n, 1))
        intervals[kept] = np.column_stack([low, np.maximum(high, self.ranks[kept])])
        return frozen(intervals)

    @property
    def low(self) -> Ints:
        """The best rank of each interval."""
        return self.intervals[:, 0]

    @property
    def high(self) -> Ints:
        """The worst rank of each interval."""
        return self.intervals[:, 1]

    @cached_property
    def p_first(self) -> Floats:
        """The share of the resamples in which each item is first."""
        return frozen((self.samples == 1).sum(axis=0) / (self.n_resamples or math.nan))

    @cached_property
    def support(self) -> Floats:
        """The share of the resamples that put the row's item before the column's; 0.5 on the diagonal."""
        if not self.n_resamples:
            return frozen(np.full((len(self.items),) * 2, np.nan))
        return Rankings.from_ranks(self.samples).pairwise().probabilities

    def with_confidence(self, confidence: float) -> Self:
        """The same resamples, with intervals at another confidence."""
        return replace(self, confidence=check_confidence(confidence))

    def to_dict(self) -> dict[str, list[Any]]:
        return self._table(low=self.low, high=self.high, p_first=self.p_first)

    def summary(self) -> list[str]:
        drawn = f"{count(self.n_resamples, 'resample')} of {count(self.n_units, self.unit)}"
        how = (
            ", each solved exactly" * self.exact if self.method == "kemeny" else f", ranked by {self.method}"
        )
        lines = [f"{100 * self.confidence:g}% intervals from tests between the items, and {drawn}{how}"]
        reason = CUT_SHORT.get(self.status)
        if self.n_resamples < self.n_requested:
            lines.append(f"{self.n_requested:,} resamples were asked for ({reason})")
        if unproved := int((~self.proved).sum()):
            lines.append(f"approximate: {count(unproved, 'resample')} not proved optimal ({reason})")
        if isinstance(self.consensus, Consensus) and not self.consensus.optimal:
            lines.append("the consensus itself is not proved optimal")
        elif isinstance(self.consensus, Consensus) and self.consensus.has_rival:
            lines.append("a tie was broken: the ranks are those of one of several optima")
        if self.n_units < FEW_UNITS:
            lines.append(f"with so few {self.unit}s, p_first and support understate the uncertainty")
        return lines + [INDEPENDENT] * (self.unit == "comparison")
