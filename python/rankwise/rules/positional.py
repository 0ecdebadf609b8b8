"""Rules that score the places of the items: Borda and its kin, reciprocal ranks and the median."""

import numpy as np

from rankwise._core import rules as core
from rankwise._errors import InputError, InputTypeError, Option
from rankwise._types import Floats
from rankwise.data.arrays import numeric
from rankwise.data.pairwise import counts_of
from rankwise.data.rankings import Rankings, ballots_of
from rankwise.rules.result import Call, Outcome, below

APPROVED = 2
"""The default ``k`` of k-approval."""

FUSION_OFFSET = 60
"""The default ``k`` of reciprocal rank fusion, from Cormack, Clarke and Büttcher (2009)."""


def _totals(call: Call, points: Floats, *, share_rest: bool = True) -> Outcome:
    votes = call.votes
    profile = ballots_of(votes).profile
    totals, listed = core.points(profile, points, share_rest and profile.last, call.run.job())
    if profile.last:
        return Outcome(totals * ballots_of(votes).unit)
    # A gap is no evidence: an item keeps its mean, and one that nobody ranks gets the mean of all.
    means = np.full(len(totals), totals.sum() / max(listed.sum(dtype=np.float64), 1))
    return Outcome(np.divide(totals, listed, out=means, where=listed > 0) * votes.n_voters)


def borda(call: Call) -> Outcome:
    n = call.data.n_items
    if isinstance(call.data, Rankings) and not ballots_of(call.data).has_unknowns:
        return _totals(call, np.arange(n - 1, -1, -1, dtype=np.float64))
    # Equation (3.5), as if every pair had been compared as often as the most compared one.
    edges = counts_of(call.pairs).edges
    most = float((met := edges.met).max(initial=0)) or 1.0
    leads = (edges.won - edges.lost) * (most / met)
    return Outcome((edges.per_item(n, leads, -leads) + most * (n - 1)) / 2)


def k_approval(call: Call) -> Outcome:
    approved = np.arange(call.data.n_items) < (APPROVED if call.k is None else call.k)
    return _totals(call, approved.astype(np.float64))


def plurality(call: Call) -> Outcome:
    return _totals(call, (np.arange(call.data.n_items) == 0).astype(np.float64))


def positional(call: Call) -> Outcome:
    if call.points is None:
        raise InputTypeError(
            'the rule "positional" needs ', Option("points"), ", the worth of each place, such as [3, 2, 1]"
        )
    points, n = numeric(call.points, "points").astype(np.float64), call.data.n_items
    if points.ndim != 1 or not 1 <= len(points) <= n:
        raise ValueError(f"points has shape {points.shape}; give a number for each of up to {n:,} places")
    if not np.abs(points).max() * max(call.votes.n_voters, 2.0**53) * n < 1e300:
        raise InputError(
            Option("points", bare=True),
            " must be finite, and small enough to add up; rescale them to be nearer 1",
        )
    points = np.pad(points, (0, n - len(points)))
    if (rises := np.diff(points) > 0).any():
        raise ValueError(
            f"place {rises.argmax() + 2} would earn more than the one above it; points must never rise, "
            "and places that are left out earn 0"
        )
    return _totals(call, points)


def reciprocal_rank(call: Call) -> Outcome:
    offset = FUSION_OFFSET if call.k is None else call.k
    return _totals(call, 1 / (offset + np.arange(1.0, call.data.n_items + 1)), share_rest=False)


def median_rank(call: Call) -> Outcome:
    return Outcome(-core.medians(ballots_of(call.votes).profile, call.run.job()))


def pick_a_perm(call: Call) -> Outcome:
    votes = call.votes
    ballot = int(call.random().choice(len(votes), p=votes.weights / votes.n_voters))
    places = core.medians(ballots_of(votes[ballot]).profile, call.run.job())
    return Outcome(
        votes.n_items - places, notes=(f"ballot {ballot + 1:,} was drawn",), details={"ballot": ballot}
    )


def pick_a_random(call: Call) -> Outcome:
    return Outcome(below(call.random().permutation(call.data.n_items)), notes=("drawn without the data",))
