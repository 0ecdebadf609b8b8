"""Codes, embeddings and kernels, against their definitions."""

from functools import partial
from itertools import permutations
from math import factorial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

import rankwise as rw
from oracles import all_orders, ballots
from rankwise import embeddings as e


def random_ranks(count, n):
    return np.random.default_rng(n).random((count, n)).argsort() + 1


def code_by_definition(ranks, after=np.greater):
    return np.triu(after(ranks[:, :, None], ranks[:, None, :]), 1).sum(axis=1)


@pytest.mark.parametrize("n", [1, 2, 3, 5, 10, 63, 64, 65, 130, 1024, 1025])
@pytest.mark.parametrize("count", [1, 70])
def test_lehmer_codes(n, count):
    ranks = random_ranks(count, n)
    codes = e.lehmer_encode(ranks)
    assert (codes[:3] == code_by_definition(ranks[:3])).all()
    assert (e.lehmer_decode(codes) == ranks).all()
    for same in (ranks - 1, ranks + (ranks > 1) - 1, ranks * 7 - 64, ranks / 3, ranks.astype(np.uint16)):
        assert (e.lehmer_encode(same) == codes).all()


@pytest.mark.parametrize(("count", "n"), [(50_000, 10), (40, 2048), (70, 2049), (1, 300_000)])
def test_large_round_trips(count, n):
    ranks = random_ranks(count, n)
    codes = e.lehmer_encode(ranks, n_jobs=2)
    assert (e.lehmer_decode(codes, n_jobs=2) == ranks).all()
    assert (codes.sum(axis=1) == rw.distances.kendall(ranks, np.arange(n))).all()


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4"])
@pytest.mark.parametrize(("count", "n"), [(70, 9), (70, 127), (1, 127)])
def test_narrow_types_are_kept(dtype, count, n):
    ranks = random_ranks(count, n)
    codes = e.lehmer_encode(np.asfortranarray(ranks, dtype))
    assert (codes == code_by_definition(ranks)).all()
    assert (e.lehmer_decode(codes) == ranks).all()
    assert codes.dtype == e.lehmer_decode(codes[0]).dtype == dtype
    assert (e.lehmer_encode((ranks + (np.iinfo(dtype).max - n)).astype(dtype)) == codes).all()


def test_a_type_too_narrow_for_the_result_is_widened():
    assert e.lehmer_decode(np.zeros(300, np.uint8)).tolist() == list(range(1, 301))
    assert e.lehmer_encode(np.arange(127, -129, -1).astype(np.int8)).tolist() == list(range(256))


def test_the_example_with_ties():
    """Section 8.8.2 of Korba's thesis."""
    tied = [1, 1, 2, 2, 3, 1, 2, 3, 3]
    low, high = e.lehmer_encode_ties(tied)
    assert low.tolist() == [0, 0, 0, 0, 0, 3, 1, 0, 0]
    assert high.tolist() == [0, 1, 0, 1, 0, 5, 3, 1, 2]
    assert e.lehmer_decode(low).tolist() == [1, 2, 4, 5, 7, 3, 6, 8, 9]


@given(st.lists(st.integers(-2, 5), min_size=1, max_size=80))
def test_codes_with_ties(row):
    ranks = np.array([row])
    low, high = e.lehmer_encode_ties(ranks)
    assert (low == code_by_definition(ranks)).all()
    assert (high == code_by_definition(ranks, np.greater_equal)).all()
    assert (e.lehmer_decode_ties(low, high) == rankdata(row, "min")).all()


@pytest.mark.parametrize("embed", [e.kemeny_embed, e.hamming_embed, e.lehmer_embed])
@given(st.lists(st.integers(0, 3), min_size=1, max_size=5))
def test_a_tie_is_the_mean_of_its_breakings(embed, row):
    breakings = np.array(row) * 10 + all_orders(len(row))
    np.testing.assert_allclose(embed(row), embed(breakings).mean(axis=0), atol=1e-12)


PAIRS = [
    (e.kemeny_embed, e.kemeny_decode),
    (e.hamming_embed, e.hamming_decode),
    (e.lehmer_embed, e.lehmer_round),
]


@pytest.mark.parametrize(("embed", "decode"), PAIRS)
@pytest.mark.parametrize("n", [1, 2, 5])
def test_decoders_find_the_nearest_ranking(embed, decode, n):
    ranks = all_orders(n) + 1
    points = embed(ranks)
    assert (decode(points) == ranks).all()
    assert decode(embed(ranks[-1])).tolist() == ranks[-1].tolist()
    assert decode(embed(ranks[:0])).shape == (0, n)
    vectors = np.random.default_rng(0).normal(0.5, 1.5, (200, points.shape[1]))
    nearest = ((vectors[:, None] - points) ** 2).sum(axis=2).argmin(axis=1)
    assert (decode(vectors) == ranks[nearest]).all()


def test_embeddings_keep_their_distances():
    a, b = random_ranks(40, 9).reshape(2, 20, 9)
    assert (
        ((e.kemeny_embed(a) - e.kemeny_embed(b)) ** 2).sum(axis=1) == 4 * rw.distances.kendall(a, b)
    ).all()
    assert (
        ((e.hamming_embed(a) - e.hamming_embed(b)) ** 2).sum(axis=1) == 2 * rw.distances.hamming(a, b)
    ).all()
    assert (abs(e.lehmer_embed(a) - e.lehmer_embed(b)).sum(axis=1) <= rw.distances.kendall(a, b)).all()


@pytest.mark.parametrize("unranked", ["last", "unknown"])
def test_kemeny_embeddings_sum_to_the_margins(unranked):
    votes = ballots("ABD", "CB", "DCAB", "A", unranked=unranked)
    assert (e.kemeny_embed(votes).sum(axis=0) == votes.pairwise().margins[np.triu_indices(4, 1)]).all()


def test_a_negative_rank_is_not_a_gap():
    assert e.kemeny_embed([-1, 0, -2], unranked="unknown").tolist() == [1, -1, -1]


def test_huge_values_decode():
    assert e.hamming_decode([1.7e308, -1.7e308, 1.7e308, 1e308]).tolist() == [1, 2]
    assert e.lehmer_round([0, 1e300, -1e300]).tolist() == [2, 1, 3]


def test_indices_follow_itertools():
    ranks = np.array(list(permutations(range(1, 6))))
    assert e.permutation_index(ranks).tolist() == list(range(120))
    assert (e.permutation_at(np.arange(120, dtype=np.uint8), 5) == ranks).all()


@pytest.mark.parametrize("n", [1, 20, 21, 200])
def test_indices_are_exact(n):
    assert e.permutation_index(range(n, 0, -1)) == factorial(n) - 1
    assert e.permutation_at(factorial(n) - 1, n).tolist() == list(range(n, 0, -1))
    ranks = random_ranks(5, n)
    assert (e.permutation_at(e.permutation_index(ranks), n) == ranks).all()
    assert (e.permutation_at(np.zeros(2, np.int8), n) == np.arange(1, n + 1)).all()


@pytest.mark.parametrize("gaps", [0, 0.3])
def test_kernels_are_those_of_the_embedding(gaps):
    rng = np.random.default_rng(0)
    ranks = np.where(rng.random((30, 6)) < gaps, np.nan, rng.integers(0, 5, (30, 6)))
    points = e.kemeny_embed(ranks, unranked="unknown")
    squares = ((points[:, None] - points[:8]) ** 2).sum(axis=2)
    np.testing.assert_allclose(e.kendall_kernel(ranks, unranked="unknown"), points @ points.T / 15)
    gram = e.mallows_kernel(ranks, ranks[:8], gamma=0.4, unranked="unknown")
    np.testing.assert_allclose(gram, np.exp(-0.4 * squares / 4))


@pytest.mark.parametrize("kernel", [e.kendall_kernel, e.mallows_kernel, partial(e.mallows_kernel, gamma=0.1)])
def test_scikit_learn_accepts_the_kernels(kernel):
    from sklearn.kernel_ridge import KernelRidge
    from sklearn.svm import SVC

    ranks = random_ranks(160, 5)
    label = ranks[:, 0] < ranks[:, 1]
    assert SVC(kernel=kernel, C=10).fit(ranks[:120], label[:120]).score(ranks[120:], label[120:]) == 1
    ridge = KernelRidge(kernel=kernel, alpha=0.01).fit(ranks[:40], label[:40] - 0.5)
    assert ((ridge.predict(ranks[120:]) > 0) == label[120:]).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: e.lehmer_encode([[1, 2, 3], [2, 1, 2]]), "row 2 of ranks ties entries 1 and 3"),
        (lambda: e.lehmer_encode({"a": 1, "b": 1}), "ranks ties 'a' and 'b'"),
        (lambda: e.lehmer_encode([1, np.nan]), "entry 2 of ranks has no rank"),
        (lambda: e.hamming_embed([1, np.nan], unranked="unknown"), "needs a place for every item"),
        (lambda: e.lehmer_decode([[0, 1], [0, 2]]), "row 2, column 2 of codes is 2"),
        (lambda: e.lehmer_decode([0, -1]), "entry 2 of codes is -1"),
        (lambda: e.lehmer_decode([0, 0.5]), "whole number"),
        (lambda: e.lehmer_decode([]), "no items"),
        (lambda: e.lehmer_decode_ties([0, 0, 0], [0, 0, 2]), "no ranking has"),
        (lambda: e.lehmer_decode_ties([0, 0], [0]), "shape"),
        (lambda: e.lehmer_round([0, np.nan]), "finite"),
        (lambda: e.hamming_decode([1, 2, 3]), r"n \* n"),
        (lambda: e.kemeny_embed(np.arange(30_000)), "past the limit"),
        (lambda: e.hamming_embed(np.arange(50_000)), "past the limit"),
        (lambda: e.permutation_at([0, 6], 3), "entry 2 of index is out of range"),
        (lambda: e.permutation_at(-1, 3), "index is out of range"),
        (lambda: e.permutation_index([1, 1]), "without ties"),
        (lambda: e.mallows_kernel([1, 2], gamma=-1), "gamma"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
