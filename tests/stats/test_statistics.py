"""Risks, dispersions, transitivity and the bounds, against their definitions."""

import math
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

import rankwise as rw
from oracles import SUSHI, ballots, brute_force, profiles, swaps
from rankwise import stats


@given(profiles(ties=False, gaps=False))
def test_risk_and_dispersions(votes):
    orders = [order for order, weight in zip(votes.orders, votes.weights, strict=True) for _ in range(weight)]
    mean = np.mean([swaps(order, votes.items) for order in orders])
    for found in (stats.risk(votes, votes.items), stats.per_pair_risk(votes, votes.items)):
        assert found == pytest.approx(mean)
    least, plug_in = stats.dispersion(votes.pairwise()), stats.gamma(votes, unbiased=False)
    assert least == pytest.approx(brute_force(votes.pairwise().wins)[0] / len(orders))
    assert plug_in - 1e-9 <= least <= 2 * plug_in + 1e-9
    if len(orders) > 1:
        assert stats.gamma(votes) == pytest.approx(
            np.mean([swaps(*two) for two in combinations(orders, 2)]) / 2
        )


def test_gamma_with_real_weights_pairs_distinct_ballots():
    votes = ballots("ABC", "CBA", "ACB", weights=[0.5, 1.5, 2.5])
    assert stats.gamma(votes) == pytest.approx((0.75 * 3 + 1.25 * 1 + 3.75 * 2) / 5.75 / 2)
    with pytest.raises(ValueError, match="unbiased=False"):
        stats.gamma(votes.pairwise())
    with pytest.raises(ValueError, match="two voters"):
        stats.gamma(ballots("AB"))


def test_every_pair_weighs_the_same_in_the_per_pair_estimate():
    battles = rw.Pairwise([[0, 60, 0], [40, 0, 3], [2, 0, 0]], items=list("ABC"))
    assert stats.per_pair_risk(battles, list("ABC")) == pytest.approx(1.4)
    assert rw.kemeny(battles).order == tuple("ABC")
    assert rw.kemeny(stats.per_pair(battles)).order == tuple("BCA")
    with pytest.raises(ValueError, match="per_pair"):
        stats.risk(battles, list("ABC"))


@given(profiles(max_items=5))
def test_transitivity(votes):
    p, found = votes.pairwise().probabilities, stats.transitivity(votes)
    chains = [(a, b, c) for a, b, c in permutations(votes.items, 3) if min(p[a, b], p[b, c]) >= 0.5]
    weak = [(a, b, c) for a, b, c in chains if p[a, c] < 0.5]
    strong = [(a, b, c) for a, b, c in chains if p[a, c] < max(p[a, b], p[b, c])]
    margin = min((abs(p[pair] - 0.5) for pair in combinations(votes.items, 2)), default=0.5)
    assert found.weak_violation in (weak or [None])
    assert found.strong_violation in (strong or [None])
    assert found.strict == (not weak and margin > 0)
    assert stats.noise_margin(votes) == pytest.approx(margin)
    winners = [item for item in votes.items if (p[item] > 0.5).sum() == votes.n_items - 1]
    assert [stats.condorcet_winner(votes)] == (winners or [None])


@given(profiles(max_items=5, ties=False, gaps=False).filter(lambda votes: stats.transitivity(votes).weak))
def test_theorem_5_5(votes):
    p, found = votes.pairwise().probabilities, stats.transitivity(votes)
    cost, optima = brute_force(votes.pairwise().wins)
    assert stats.dispersion(votes) == pytest.approx(np.triu(np.minimum(p, 1 - p), 1).sum())
    assert rw.aggregate(votes, "copeland").cost == cost
    assert found.strict == (len(optima) == 1)
    assert not found.strong or rw.aggregate(votes, "borda").cost == cost


def test_sushi():
    found = stats.transitivity(SUSHI)
    assert (found.strict, found.strong, stats.condorcet_winner(SUSHI)) == (True, False, 7)
    assert (stats.noise_margin(SUSHI), stats.dispersion(SUSHI)) == pytest.approx((3 / 5000, 76_948 / 5000))


@given(st.integers(1, 40), st.floats(0.01, 0.5))
def test_the_bounds_hold_for_two_items(voters, margin):
    wrong = binom.cdf(voters // 2, voters, 0.5 + margin)
    assert stats.recovery_probability(2, voters, margin) <= 1 - wrong + 1e-12
    assert 2 * margin * wrong <= stats.excess_risk_bound(2, voters, noise_margin=margin) + 1e-12
    assert 2 * margin * wrong <= stats.excess_risk_bound(2, voters)


def test_the_formulas():
    assert stats.excess_risk_bound(5, 100, delta=0.1) == pytest.approx(
        10 * math.sqrt(2 * math.log(200) / 100)
    )
    assert stats.excess_risk_bound(5, 100, noise_margin=0.2) == pytest.approx(50 * 0.84**50)
    assert stats.recovery_probability(2, 2, 0.2) == pytest.approx(0.16)


@pytest.mark.parametrize("options", [{}, {"delta": 0.01}, {"noise_margin": 0.05}])
def test_voters_needed_is_the_least(options):
    needed = stats.voters_needed(8, excess_risk=0.3, **options)
    assert (
        stats.excess_risk_bound(8, needed, **options)
        <= 0.3
        < stats.excess_risk_bound(8, needed - 1, **options)
    )


def test_voters_needed_for_recovery():
    needed = stats.voters_needed(8, noise_margin=0.05)
    assert (
        stats.recovery_probability(8, needed - 1, 0.05) < 0.95 <= stats.recovery_probability(8, needed, 0.05)
    )
    with pytest.raises(ValueError, match="no number of voters"):
        stats.voters_needed(8, noise_margin=0)
