"""Estimates the comparisons that are missing, so that the consensus is that of all voters on all pairs.

Strengths predict each pair's share, the pair's own record corrects that as far as its size warrants, and the
missing comparisons are filled in at the result. docs/ranking.md gives the reasons for each step.
"""

from dataclasses import replace

import numpy as np

from rankwise._types import Floats, Ints
from rankwise.data.counts import Edges
from rankwise.models import graph, newton
from rankwise.models.evidence import BallotEvidence, Evidence
from rankwise.models.paired import PairLikelihood

PRIOR, WEAK_PRIOR = 0.5, 0.1
"""The wins and the losses that each item is given against its expected level, and in a first, rough fit."""

PRIOR_DOUBLINGS, MIXED = 4, 0.5
"""For battles whose likeness is below the second, the prior is fitted: doubled or halved up to so many times.
Elsewhere the fit is misled, by groups that seldom meet or by pairs that are not independent."""

ROUGH = 1e-2
"""The accuracy of the fits that only prepare the last."""

LIKENESS, MOST_LIKENESS = 3.0, 0.8
"""An item is expected at a share of its opponents' level, a multiple of their correlation, up to a limit."""

USUAL_TRUST, TRUST_SPREAD = 20.0, 0.5
"""The comparisons that a predicted share is worth a priori, and the spread of their logarithm."""

TRUST_PAIRS = 5_000
"""About the most pairs from which that worth is estimated."""

FORM_DAMPING, FORM_GAIN = 0.25, 1.25
"""An item's form on one ballot is shrunk by this much information, and then trusted this much."""

PATTERNS, PATTERN_RIDGE = 8, 2.0
"""The patterns of taste by which voters are likened, and the voters that a pattern is shrunk by."""

GRID = 100_000
"""Shares are rounded to this many steps. More keep finer differences, and take longer to prove."""


def strengths(evidence: Evidence) -> Floats:
    """Bradley-Terry log-worths, each shrunk towards the level that the item's opponents suggest.

    One common level would flatten groups that seldom meet, such as eras or continents. Thin items are shrunk
    towards it all the same: a few wins among unknown opponents must not lift a whole group.
    """
    from scipy.sparse.linalg import LinearOperator

    n, edges = evidence.n, evidence.discounted
    likelihood, meetings = PairLikelihood(n, edges, newton.logistic), graph.pair_matrix(n, edges, edges.met)
    rough = newton.maximize(newton.Objective(likelihood, newton.logistic, WEAK_PRIOR), n, tolerance=ROUGH)
    degrees, mirror = edges.per_item(n, edges.met).clip(np.finfo(float).tiny), meetings.T
    rough -= np.average(rough, weights=degrees)
    correlation = 2 * rough @ (meetings @ rough) / (rough**2 @ degrees or 1.0)
    likeness = np.clip(LIKENESS * correlation, 0, MOST_LIKENESS)
    pulls = likeness * ~evidence.thin / degrees
    # The stubs lack the constructor that takes functions.
    leads = LinearOperator(  # type: ignore[call-overload]
        (n, n),
        lambda scores: scores - pulls * (meetings @ scores + mirror @ scores),
        lambda slopes: slopes - meetings @ (pulls * slopes) - mirror @ (pulls * slopes),
        dtype=float,
    )
    objective = newton.Objective(likelihood, newton.logistic, PRIOR, leads if pulls.any() else None)
    if likeness < MIXED and not (isinstance(evidence, BallotEvidence) and evidence.clustered):
        objective, rough = _with_fitted_prior(objective, rough)
    return newton.maximize(objective, n, start=rough)


def _with_fitted_prior(objective: newton.Objective, start: Floats) -> tuple[newton.Objective, Floats]:
    """Doubles or halves the prior for as long as that makes the data more probable, by Laplace's method."""
    from scipy.special import betaln

    def fit(power: int, scores: Floats) -> tuple[float, newton.Objective, Floats]:
        tried = replace(objective, prior=PRIOR * 2.0**power)
        here = tried(scores := newton.maximize(tried, len(scores), start=scores, tolerance=ROUGH))
        volume = np.log(here.diagonal).sum() / 2 + len(scores) * betaln(tried.prior, tried.prior)
        return here.value - volume - (power / PRIOR_DOUBLINGS) ** 2, tried, scores

    best = fit(0, start)
    for sign in 1, -1:
        for power in range(1, PRIOR_DOUBLINGS + 1):
            if (other := fit(sign * power, best[2]))[0] <= best[0]:
                break
            best = other
        if best[1].prior != PRIOR:
            break
    return best[1:]


def _trust(edges: Edges, predicted: Floats) -> float:
    """The comparisons that a predicted share is worth: the most probable size of a beta-binomial prior."""
    from scipy.special import betaln

    repeated = np.flatnonzero(edges.met > 1)
    repeated = repeated[np.argsort(abs(predicted[repeated] - 0.5))][:: len(repeated) // TRUST_PAIRS + 1]
    won, lost = ((wins + edges.tied / 2)[repeated] for wins in (edges.won, edges.lost))
    sizes, shares = 2 ** np.arange(-1, 11, 0.5), predicted[repeated].clip(1e-6, 1 - 1e-6)
    wins, losses = np.outer(sizes, shares), np.outer(sizes, 1 - shares)
    fits = (betaln(won + wins, lost + losses) - betaln(wins, losses)).sum(axis=1)
    return float(sizes[np.argmax(fits - (np.log(sizes / USUAL_TRUST) / TRUST_SPREAD) ** 2 / 2)])


def _unseen_form(evidence: BallotEvidence, scores: Floats) -> Floats:
    """At ``[i, j]``: how far ``i`` is above its usual strength, summed over the ballots that lack the pair.

    Its form is known on the ballots that rank it, and predicted on the others from those that resemble them.
    """
    surprise, variance = evidence.surprises(scores)
    seen, weights = evidence.table(np.ones(len(surprise))), evidence.weights
    form = evidence.table(surprise / (variance + FORM_DAMPING))
    form.data -= (weights @ form / (weights @ seen).clip(np.finfo(float).tiny))[form.indices]
    weighted = evidence.table(form.data * evidence.per_entry(weights)).T
    values, vectors = np.linalg.eigh((weighted @ form).toarray())
    tastes = form @ vectors[:, -PATTERNS:] * np.sqrt(weights.sum() / max(values.sum(), 1e-12))
    products = np.stack([seen.T @ (tastes * (weights * taste)[:, None]) for taste in tastes.T], axis=1)
    products += PATTERN_RIDGE * np.eye(tastes.shape[1])
    loadings = np.linalg.solve(products, (weighted @ tastes)[..., None])[..., 0]
    # Forms and tastes sum to 0 over all ballots, so a sum over some is minus that over the others.
    predicted = -(loadings * (seen.T @ (tastes * weights[:, None]))).sum(axis=1)
    return np.asarray(predicted[:, None] - (weighted @ seen).toarray())


def filled_wins(evidence: Evidence, scores: Floats) -> Ints:
    """The estimated share of all voters who prefer each item to each other one, in steps of ``1 / GRID``."""
    predicted = (1 + np.tanh((scores[:, None] - scores) / 2)) / 2
    edges, margins = evidence.edges, 2 * predicted - 1
    pairs = edges.first, edges.second
    trust, net = _trust(edges, predicted[pairs]), edges.won - edges.lost
    shrunk = (net + trust * margins[pairs]) / (edges.met + trust)
    if isinstance(evidence, BallotEvidence):
        voters = float(evidence.weights.sum())
        shrunk = (net + (voters - edges.met) * shrunk) / voters
    margins[pairs], margins[pairs[::-1]] = shrunk, -shrunk
    if isinstance(evidence, BallotEvidence) and evidence.clustered:
        form = _unseen_form(evidence, scores)
        margins += 2 * FORM_GAIN * predicted * predicted.T * (form - form.T) / voters
    return np.asarray(np.rint(margins.clip(-1, 1) * (GRID / 2)).astype(np.int64) + GRID // 2)
