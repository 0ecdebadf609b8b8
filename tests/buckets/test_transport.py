"""Distortions, couplings and Wasserstein distances against their definitions."""

from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment, linprog

import rankwise as rw
from buckets.reference import noisy, shapes_of
from oracles import SUSHI, all_orders, ballots, profiles, swaps, uniform
from rankwise.buckets import BucketOrder, distortion, marginals, project, wasserstein, wasserstein_bound

METRICS = {
    "kendall": lambda a, b: swaps(np.argsort(a), np.argsort(b)),
    "spearman": lambda a, b: ((a - b) ** 2).sum(),
    "hamming": lambda a, b: (a != b).sum(),
}


def strict(min_items=1, max_items=5):
    return profiles(min_items, max_items, ties=False, gaps=False)


@st.composite
def with_order(draw, samples):
    votes = draw(samples)
    return votes, BucketOrder.cut(draw(st.permutations(votes.items)), draw(shapes_of(votes.n_items)))


@pytest.mark.parametrize("metric", ["kendall", "spearman"])
@given(with_order(strict()))
@settings(max_examples=30)
def test_proposition_6_3(metric, case):
    """The distortion is the least cost of moving the ballots onto the orders that respect the buckets."""
    votes, order = case
    targets = [np.argsort(row) + 1 for row in all_orders(votes.n_items) if order.agrees_with(row)]
    costs = [METRICS[metric](ballot, target) for ballot in votes.ranks for target in targets]
    balance = np.kron(np.eye(len(votes)), np.ones(len(targets)))
    least = linprog(costs, A_eq=balance, b_eq=votes.weights / votes.n_voters).fun
    assert distortion(votes, order, metric=metric) == pytest.approx(least)
    assert wasserstein(votes, project(votes, order), metric=metric) == pytest.approx(least, abs=1e-9)
    assert wasserstein_bound(votes, project(votes, order)) == pytest.approx(distortion(votes, order))


@given(with_order(strict(3, 6)))
def test_spearman_distortion_is_formula_6_22(case):
    votes, order = case
    n, level, total = votes.n_items, order.ranks(votes.items), 0

    def p(i, j, k):
        ranks = votes.ranks
        return np.average((ranks[:, i] < ranks[:, j]) & (ranks[:, j] < ranks[:, k]), weights=votes.weights)

    for a, b, c in combinations(order.items, 3):
        if level[a] < level[b] < level[c]:
            total += (n + 1) * p(c, b, a) + n * (p(b, c, a) + p(c, a, b)) + p(b, a, c) + p(a, c, b)
        elif level[a] < level[b]:
            total += n * (p(b, c, a) + p(c, b, a)) + p(b, a, c) + p(c, a, b)
        elif level[b] < level[c]:
            total += n * (p(c, a, b) + p(c, b, a)) + p(a, c, b) + p(b, c, a)
    assert distortion(votes, order, metric="spearman") == pytest.approx(2 * total / (n - 2))


@given(st.integers(0, 999), shapes_of(6))
def test_corollary_6_4(seed, shape):
    votes = noisy(15, 6, 0.4, seed)
    consensus = rw.kemeny(votes)
    assume(BucketOrder(consensus.order).agrees_with(votes))
    order = BucketOrder.cut(consensus.order, shape)
    assert consensus.cost / 15 == pytest.approx(
        rw.kemeny(project(votes, order)).cost / 15 + distortion(votes, order)
    )


@given(with_order(profiles()))
def test_projection_keeps_the_marginals_and_removes_the_rest(case):
    votes, order = case
    projected, level = project(votes, order), order.ranks(votes.items)
    assert not projected.pairwise().wins[level[:, None] > level].any()
    for bucket, before, after in zip(
        order, marginals(votes, order), marginals(projected, order), strict=True
    ):
        assert before == after
        assert before.items == bucket
        assert np.array_equal(before.pairwise().wins, votes.pairwise().wins[np.ix_(bucket, bucket)])


@pytest.mark.parametrize("metric", METRICS)
@given(st.integers(1, 5).flatmap(lambda n: st.tuples(strict(n, n), strict(n, n))))
@settings(max_examples=30)
def test_wasserstein_and_its_bounds(metric, samples):
    a, b = samples
    costs = [METRICS[metric](x, y) for x in a.ranks for y in b.ranks]
    balance = np.vstack([np.kron(np.eye(len(a)), np.ones(len(b))), np.kron(np.ones(len(a)), np.eye(len(b)))])
    least = linprog(costs, A_eq=balance, b_eq=[*a.weights / a.n_voters, *b.weights / b.n_voters]).fun
    reordered = rw.Rankings.from_ranks(b.ranks[:, ::-1], items=b.items[::-1], weights=b.weights)
    assert wasserstein(a, reordered, metric=metric) == pytest.approx(least, abs=1e-9)
    assert wasserstein_bound(a, reordered, metric=metric) == pytest.approx(
        wasserstein_bound(a, b, metric=metric)
    )
    assert wasserstein_bound(a, b, metric=metric) <= least + 1e-9
    if metric != "spearman":
        assert wasserstein_bound(a, b[0], metric=metric) == pytest.approx(wasserstein(a, b[0], metric=metric))


def test_the_triplet_bound_is_lemma_6_12():
    a, b = uniform(9, 5, 0), uniform(7, 5, 1)

    def p(votes, i, j, k):
        return np.mean((votes.ranks[:, i] < votes.ranks[:, j]) & (votes.ranks[:, j] < votes.ranks[:, k]))

    terms = [sum(max(p(a, *o), p(b, *o)) for o in permutations(t)) - 1 for t in combinations(range(5), 3)]
    assert wasserstein_bound(a, b, metric="spearman") == pytest.approx(2 / 3 * sum(terms))


def test_equal_samples_are_an_assignment():
    a, b = uniform(150, 8, 0), noisy(150, 8, 0.5, 1)
    costs = rw.distances.matrix(a.ranks, b.ranks)
    assert wasserstein(a, b) == pytest.approx(costs[linear_sum_assignment(costs)].mean())


def test_distortion_needs_no_search_limit():
    votes = rw.Rankings.from_orders([range(2001), range(2000, -1, -1)], weights=[3, 1])
    assert distortion(votes, [range(1), range(1, 2001)]) == 500


def test_ties_and_pairs_never_compared_count_half():
    assert distortion(rw.Rankings.from_orders([[{"a", "b"}]]), ["a", "b"]) == 0.5
    assert distortion(ballots("A", "B", unranked="unknown"), ["A", "B"]) == 0.5


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: distortion(SUSHI, [range(1, 11)], metric="spearman"), TypeError, "ballots themselves"),
        (lambda: distortion(SUSHI, [range(1, 11)], metric="cayley"), ValueError, "metric"),
        (lambda: wasserstein(ballots("ABC", "A", unranked="last"), ballots("ABC")), ValueError, "ballot 2"),
        (
            lambda: wasserstein(ballots("ABC", "AB", unranked="unknown"), ballots("ABC")),
            ValueError,
            "ballot 2",
        ),
        (lambda: wasserstein(ballots("AB"), ballots("AC")), ValueError, "'B'"),
        (lambda: wasserstein(uniform(1200, 9), uniform(2, 9)), ValueError, "wasserstein_bound"),
    ],
)
def test_bad_input_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        call()
