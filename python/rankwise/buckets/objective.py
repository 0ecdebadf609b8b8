"""The costs of bucket orders as whole numbers, which is what the core takes."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from rankwise._core import buckets as core
from rankwise._types import Array, Ints
from rankwise.data.amounts import binary_scale, on_grid, slack, to_amounts
from rankwise.data.inputs import Data, as_pairwise
from rankwise.data.pairwise import Pairwise

MAX_DENOMINATOR = 1 << 44
"""Probabilities are exact if they share a denominator up to this; a float cannot steer a finer proof."""


class Objective(NamedTuple):
    """A bucket order costs ``base``, plus ``costs[i, j]`` for each ``i`` in an earlier bucket than ``j``."""

    costs: Ints
    base: int
    scale: int | Fraction
    """The units in a cost of 1."""
    slack: int
    """The gap, in units, at which a search may stop: 0 if nothing was rounded, else half the tolerance."""

    def value(self, units: int) -> float:
        """What a sum of ``costs`` is worth."""
        return float((units + self.base) / self.scale)

    def rectangles(self, order: list[int]) -> Ints:
        """At ``[i, j]``, the costs of the first ``i`` places of ``order`` against its first ``j``."""
        return np.pad(self.costs[np.ix_(order, order)].cumsum(axis=0).cumsum(axis=1), (1, 0))

    def of(self, levels: Ints) -> float:
        """The cost of the bucket order that gives each item this bucket."""
        return self.value(int(self.costs[levels[:, None] < levels].sum()))


def limited_pairs(data: Data, method: str, most: int = core.MAX_ITEMS, n_jobs: int | None = None) -> Pairwise:
    """The pairwise counts, after refusing too many items."""
    if (n := getattr(data, "n_items", 0)) > most:
        raise ValueError(f"{n:,} items are past the limit of {most:,} for {method}; keep fewer items")
    return as_pairwise(data, n_jobs)


def _counts(pairs: Pairwise) -> tuple[Ints, Ints, int | Fraction] | None:
    """The wins and the ties in one exact unit, and the units in 1; None if there is no such unit."""
    both = np.stack([pairs.wins, pairs.ties])
    if not pairs.exact or both.max() >= 2**53 or both.sum(dtype=np.float64) >= core.MAX_TOTAL / 8:
        return None
    amounts = to_amounts(both, "the counts", core.MAX_TOTAL // 4)
    return (amounts.units[0], amounts.units[1], amounts.scale) if amounts.exact else None


def _exact_shares(pairs: Pairwise, most: int) -> tuple[Ints, int] | None:
    """The probabilities over their common denominator, unless that exceeds ``most``."""
    if (counts := _counts(pairs)) is None:
        return None
    wins, ties, _ = counts
    compared = wins + wins.T + ties
    never = compared == 0
    tops, bottoms = 2 * wins + ties + never, 2 * (compared + never)
    common = 2
    for bottom in np.unique(bottoms).tolist():
        if (common := math.lcm(common, bottom)) > most:
            return None
    return tops * (common // bottoms), common


def distortion_objective(pairs: Pairwise) -> Objective:
    """The distortion (6.7). ``costs[i, j] + costs[j, i]`` is the scale, as the searches need."""
    n = pairs.n_items
    most = min(MAX_DENOMINATOR, core.MAX_TOTAL >> (2 * n * n).bit_length())
    if (exact := _exact_shares(pairs, most)) is not None:
        shares, scale, gap = *exact, 0
    else:
        upper = np.triu(on_grid(pairs.probabilities, most), 1)
        shares, scale = upper + np.tril(most - upper.T, -1), most
        gap = slack(most) * (n * (n - 1) // 2)
    costs = np.ascontiguousarray(shares.T)
    np.fill_diagonal(costs, 0)
    return Objective(costs, 0, scale, gap)


def _from_choices(before: Ints, tied: Ints, scale: int | Fraction, slack: int) -> Objective:
    """From what each pair costs with the row's item first, and tied."""
    return Objective(np.ascontiguousarray(before - tied), int(tied.sum()) // 2, scale, slack)


def fit_objective(distortion: Objective) -> Objective:
    """The distance (6.9) between the probabilities and the 0, 1/2 or 1 of a bucket order."""
    costs = distortion.costs
    return _from_choices(2 * costs, np.abs(costs - costs.T), distortion.scale, distortion.slack)


def tie_objective(pairs: Pairwise, tie_cost: float) -> Objective:
    """The Kendall distance to the ballots, where a pair that only one side ties costs ``tie_cost``."""

    def choices(wins: Array, ties: Array, reversal: float, tie: float) -> tuple[Array, Array]:
        return reversal * wins.T + tie * ties, tie * (wins + wins.T)

    before, tied = choices(pairs.wins.astype(np.float64), pairs.ties.astype(np.float64), 1, tie_cost)
    total, ratio = float(before.sum() + tied.sum()) or 1.0, Fraction(tie_cost).limit_denominator(10**6)
    if (counts := _counts(pairs)) is not None and float(ratio) == tie_cost:
        scale = counts[2] * ratio.denominator
        if total * scale < core.MAX_TOTAL / 2:
            return _from_choices(*choices(*counts[:2], ratio.denominator, ratio.numerator), scale, 0)
    grid = binary_scale(total / (core.MAX_TOTAL >> 4))
    before, tied = on_grid(before, grid), on_grid(tied, grid)
    compared = float(pairs.wins.sum() + pairs.ties.sum() / 2)
    return _from_choices(before, tied, grid, slack(compared * grid))
