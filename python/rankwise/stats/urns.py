"""What the bootstrap draws from: voters, weighted ballots or single comparisons."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rankwise._core import ballots
from rankwise._core import bootstrap as core
from rankwise._job import Run
from rankwise._types import Array, Ints
from rankwise.data.amounts import SLACK, binary_scale, on_grid
from rankwise.data.battles import Battles
from rankwise.data.counts import check_pair_count
from rankwise.data.inputs import Data
from rankwise.data.pairwise import Pairwise, battles_of, counts_of, pairwise_of_battles
from rankwise.data.rankings import Rankings, ballots_of, build_rankings
from rankwise.data.storage import Lists
from rankwise.models.evidence import Unit

LEAST_GRID = 2**20
"""Weights that must be rounded keep at least this many steps below the largest."""


class Urn(NamedTuple):
    """Units of several kinds, as the core takes them."""

    kinds: Array | Lists
    """One ballot per kind, in either stored form."""
    sizes: Ints
    """How many units there are of each kind."""
    weights: Ints | None
    """What one draw of each kind weighs, if not 1."""
    n_items: int
    last: bool
    tolerance: float = 0.0


def _of_comparisons(pairs: Pairwise) -> Urn:
    sides = np.argwhere(pairs.wins)
    # A win is a ballot of two items. All the draws are one empty ballot, as they add to no wins.
    sizes = np.trim_zeros(np.append(pairs.wins[pairs.wins > 0], pairs.ties.sum() // 2))
    if not 0 < int(sizes.sum()) <= ballots.MAX_COUNT:
        raise ValueError(f"there are {sizes.sum():,} comparisons; resampling needs between 1 and 2**53")
    offsets = 2 * np.arange(len(sizes) + 1, dtype=np.int64).clip(max=len(sides))
    kinds = Lists(
        offsets, sides.astype(np.uint32).ravel(), np.tile(np.arange(2, dtype=np.uint32), len(sides))
    )
    return Urn(kinds, sizes, None, pairs.n_items, False)


def _of_ballots(votes: Rankings, rows: Ints, sizes: Ints, units: Ints | None) -> Urn:
    own, n, last = votes[rows], votes.n_items, not ballots_of(votes).has_unknowns
    kinds = ballots_of(own).compact
    longest = int(ballots_of(own).sizes.max())
    most_pairs = longest * (n if last else longest) - longest * (longest + 1) // 2
    # The most that one draw may weigh, if every draw of a resample could be that one.
    room = min(ballots.MAX_COUNT, ballots.MAX_TOTAL // max(most_pairs, 1)) // int(sizes.sum())
    if units is not None:
        units = units // np.gcd.reduce(units)
    if (1 if units is None else units.max()) <= room:
        return Urn(kinds, sizes, units, n, last, 0.0 if votes.pairwise().exact else SLACK)
    if units is None or room < LEAST_GRID:
        raise ValueError(
            "there are too many voters to count a resample exactly; resample a random part of them"
        )
    return Urn(kinds, sizes, on_grid(units, binary_scale(units.max() / room)), n, last, SLACK)


def urn_of(data: Data, unit: Unit, run: Run) -> Urn:
    check_pair_count(data.n_items)
    if not isinstance(data, Rankings):
        return _of_comparisons(data)
    profile = ballots_of(data).profile
    if profile.units is None or unit == "voter":
        return _of_ballots(data, *core.distinct(profile, run.job()), None)
    rows = np.flatnonzero(profile.units)
    return _of_ballots(data, rows, np.ones(len(rows), dtype=np.int64), profile.units[rows])


class Redraw(NamedTuple):
    """Builds each resample as data, for the rules and the units that the core's own loop does not take."""

    data: Data
    unit: Unit

    @property
    def n_items(self) -> int:
        return self.data.n_items

    def _battles(self) -> tuple[Battles, Ints, Array]:
        """The log, the kind of unit that each row belongs to, and how many there are of each kind."""
        pairs = self.data.pairwise()
        if (log := battles_of(pairs)) is not None and (self.unit == "judge" or not counts_of(pairs).whole):
            rows = np.arange(len(log.drawn))
            kinds = (
                rows
                if log.judges is None or self.unit != "judge"
                else np.unique(log.judges, return_inverse=True)[1]
            )
            return log, kinds, np.ones(kinds.max() + 1, dtype=np.int64)
        first, second, *outcomes = counts_of(pairs).edges
        kind, pair = np.nonzero(outcomes)
        winners, losers = np.where(kind == 1, [second[pair], first[pair]], [first[pair], second[pair]])
        return Battles(winners, losers, kind == 2), np.arange(len(pair)), np.array(outcomes)[kind, pair]

    @property
    def sizes(self) -> Ints:
        """How many units there are of each kind."""
        if not isinstance(self.data, Rankings):
            return self._battles()[2]
        weights = self.data.weights
        return weights[weights > 0] if self.unit == "voter" else np.ones(np.count_nonzero(weights), np.int64)

    def resamples(self, seed: int, indices: list[int]) -> Iterator[Data]:
        """Each has its items numbered at random, so that what goes by label favours none."""
        data, sizes = self.data, self.sizes
        log, kinds, _ = (None, sizes, None) if isinstance(data, Rankings) else self._battles()
        for index in indices:
            drawn = core.drawn_counts(sizes, seed, index)
            items = tuple(np.random.default_rng([seed, index]).permutation(data.n_items).tolist())
            if isinstance(data, Rankings):
                weights, own = np.zeros_like(data.weights), ballots_of(data)
                counted = data.weights > 0
                weights[counted] = drawn if self.unit == "voter" else drawn * data.weights[counted]
                yield build_rankings(own.stored, own.listed, items, weights, own.unranked)
            elif log is not None:
                yield pairwise_of_battles(items, log._replace(weights=log.each * drawn[kinds]))
