"""One contract for every result."""

import pickle

import numpy as np
import pytest

import rankwise as rw
from oracles import uniform
from rankwise import _core
from rankwise._results import Result

SEARCHES = {
    "rank": rw.rank,
    "kemeny": rw.kemeny,
    "kemeny_all": rw.kemeny_all,
    "aggregate kemeny": lambda votes: rw.aggregate(votes, "kemeny"),
    "tiers": rw.buckets.tiers,
    "best": lambda votes: rw.buckets.best(votes, n_buckets=3),
}
ORDERS = {
    **SEARCHES,
    "aggregate": lambda votes: rw.aggregate(votes, "borda"),
    "bootstrap": lambda votes: rw.stats.bootstrap(votes, n_resamples=20),
    "agglomerate": rw.buckets.agglomerate,
    "select": lambda votes: rw.buckets.select(votes, shapes=[(2, votes.n_items - 2)], n_draws=5),
    **{
        name: getattr(rw.models, name).fit
        for name in ("BradleyTerry", "PlackettLuce", "Thurstone", "Mallows", "GeneralizedMallows")
    },
}
RESULTS = {
    **ORDERS,
    "compare": rw.compare,
    "explain": lambda votes: rw.explain(votes, votes.items[0]),
    "feedback_arcs": lambda votes: rw.feedback_arcs([order[:2] for order in votes.orders]),
    "frontier": rw.buckets.frontier,
    "distance_bound": lambda votes: rw.distance_bound(votes, votes.items),
    "transitivity": rw.stats.transitivity,
    "rademacher": lambda votes: rw.buckets.rademacher(votes, (2, votes.n_items - 2), n_draws=5),
    "uniformity": lambda votes: rw.buckets.uniformity(votes, [votes.items[:3], votes.items[3:]]),
    "BucketDistribution": lambda votes: rw.models.BucketDistribution.fit(votes, n_buckets=2),
}
TAKERS = {
    "cost": lambda votes, order: votes.pairwise().cost(order),
    "center": lambda votes, order: rw.kemeny(votes, center=order, radius=1).order,
    "compare": lambda votes, order: rw.compare(votes, ["borda"], consensus=order)["borda"].distance,
    "bootstrap": lambda votes, order: rw.stats.bootstrap(votes, n_resamples=5, consensus=order).order,
    "kemeny_all": lambda votes, order: rw.kemeny_all(votes, consensus=order).cost,
    "frontier": lambda votes, order: rw.buckets.frontier(votes, consensus=order).shapes,
    "start": lambda votes, order: rw.aggregate(votes, "local_kemeny", start=order).order,
    "distance_bound": rw.distance_bound,
    "risk": rw.stats.risk,
    "cut": lambda votes, order: rw.buckets.BucketOrder.cut(order, (2, 5)),
    "Mallows": lambda votes, order: rw.models.Mallows(order, 0.5),
    "Mallows.fit": lambda votes, order: rw.models.Mallows.fit(votes, center=order),
}


def leaves(kind):
    return {leaf for sub in kind.__subclasses__() for leaf in leaves(sub)} or {kind}


def test_every_type_of_result_is_tried():
    tried = {type(make(uniform(12, 7))) for make in RESULTS.values()}
    assert {kind for kind in leaves(Result) if ".learn." not in kind.__module__} == tried


@pytest.mark.parametrize("name", RESULTS)
def test_results_compare_by_value_and_pickle(name):
    found = RESULTS[name](uniform(12, 7))
    assert found == RESULTS[name](uniform(12, 7)) == pickle.loads(pickle.dumps(found))
    assert found != RESULTS[name](uniform(13, 8, seed=1))
    assert pickle.loads(pickle.dumps(rw.Interrupted(found))).result == found


@pytest.mark.parametrize("name", RESULTS)
def test_printing_neither_searches_nor_counts(name, monkeypatch):
    found = RESULTS[name](uniform(5, 19))
    for module, function in [
        ("kemeny", "solve"),
        ("optima", "is_unique"),
        ("optima", "survey"),
        ("ballots", "count_pairs"),
    ]:
        monkeypatch.setattr(getattr(_core, module), function, None)
    assert str(found).split()[0] in repr(found)
    assert "<table>" in found._repr_html_()


@pytest.mark.parametrize("name", ORDERS)
def test_items_order_and_ranks_agree(name):
    found = ORDERS[name](votes := uniform(12, 7))
    assert found.items == votes.items
    ranks = found.ranks[found.orders.index(found.order)] if name == "kemeny_all" else found.ranks
    buckets = (
        found.order if isinstance(found.order, rw.buckets.BucketOrder) else [[item] for item in found.order]
    )
    assert np.array_equal(ranks, rw.buckets.BucketOrder(buckets).ranks(votes.items))


@pytest.mark.parametrize("name", SEARCHES)
def test_searches_say_what_they_proved(name):
    found = SEARCHES[name](uniform(12, 7))
    assert (found.optimal, found.gap, found.lower_bound) == (True, 0, found.cost)
    assert found.status in ("optimal", "complete")


@pytest.mark.parametrize("taker", TAKERS)
@pytest.mark.parametrize("name", ["rank", "kemeny", "kemeny_all", "aggregate", "bootstrap", "PlackettLuce"])
def test_a_result_stands_for_its_order(name, taker):
    found = ORDERS[name](votes := uniform(12, 7))
    assert TAKERS[taker](votes, found) == TAKERS[taker](votes, list(found.order))


def test_a_rule_on_ballots_is_costed_and_printed_without_counting_pairs(monkeypatch):
    random = np.random.default_rng(0)
    ranks = np.where(random.random((9, 40)) < 0.5, random.integers(9, size=(9, 40)), np.nan)
    for unranked in "last", "unknown":
        votes = rw.Rankings.from_ranks(ranks, weights=random.integers(1, 9, 9) / 4, unranked=unranked)
        found = rw.aggregate(votes, "reciprocal_rank")
        assert found.cost == votes.pairwise().cost(found)
    monkeypatch.setattr(_core.ballots, "count_pairs", None)
    assert "reciprocal_rank, cost" in repr(rw.aggregate(uniform(3, 20_000), "reciprocal_rank"))
