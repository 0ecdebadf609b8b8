import graphlib
import itertools
import pickle

import numpy as np
import pytest
from scipy import sparse

import rankwise as rw

ARCS = [("a", "b", 2), ("b", "c", 3), ("c", "a", 1), ("c", "a", 2), ("c", "c", 5), ("d", "a", 1)]


def test_against_brute_force_with_loops_and_parallel_arcs():
    for seed in range(200):
        random = np.random.default_rng(seed)
        ends = random.integers(0, 6, (14, 2))
        weights = [random.integers(0, 4, 14), random.integers(0, 40, 14) / 10, random.random(14)][seed % 3]
        found = rw.feedback_arcs(ends, weight=weights)
        ranks = np.array(list(itertools.permutations(range(6))))
        least = ((ranks[:, ends[:, 0]] >= ranks[:, ends[:, 1]]) @ weights).min()
        assert found.optimal and found.cost == pytest.approx(least) == weights[found.indices].sum()
        assert found.arcs == tuple(map(tuple, ends[found.indices].tolist()))
        sorter = graphlib.TopologicalSorter()
        for tail, head in np.delete(ends, found.indices, axis=0).tolist():
            sorter.add(head, tail)
            assert found.order.index(tail) < found.order.index(head)
        sorter.prepare()


def test_a_list_and_a_matrix():
    found = rw.feedback_arcs(ARCS)
    assert (found.arcs, found.cost, found.indices.tolist()) == ((("a", "b"), ("c", "c")), 7, [0, 4])
    assert pickle.loads(pickle.dumps(found)) == found and "2 arcs to remove" in str(found)
    tails, heads, weights = zip(*[(ord(a) - 97, ord(b) - 97, weight) for a, b, weight in ARCS], strict=True)
    assert rw.feedback_arcs(sparse.coo_array((weights, (tails, heads)), (5, 5))).arcs == ((0, 1), (2, 2))
    assert rw.feedback_arcs(arc[:2] for arc in ARCS).cost == 2
    assert rw.feedback_arcs([]).optimal and rw.feedback_arcs([]).arcs == ()


def networkx_graph(directed):
    networkx = pytest.importorskip("networkx")
    graph = networkx.MultiDiGraph() if directed else networkx.Graph()
    graph.add_weighted_edges_from(ARCS)
    return graph


def igraph_graph(directed):
    return pytest.importorskip("igraph").Graph.TupleList(ARCS, directed=directed, weights=True)


def rustworkx_graph(directed):
    rustworkx = pytest.importorskip("rustworkx")
    graph = rustworkx.PyDiGraph() if directed else rustworkx.PyGraph()
    nodes = dict(zip("xabcd", graph.add_nodes_from("xabcd"), strict=True))
    graph.remove_node(nodes["x"])
    graph.add_edges_from([(nodes[tail], nodes[head], {"weight": weight}) for tail, head, weight in ARCS])
    return graph


@pytest.mark.parametrize(
    ("make", "names"), [(networkx_graph, "abc"), (igraph_graph, "abc"), (rustworkx_graph, (1, 2, 3))]
)
def test_the_graphs_of_other_libraries(make, names):
    a, b, c = names
    for weight in ("weight", lambda data: data["weight"]):
        found = rw.feedback_arcs(make(True), weight=weight)
        assert (found.arcs, found.cost) == (((a, b), (c, c)), 7)
    assert rw.feedback_arcs(make(True)).cost == 2
    with pytest.raises(ValueError, match="no attribute 'length'"):
        rw.feedback_arcs(make(True), weight="length")
    with pytest.raises(TypeError, match="undirected"):
        rw.feedback_arcs(make(False))


@pytest.mark.parametrize(
    ("graph", "weight", "reason"),
    [
        (np.eye(3), None, "square array"),
        (["ab", "ba"], None, "arc 0 is 'ab'"),
        ({"a": "b"}, None, "graph is a dict"),
        ([("a", "b"), ("b", "a", 2)], None, "only one of arcs 0 and 1"),
        ([("a", "b"), ("b", None)], None, "arc 1 has a blank end"),
        ([(["a"], "b")], None, "hashable"),
        ([("a", "b", -1)], None, "at least 0"),
        ([("a", "b", float("nan"))], None, "finite"),
        ([("a", "b")], [1, 2], "one weight per arc"),
        ([("a", "b")], "weight", "no edge attributes"),
        (ARCS, [1] * 6, "weights already"),
        (sparse.csr_array((2, 3)), None, "square"),
    ],
)
def test_bad_graphs_are_refused(graph, weight, reason):
    with pytest.raises((TypeError, ValueError), match=reason):
        rw.feedback_arcs(graph, weight=weight)


def test_a_heavy_chain_with_many_light_arcs_back_is_reduced_without_moving_them_all_each_time():
    n, random = 30_000, np.random.default_rng(0)
    back = np.column_stack([np.full(n - 2, n - 1), np.arange(n - 2)])
    arcs = np.concatenate([np.column_stack([np.arange(n - 1), np.arange(1, n)]), back])
    weights = np.concatenate([np.full(n - 1, 10 * n), np.ones(n - 2, dtype=int)])
    for names in (np.arange(n), np.arange(n)[::-1], random.permutation(n)):
        assert rw.feedback_arcs(names[arcs], weight=weights).cost == n - 2
