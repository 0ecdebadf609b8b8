"""All optima, against brute force and a count over subsets."""

import _thread
import threading
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given

import rankwise as rw
from oracles import SUSHI, ballots, brute_force, profiles, uniform
from rankwise._job import Job
from rankwise.consensus import result


def is_unique(pairs, order, seconds):
    return result.is_unique(pairs, (), list(order), Job(2, seconds))


def check_against(data, expected, limits=(0, 1, 3, 50_000)):
    """`expected` holds every optimal order of positions."""
    pairs, ranks = data.pairwise(), expected.argsort(axis=1) + 1
    everything = set(map(tuple, expected.tolist()))
    for limit in limits:
        optima = rw.kemeny_all(data, limit=limit)
        assert len(optima.orders) == len(set(optima.orders)) == min(limit, len(expected))
        assert {*optima.orders, optima.order} <= everything
        assert optima.status == ("complete" if len(expected) <= limit else "limit")
        assert optima.cost == pytest.approx(pairs.cost(expected[0]))
        assert optima.best_ranks.tolist() == ranks.min(axis=0).tolist()
        assert optima.worst_ranks.tolist() == ranks.max(axis=0).tolist()
        assert optima.winners == tuple(np.unique(expected[:, 0]))
        assert optima.settled and optima.unique is (len(expected) == 1)
    assert is_unique(pairs, expected[-1].tolist(), None) is (len(expected) == 1)


def optima_over_subsets(wins):
    """Every optimal order, by tracing back all the ties of a dynamic programme."""
    n = len(wins)
    sets = np.arange(1 << n)
    members = (sets[:, None] >> np.arange(n)) & 1
    behind, sizes = members @ wins.T, members.sum(axis=1)
    least = np.where(sets == 0, 0, 2**62)
    for size in range(n):
        for item in range(n):
            before = sets[(sizes == size) & (members[:, item] == 0)]
            after = before | 1 << item
            least[after] = np.minimum(least[after], least[before] + behind[before, item])
    endings = [((1 << n) - 1, ())]
    for _ in range(n):
        endings = [
            (left ^ 1 << item, (item, *ending))
            for left, ending in endings
            for item in range(n)
            if left >> item & 1 and least[left ^ 1 << item] + behind[left, item] == least[left]
        ]
    return np.array([ending for _, ending in endings])


def random_wins(kind, n, seed):
    rng = np.random.default_rng(seed)
    if kind == "tournament":
        upper = np.triu(rng.integers(0, 2, (n, n)), 1)
        return upper + np.triu(1 - upper, 1).T
    if kind == "sparse":
        return rng.integers(1, 3, (n, n)) * (rng.random((n, n)) < 0.5) * (1 - np.eye(n, dtype=int))
    return uniform({"odd": 5, "even": 6}[kind], n, seed).pairwise().wins


KINDS = ["tournament", "sparse", "odd", "even"]


@given(profiles())
def test_profiles_match_brute_force(votes):
    check_against(votes, brute_force(votes.pairwise().wins)[1])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("n", "seeds"), [(5, 40), (8, 40), (12, 10), (15, 3)])
def test_cyclic_data_match_a_dynamic_programme(kind, n, seeds):
    for seed in range(seeds):
        wins = random_wins(kind, n, seed)
        check_against(rw.Pairwise(wins), optima_over_subsets(wins))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("scale", [0.1, 1 / 3, np.pi * 1e-20, 2**49])
def test_the_scale_of_the_weights_does_not_matter(kind, scale):
    for seed in range(4):
        wins = random_wins(kind, 12, seed)
        check_against(rw.Pairwise(wins * scale), optima_over_subsets(wins), limits=[50_000])


@pytest.mark.parametrize("n", [7, 13])
@pytest.mark.parametrize("scale", [10**4, 10**12])
def test_a_near_tie_is_not_a_tie(n, scale):
    for seed in range(6):
        wins = random_wins("tournament", n, seed) * scale + np.eye(n, k=3, dtype=int)
        check_against(rw.Pairwise(wins), optima_over_subsets(wins), limits=[1000])


def test_rounded_weights_still_tie():
    votes = ballots("AB", "AB", "AB", "BA", weights=[1 / 3, 1 / 3, 1 / 3, 1])
    assert rw.kemeny_all(votes).winners == ("A", "B")


def test_a_regular_tournament_has_optima_that_no_move_joins():
    steps = (np.arange(11)[:, None] - np.arange(11)) % 11
    wins = np.isin(steps, [1, 3, 4, 5, 9]).astype(int)
    check_against(rw.Pairwise(wins), optima_over_subsets(wins))


def test_a_cycle_has_three_optima():
    optima = rw.kemeny_all(ballots("ABCD", "BCAD", "CABD"))
    assert ["".join(order) for order in optima.orders] == ["ABCD", "BCAD", "CABD"]
    assert optima.ranks.tolist() == [[1, 2, 3, 4], [3, 1, 2, 4], [2, 3, 1, 4]]
    assert optima.complete and optima.open_places == [(1, 3)]
    assert str(optima).endswith("3 orders have this cost, and differ in places 1-3")
    assert "at least 2 orders have this cost" in str(rw.kemeny_all(ballots("ABC", "BCA", "CAB"), limit=2))


def test_one_optimum():
    optima = rw.kemeny_all(SUSHI)
    assert optima.orders == [(7, 2, 5, 10, 1, 4, 3, 8, 6, 9)]
    assert optima.summary() == ["cost 76,948, proved optimal", "no other order is as good"]


def test_labels_that_are_tuples_stay_whole():
    items = [(1, 2), (3, 4)]
    assert rw.kemeny_all(rw.Pairwise(np.ones((2, 2)), items=items)).orders == list(permutations(items))


def test_hundreds_of_tied_items():
    optima = rw.kemeny_all(rw.Rankings.from_ranks([range(600), range(600, 0, -1)]))
    assert (len(set(optima.orders)), optima.status, len(optima.winners)) == (1000, "limit", 600)
    assert (optima.worst_ranks == 600).all()


def test_many_separate_ties():
    optima = rw.kemeny_all(rw.Rankings.from_ranks([np.arange(400) // 2]))
    assert len(set(optima.orders)) == 1000
    assert optima.open_places == [(place, place + 1) for place in range(1, 400, 2)]


def test_a_partial_order_gives_the_places_of_its_extensions():
    wins = np.triu(np.random.default_rng(0).random((120, 120)) < 0.05, 1)
    above = np.linalg.matrix_power(wins | np.eye(120, dtype=bool), 128)
    optima = rw.kemeny_all(rw.Pairwise(wins))
    assert (optima.best_ranks == above.sum(axis=0)).all()
    assert (optima.worst_ranks == 121 - above.sum(axis=1)).all()


def test_threads_do_not_matter():
    one, two = (rw.kemeny_all(uniform(4, 30), limit=20, n_jobs=n_jobs) for n_jobs in (1, 2))
    assert (one.orders, one.to_dict()) == (two.orders, two.to_dict())


def test_an_unproved_order_is_not_listed():
    optima = rw.kemeny_all(uniform(5, 300), time_limit=0.05)
    assert (optima.status, optima.optimal, optima.unique) == ("time_limit", False, None)
    assert (optima.orders, optima.winners, len(optima.order)) == ([], (), 300)
    assert optima.lower_bound < optima.cost
    assert "no optimum was proved" in str(optima)


def test_a_search_cut_short_claims_only_what_it_saw():
    votes = rw.Rankings.from_ranks([np.arange(200) // 100])
    optima = rw.kemeny_all(votes, time_limit=0)
    assert (optima.status, optima.optimal, optima.settled) == ("time_limit", True, False)
    assert all(votes.pairwise().cost(order) == 0 for order in optima.orders)
    assert "not settled" in str(optima)


def test_uniqueness_needs_time_only_for_a_search():
    wins = np.triu(np.full((21, 21), 5), 1)
    wins[20, 0] = 6
    assert is_unique(rw.Pairwise(wins), range(21), 0) is None
    assert is_unique(rw.Pairwise(wins), range(21), None) is True
    assert is_unique(rw.Pairwise(np.ones((21, 21))), range(21), 0) is False


def test_ctrl_c_keeps_the_best_order():
    pairs, timer = uniform(5, 300).pairwise(), threading.Timer(0.3, _thread.interrupt_main)
    with pytest.raises(rw.Interrupted) as stop:
        timer.start()
        rw.kemeny_all(pairs, time_limit=60)
    assert stop.value.result.status == "interrupted"
    assert stop.value.result.cost == pairs.cost(stop.value.result.order)


def test_bad_input_is_refused():
    with pytest.raises(TypeError, match="from_orders"):
        rw.kemeny_all([[1, 2], [2, 1]])
    with pytest.raises(ValueError, match="limit must be at most 1,000,000"):
        rw.kemeny_all(SUSHI, limit=10**12)
    with pytest.raises(TypeError, match="limit must be a whole number"):
        rw.kemeny_all(SUSHI, limit=None)
