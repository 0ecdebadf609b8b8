"""Plausible places from tests between items (Holm 2013; Mogstad, Romano, Shaikh and Wilhelm 2024).

An item's best plausible place is 1 plus the number of items that significantly beat it, and likewise from
below. The error is controlled over all of that item's comparisons. Unlike the spread of ranks over
resamples, this keeps its level when items are nearly tied.
"""

from typing import NamedTuple, Self

import numpy as np

from rankwise._types import Array, Floats, Ints

REACH_STEP = 1.1
"""The ratio to which errors are rounded up. A smaller one gives narrower intervals, and takes more passes."""


class Places(NamedTuple):
    low: Ints
    high: Ints
    first_beaten: Ints
    """For each item, the place of the first later item that it significantly beats; past the end if none."""


def _holm(owners: Array, p_values: Floats, n: int, level: float) -> Array:
    """Which claims stand, each in its owner's family of ``2 (n - 1)`` one-sided tests."""
    family = 2 * (n - 1)
    stands = p_values <= level / family
    # At most half of a family can be rejected, so only the claims between these two levels need sorting.
    open_ = np.flatnonzero(~stands & (p_values <= 2 * level / family))
    open_ = open_[np.lexsort((p_values[open_], owners[open_]))]
    own = owners[open_]
    start = np.searchsorted(own, own)
    rejected = np.bincount(owners[stands], minlength=n)[own] + np.arange(len(own)) - start
    failures = np.cumsum(np.append(0, p_values[open_] > level / (family - rejected)))
    stands[open_] = failures[1:] == failures[start]
    return stands


class Claims(NamedTuple):
    """One-sided p-values that an item is better than another. Those too large for any level are left out."""

    winners: Array
    losers: Array
    p_values: Floats

    @classmethod
    def none(cls) -> Self:
        return cls(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0))

    @classmethod
    def of(cls, n: int, first: Array, second: Array, ahead: Array, p_values: Floats) -> Self:
        """From pairs, whether the first of each is ahead, and the p-value of whichever is."""
        kept = p_values * (n - 1) <= 1
        winners, losers = np.where(ahead[kept], [first[kept], second[kept]], [second[kept], first[kept]])
        return cls(winners.astype(np.int32), losers.astype(np.int32), p_values[kept])

    def places(self, ranks: Ints, confidence: float) -> Places:
        """The intervals around an order, given by its ranks."""
        n, size = len(ranks), len(self.p_values)
        first_beaten = np.full(n, n + 1)
        if not size:
            return Places(np.ones(n, dtype=np.int64), np.full(n, n), first_beaten)
        owners = np.concatenate([self.winners, self.losers])
        stands = _holm(owners, np.tile(self.p_values, 2), n, 1 - confidence).reshape(2, size)
        upper, lower = ranks[self.winners], ranks[self.losers]
        # Where the order overrules a significant result, majorities form a cycle, which settles no places.
        reach, overruled = np.zeros(n + 1, dtype=np.int64), (upper > lower) & stands.any(axis=0)
        np.maximum.at(reach, lower[overruled], upper[overruled])
        stands &= np.maximum(upper, lower) > np.maximum.accumulate(reach)[np.minimum(upper, lower)]
        np.minimum.at(first_beaten, self.winners[stands[0]], lower[stands[0]])
        low = 1 + np.bincount(self.losers[stands[1]], minlength=n)
        return Places(low, n - np.bincount(self.winners[stands[0]], minlength=n), first_beaten)


class Scores(NamedTuple):
    """For items too many to test in pairs: scores whose differences have at most the sum of two variances."""

    scores: Floats
    errors: Floats
    freedom: Floats
    """The degrees of freedom of each error."""

    def places(self, ranks: Ints, confidence: float) -> Places:
        from scipy.special import stdtrit

        n, order = len(ranks), np.argsort(ranks)
        quantiles = -stdtrit(self.freedom[order], (1 - confidence) / (2 * (n - 1)))
        scores, reach = self.scores[order], np.nan_to_num(quantiles * self.errors[order], nan=np.inf)
        low, high, first_beaten = np.ones(n, dtype=np.int64), np.full(n, n), np.full(n, n + 1)
        # Items whose reach rounds up to the same step are counted together, by bisection.
        steps, spread = np.ceil(np.log(reach.clip(1e-300)) / np.log(REACH_STEP)), np.ptp(scores)
        for step in np.unique(steps[reach < spread]):
            alike = np.flatnonzero(steps == step)
            needed, rising = np.hypot(reach, REACH_STEP**step), np.sort(scores[alike])
            low += len(alike) - np.searchsorted(rising, scores + needed, side="right")
            high -= np.searchsorted(rising, scores - needed)
            first = np.searchsorted(-np.minimum.accumulate(scores[alike]), needed - scores, side="right")
            first_beaten = np.minimum(first_beaten, np.append(alike, n)[first] + 1)
        rows = ranks - 1
        return Places(
            np.minimum(low[rows], ranks),
            np.maximum(high[rows], ranks),
            np.maximum(first_beaten[rows], ranks + 1),
        )


Tests = Claims | Scores
