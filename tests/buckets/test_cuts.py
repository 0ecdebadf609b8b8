"""`frontier` and `agglomerate` against the list of all cuts."""

import math
from itertools import pairwise, permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rankwise as rw
from buckets.reference import cuts, noisy, shapes_of
from oracles import SUSHI, ballots, profiles, uniform
from rankwise.buckets import BucketOrder, agglomerate, best, distortion, frontier, select


def listed(data, consensus):
    orders = (BucketOrder.cut(consensus, shape) for shape in cuts(data.n_items))
    return sorted((order.dimension, distortion(data, order), order.n_buckets) for order in orders)


def check_frontier(data):
    front, efficient = frontier(data), []
    for dimension, value, _ in listed(data, front.consensus):
        if not efficient or value < efficient[-1][1]:
            efficient.append((dimension, value))
    assert [(cut.dimension, cut.distortion) for cut in front] == efficient
    assert all(cut.distortion == distortion(data, cut.order) for cut in front)
    for index, (dimension, value) in enumerate(efficient):
        assert front.under(dimension) == front.within(value) == front[index]
        assert frontier(data, max_dimension=dimension).shapes == front.shapes[: index + 1]


@given(profiles(max_items=7))
@settings(max_examples=40)
def test_frontier_matches_the_list_of_cuts(votes):
    check_frontier(votes)


@pytest.mark.parametrize("data", [SUSHI, uniform(2, 11), noisy(101, 11, 0.5, 0)])
def test_longer_frontiers_match_the_list_of_cuts(data):
    check_frontier(data)


@pytest.mark.parametrize("seed", range(3))
def test_frontier_matches_a_table_of_exact_dimensions(seed):
    votes = noisy(21, 32, 0.3, seed)
    front = frontier(votes)
    wins, tables = votes.pairwise().wins[np.ix_(front.consensus, front.consensus)], [[(1, 0)]]
    for end in range(1, 33):
        options, kept = [], []
        for start in range(end):
            factor, cost = math.factorial(end - start), int(wins[start:end, :start].sum())
            options += [(product * factor, total + cost) for product, total in tables[start]]
        for point in sorted(options):
            kept += [point] if not kept or point[1] < kept[-1][1] else []
        tables.append(kept)
    assert [(cut.dimension + 1, round(21 * cut.distortion)) for cut in front] == tables[-1]


def test_a_cap_is_exact_to_the_last_digit():
    votes = noisy(9, 40, 0.6, 0)
    last = frontier(votes)[-2]
    assert last.dimension > 1e40
    assert frontier(votes, max_dimension=last.dimension)[-1] == last
    assert frontier(votes, max_dimension=last.dimension - 1)[-1].dimension < last.dimension
    cap = math.factorial(39) - 2
    assert max(row.dimension for row in select(votes, max_dimension=cap, n_draws=2).candidates) <= cap


@given(profiles(gaps=False), st.integers(0, 800))
@settings(max_examples=30)
def test_select_offers_the_best_cut_of_each_size(votes, cap):
    fitting = [row for row in listed(votes, rw.kemeny(votes).order) if row[0] <= cap]
    least = {size: min(value for _, value, k in fitting if k == size) for _, _, size in fitting}
    candidates = select(votes, max_dimension=cap, n_draws=2).candidates
    assert {len(row.shape): row.distortion for row in candidates} == least
    assert all(row.dimension <= cap for row in candidates)


@given(profiles(), st.none() | st.integers(0, 200), st.sampled_from([0, 0.5, 2]))
def test_agglomerate_follows_the_algorithm(votes, cap, tolerance):
    merged, front = agglomerate(votes, max_dimension=cap, tolerance=tolerance), frontier(votes)
    states = [merged.after(step) for step in range(votes.n_items)]
    for (old, new), merge in zip(pairwise(states), merged.path, strict=True):
        b = old.order.buckets
        options = [distortion(votes, [*b[:k], b[k] + b[k + 1], *b[k + 2 :]]) for k in range(len(b) - 1)]
        assert new.distortion == min(options) == distortion(votes, new.order)
        assert merge.gain == pytest.approx(old.distortion - new.distortion)
        assert (merge.dimension, merge.tied) == (new.dimension, options.count(min(options)) > 1)
        assert front.under(new.dimension).distortion <= new.distortion
    step = 0
    while len(states[step].order) >= 3 and states[step].distortion > tolerance:
        if cap is not None and states[step + 1].dimension > cap:
            break
        step += 1
    assert (merged.order, merged.distortion, len(merged.merges)) == (*states[step], step)


@given(shapes_of(7).filter(lambda shape: len(shape) > 1), st.permutations(range(7)))
@settings(max_examples=30)
def test_theorem_6_11(shape, items):
    """Merging recovers a bucket distribution with a Mallows law in each bucket."""
    truth = BucketOrder.cut(items, shape)
    orders = [sum(parts, ()) for parts in product(*map(permutations, truth))]
    weights = 2.0 ** -rw.distances.kendall(np.argsort(orders, axis=1), np.argsort(items))
    votes = rw.Rankings.from_orders(orders, weights=weights * 2**21)
    merged = agglomerate(votes)
    assert (merged.order, merged.distortion, merged.stopped) == (truth, 0, "tolerance")
    assert frontier(votes)[-1].order == best(votes, n_buckets=len(shape)).order == truth


@pytest.mark.parametrize("contamination", [0, 0.2, 0.5])
def test_the_toy_experiment_recovers_its_shape(contamination):
    random = np.random.default_rng(0)
    ranks = np.array([0, 0, 1, 1, 1, 2]) + random.random((2000, 6))
    for row in ranks[: int(2000 * contamination)]:
        pair = random.choice(6, 2, replace=False)
        row[pair] = row[pair[::-1]]
    votes, truth = rw.Rankings.from_ranks(ranks), BucketOrder.cut(range(6), (2, 3, 1))
    assert best(votes, n_buckets=3).order == truth
    assert agglomerate(votes, max_dimension=11).order == truth
    assert select(votes, max_dimension=11).order == truth
    assert select(votes, shapes=[shape for shape in cuts(6) if len(shape) == 3]).order == truth
    assert rw.buckets.tiers(votes).order == truth


def test_a_given_or_unproved_consensus_is_reported():
    given_order = frontier(ballots("ABC"), consensus=list("CBA"))
    assert (given_order[0].distortion, given_order.consensus_optimal) == (3, None)
    assert "not proved" in str(agglomerate(uniform(5, 80), time_limit=0))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: agglomerate(SUSHI, max_dimension=-1), "max_dimension must be at least 0"),
        (lambda: agglomerate(SUSHI, tolerance=-0.1), "tolerance must be at least 0"),
        (lambda: frontier(SUSHI).under(-5), "max_dimension must be at least 0"),
        (lambda: frontier(SUSHI, max_dimension=5).within(0), "no cut under max_dimension"),
        (lambda: frontier(uniform(1, 501)), "limit of 500"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
