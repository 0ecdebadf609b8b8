"""Tests of which item is better: by head-to-head records, by strengths, or by a rule's resamples."""

import math

import numpy as np

from rankwise._core.models import sign_tests
from rankwise._types import Array, Floats
from rankwise.data.rankings import ballots_of
from rankwise.models import graph
from rankwise.models.evidence import BallotEvidence, Evidence
from rankwise.stats.estimate import strengths
from rankwise.stats.places import Claims, Scores, Tests

MAX_PAIRED_ITEMS = 2_000
"""Up to here each difference of strengths has its own error, from a dense inverse."""

DIRECT_VARIANCE = 3.0
"""A pair is tested on its own record, which assumes no model, if that is at most this much less precise."""

RIDGE = 1e-4
"""Added to the information, so that the variance between groups that never met is huge but finite."""

LEAST_DECISIVE = 0.25
"""However many comparisons are drawn, this much of the variance is kept."""

PROBES = 8
"""Random solves from which the errors of many strengths are estimated."""


def can_reject(evidence: Evidence) -> bool:
    """Whether there are enough draws that, if all agreed, an item would beat another at some level."""
    return evidence.n > 1 and evidence.most_draws >= max(1, math.log2(evidence.n - 1))


def needs_strengths(evidence: Evidence) -> bool:
    """Whether pairs are tested through other items too. That takes gaps, and knowing what is independent."""
    if isinstance(evidence, BallotEvidence):
        return ballots_of(evidence.votes).has_unknowns
    return evidence.unit is not None


def _signs(evidence: Evidence) -> tuple[Array, Floats, Floats]:
    """For each pair that met: whether its first item is ahead, the p-value of that, and the tosses."""
    won, lost = evidence.records()
    return won > lost, sign_tests(np.maximum(won, lost), np.minimum(won, lost)), won + lost


def _tail(statistics: Floats, freedom: Floats) -> Floats:
    from scipy.special import stdtr

    tails = np.ones(len(statistics))
    tested = (freedom > 0) & (statistics > 0)
    tails[tested] = stdtr(freedom[tested], -statistics[tested])
    return tails


def _freedom(evidence: Evidence) -> Floats:
    """An error that is estimated from few voters is itself uncertain."""
    return evidence.draws - 1 if evidence.clustered else np.full(evidence.n, np.inf)


def _information(evidence: Evidence, scores: Floats) -> tuple[Floats, Floats]:
    """For each pair that met: the variance of its wins under the model, and their squared surprise."""
    edges = evidence.discounted
    lead = np.tanh((scores[edges.first] - scores[edges.second]) / 2)
    return edges.met * (1 - lead**2) / 4, (edges.won - edges.lost - edges.met * lead) ** 2 / 4


def _decisive(evidence: Evidence, information: Floats) -> float:
    """The share of the model's variance that is left, since a draw lies halfway between a win and a loss."""
    return max(LEAST_DECISIVE, 1 - float(evidence.discounted.tied.sum() / 4 / information.sum()))


def _difference_variances(evidence: Evidence, scores: Floats) -> Floats:
    """The largest of three: by the model, by how pairs depart from it, and by how voters do."""
    n, edges, identity = evidence.n, evidence.discounted, np.eye(evidence.n, dtype=np.float64)
    parts = _information(evidence, scores)
    information, misfit = (graph.laplacian(n, edges, part)[1] for part in parts)
    inverse = np.linalg.inv(information(identity) + RIDGE * identity + 1 / n)
    covariances = [
        inverse * _decisive(evidence, parts[0]),
        inverse @ misfit(np.asarray(inverse, dtype=np.float64)),
    ]
    if (gradients := evidence.gradients(scores)) is not None:
        covariances.append(inverse @ (gradients.T @ gradients).toarray() @ inverse)
    return np.asarray(np.max([np.diag(one)[:, None] + np.diag(one) - 2 * one for one in covariances], axis=0))


def _errors(evidence: Evidence, scores: Floats) -> Floats:
    """Of each strength: that of its own record, plus that of its opponents' level, which is sampled."""
    n, edges, random = evidence.n, evidence.discounted, np.random.default_rng(0)
    curvatures, misfits = _information(evidence, scores)
    diagonal, product = graph.laplacian(n, edges, curvatures)
    diagonal += RIDGE
    inherited, roots = np.zeros(n), np.sqrt(curvatures)
    for _ in range(PROBES):
        shocks = roots * random.standard_normal(len(roots))
        push = edges.per_item(n, shocks, -shocks) + math.sqrt(RIDGE) * random.standard_normal(n)
        moves = graph.solve(lambda vector: product(vector) + RIDGE * vector, diagonal, push, 1e-3)
        moves -= np.average(moves, weights=diagonal)
        inherited += (moves - push / diagonal) ** 2 / PROBES
    spread = np.maximum(diagonal * _decisive(evidence, curvatures), edges.per_item(n, misfits))
    if (gradients := evidence.gradients(scores)) is not None:
        spread = np.maximum(spread, gradients.power(2).sum(axis=0))
    # Two items may inherit opposite errors, as across a weak link; doubling that part covers it.
    return np.asarray(np.sqrt((1 / diagonal + 2 * inherited) * spread / diagonal))


def majority_tests(evidence: Evidence, scores: Floats | None = None) -> Tests:
    """Whether most of all voters prefer one item to another. ``scores`` are the `strengths`, if known."""
    if not can_reject(evidence) or not evidence.counts.total:
        return Claims.none()
    n, (first, second, *_) = evidence.n, evidence.counts.edges
    if not needs_strengths(evidence):
        return Claims.of(n, first, second, *_signs(evidence)[:2])
    scores, freedom = strengths(evidence) if scores is None else scores, _freedom(evidence)
    if n > MAX_PAIRED_ITEMS:
        return Scores(scores, _errors(evidence, scores), freedom)
    variances, (upper, lower) = _difference_variances(evidence, scores), np.triu_indices(n, 1)
    gaps = scores[upper] - scores[lower]
    statistics = abs(gaps) / np.sqrt(variances[upper, lower].clip(1e-300))
    ahead, p_values = gaps > 0, _tail(statistics, np.minimum(freedom[upper], freedom[lower]))
    # The test is chosen by how much each can tell, not by what it says.
    leads, own_p_values, tosses = _signs(evidence)
    direct = (tosses * variances[first, second] * DIRECT_VARIANCE >= 4) & (tosses >= math.log2(n) + 6)
    cells = (first * (2 * n - first - 1) // 2 + second - first - 1)[direct]
    ahead[cells], p_values[cells] = leads[direct], own_p_values[direct]
    return Claims.of(n, upper, lower, ahead, p_values)


def resampled_tests(evidence: Evidence, scores: Floats, samples: Floats) -> Tests:
    """Whether a rule would score one item above another on all voters, from its scores on resamples.

    A claim needs enough draws, and nearly all resamples on its side. Where those are too few to show so small
    a p-value, the difference must be large for its spread.
    """
    (count, n), freedom = samples.shape, np.minimum(evidence.draws, len(samples)) - 1
    if count < 2 or not can_reject(evidence):
        return Claims.none()
    samples = np.where(np.isfinite(samples), samples, samples[np.isfinite(samples)].min())
    if n > MAX_PAIRED_ITEMS:
        return Scores(scores, (samples - samples.mean(axis=1, keepdims=True)).std(axis=0, ddof=1), freedom)
    covariance, (upper, lower) = np.cov(samples.T), np.triu_indices(n, 1)
    variances = covariance[upper, upper] + covariance[lower, lower] - 2 * covariance[upper, lower]
    gaps, draws = scores[upper] - scores[lower], np.minimum(evidence.draws[upper], evidence.draws[lower])
    statistics = abs(gaps) * np.sqrt((1 - 1 / draws.clip(1)) / variances.clip(1e-24 * gaps**2 + 1e-300))
    above = sum((row[:, None] > row).astype(np.int32) for row in samples) / count
    support = np.where(gaps > 0, np.asarray(above)[upper, lower], np.asarray(above)[lower, upper])
    tails = _tail(statistics, np.minimum(freedom[upper], freedom[lower]))
    p_values = np.minimum(np.maximum(tails, 1 - support), 1 - support * count / (count + 1))
    return Claims.of(n, upper, lower, gaps > 0, np.maximum(p_values, 0.5**draws))
