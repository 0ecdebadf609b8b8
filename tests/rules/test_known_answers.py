"""Published values, and small inputs on which other tools go wrong."""

import pickle

import numpy as np
import pytest

import rankwise as rw
from oracles import SUSHI, ballots, swaps, uniform
from rankwise.rules import METHODS, NotApplicable
from rankwise.rules.majority import pseudo_median

INFORMED = [method for method in METHODS if method not in ("pick_a_random", "positional")]


def word(result):
    return "".join(result.order)


@pytest.mark.parametrize(
    ("method", "order", "cosine", "k_min", "radius", "cost"),
    [
        ("kemeny", (7, 2, 5, 10, 1, 4, 3, 8, 6, 9), 0.8224, 14, 0, 76_948),
        ("copeland", (7, 2, 5, 10, 1, 4, 3, 8, 6, 9), 0.8224, 14, 0, 76_948),
        ("quicksort", (7, 2, 5, 10, 1, 4, 3, 8, 6, 9), 0.8224, 14, 0, 76_948),
        ("borda", (7, 2, 10, 5, 1, 4, 8, 3, 6, 9), 0.8204, 14, 2, 77_036),
    ],
)
def test_table_4_1(method, order, cosine, k_min, radius, cost):
    table = rw.compare(SUSHI)
    row = table[method]
    assert (row.order, round(row.cosine, 4), row.k_min, row.radius) == (order, cosine, k_min, radius)
    assert (row.cost, row.excess, row.distance) == (cost, cost - 76_948, swaps(order, table.consensus.order))


def test_compare_says_what_it_left_out():
    table = rw.compare(SUSHI)
    assert {row.method for row in table.rows} | set(table.skipped) == set(METHODS) - {"positional"}
    assert "ballots" in table.skipped["plurality"]
    assert "plurality" in str(table)
    assert [row.cost for row in table.rows] == sorted(row.cost for row in table.rows)
    with pytest.raises(KeyError, match="left out"):
        table["plurality"]
    assert set(rw.compare(ballots("ABC", "BC", unranked="unknown")).skipped) == {
        "lehmer_mode",
        "lehmer_median",
    }


def test_compare_never_calls_an_unproved_order_the_optimum():
    table = rw.compare(uniform(5, 200), ["borda", "kemeny"], time_limit=0)
    assert "may not be optimal" in str(table)
    assert "not proved" in str(table["kemeny"].result)


def test_compare_takes_only_the_consensus_of_its_data():
    best = rw.kemeny(SUSHI)
    assert rw.compare(SUSHI, ["borda"], consensus=best).consensus is best
    with pytest.raises(ValueError, match="same data"):
        rw.compare(ballots("AB"), consensus=best)


def test_kemeny_against_borda():
    votes = ballots("ABC", "BCA", weights=[3, 2])
    best = rw.aggregate(votes, "kemeny")
    assert (word(best), best.cost, best.tie_broken) == ("ABC", 4, False)
    assert rw.aggregate(votes, "borda").order[0] == "B"


@pytest.mark.parametrize("method", INFORMED)
def test_every_rule_points_the_same_way(method):
    result = rw.aggregate(ballots("CADB", "CADB", "CADB"), method)
    assert (word(result), result.cost, result.ranks.tolist()) == ("CADB", 0, [2, 4, 1, 3])
    assert (np.diff(result.scores[np.argsort(result.ranks)]) <= 0).all()
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize("method", [method for method in INFORMED if method not in ("pick_a_perm",)])
def test_a_broken_tie_is_reported(method):
    result = rw.aggregate(ballots("XY", "YX"), method)
    assert result.tie_broken
    assert "tie was broken" in str(result)


@pytest.mark.parametrize("method", ["kemeny", "ranked_pairs", "schulze", "footrule", "local_kemeny", "mc4"])
def test_a_cycle_is_reported_as_a_tie(method):
    assert rw.aggregate(ballots("ABC", "BCA", "CAB"), method).tie_broken


@pytest.mark.parametrize("method", [method for method in INFORMED if method not in ("pick_a_perm",)])
def test_ties_on_ballots_are_not_broken_by_file_order(method):
    votes = rw.Rankings.from_orders([[{"A", "B"}, "C"], ["B", "A", "C"]], weights=[2, 1])
    result = rw.aggregate(votes, method)
    assert result.order[0] == "B"


@pytest.mark.parametrize("method", sorted(set(INFORMED) - {"pick_a_perm", "lehmer_mode", "lehmer_median"}))
def test_missing_is_not_worst(method):
    result = rw.aggregate(ballots("ABC", "BC", "BC", unranked="unknown"), method)
    assert (word(result), result.cost) == ("ABC", 0)


@pytest.mark.parametrize("method", ["borda", "copeland", "schulze", "reciprocal_rank", "plackett_luce"])
def test_top_k_ballots(method):
    votes = ballots("BC", "A", weights=[9, 1], items=list("ABCD"), unranked="last")
    assert word(rw.aggregate(votes, method)) == "BCAD"


def test_scores_with_a_gap():
    votes = rw.Rankings.from_scores([[90, 80], [40, np.nan]], higher_is_better=True, items=["A", "B"])
    assert word(rw.aggregate(votes, "borda")) == "AB"


def test_real_weights():
    result = rw.aggregate(ballots("ABC", "ACB", "CBA", weights=[1, 1, 2.5]), "kemeny")
    assert (word(result), result.cost) == ("CBA", 5)
    thirds = ballots("AB", "AB", "AB", "BA", weights=[1 / 3, 1 / 3, 1 / 3, 1])
    assert all(rw.aggregate(thirds, method).tie_broken for method in ("copeland", "borda", "schulze"))


def test_pseudo_median_of_a_batch():
    transitive, cyclic = [[0, 1, 1], [-1, 0, 5], [-1, -5, 0]], [[0, 1, -1], [-1, 0, 5], [1, -5, 0]]
    assert pseudo_median([[transitive, cyclic]]).tolist() == [[[1, 2, 3], [2, 1, 3]]]


def test_random_picks_follow_their_laws():
    votes = ballots("ABC", "CBA", weights=[3, 1])
    picked = [word(rw.aggregate(votes, "pick_a_perm", random_state=seed)) for seed in range(400)]
    assert set(picked) == {"ABC", "CBA"}
    assert 265 < picked.count("ABC") < 335
    assert len({rw.aggregate(votes, "pick-a-random", random_state=seed).order for seed in range(60)}) == 6


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"positional"}))
def test_data_with_nothing_to_say(method):
    assert rw.aggregate(ballots("A"), method).order == ("A",)
    for unranked in ("last",) if method.startswith("lehmer") else ("last", "unknown"):
        result = rw.aggregate(ballots("", "", items=list("ABC"), unranked=unranked), method)
        assert (sorted(result.order), result.cost) == (list("ABC"), 0)
        assert result.tie_broken or method == "pick_a_random"


@pytest.mark.parametrize(
    ("method", "options", "error", "message"),
    [
        ("bord", {}, ValueError, "one of"),
        ("borda", {"k": 2}, TypeError, "k_approval"),
        ("k_approval", {"k": 0}, ValueError, "at least 1"),
        ("positional", {}, TypeError, "points="),
        ("positional", {"points": [1, 2]}, ValueError, "never rise"),
        ("positional", {"points": [np.nan]}, ValueError, "finite"),
        ("positional", {"points": [4, 3, 2, 1]}, ValueError, "up to 3"),
        ("mc4", {"damping": 1}, ValueError, "between"),
        ("local_kemeny", {"start": ["A"]}, ValueError, "leaves out"),
    ],
)
def test_bad_options(method, options, error, message):
    with pytest.raises(error, match=message):
        rw.aggregate(ballots("ABC"), method, **options)


def test_bad_data():
    with pytest.raises(TypeError, match="from_orders"):
        rw.aggregate(np.array([[1, 2]]), "borda")
    with pytest.raises(TypeError, match="ballots themselves"):
        rw.aggregate(SUSHI, "plurality")


def test_rules_that_read_places_take_more_items_than_pairs_can():
    votes = rw.Rankings.from_orders([[7, 3], [7]], items=range(50_000), unranked="last")
    assert rw.aggregate(votes, "reciprocal_rank").order[:3] == (7, 3, 0)
    assert "tie" in repr(rw.aggregate(votes, "median_rank"))
    with pytest.raises(NotApplicable, match="limit"):
        rw.aggregate(votes, "schulze")
