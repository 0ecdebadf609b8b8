"""Distances against their definitions, SciPy, and the inequalities between them."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import rankwise as rw
from oracles import ballots
from rankwise import distances as d
from rankwise.distances.metrics import METRICS

WITH_TIES = [name for name in METRICS if name not in ("cayley", "ulam")]


def by_definition(metric, a, b, penalty=0.5):
    shared = ~(np.isnan(a) | np.isnan(b))
    a, b = stats.rankdata(a[shared]), stats.rankdata(b[shared])
    x, y = (np.sign(ranks[:, None] - ranks)[np.triu_indices(len(a), 1)] for ranks in (a, b))
    with np.errstate(invalid="ignore"):
        return {
            "kendall": (x * y < 0).sum() + penalty * ((x == 0) != (y == 0)).sum(),
            "footrule": abs(a - b).sum(),
            "spearman": np.linalg.norm(a - b),
            "hamming": (a != b).sum(),
            "max_difference": abs(a - b).max(initial=0),
            "tau": x @ y / np.sqrt((x @ x) * (y @ y)),
            "tau_x": (x @ y + ((x == 0) & (y == 0)).sum()) / np.float64(len(x)),
        }[metric]


def sample(kind, count, n, seed=0):
    rng = np.random.default_rng(seed)
    if kind == "strict":
        return rng.random((count, n)).argsort() + seed % 2
    if kind == "real":
        return rng.normal(size=(count, n))
    tied = rng.integers(0, n // 2 + 1, (count, n))
    if kind == "gaps":
        return np.where(rng.random((count, n)) < 0.3, np.nan, tied)
    return tied if kind == "tied" else tied * 1000 - 1


@pytest.mark.parametrize("metric", WITH_TIES)
@pytest.mark.parametrize("kind", ["strict", "real", "tied", "spread", "gaps"])
@pytest.mark.parametrize("n", [1, 2, 7, 64, 65])
def test_definitions(metric, kind, n):
    a, b = sample(kind, 9, n), sample("spread" if kind == "gaps" and n == 7 else kind, 35, n, seed=1)
    table = d.matrix(a, b, metric=metric, unranked="unknown")
    for row, column in [(0, 0), (3, 31), (8, 34), (5, 32), (1, 7)]:
        np.testing.assert_allclose(table[row, column], by_definition(metric, a[row], b[column]))
    paired = getattr(d, metric)
    np.testing.assert_array_equal(
        table.ravel(), paired(a.repeat(35, 0), np.tile(b, (9, 1)), unranked="unknown")
    )
    np.testing.assert_array_equal(table[2], paired(a[2], b, unranked="unknown"))
    np.testing.assert_array_equal(table[:, 2], paired(a, b[2], unranked="unknown"))


@pytest.mark.parametrize("penalty", [0, 0.3, 1])
def test_penalty(penalty):
    a = sample("tied", 8, 12)
    expected = [[by_definition("kendall", x, y, penalty) for y in a] for x in a]
    np.testing.assert_allclose(d.matrix(a, penalty=penalty), expected)
    np.testing.assert_allclose(d.kendall(a[0], a, penalty=penalty), expected[0])


def test_a_matrix_of_many_tasks():
    a = sample("strict", 700, 130)
    signs = rw.embeddings.kemeny_embed(a).astype(np.float32)
    assert (d.matrix(a, n_jobs=2) == (signs.shape[1] - signs @ signs.T) / 2).all()
    assert (d.matrix(a[:9], a, metric="footrule") == abs(a[:9, None] - a).sum(axis=2)).all()


@pytest.mark.parametrize("metric", ["kendall", "tau", "tau_x"])
@pytest.mark.parametrize("rows", [128, 129, 300])
def test_a_mirrored_matrix_equals_one_computed_whole(metric, rows):
    a = sample("tied", rows, 25)
    np.testing.assert_array_equal(d.matrix(a, metric=metric), d.matrix(a, a.copy(), metric=metric))


@pytest.mark.parametrize("kind", ["strict", "tied", "real"])
@pytest.mark.parametrize("n", [1025, 20_000, 300_000])
def test_long_rankings_agree_with_scipy(kind, n):
    a, b = sample(kind, 2, n)
    assert d.tau(a, b) == pytest.approx(stats.kendalltau(a, b).statistic, abs=1e-12)


def test_the_largest_sums_do_not_overflow():
    n = 3_000_000
    a = np.arange(n)
    assert d.kendall(a, a[::-1]) == n * (n - 1) // 2
    assert d.spearman(a, a[::-1]) == pytest.approx((n * (n * n - 1) // 3) ** 0.5, rel=1e-14)


def swapped(order):
    for i, j in combinations(range(len(order)), 2):
        yield tuple(order[{i: j, j: i}.get(k, k)] for k in range(len(order)))


def moved(order):
    for i, j in permutations(range(len(order)), 2):
        rest = order[:i] + order[i + 1 :]
        yield (*rest[:j], order[i], *rest[j:])


@pytest.mark.parametrize(("metric", "neighbours"), [(d.cayley, swapped), (d.ulam, moved)])
def test_edit_distances_are_shortest_paths(metric, neighbours):
    start = (2, 0, 4, 1, 3)
    steps, queue = {start: 0}, [start]
    for order in queue:
        fresh = set(neighbours(order)) - steps.keys()
        steps |= dict.fromkeys(fresh, steps[order] + 1)
        queue += fresh
    assert metric(np.argsort(start), np.argsort(list(steps))).tolist() == list(steps.values())


triples = st.integers(1, 12).flatmap(lambda n: st.tuples(*[st.permutations(range(n))] * 3))


@given(
    triples,
    st.sampled_from(["kendall", "footrule", "spearman", "hamming", "cayley", "ulam", "max_difference"]),
)
def test_metric_axioms(rows, metric):
    rows = np.array(rows)
    table = d.matrix(rows, metric=metric)
    assert (table == table.T).all()
    assert ((table == 0) == (rows[:, None] == rows).all(axis=2)).all()
    assert table[0, 2] <= table[0, 1] + table[1, 2] + 1e-12
    assert (d.matrix(rows[:, rows[0]], metric=metric) == d.matrix(rows, metric=metric)).all()


@given(triples)
def test_diaconis_graham(rows):
    a, b, _ = rows
    assert d.kendall(a, b) + d.cayley(a, b) <= d.footrule(a, b) <= 2 * d.kendall(a, b)
    assert d.cayley(a, b) <= d.hamming(a, b) <= 2 * d.cayley(a, b)


def test_orders_are_not_taken_for_ranks():
    assert d.kendall(ballots("ACDB"), ballots("CADB")).tolist() == [1]
    with pytest.raises(TypeError, match="from_orders"):
        d.kendall("ACDB", "CADB")
    with pytest.raises(TypeError, match="entry 1 of a is 'A'"):
        d.kendall(list("ACDB"), list("CADB"))


def test_labels_are_matched():
    ranks, shuffled = {"x": 1, "y": 2, "z": 3}, {"z": 3, "x": 1, "y": 2}
    votes = ballots("xyz", items=list("zyx"))
    for other in (
        shuffled,
        [shuffled],
        pd.Series(shuffled),
        pl.DataFrame([shuffled]),
        votes,
        rw.kemeny(votes),
    ):
        assert d.kendall(ranks, other) == 0
    with pytest.raises(ValueError, match="'z' is an item of a only"):
        d.kendall(ranks, {"x": 1, "y": 2, "w": 3})


def test_unranked_items_need_a_meaning():
    a, b = [np.nan, 1, 2], [1, 2, 3]
    with pytest.raises(ValueError, match=r'entry 1 of a has no rank.*"last".*"unknown"'):
        d.kendall(a, b)
    assert (d.kendall(a, b, unranked="last"), d.kendall(a, b, unranked="unknown")) == (2, 0)
    assert d.ulam(a, b, unranked="unknown") == 0
    assert d.kendall(rw.Rankings.from_ranks([a], unranked="last"), b) == 2


@pytest.mark.parametrize("dtype", ["u1", "i2", ">i8", "u8", "f2", "f4", "g"])
def test_any_type_and_layout(dtype):
    a = sample("strict", 12, 9)
    odd = np.asfortranarray(a.astype(dtype))[::2]
    odd.setflags(write=False)
    assert (d.matrix(odd) == d.matrix(a)[::2, ::2]).all()


def test_empty_batches():
    assert d.kendall(np.empty((0, 3)), [1, 2, 3]).shape == (0,)
    assert d.matrix([[1, 2, 3]], np.empty((0, 3))).shape == (1, 0)
    assert d.kendall(np.empty((0, 3)), [1, 2, np.nan], unranked="unknown").shape == (0,)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: d.kendall([1, 2], [1, 2, 3]), "a ranks 2 items and b ranks 3"),
        (lambda: d.kendall([[1, 2]] * 2, [[1, 2]] * 3), "distances.matrix"),
        (lambda: d.kendall([], []), "no items"),
        (lambda: d.kendall(1, 2), "shape"),
        (lambda: d.kendall([1, np.inf], [1, 2]), "infinite"),
        (lambda: d.kendall([1], [1], penalty=2), "between 0 and 1"),
        (lambda: d.kendall([1], [1], unranked="first"), "unranked cannot be"),
        (lambda: d.cayley([1, 2, 3], [[1, 2, 3], [5, 9, 5]]), "row 2 of b ties entries 1 and 3"),
        (lambda: d.matrix([[1]], metric="kendal"), "must be one of"),
        (lambda: d.matrix([[1]], metric="ulam", penalty=1), "only to"),
        (lambda: d.matrix(np.ones((50_000, 2))), "past the limit"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
