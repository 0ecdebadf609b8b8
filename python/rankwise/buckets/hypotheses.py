"""Tests of what a bucket order leaves open: uniformity inside buckets, independence between them (6.2.4)."""

import math
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from rankwise._options import seed_of, whole
from rankwise._results import Result, result
from rankwise._types import Floats, Ints, RandomState
from rankwise.buckets.complexity import counted_voters
from rankwise.buckets.coupling import marginals, strict_ranks
from rankwise.buckets.distinct import distinct_rows
from rankwise.buckets.order import Buckets
from rankwise.data.rankings import Rankings

LEAST_EXPECTED = 5
"""Pearson's test is used only if every cell expects this many voters."""

MAX_PERMUTED_VOTERS = 5000
"""Above this, the permutation test gives way to its chi-squared limit, which takes no resampling."""


class Outcome(NamedTuple):
    """One test."""

    tiers: tuple[int, ...]
    """The bucket, or the two buckets, counted from 1."""
    method: str
    statistic: float
    p_value: float


@result
class MarginalTests(Result):
    """One test for each bucket, or each pair of buckets, of two or more items."""

    hypothesis: str
    outcomes: tuple[Outcome, ...]

    @property
    def p_values(self) -> Floats:
        return np.array([outcome.p_value for outcome in self.outcomes])

    @property
    def adjusted_p_values(self) -> Floats:
        """The p-values under Holm's correction for making all of these tests."""
        order = np.argsort(self.p_values)
        raised = np.maximum.accumulate(self.p_values[order] * np.arange(len(order), 0, -1))
        return np.asarray(np.minimum(raised, 1)[np.argsort(order)])

    def to_dict(self) -> dict[str, list[Any]]:
        return {
            "tiers": [" and ".join(map(str, outcome.tiers)) for outcome in self.outcomes],
            "method": [outcome.method for outcome in self.outcomes],
            "statistic": [outcome.statistic for outcome in self.outcomes],
            "p_value": self.p_values.tolist(),
            "adjusted": self.adjusted_p_values.tolist(),
        }

    def summary(self) -> list[str]:
        if not self.outcomes:
            return ["nothing to test: too few buckets hold more than one item"]
        return [f"a small p-value is evidence against: {self.hypothesis}"]


class _Marginal(NamedTuple):
    tier: int
    orders: Ints
    """The distinct ranks that voters gave inside the bucket."""
    counts: Ints
    of_ballot: Ints
    """Each ballot's row of ``orders``."""


def _tally(data: Rankings, order: Buckets, method: str) -> tuple[list[_Marginal], Ints]:
    """The marginals of the buckets with something to order, and the ballots' weights."""
    votes = counted_voters(data, method)
    votes = strict_ranks(votes, method)[0][votes.weights > 0]
    found = []
    for tier, part in enumerate(marginals(votes, order), start=1):
        if part.n_items > 1:
            orders, of_ballot = distinct_rows(part.ranks)
            counts = np.bincount(of_ballot, votes.weights).astype(np.int64)
            found.append(_Marginal(tier, orders, counts, of_ballot))
    return found, votes.weights


def _uniformity(part: _Marginal) -> tuple[str, float, float]:
    from scipy import stats

    size, total = part.orders.shape[1], int(part.counts.sum())
    if size == 2:
        first = int(part.counts[part.orders[:, 0] == 1].sum())
        return "binomial", first, min(1, 2 * stats.binom.cdf(min(first, total - first), total, 0.5))
    if total >= LEAST_EXPECTED * (cells := math.factorial(size)):
        result = stats.chisquare(np.pad(part.counts, (0, cells - len(part.counts))).astype(np.float64))
        return "Pearson", result.statistic, result.pvalue
    means = np.average(part.orders, axis=0, weights=part.counts)
    statistic = 12 * total / (size * (size + 1)) * ((means - (size + 1) / 2) ** 2).sum()
    return "Friedman", statistic, stats.chi2.sf(statistic, size - 1)


def uniformity(votes: Rankings, order: Buckets) -> MarginalTests:
    """Test, for each bucket, whether all orders of its items are equally likely.

    Two items get the exact binomial test. Larger buckets get Pearson's test over all their orders if each
    expects five voters, and else Friedman's, which sees only differences of mean rank.

    Parameters
    ----------
    votes : Rankings
        Complete and without ties; a weight is that many voters. The p-values assume that these ballots were
        not the ones that chose ``order``.
    order : BucketOrder or list of buckets

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([list("abcd"), list("bacd")], weights=[5, 5])
    >>> rw.buckets.uniformity(votes, [{"a", "b"}, {"c", "d"}]).p_values.round(3).tolist()
    [1.0, 0.002]
    """
    outcomes = []
    for part in _tally(votes, order, "uniformity")[0]:
        method, statistic, p_value = _uniformity(part)
        outcomes.append(Outcome((part.tier,), method, float(statistic), float(p_value)))
    return MarginalTests("all orders inside the bucket are equally likely", tuple(outcomes))


def _whitened(part: _Marginal) -> Floats:
    """Each distinct order in coordinates that have mean 0 and identity covariance over the voters."""
    shares = part.counts / part.counts.sum()
    centred = part.orders - shares @ part.orders
    variances, axes = np.linalg.eigh(centred.T * shares @ centred)
    kept = variances > 1e-10 * variances.max()
    return np.asarray(centred @ (axes[:, kept] / np.sqrt(variances[kept])))


def _independence(
    a: _Marginal, b: _Marginal, weights: Ints, n_resamples: int, random: np.random.Generator
) -> tuple[str, float, float]:
    from scipy import stats

    total = int(weights.sum())
    if len(a.counts) == 1 or len(b.counts) == 1:
        return "constant", 0, 1
    if int(a.counts.min()) * int(b.counts.min()) >= LEAST_EXPECTED * total:
        table = np.zeros((len(a.counts), len(b.counts)))
        np.add.at(table, (a.of_ballot, b.of_ballot), weights)
        result = stats.chi2_contingency(table, correction=False)
        return "Pearson", result.statistic, result.pvalue
    left, right = _whitened(a)[a.of_ballot], _whitened(b)[b.of_ballot]
    statistic = ((left.T * weights @ right) ** 2).sum() / total
    if total > MAX_PERMUTED_VOTERS:
        return "correlation", statistic, stats.chi2.sf(statistic, left.shape[1] * right.shape[1])
    left, right = left.repeat(weights, axis=0), right.repeat(weights, axis=0)
    shuffled = [((left.T @ right[random.permutation(total)]) ** 2).sum() / total for _ in range(n_resamples)]
    return "permutation", statistic, (1 + (np.array(shuffled) >= statistic - 1e-8).sum()) / (1 + n_resamples)


def independence(
    votes: Rankings, order: Buckets, *, n_resamples: int = 999, random_state: RandomState = 0
) -> MarginalTests:
    """Test, for each pair of buckets, whether a voter's order of one says anything about the other.

    It is Pearson's test on the table of the two orders if each cell expects five voters. Otherwise the
    statistic is the number of voters times the summed squared canonical correlations of the ranks, judged by
    permuting the voters or, above 5,000 of them, by its chi-squared limit.

    Parameters
    ----------
    votes, order
        As in `uniformity`.
    n_resamples : int
        Permutations for each test that needs them.
    random_state : int, Generator or None

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([list("abcd"), list("badc")], weights=[20, 20])
    >>> bool(rw.buckets.independence(votes, [{"a", "b"}, {"c", "d"}]).p_values[0] < 1e-6)
    True
    """
    draws = whole(n_resamples, "n_resamples", least=1, most=10**7)
    random = np.random.default_rng(seed_of(random_state))
    parts, weights = _tally(votes, order, "independence")
    outcomes = []
    for a, b in combinations(parts, 2):
        method, statistic, p_value = _independence(a, b, weights, draws, random)
        outcomes.append(Outcome((a.tier, b.tier), method, float(statistic), float(p_value)))
    return MarginalTests("the orders inside the two buckets are independent", tuple(outcomes))
