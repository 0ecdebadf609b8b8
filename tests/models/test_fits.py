"""Fits recover their parameters, maximise their likelihood, and agree with choix."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from scipy.special import logsumexp

import rankwise as rw
from oracles import ballots, profiles, uniform
from rankwise._job import Job
from rankwise.models import BradleyTerry, GeneralizedMallows, Mallows, PlackettLuce, Thurstone, luce

WORTHS = np.array([5, 1, 3, 0.5, 2, 1.5])


def top(votes, k):
    return rw.Rankings.from_ranks(
        np.where(votes.ranks <= k, votes.ranks, np.nan), items=votes.items, unranked="last"
    )


def subsets(votes):
    hidden = np.random.default_rng(1000).random(votes.ranks.shape) < 0.4
    return rw.Rankings.from_ranks(np.where(hidden, np.nan, votes.ranks), unranked="unknown")


@pytest.mark.parametrize("k", [3, 7])
def test_mallows_recovers(k):
    fitted = Mallows.fit(top(Mallows(list("GACFBDE"), 0.6).sample(8000, random_state=0), k))
    assert (fitted.center, fitted.optimal) == (tuple("GACFBDE"), True)
    assert fitted.phi == pytest.approx(0.6, abs=0.01)


@given(profiles(max_items=4).filter(lambda votes: votes.is_complete or votes.unranked == "last"))
def test_no_mallows_model_is_more_likely(votes):
    fitted = Mallows.fit(votes)
    others = [Mallows(center, phi) for center in permutations(votes.items) for phi in (fitted.phi, 0.5)]
    others += [Mallows(fitted.center, np.clip(fitted.phi + step, 0, 1)) for step in (-1e-3, 1e-3)]
    assert fitted.log_likelihood(votes) >= max(other.log_likelihood(votes) for other in others) - 1e-9


def test_mallows_at_its_extremes():
    assert Mallows.fit(ballots("BAC", "BAC")).phi == 0
    assert Mallows.fit(ballots("AB", "BA")).phi == pytest.approx(1)
    assert Mallows.fit(ballots("BA"), center=list("AB")).phi == 1
    assert Mallows.fit(uniform(5, 200), time_limit=0).optimal is False


@pytest.mark.parametrize("n", [6, 22])
def test_generalized_mallows_recovers(n):
    center, phi = np.random.default_rng(0).permutation(n).tolist(), np.linspace(0.8, 0.2, n - 1)
    fitted = GeneralizedMallows.fit(GeneralizedMallows(center, phi).sample(20_000, random_state=0))
    assert (list(fitted.center), fitted.optimal) == (center, n == 6)
    assert fitted.phi == pytest.approx(phi, abs=0.02)


@pytest.mark.parametrize("seed", range(4))
def test_the_generalized_center_is_exact(seed):
    votes = uniform(6, 5, seed)
    best = max(
        GeneralizedMallows.fit(votes, center=order).log_likelihood(votes) for order in permutations(range(5))
    )
    assert GeneralizedMallows.fit(votes).log_likelihood(votes) == pytest.approx(best)


def test_a_large_generalized_center_improves_on_kemeny():
    votes = uniform(9, 20)
    start = GeneralizedMallows.fit(votes, center=rw.kemeny(votes).order)
    assert GeneralizedMallows.fit(votes).log_likelihood(votes) > start.log_likelihood(votes)


@pytest.mark.parametrize("spread", [1, 12, 400])
@given(profiles(min_items=2))
def test_plackett_luce_derivatives(spread, votes):
    n, scores = votes.n_items, spread * np.random.default_rng(0).normal(size=votes.n_items).round(1)
    value, gradient, information = 0, np.zeros(n), np.zeros((n, n))
    table = np.nan_to_num(votes.ranks, nan=99) if votes.unranked == "last" else votes.ranks
    for row, weight in zip(table, votes.weights, strict=True):
        for item in np.flatnonzero(np.isfinite(row)):
            pool = np.where((row > row[item]) | (np.arange(n) == item), scores, -np.inf)
            shares = np.exp(pool - logsumexp(pool))
            value += weight * (scores[item] - logsumexp(pool))
            gradient += weight * (np.eye(n)[item] - shares)
            information += weight * (np.diag(shares) - np.outer(shares, shares))
    local = luce._Likelihood(votes, Job(1))(scores)
    assert local.value == pytest.approx(value, abs=1e-9)
    assert local.gradient == pytest.approx(gradient, abs=1e-8)
    assert local.diagonal == pytest.approx(np.diag(information), abs=1e-6)
    assert np.array([local.product(column) for column in np.eye(n)]) == pytest.approx(information, abs=1e-7)


@pytest.mark.parametrize(
    ("truth", "kind", "view"),
    [
        (PlackettLuce(WORTHS), PlackettLuce, lambda votes: votes),
        (PlackettLuce(WORTHS), PlackettLuce, lambda votes: top(votes, 2)),
        (PlackettLuce(WORTHS), PlackettLuce, subsets),
        (PlackettLuce(WORTHS), BradleyTerry, lambda votes: top(votes, 2)),
        (PlackettLuce(WORTHS), BradleyTerry, subsets),
        (BradleyTerry(WORTHS), BradleyTerry, lambda votes: votes.pairwise()),
        (Thurstone(np.log(WORTHS)), Thurstone, lambda votes: votes),
    ],
)
def test_errors_match_the_scatter_of_the_fits(truth, kind, view):
    fits = [kind.fit(view(truth.sample(600, random_state=seed))) for seed in range(120)]
    scores = np.array([fit.means if kind is Thurstone else fit.log_worths for fit in fits])
    assert scores.mean(axis=0) == pytest.approx(np.log(WORTHS) - np.log(WORTHS).mean(), abs=0.05)
    errors = np.mean([fit.std_errors for fit in fits[:20]], axis=0)
    assert (scores.std(axis=0) / errors).mean() == pytest.approx(1, abs=0.1)


def test_agreement_with_choix():
    choix = pytest.importorskip("choix")
    votes = subsets(PlackettLuce(WORTHS).sample(300, random_state=0))
    expected = choix.ilsr_rankings(6, [order for order in votes.orders if order], tol=1e-12)
    assert PlackettLuce.fit(votes).log_worths == pytest.approx(expected, abs=1e-9)
    battles = BradleyTerry(WORTHS).sample(300, random_state=0)
    expected = choix.ilsr_pairwise(6, battles.orders, tol=1e-12)
    assert BradleyTerry.fit(battles).log_worths == pytest.approx(expected, abs=1e-9)
    assert BradleyTerry.fit(battles).std_errors == pytest.approx(PlackettLuce.fit(battles).std_errors)


@pytest.mark.parametrize("kind", [PlackettLuce, BradleyTerry, Thurstone])
def test_no_finite_estimate(kind):
    votes = ballots("ABC", "ACB")
    fitted = kind.fit(votes)
    assert (fitted.order[0], fitted.prior) == ("A", 0.5)
    assert "regularised" in str(fitted)
    with pytest.raises(ValueError, match="'A' never loses"):
        kind.fit(votes, prior=0)
    with pytest.raises(ValueError, match="'C' is in a group of 2"):
        kind.fit(ballots("CDAB", "DCBA"), prior=0)


@pytest.mark.parametrize("kind", [PlackettLuce, BradleyTerry, Thurstone])
@pytest.mark.parametrize("weight", [1e-200, 1, 10**6, 10**14])
def test_unanimous_voters(kind, weight):
    votes = rw.Rankings.from_orders([range(149, -1, -1)], weights=[weight])
    assert kind.fit(votes).order == votes.orders[0]


def test_weights_count_voters_and_threads_change_nothing():
    votes = uniform(3000, 30)
    weights = np.arange(3000) % 3
    repeated = votes[np.repeat(np.arange(3000), weights)]
    assert PlackettLuce.fit(votes.with_weights(weights)).worths == pytest.approx(
        PlackettLuce.fit(repeated).worths
    )
    assert (PlackettLuce.fit(votes, n_jobs=1).worths == PlackettLuce.fit(votes, n_jobs=2).worths).all()


@pytest.mark.parametrize("kind", [Mallows, GeneralizedMallows])
def test_a_tie_between_centers_is_reported(kind):
    assert "tie was broken" in str(kind.fit(ballots("XY", "YX")))
    assert not kind.fit(ballots("XY", "YX", "XY")).tie_broken
