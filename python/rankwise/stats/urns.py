"""What the bootstrap draws from: voters, weighted ballots or single comparisons."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from rankwise._core import rules as core
from rankwise._job import Run
from rankwise._types import Array, Ints
from rankwise.data.amounts import Amounts
from rankwise.data.inputs import Data, as_pairwise
from rankwise.data.pairwise import Pairwise
from rankwise.data.rankings import Rankings
from rankwise.models.profile import profile_of

DRAW_SINGLY_UP_TO = 6
"""With at most this many units of each kind on average, drawing them singly beats a binomial per kind."""


@dataclass(frozen=True)
class Urn(ABC):
    """Units of several kinds."""

    unit: Literal["voter", "ballot", "comparison"]
    counts: Ints
    """How many there are of each kind."""

    @cached_property
    def size(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def _kinds(self) -> Ints:
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def _draw_counts(self, random: np.random.Generator) -> Ints:
        if self.size > DRAW_SINGLY_UP_TO * len(self.counts):
            return random.multinomial(self.size, self.counts / self.size)
        return np.bincount(
            self._kinds[random.integers(self.size, size=self.size)], minlength=len(self.counts)
        )

    @abstractmethod
    def draw(self, random: np.random.Generator, threads: int) -> Pairwise:
        """The counts of one resample."""


@dataclass(frozen=True)
class _Ballots(Urn):
    votes: Rankings
    weights: Array | None = None
    """What one draw of each ballot weighs, if not 1."""

    def draw(self, random: np.random.Generator, threads: int) -> Pairwise:
        counts = self._draw_counts(random)
        resample = self.votes.with_weights(counts if self.weights is None else counts * self.weights)
        pairs = resample.pairwise(n_jobs=threads)
        # Counting may have built the ballots' other stored form, which the next resample can share.
        self.votes.__dict__.update({k: v for k, v in vars(resample).items() if k in ("_lists", "_levels")})
        return pairs


@dataclass(frozen=True)
class _Comparisons(Urn):
    """The last kind is a draw, which adds to no wins."""

    cells: Ints
    n_items: int

    def draw(self, random: np.random.Generator, threads: int) -> Pairwise:
        wins = np.zeros((self.n_items,) * 2, dtype=np.int64)
        wins.ravel()[self.cells] = self._draw_counts(random)[:-1]
        return Pairwise._from_counts(tuple(range(self.n_items)), Amounts(wins), 0, self.size)


def _comparisons(data: Data) -> Urn:
    if isinstance(data, Rankings):
        raise ValueError(
            "the pairs of one ballot are not independent, so ballots are resampled whole; leave resample unset"
        )
    if data.wins.dtype.kind != "i" or data.ties.dtype.kind != "i":
        raise ValueError(
            "only whole counts can be resampled as comparisons; for weighted battles, build a Rankings of "
            'two-item ballots with weights= and unranked="unknown"'
        )
    cells = np.flatnonzero(data.wins)
    counts = np.append(data.wins.ravel()[cells], data.ties.sum() // 2)
    if not counts.any():
        raise ValueError("there are no comparisons to resample; every count is 0")
    return _Comparisons("comparison", counts, cells, data.n_items)


def urn_of(data: Data, resample: str | None, run: Run) -> Urn:
    if resample == "comparisons":
        return _comparisons(data if isinstance(data, Rankings) else as_pairwise(data))
    if not isinstance(data, Rankings):
        as_pairwise(data)
        raise TypeError(
            "pairwise counts do not say which comparisons came from one voter; pass the ballots, or "
            'resample="comparisons" if each comparison was made independently, as in a log of battles'
        )
    whole = data.weights.dtype.kind == "i"
    if resample == "voters" and not whole:
        raise ValueError('weights that are not whole count no voters; pass resample="ballots"')
    profile = profile_of(data)
    if profile.units is None or (whole and resample != "ballots"):
        firsts, counts = core.distinct(profile, run.job())
        return _Ballots("voter", counts, data[firsts])
    # In their least whole units, decimal weights stay exact when a ballot is drawn several times.
    units = profile.units[kept := np.flatnonzero(profile.units)]
    weights = (units // np.gcd.reduce(units)).astype(np.float64)
    return _Ballots("ballot", np.ones(len(kept), dtype=np.int64), data[kept], weights)
