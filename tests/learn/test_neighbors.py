import numpy as np
import pytest
from hypothesis import given
from scipy import sparse
from scipy.spatial.distance import cdist

import rankwise as rw
from oracles import all_costs, profiles
from rankwise.learn import KNeighborsRanker

RANDOM = np.random.default_rng(0)
X, NEW, y = RANDOM.random((80, 3)), RANDOM.random((25, 3)), RANDOM.random((80, 5)).argsort(axis=1)


@given(profiles(min_items=2, max_items=6))
def test_the_consensus_is_exact(votes):
    pairs = votes.pairwise()
    if pairs.wins.any():
        ranks = KNeighborsRanker(9).fit(np.zeros((len(votes), 1)), votes).predict([[0]])[0]
        assert pairs.wins[ranks[:, None] > ranks].sum() == all_costs(pairs.wins).min()


@pytest.mark.parametrize("weights", ["distance", lambda distances: 1 / distances])
def test_votes_are_weights_over_distances(weights):
    given, distances = np.arange(80) % 4, cdist(NEW, X)
    model = KNeighborsRanker(6, weights=weights).fit(X, y, given)
    nearest = np.where(given > 0, distances, np.inf).argsort(axis=1)[:, :6]
    assert np.array_equal(model.kneighbors(NEW)[1], nearest)
    for row, (found, chances) in enumerate(zip(nearest, model.predict_pairwise(NEW), strict=True)):
        votes = rw.Rankings.from_ranks(y[found], weights=given[found] / distances[row, found])
        assert np.allclose(chances, votes.pairwise().wins / votes.n_voters + np.eye(5) / 2)
        assert np.array_equal(model.predict(NEW[[row]])[0], rw.kemeny(votes).ranks)


def test_a_neighbor_at_distance_zero_decides():
    assert np.array_equal(KNeighborsRanker(weights="distance").fit(X, y).predict(X), y + 1)


@pytest.mark.parametrize(
    ("consensus", "ranks"), [("kemeny", [1, 2, 3]), ("pseudo_median", [1, 2, 3]), ("borda", [2, 1, 3])]
)
def test_rules(consensus, ranks):
    model = KNeighborsRanker(consensus=consensus).fit(X[:5], [[1, 2, 3]] * 3 + [[3, 1, 2]] * 2)
    assert model.predict(NEW[:1]).tolist() == [ranks]


def test_the_training_set_settles_ties_and_unknown_pairs():
    y = [[1, 2, np.nan], [2, 1, np.nan], [3, 2, 1]]
    model = KNeighborsRanker(2).fit([[0], [0], [9]], y)
    assert model.predict([[0]]).tolist() == [[3, 2, 1]]
    assert model.predict_pairwise([[0]])[0, 0].tolist() == [0.5, 0.5, 0]


def test_every_search_agrees(monkeypatch):
    weights = np.arange(80) % 4
    expected = KNeighborsRanker().fit(X, y, weights).predict(NEW)
    monkeypatch.setattr("rankwise.learn.search.THREAD_WORK", 0)
    for options, old, new in [
        ({"n_jobs": 2}, X, sparse.csr_array(NEW)),
        ({"algorithm": "ball_tree"}, X, NEW),
        ({}, sparse.csr_array(X), sparse.csr_array(NEW)),
        ({"metric": "precomputed"}, cdist(X, X), cdist(NEW, X)),
    ]:
        assert np.array_equal(KNeighborsRanker(**options).fit(old, y, weights).predict(new), expected)


def test_the_model_keeps_its_own_copy():
    own = X.copy()
    model = KNeighborsRanker(1).fit(own, y)
    own[:] = 0
    assert model.score(X, y) == 1


@pytest.mark.parametrize(
    "option", [{"n_neighbors": 0}, {"weights": "near"}, {"weights": np.negative}, {"consensus": "x"}]
)
def test_bad_options_are_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        KNeighborsRanker(**option).fit(X, y).predict(NEW)
