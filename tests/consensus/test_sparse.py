"""The sparse solver through `kemeny`: against igraph, the dense solver and the checker."""

import json

import numpy as np
import pytest

import rankwise as rw
from oracles import all_orders
from rankwise.consensus import checker
from rankwise.data.counts import SparseCounts
from rankwise.data.pairwise import counts_of


def battles(n, count, seed, weighted=False):
    random = np.random.default_rng(seed)
    winners = random.integers(0, n, count)
    losers = (winners + random.integers(1, n, count)) % n
    weights = random.integers(1, 9, count) if weighted else None
    return rw.Pairwise.from_comparisons(winners, losers, weights=weights)


def test_costs_match_igraph():
    igraph = pytest.importorskip("igraph")
    for seed in range(300):
        n = 15 + seed % 40
        pairs = battles(n, int(n * (1.3 + seed % 7 / 4)), seed, weighted=seed % 2)
        weights = pairs.wins[pairs.wins > 0]
        graph = igraph.Graph(pairs.n_items, np.argwhere(pairs.wins).tolist(), directed=True)
        least = weights[graph.feedback_arc_set(weights.tolist(), method="ip")].sum()
        best = rw.kemeny(pairs)
        assert best.optimal and best.cost == pairs.cost(best.order) == least


def test_listed_counts_need_no_matrix_and_agree_with_one():
    pairs = battles(900, 1300, 0, weighted=True)
    best, certified = rw.kemeny(pairs), rw.kemeny(pairs, certify=True)
    assert rw.verify(pairs, certified.certificate) == best.cost == pairs.cost(best.order)
    assert best.optimal and best.unique is False
    assert isinstance(counts_of(pairs), SparseCounts) and "_dense" not in vars(counts_of(pairs))
    table = rw.Pairwise(pairs.wins, items=pairs.items)
    assert rw.kemeny(table).order == best.order
    assert rw.verify(table, certified.certificate) == best.cost


def test_more_items_than_a_matrix_holds():
    n = 70_000
    ring = rw.Pairwise.from_comparisons(np.arange(n), (np.arange(n) + 1) % n, weights=np.arange(n) % 1000 + 3)
    best = rw.kemeny(ring)
    assert best.optimal and best.cost == ring.cost(best.order) == 3


def test_the_answer_depends_on_neither_threads_nor_the_order_of_the_rows():
    random = np.random.default_rng(1)
    arcs = random.integers(0, 700, (1300, 2))
    arcs = arcs[arcs[:, 0] != arcs[:, 1]]
    one = rw.kemeny(rw.Pairwise.from_comparisons(*arcs.T), n_jobs=1)
    two = rw.kemeny(rw.Pairwise.from_comparisons(*random.permutation(arcs).T), n_jobs=2)
    assert one.optimal and (one.order, one.effort) == (two.order, two.effort)


@pytest.mark.parametrize("limit", [0, 0.3])
def test_a_time_limit_keeps_a_true_cost_and_never_loses_to_the_centre(limit):
    pairs = battles(2000, 9000, 2)
    first = rw.kemeny(pairs, time_limit=0.3)
    best = rw.kemeny(pairs, time_limit=limit, center=first)
    assert best.status == "time_limit"
    assert best.lower_bound < best.cost == pairs.cost(best.order) <= first.cost


def test_certificates_with_branches_and_cuts_verify_and_forgeries_do_not():
    branches = cuts = 0
    for seed in range(12):
        pairs = battles(60, 420, seed, weighted=seed % 2)
        document = rw.kemeny(pairs, certify=True).certificate.document
        assert rw.verify(pairs, rw.Certificate.from_json(json.dumps(document))) == rw.kemeny(pairs).cost
        tree = document["parts"][0]["tree"]
        branches += len(tree) > 1
        cuts += any(len(row["groups"]) > 1 for node in tree for row in node.get("rows", ()))
    assert branches and cuts
    for row, reason in [
        ({"weight": 10**30, "groups": [[0, 1, 2]]}, "bound of only"),
        ({"weight": -1, "groups": [[0, 1, 2]]}, "weight"),
        ({"weight": 1, "groups": [[0]]}, "twice"),
        ({"weight": 1, "groups": [[]]}, "empty"),
        ({"weight": 1, "groups": [[0, 1, 60]]}, "out of range"),
        ({"weight": 1, "groups": [[0, 1, 2], [0, 1, 3]]}, "odd factor"),
    ]:
        forged = json.loads(json.dumps(document))
        forged["parts"][0]["tree"][-1]["rows"].append(row)
        with pytest.raises(ValueError, match=reason):
            rw.verify(pairs, rw.Certificate(forged))


def test_every_row_that_the_checker_accepts_holds_for_every_order():
    random, ranks = np.random.default_rng(0), all_orders(5)
    for _ in range(300):
        groups = [
            random.permutation(5)[: random.integers(2, 6)].tolist() for _ in range(random.integers(1, 4))
        ]
        if len(groups) > 1:
            rows = [checker.sparse_row([group], 5)[0] for group in groups]
            odd = [pair for pair in set().union(*rows) if sum(row.get(pair, 0) for row in rows) % 2]
            groups += [[int(item) for item in random.permutation(pair)] for pair in odd]
        factors, limit = checker.sparse_row(groups, 5)
        assert (
            np.max(sum(factor * (ranks[:, a] < ranks[:, b]) for (a, b), factor in factors.items())) <= limit
        )


@pytest.mark.parametrize("seed", range(30))
def test_merging_the_twins_of_long_lists_keeps_the_optimum(seed):
    """A certified search merges nothing."""
    random = np.random.default_rng(seed)
    places = np.where(
        random.random((4, 90)) < 0.3, random.integers(0, [[99], [99], [99], [4]], (4, 90)), np.nan
    )
    votes = rw.Rankings.from_ranks(places, unranked="last")
    best = rw.kemeny(votes)
    assert best.optimal and best.cost == votes.pairwise().cost(best.order)
    assert best.cost == rw.verify(votes, rw.kemeny(votes, certify=True).certificate)


@pytest.mark.parametrize("limit", [0, 0.15])
def test_a_large_component_with_little_time_has_a_true_cost_and_bound(limit):
    """Three rotations of one order make a single component, of known cost."""
    places = [np.roll(np.arange(2100), shift) for shift in (0, 700, 1400)]
    pairs = rw.Rankings.from_ranks(np.array(places)).pairwise()
    best = rw.kemeny(pairs, time_limit=limit)
    assert best.lower_bound <= 4 * 700**2 <= best.cost == pairs.cost(best.order)
