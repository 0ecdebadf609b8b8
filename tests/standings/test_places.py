"""Plausible places: against Holm's method written out, and their coverage in simulation."""

import numpy as np
import pytest
from scipy import stats

import rankwise as rw
from oracles import ballots
from rankwise._core.models import sign_tests


def scored(random, n_voters, means, hidden=0.0):
    scores = random.normal(size=(n_voters, len(means))) + means
    scores[1:][random.random((n_voters - 1, len(means))) < hidden] = np.nan
    return rw.Rankings.from_scores(scores, higher_is_better=True)


def covers(found):
    truth = np.arange(1, len(found.items) + 1)
    return (found.low <= truth) & (truth <= found.high)


@pytest.mark.parametrize(
    ("wins", "losses"), [(1, 0), (9, 1), (60, 40), (5200, 4800), (500_100_000, 500_000_000)]
)
def test_sign_tests_agree_with_scipy(wins, losses):
    found = sign_tests(np.array([wins], float), np.array([losses], float))[0]
    assert found == pytest.approx(stats.binom.sf(wins - 1, wins + losses, 0.5), rel=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_complete_ballots_get_holms_sign_tests(seed):
    votes = scored(np.random.default_rng(seed), 40, -0.3 * np.arange(9))
    wins, found = votes.pairwise().wins, rw.rank(votes, confidence=0.9)
    p_values, beats = stats.binom.sf(wins - 1, wins + wins.T, 0.5), {}
    for item in range(9):
        family = sorted(
            (p, side, other)
            for other in set(range(9)) - {item}
            for side, p in enumerate([p_values[other, item], p_values[item, other]])
        )
        rejected = family[: next(step for step, (p, _, _) in enumerate(family) if p > 0.1 / (16 - step))]
        beats[item] = {other for _, side, other in rejected if side}
        assert (found.low[item], found.high[item]) == (
            1 + len(rejected) - len(beats[item]),
            9 - len(beats[item]),
        )
    for tier, following in zip(found.tiers, [*found.tiers[1:], ()], strict=True):
        assert not beats[tier[0]] & set(tier)
        assert set(following[:1]) <= beats[tier[0]]


def test_a_cycle_of_clear_majorities_settles_no_place_within_it():
    found = rw.rank(ballots("ABCD", "BCAD", "CABD", weights=[500] * 3))
    assert (found.low.tolist(), found.high.tolist()) == ([1, 1, 1, 4], [3, 3, 3, 4])


@pytest.mark.parametrize(("n_voters", "hidden"), [(60, 0), (60, 0.5), (4, 0.2)])
def test_near_ties_are_covered(n_voters, hidden):
    random = np.random.default_rng(0)
    runs = [rw.rank(scored(random, n_voters, -0.001 * np.arange(8), hidden)) for _ in range(100)]
    assert np.mean(list(map(covers, runs)), axis=0).min() >= 0.93


@pytest.mark.parametrize(
    ("method", "resamples"), [("kemeny", 40), ("borda", 40), ("plurality", 40), ("footrule", 250)]
)
def test_the_bootstrap_covers_near_ties_and_tells_clear_leads(method, resamples):
    random = np.random.default_rng(0)
    runs = [
        rw.stats.bootstrap(
            scored(random, 60, [2, *-0.001 * np.arange(5)]), method=method, n_resamples=resamples
        )
        for _ in range(30)
    ]
    assert np.mean(list(map(covers, runs)), axis=0).min() >= 0.9
    assert np.mean([found.high[0] == 1 for found in runs]) > 0.8
    assert all(((found.low <= found.ranks) & (found.ranks <= found.high)).all() for found in runs)


def test_judges_with_tastes_of_their_own_are_counted_whole():
    random, covered = np.random.default_rng(0), []
    for _ in range(40):
        judges, first = random.integers(8, size=1500), random.integers(6, size=1500)
        second, tastes = (first + random.integers(1, 6, size=1500)) % 6, random.normal(size=(8, 6))
        won = tastes[judges, first] - tastes[judges, second] > random.logistic(size=1500)
        sides = np.where(won, [first, second], [second, first])
        logs = (rw.Pairwise.from_comparisons(*sides, voters=voters) for voters in (judges, None))
        covered.append([covers(rw.rank(log))[0] for log in logs])
    whole, singly = np.mean(covered, axis=0)
    assert whole >= 0.92
    assert singly < 0.6


def test_the_bootstrap_draws_judges_whole():
    log = rw.Pairwise.from_comparisons(
        ["a"] * 50 + ["b"] * 49, ["b"] * 50 + ["a"] * 49, voters=[0] * 50 + [1] * 49
    )
    found = rw.stats.bootstrap(log, n_resamples=400)
    assert (found.unit, found.n_units) == ("judge", 2)
    assert found.p_first[0] == pytest.approx(0.75, abs=0.07)


def test_the_weight_of_a_named_task_is_no_number_of_voters():
    orders, weights = [list("ab"), list("ba")], [100, 1]
    assert rw.rank(rw.Rankings.from_orders(orders, weights=weights)).high.tolist() == [1, 2]
    named = rw.Rankings.from_orders(orders, weights=weights, voters=["maths", "code"])
    assert rw.rank(named).high.tolist() == [2, 2]
    assert rw.rank(named, resample="voters").high.tolist() == [1, 2]


def test_the_scale_of_real_weights_changes_nothing():
    votes = scored(random := np.random.default_rng(0), 80, -0.4 * np.arange(7), 0.3)
    weights = random.uniform(0.5, 2, 80)
    small, large = (rw.rank(votes.with_weights(weights * scale)) for scale in (1e-3, 1e3))
    assert (small.order, small.low.tolist(), small.high.tolist()) == (
        large.order,
        large.low.tolist(),
        large.high.tolist(),
    )
    assert len(small.tiers) > 1


def test_errors_from_few_voters_or_tied_ballots_are_withheld():
    random = np.random.default_rng(0)
    few = rw.models.BradleyTerry.fit(scored(random, 3, np.zeros(5)))
    assert np.isnan(few.std_errors).all()
    assert "fewer than 10 voters" in str(few)
    tied = rw.Rankings.from_ranks(random.integers(3, size=(200, 5)))
    assert np.isnan(rw.models.PlackettLuce.fit(tied).std_errors).all()
    fits = [rw.models.BradleyTerry.fit(scored(random, 10, np.zeros(5))) for _ in range(200)]
    assert np.mean([abs(fit.log_worths) < 1.96 * fit.std_errors for fit in fits]) > 0.93
