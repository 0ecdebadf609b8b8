"""Exact medians under other distances than Kendall's: the footrule, and the digits of the Lehmer code."""

import numpy as np

from rankwise._core import rules as core
from rankwise._types import Array, Floats
from rankwise.data.rankings import ballots_of
from rankwise.embeddings import lehmer_decode
from rankwise.rules.result import Call, NotApplicable, Outcome, below

EVEN = 1e-10
"""Weights of digits that differ by less than this share of the voters are equal."""


def footrule(call: Call) -> Outcome:
    votes, n = call.votes, call.data.n_items
    profile = ballots_of(votes).profile
    core.table(profile, "footrule", costs := np.zeros((n, n)), call.run.job())
    guess = np.lexsort((costs[:, 0], core.medians(profile, call.run.job())))
    order, tie_broken = core.assign(costs, guess.tolist(), call.run.job())
    distance = float(costs[order, np.arange(n)].sum()) * ballots_of(votes).unit
    return Outcome(below(order), tie_broken=tie_broken, details={"footrule": distance})


def _digit_shares(call: Call) -> Floats:
    """The share of the voters with each value (column) of each digit (row)."""
    votes, n = call.votes, call.data.n_items
    if ballots_of(votes).has_unknowns:
        raise NotApplicable(
            "a ballot over a subset of the items has no Lehmer code; use a rule that compares pairs"
        )
    core.table(ballots_of(votes).profile, "lehmer", shares := np.zeros((n, n)), call.run.job())
    shares /= shares[0, 0]
    return shares


def _decoded(best: Array) -> Outcome:
    """From flags on the best values of each digit. The least keeps the items as listed."""
    scores = len(best) - lehmer_decode(best.argmax(axis=1)).astype(np.float64)
    return Outcome(scores, tie_broken=int(np.count_nonzero(best)) > len(best))


def lehmer_mode(call: Call) -> Outcome:
    shares = _digit_shares(call)
    return _decoded(shares >= shares.max(axis=1, keepdims=True) - EVEN)


def lehmer_median(call: Call) -> Outcome:
    shares = _digit_shares(call)
    up_to = np.cumsum(shares, axis=1, out=shares)
    best = up_to >= 0.5 - EVEN
    best[:, 1:] &= up_to[:, :-1] <= 0.5 + EVEN
    return _decoded(best)
