"""`best`, `tiers` and `batch_tiers` against enumeration, recursion, integer programs and corankco."""

import _thread
import threading

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rankwise as rw
from buckets.reference import (
    all_levels,
    cuts,
    integer_optimum,
    noisy,
    of_shape,
    prices,
    shapes_of,
    subset_optimum,
    totals,
)
from oracles import SUSHI, all_compared, ballots, brute_force, profiles, uniform
from rankwise.buckets import BucketOrder, batch_tiers, best, distortion, tiers

TIE_COSTS = [None, 0, 0.3, 0.5, 1, 2, np.pi / 10]


def check(found, options, before, tied=None):
    costs = totals(options, before, tied)
    assert found.optimal
    assert found.cost == pytest.approx(costs.min()) == totals(found.ranks, before, tied)[0]
    assert found.lower_bound == pytest.approx(found.cost)
    assert found.unique == (np.isclose(costs, costs.min(), rtol=0, atol=1e-10).sum() == 1)


def varied(n, seed):
    """Data of many kinds: clear, noisy, tied, with gaps, with real weights, and pairs with no ballots."""
    random = np.random.default_rng(seed)
    if seed % 4 == 0:
        return rw.Pairwise(random.integers(0, random.choice([2, 3, 30]), size=(n, n)))
    votes = noisy(random.choice([2, 3, 4, 9]), n, random.choice([0.1, 0.3, 3]), seed)
    if seed % 4 == 1:
        ranks = np.where(random.random(votes.ranks.shape) < 0.2, np.nan, votes.ranks // 3)
        return rw.Rankings.from_ranks(ranks, unranked=["last", "unknown"][seed // 4 % 2])
    return votes.with_weights(random.random(len(votes))) if seed % 4 == 2 else votes


@given(profiles(max_items=6).filter(all_compared), st.data())
def test_best_matches_enumeration(votes, data):
    before, levels = votes.pairwise().probabilities.T, all_levels(votes.n_items)
    shape = data.draw(shapes_of(votes.n_items))
    check(found := best(votes, shape=shape), of_shape(shape), before)
    assert found.order.shape == shape
    assert found.distortion == found.cost == distortion(votes, found.order)
    check(found := best(votes, n_buckets=len(shape)), levels[levels.max(axis=1) + 1 == len(shape)], before)
    assert found.order.n_buckets == len(shape)


@given(profiles(max_items=6).filter(all_compared), st.sampled_from(TIE_COSTS))
def test_tiers_match_enumeration(votes, tie_cost):
    check(tiers(votes, tie_cost=tie_cost), all_levels(votes.n_items), *prices(votes, tie_cost))


@settings(max_examples=15)
@given(st.integers(0, 10**6), shapes_of(11), st.sampled_from(TIE_COSTS))
def test_pruned_searches_match_recursion(seed, shape, tie_cost):
    assume(all_compared(data := varied(11, seed)))
    costs = data.pairwise().probabilities.T
    by_shape, by_count = best(data, shape=shape), best(data, n_buckets=len(shape))
    assert (by_shape.order.shape, by_count.order.n_buckets) == (shape, len(shape))
    assert by_shape.distortion == pytest.approx(subset_optimum(costs, shape=shape))
    assert by_count.distortion == pytest.approx(subset_optimum(costs, count=len(shape)))
    before, tied = prices(data, tie_cost)
    free = tiers(data, tie_cost=tie_cost)
    assert free.cost == pytest.approx(subset_optimum(before - tied) + tied.sum() / 2)
    assert all(found.optimal for found in (by_shape, by_count, free))


@pytest.mark.parametrize("seed", range(8))
def test_tiers_match_an_integer_program(seed):
    data, tie_cost = varied(14, seed), [None, 0.4][seed % 3 == 0]
    before, tied = prices(data, tie_cost)
    assert tiers(data, tie_cost=tie_cost).cost == pytest.approx(
        integer_optimum(before - tied) + tied.sum() / 2
    )


@pytest.mark.parametrize(("seed", "shape"), [(0, (6, 6, 6)), (1, (4, 5, 5, 4))])
def test_large_shapes_match_an_integer_program(seed, shape):
    votes = noisy(5, 18, 0.8, seed)
    found = best(votes, shape=shape)
    assert found.optimal
    assert found.distortion == pytest.approx(integer_optimum(votes.pairwise().probabilities.T, shape))


def test_the_best_order_need_not_cut_the_consensus():
    def saving(seed):
        votes = uniform(5, 6, seed)
        optima = brute_force(votes.pairwise().wins)[1]
        cut = min(distortion(votes, BucketOrder.cut(order, (2, 2, 2))) for order in optima)
        return cut - best(votes, shape=(2, 2, 2)).distortion

    savings = list(map(saving, range(60)))
    assert min(savings) == 0 < max(savings)


@pytest.mark.parametrize("n", [6, 150])
@given(st.data())
@settings(max_examples=10)
def test_theorem_6_9(n, data):
    """Under strong transitivity, the cut of the consensus is the only optimum."""
    worths = np.array(data.draw(st.permutations(range(1, n + 1))))
    pairs = rw.Pairwise(n + worths[:, None] - worths)
    ends = sorted(data.draw(st.sets(st.integers(1, n - 1), max_size=12)))
    found = best(pairs, shape=(shape := np.diff([0, *ends, n])))
    assert found.order == BucketOrder.cut(rw.kemeny(pairs).order, shape)
    assert found.optimal
    assert found.unique is not False


def test_two_buckets_cut_the_borda_order():
    votes = uniform(51, 300)
    borda = np.argsort(votes.ranks.sum(axis=0)).tolist()
    found = best(votes, shape=(120, 180))
    assert found.optimal
    assert found.distortion == distortion(votes, BucketOrder.cut(borda, (120, 180)))


def test_single_buckets_are_the_kemeny_consensus():
    votes = noisy(7, 30, 0.5, 0)
    cost = rw.kemeny(votes).cost
    assert best(votes, n_buckets=30).distortion == best(votes, shape=[1] * 30).distortion == cost / 7
    assert tiers(votes, tie_cost=1).cost == cost
    assert best(SUSHI, n_buckets=10).order.items == (7, 2, 5, 10, 1, 4, 3, 8, 6, 9)


@pytest.mark.parametrize("tie_cost", [None, 0.5, 1])
def test_items_that_are_always_tied_stay_together(tie_cost):
    votes = rw.Rankings.from_orders([[{"A", "B"}, "C"], ["C", {"A", "B"}]], weights=[2, 1])
    assert tiers(votes, tie_cost=tie_cost).ranks.tolist()[:2] == [1, 1]
    assert tiers(votes, tie_cost=1).order == BucketOrder([{"A", "B"}, "C"])


def test_a_broken_tie_is_reported():
    assert "a tie was broken" in str(best(ballots("XY", "YX"), n_buckets=2))
    assert "a tie was broken" not in str(tiers(ballots("XY", "YX")))
    swapped = rw.Rankings.from_orders([range(20), [1, 0, *range(2, 20)]], weights=[3, 1])
    assert tiers(swapped).unique is False
    assert tiers(swapped.with_weights([4, 1])).unique is None
    assert best(swapped.with_weights([1, 1]), shape=(1, 9, 10)).unique is False
    assert best(swapped, shape=(1, 9, 10)).unique is None


@pytest.mark.parametrize(("seed", "tie_cost"), [(0, 1), (1, 1), (2, 0.5), (3, 0.25)])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_tie_costs_match_corankco(seed, tie_cost):
    corankco = pytest.importorskip("corankco")
    from corankco.algorithms.exact.exactalgorithmpulp import ExactAlgorithmPulp

    votes = rw.Rankings.from_ranks(noisy(5, 12, 0.4, seed).ranks // 4)
    lists = [[set(np.flatnonzero(row == rank).tolist()) for rank in np.unique(row)] for row in votes.ranks]
    scheme = corankco.ScoringScheme.get_unifying_scoring_scheme_p(float(tie_cost))
    peer = ExactAlgorithmPulp().compute_consensus_rankings(corankco.Dataset.from_raw_list(lists), scheme)
    assert tiers(votes, tie_cost=tie_cost).cost == pytest.approx(peer.kemeny_score)


@pytest.mark.parametrize("n", [1, 2, 5, 9, 15])
def test_batches_match_single_problems(n):
    problems = list(filter(all_compared, (varied(n, seed) for seed in range(40))))
    shares = np.array([data.pairwise().probabilities for data in problems])
    ranks = batch_tiers(shares)
    assert np.array_equal(ranks, batch_tiers(np.asfortranarray(shares), n_jobs=1))
    assert np.array_equal(ranks, rw.Rankings.from_ranks(ranks).ranks)
    for data, row in zip(problems, ranks, strict=True):
        assert totals(row, *prices(data, None))[0] == pytest.approx(tiers(data).cost)
    assert batch_tiers(shares[:0]).shape == (0, n)


HARD = [
    lambda **options: best(uniform(5, 150), shape=[15] * 10, **options),
    lambda **options: best(uniform(5, 150), n_buckets=70, **options),
    lambda **options: tiers(uniform(5, 150), tie_cost=0.45, **options),
]


@pytest.mark.parametrize("search", HARD)
@pytest.mark.parametrize("limit", [0, 0.1])
def test_a_time_limit_returns_an_order_and_a_bound(search, limit):
    found = search(time_limit=limit)
    assert (found.status, found.optimal, found.order.n_items) == ("time_limit", False, 150)
    assert 0 <= found.lower_bound < found.cost
    assert "not proved" in str(found)


@pytest.mark.parametrize("limit", [0, 1e-4, 1e-3, 3e-3])
def test_an_early_bound_never_passes_the_optimum(limit):
    votes = noisy(5, 22, 0.7, 1)
    for search, options in [
        (best, {"shape": (5, 6, 6, 5)}),
        (best, {"n_buckets": 7}),
        (tiers, {"tie_cost": 0.4}),
    ]:
        early = search(votes, time_limit=limit, **options)
        assert early.lower_bound <= search(votes, **options).cost <= early.cost


@pytest.mark.parametrize("search", HARD)
def test_ctrl_c_keeps_the_best_order_and_progress_is_shown(search, capsys):
    threading.Timer(0.4, _thread.interrupt_main).start()
    with pytest.raises(rw.Interrupted) as caught:
        search(progress=True, time_limit=60)
    assert caught.value.result.status == "interrupted"
    assert "lower bound" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: best(SUSHI), ValueError, "give shape"),
        (lambda: best(SUSHI, shape=(5, 5), n_buckets=2), ValueError, "not both"),
        (lambda: best(SUSHI, shape=(3, 3)), ValueError, "add up to 10"),
        (lambda: best(SUSHI, shape=(0, 10)), ValueError, "at least 1"),
        (lambda: best(SUSHI, shape=(11, -1)), ValueError, "at least 1"),
        (lambda: best(SUSHI, shape=()), ValueError, "empty"),
        (lambda: best(SUSHI, shape=(2.5, 7.5)), TypeError, "whole number"),
        (lambda: best(SUSHI, shape=3), TypeError, "must be a list"),
        (lambda: best(SUSHI, n_buckets=11), ValueError, "at most 10"),
        (lambda: tiers(SUSHI, tie_cost=-1), ValueError, "tie_cost"),
        (lambda: tiers(np.eye(3)), TypeError, "from_orders"),
        (lambda: tiers(uniform(1, 2001)), ValueError, "limit of 2,000"),
        (lambda: batch_tiers(np.ones((2, 3, 3))), ValueError, r"probabilities\[0, 0, 1\]"),
        (lambda: batch_tiers(np.full((1, 2, 2), np.nan)), ValueError, "add up to 1"),
        (lambda: batch_tiers(np.eye(3)), ValueError, "n_problems"),
    ],
)
def test_bad_input_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("weights", [[2**51, 2**50 + 1, 3], [1e-200, 2e-200, 2.5e-200], [0.1, 0.2, 0.25]])
def test_extreme_weights(weights):
    votes = uniform(3, 6).with_weights(weights)
    for tie_cost in (None, 0.3, 1000.0):
        least = totals(all_levels(6), *prices(votes, tie_cost)).min()
        assert tiers(votes, tie_cost=tie_cost).cost == pytest.approx(least, rel=1e-9, abs=0)


def test_every_shape_of_the_sushi_beats_its_cut():
    consensus = rw.kemeny(SUSHI).order
    for shape in cuts(10):
        assert best(SUSHI, shape=shape).distortion <= distortion(SUSHI, BucketOrder.cut(consensus, shape))


def test_car_comparisons(data_dir):
    rows = np.loadtxt(data_dir / "tables" / "cars-10.csv", delimiter=",", skiprows=1, dtype=int)
    cars = rw.Pairwise.from_comparisons(*rows[rows[:, 3] == 0, 1:3].T)
    assert best(cars, shape=(3, 4, 3)).distortion == pytest.approx(
        subset_optimum(cars.probabilities.T, shape=(3, 4, 3))
    )
    assert (
        rw.buckets.frontier(cars).under(100).distortion
        <= rw.buckets.agglomerate(cars, max_dimension=100).distortion
    )
