"""The batch solver, against brute force and a plain dynamic programme."""

from collections import Counter
from math import comb

import numpy as np
import pytest

import rankwise as rw
from oracles import all_orders
from rankwise.embeddings import kemeny_decode, kemeny_embed


def values(vectors, ranks):
    return (kemeny_embed(ranks).astype(vectors.dtype) * vectors).sum(axis=1)


def best_over_subsets(vector, n):
    margins = np.zeros((n, n), dtype=vector.dtype)
    margins[np.triu_indices(n, 1)] = vector
    sets = np.arange(1 << n)
    members = (sets[:, None] >> np.arange(n)) & 1
    leads, sizes = members @ (margins - margins.T), members.sum(axis=1)
    best = np.where(sets == 0, 0, -np.inf)
    for size in range(n):
        for item in range(n):
            before = sets[(sizes == size) & (members[:, item] == 0)]
            after = before | 1 << item
            best[after] = np.maximum(best[after], best[before] + leads[before, item])
    return best[-1]


def problems(kind, count, n):
    rng, shape = np.random.default_rng(n), (count, comb(n, 2))
    return {
        "real": lambda: rng.normal(size=shape),
        "tied": lambda: rng.integers(-1, 2, shape),
        "sparse": lambda: rng.integers(-3, 4, shape) * (rng.random(shape) < 0.3),
        "tournament": lambda: rng.choice([-1.0, 1.0], shape),
    }[kind]()


KINDS = ["real", "tied", "sparse", "tournament"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n", range(1, 8))
@pytest.mark.parametrize("random_state", [None, 3])
def test_matches_brute_force(kind, n, random_state):
    vectors = problems(kind, 300, n)
    ranks = kemeny_decode(vectors, random_state=random_state)
    assert ranks.dtype == np.int64
    assert (np.sort(ranks) == np.arange(1, n + 1)).all()
    best = (vectors @ kemeny_embed(all_orders(n)).T).max(axis=1)
    np.testing.assert_allclose(values(vectors, ranks), best, rtol=1e-12)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("n", "count"), [(10, 20), (13, 5), (16, 2), (17, 1)])
def test_matches_a_plain_dynamic_programme(kind, n, count):
    vectors = problems(kind, count, n)
    best = [best_over_subsets(vector, n) for vector in vectors]
    np.testing.assert_allclose(values(vectors, kemeny_decode(vectors, random_state=0)), best, rtol=1e-9)


def test_long_rankings_agree_with_the_main_solver():
    rng = np.random.default_rng(0)
    scores = np.arange(80) + rng.normal(scale=3, size=(6, 9, 80))
    margins = np.array([kemeny_embed(voters).sum(axis=0) for voters in scores])
    for vectors in (margins, margins / 9, margins.astype(np.int16)):
        for voters, ranks in zip(scores, kemeny_decode(vectors, random_state=1), strict=True):
            votes = rw.Rankings.from_ranks(voters)
            assert votes.pairwise().cost(ranks.argsort()) == rw.kemeny(votes).cost


@pytest.mark.parametrize("scale", [5e-324, 1e-300, 1e-9, 2.0**53, 1e307])
def test_scale_does_not_matter(scale):
    vectors = problems("sparse", 50, 7)
    best = values(vectors, kemeny_decode(vectors))
    assert (values(vectors, kemeny_decode(vectors * scale)) == best).all()


def test_tiny_margins_keep_their_direction_and_large_integers_are_exact():
    assert kemeny_decode([1e300, 1e300, -1e-300]).tolist() == [1, 3, 2]
    big = 2**53
    assert kemeny_decode([[big - 1, -big, big], [big, -big, big - 1]]).tolist() == [[3, 1, 2], [2, 3, 1]]


@pytest.mark.parametrize(("vector", "n"), [([0, 0, 0], 3), ([1, -1, 1], 3), ([0] * 190, 20)])
def test_ties_favour_no_item(vector, n):
    ranks = kemeny_decode(np.tile(vector, (3000, 1)), random_state=0)
    wins = Counter(ranks.argmin(axis=1).tolist())
    assert all(abs(wins[item] - 3000 / n) < 4 * (3000 / n) ** 0.5 for item in range(n))


def test_threads_and_layout_do_not_matter():
    vectors = problems("tied", 5000, 9)
    ranks = kemeny_decode(vectors, n_jobs=1, random_state=5)
    assert (kemeny_decode(np.asfortranarray(vectors), n_jobs=2, random_state=5) == ranks).all()
    assert (kemeny_decode(vectors, random_state=6) != ranks).any()
    assert (kemeny_decode(vectors[::-1]) == kemeny_decode(vectors)[::-1]).all()


def test_empty_batches():
    assert kemeny_decode(np.empty((0, 6))).shape == (0, 4)
    assert kemeny_decode(np.empty((2, 0))).tolist() == [[1], [1]]


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        ([1, 2], "1 for 2 items and 3 for 3"),
        ([[1, 1, 1], [1, np.nan, 1]], "row 2, column 2 of vectors is nan"),
        ([np.inf], "entry 1 of vectors is inf"),
        ([[0], [-(2**63)]], "row 2 of vectors is too large"),
        ([2**53] * 435, "too large"),
        (np.zeros((2, 3, 3)), "shape"),
    ],
)
def test_bad_vectors_are_refused(vectors, message):
    with pytest.raises(ValueError, match=message):
        kemeny_decode(vectors)
