"""The result of the bootstrap."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from rankwise._display import Tabular, count
from rankwise._errors import InputError, Option
from rankwise._options import real
from rankwise._types import Array, Floats, Ints, Label
from rankwise.consensus.result import Consensus
from rankwise.data.labels import frozen
from rankwise.data.rankings import Rankings
from rankwise.stats.urns import Unit

Status = Literal["complete", "time_limit", "interrupted"]

FEW_UNITS = 10
"""Resampling fewer voters than this cannot show how much a larger population varies."""


def check_confidence(confidence: float) -> float:
    if real(confidence, "confidence", most=1) == 0:
        raise InputError(Option("confidence", bare=True), " must be above 0; 0.95 gives 95% intervals")
    return float(confidence)


@dataclass(frozen=True, repr=False, eq=False)
class Bootstrap(Tabular):
    """How the Kemeny consensus varies over resamples. Arrays over items are aligned with `items`."""

    consensus: Consensus
    """The consensus of the data themselves."""
    samples: Array
    """The ranks, from 1, in each resample's consensus, of shape (n_resamples, n_items)."""
    proved: Array
    """For each resample, whether its order was proved optimal."""
    n_requested: int
    confidence: float
    unit: Unit
    """What was drawn with replacement."""
    n_units: int
    """How many of them each resample holds."""
    status: Status
    """``"complete"`` if every resample that was asked for was solved with proof; else why not."""

    @property
    def items(self) -> tuple[Label, ...]:
        return self.consensus.items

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

        Each side leaves out at most half of ``1 - confidence`` of the resamples. With no resample, every
        rank is plausible.
        """
        if not self.n_resamples:
            return frozen(np.tile([1, len(self.items)], (len(self.items), 1)))
        outside = min(
            math.floor(self.n_resamples * (1 - self.confidence) / 2 + 1e-9), (self.n_resamples - 1) // 2
        )
        return frozen(np.sort(self.samples, axis=0)[[outside, -1 - outside]].T.astype(np.int64))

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

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Bootstrap):
            return NotImplemented
        same = (self.consensus, self.confidence, self.status) == (
            other.consensus,
            other.confidence,
            other.status,
        )
        return (
            same and np.array_equal(self.samples, other.samples) and np.array_equal(self.proved, other.proved)
        )

    def to_dict(self) -> dict[str, list[Any]]:
        rows = np.argsort(self.consensus.ranks)
        columns = {"low": self.low, "high": self.high, "p_first": self.p_first}
        return {
            **self.consensus.to_dict(),
            **{name: column[rows].tolist() for name, column in columns.items()},
        }

    def summary(self) -> list[str]:
        drawn = f"{count(self.n_resamples, 'resample')} of {count(self.n_units, self.unit)}"
        lines = [f"{100 * self.confidence:g}% intervals from {drawn}{', each solved exactly' * self.exact}"]
        reason = "interrupted" if self.status == "interrupted" else "time limit reached"
        if self.n_resamples < self.n_requested:
            lines.append(f"{self.n_requested:,} resamples were asked for ({reason})")
        if unproved := int((~self.proved).sum()):
            lines.append(f"approximate: {count(unproved, 'resample')} not proved optimal ({reason})")
        if not self.consensus.optimal:
            lines.append("the consensus itself is not proved optimal")
        elif self.consensus.unique is False:
            lines.append("a tie was broken: the ranks are those of one of several optima")
        if self.n_units < FEW_UNITS:
            lines.append(f"with so few {self.unit}s the intervals understate the uncertainty")
        if self.unit == "comparison":
            lines.append(
                "the comparisons were taken as independent; if judges made several each, they may not be"
            )
        return lines
