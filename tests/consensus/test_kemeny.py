import csv
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, sparse

import rankwise as rw
from oracles import SUSHI, all_costs, all_orders, ballots, brute_force, profiles, swaps, uniform


def noise(n, seed, top=100):
    return rw.Pairwise(np.random.default_rng(seed).integers(0, top, (n, n)))


def integer_program(wins, radius=None):
    """The least cost by HiGHS at zero gap, optionally within a radius of 0, 1, 2, ..."""
    upper = np.triu_indices(len(wins), 1)
    column = np.zeros(wins.shape, dtype=int)
    column[upper] = range(len(upper[0]))
    i, j, k = np.array(list(combinations(range(len(wins)), 3))).T
    pick = sparse.identity(len(upper[0]), format="csr")
    rows = [optimize.LinearConstraint(pick[column[i, j]] + pick[column[j, k]] - pick[column[i, k]], 0, 1)]
    if radius is not None:
        rows.append(optimize.LinearConstraint(np.ones(len(upper[0])), 0, radius))
    margins = (wins - wins.T)[upper]
    result = optimize.milp(
        margins, constraints=rows, integrality=1, bounds=(0, 1), options={"mip_rel_gap": 0}
    )
    assert result.success
    return wins.T[upper].sum() + margins @ result.x.round().astype(int)


@settings(max_examples=200)
@given(profiles(max_items=8), st.booleans())
def test_against_brute_force(votes, certify):
    """Small components go to the subset solver, unless a certificate sends them to the search."""
    best = rw.kemeny(votes, certify=certify)
    cost, optima = brute_force(votes.pairwise().wins)
    assert best.optimal and best.cost == best.lower_bound == cost
    assert list(best.order) in optima.tolist()
    assert best.unique == (len(optima) == 1)
    assert [best.order[rank - 1] for rank in best.ranks] == list(best.items)
    if certify:
        assert rw.verify(votes, best.certificate) == cost


@given(profiles(), st.data(), st.sampled_from([3, 0.25, 0.1, 10**9, np.pi]))
def test_relabelling_and_scaling_change_nothing(votes, data, factor):
    shuffle = data.draw(st.permutations(votes.items))
    weights = np.round(votes.weights * factor, 12) if factor < 1 else votes.weights * factor
    other = rw.Rankings.from_ranks(
        votes.ranks[:, shuffle], items=shuffle, weights=weights, unranked=votes.unranked
    )
    best, scaled = rw.kemeny(votes), rw.kemeny(other)
    assert scaled.optimal and scaled.cost == pytest.approx(best.cost * factor)
    assert votes.pairwise().cost(scaled.order) == best.cost


def paley(n):
    gaps = np.subtract.outer(range(n), range(n)) % n
    return rw.Pairwise(np.isin(gaps, np.arange(1, n) ** 2 % n))


@pytest.mark.parametrize(("n", "density"), [(15, 1), (18, 1), (21, 1), (25, 0.5), (30, 0.35), (40, 0.2)])
def test_instances_that_branch_against_highs(n, density):
    """Draws weighted tournaments, some pairs left out, until one needs branching."""
    random = np.random.default_rng(n)
    for _ in range(20_000):
        margins = np.triu(random.choice([-1, 1], (n, n)) * random.integers(8, 12, (n, n)), 1)
        margins *= random.random((n, n)) < density
        pairs = rw.Pairwise(np.maximum(margins - margins.T, 0))
        if (best := rw.kemeny(pairs)).effort.nodes > 2:
            break
    assert best.optimal and best.effort.nodes > 2
    assert best.cost == pairs.cost(best.order) == integer_program(pairs.wins)
    assert rw.verify(pairs, rw.kemeny(pairs, certify=True).certificate) == best.cost


def test_a_paley_tournament_has_its_published_value():
    assert rw.kemeny(paley(19), n_jobs=2).cost == 171 - 107


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("kind", ["huge", "near ties", "many magnitudes", "real"])
def test_awkward_weights_are_proved(kind, seed):
    random = np.random.default_rng(seed)
    shape = (20, 20)
    pairs = rw.Pairwise(
        {
            "huge": random.integers(0, 2**52, shape),
            "near ties": random.integers(0, 3, shape) * 10**9 + random.integers(0, 3, shape),
            "many magnitudes": (10 ** random.uniform(0, 12, shape)).astype(int),
            "real": random.random(shape),
        }[kind]
    )
    best = rw.kemeny(pairs, certify=True)
    assert best.optimal and (best.tolerance > 0) == (kind == "real")
    assert (
        rw.verify(pairs, best.certificate)
        == best.cost
        == pytest.approx(rw.kemeny(pairs).cost, abs=best.tolerance)
    )


@given(profiles(max_items=6), st.data(), st.integers(0, 8))
def test_within_a_ball_against_brute_force(votes, data, radius):
    center = data.draw(st.permutations(votes.items))
    costs = all_costs(votes.pairwise().wins)
    inside = costs[[swaps(order, center) <= radius for order in all_orders(votes.n_items)]].min()
    best = rw.kemeny(votes, center=center, radius=radius)
    assert best.cost == best.lower_bound_in_ball == inside and swaps(best.order, center) <= radius
    assert best.status == ("optimal" if inside == costs.min() else "optimal_in_ball")
    assert best.lower_bound <= costs.min()


@pytest.mark.parametrize("radius", [1, 6, 20, 45])
def test_within_a_ball_against_highs(radius):
    pairs = noise(16, radius)
    best = rw.kemeny(pairs, center=pairs.items, radius=radius)
    assert best.cost == best.lower_bound_in_ball == integer_program(pairs.wins, radius)
    assert swaps(best.order, pairs.items) <= radius


def test_an_optimal_centre_is_kept():
    for center in ("ABC", "BCA", "CAB"):
        assert rw.kemeny(ballots("ABC", "BCA", "CAB"), center=list(center)).order == tuple(center)


def test_threads_do_not_change_the_answer():
    pairs = noise(46, 1, top=3)
    one, two = (rw.kemeny(pairs, n_jobs=jobs) for jobs in (1, 2))
    assert one == two and one.effort == two.effort and one.effort.nodes > 10


@pytest.mark.parametrize(
    ("votes", "order", "cost"),
    [
        (ballots(*["ONMLKJIHGFEDCBA"] * 3), "ONMLKJIHGFEDCBA", 0),
        (rw.Rankings.from_orders([[{"A", "B"}, "C"], list("BAC")], weights=[2, 1]), "BAC", 0),
        (ballots("BC", "A", items=list("ABCD"), weights=[9, 1], unranked="last"), "BCAD", 2),
        (ballots("ABC", "BC", "BC", unranked="unknown"), "ABC", 0),
        (rw.Rankings.from_scores([[80, 90], [None, 40]], higher_is_better=True, items=list("BA")), "AB", 0),
        (ballots("ABC", "ACB", "CBA", weights=[1, 1, 2.5]), "CBA", 5),
        (ballots("ABC", "BCA", weights=[3, 2]), "ABC", 4),
        (ballots("A"), "A", 0),
        (ballots("BA"), "BA", 0),
        (SUSHI, (7, 2, 5, 10, 1, 4, 3, 8, 6, 9), 76_948),
    ],
)
def test_known_answers(votes, order, cost):
    best = rw.kemeny(votes)
    assert (best.order, best.cost, best.optimal, best.unique) == (tuple(order), cost, True, True)
    assert "proved optimal" in str(best)


@pytest.mark.parametrize(
    "votes", [ballots("XY", "YX"), ballots("ABC", "BCA", "CAB"), rw.Rankings.from_ranks(np.ones((2, 300)))]
)
def test_a_broken_tie_is_reported(votes):
    best = rw.kemeny(votes)
    assert best.optimal and best.unique is False and "a tie was broken" in str(best)


def test_the_built_in_data():
    goals = rw.datasets.political_goals()
    assert goals.n_voters == 2242 and rw.kemeny(goals).ranks.tolist() == [2, 3, 1, 4]
    assert rw.kemeny(rw.datasets.generated_leaderboard()).optimal


@pytest.mark.parametrize("limit", [0, 0.2])
def test_a_time_limit_returns_an_order_and_a_bound(limit):
    votes = uniform(5, 300)
    best = rw.kemeny(votes, time_limit=limit, certify=True)
    assert best.status == "time_limit" and not best.optimal and best.certificate is None
    assert 0 < best.lower_bound < best.cost == votes.pairwise().cost(best.order)
    assert "not proved" in str(best)


@pytest.mark.parametrize(
    "options",
    [
        {"time_limit": -1},
        {"time_limit": np.nan},
        {"n_jobs": 0},
        {"radius": 2},
        {"center": [1, 1]},
        {"random_state": -1},
    ],
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        rw.kemeny(SUSHI, **options)


@pytest.mark.parametrize(
    ("folder", "suites", "step"), [("preflib", {"preflib"}, 4), ("lolib", {"IO", "MB"}, 5)]
)
def test_published_optima(data_dir, folder, suites, step):
    with open(data_dir / folder / "optima.csv") as table:
        rows = [row for row in csv.DictReader(table) if row["suite"] in suites and row["proved"] == "true"]
    assert rows
    for row in rows[::step]:
        best = rw.kemeny(rw.read(data_dir / folder / row["file"], unranked="unknown"))
        assert (best.optimal, best.cost) == (True, int(row["cost"])), row["file"]
