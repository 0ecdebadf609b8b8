"""Counts that are stored as a list behave as the matrix does."""

import pickle

import numpy as np
import pytest
from scipy import sparse

import rankwise as rw
from rankwise.data.counts import SparseCounts
from rankwise.data.pairwise import counts_of

N = 600


def log(seed, weights=None, n=N, size=3000):
    random = np.random.default_rng(seed)
    first = random.integers(n, size=size)
    second = (first + random.integers(1, 20, size=size)) % n
    swap, draws = random.random((2, size)) < [[0.4], [0.2]]
    winners, losers = np.where(swap, [second, first], [first, second])
    each = np.ones(size, dtype=int) if weights is None else random.choice(weights, size)
    pairs = rw.Pairwise.from_comparisons(winners, losers, draws=draws, weights=each, items=range(n))
    wins, ties = (
        sparse.coo_array((each * part, (winners, losers)), shape=(n, n)) for part in (~draws, draws)
    )
    return pairs, wins, ties + ties.T


@pytest.mark.parametrize("weights", [None, [0, 2, 5], [0.25, 0.5], [1 / 3, 1.0]])
def test_a_sparse_log_equals_its_matrix(weights):
    pairs, wins, ties = log(0, weights)
    dense, given = rw.Pairwise(wins.toarray(), ties=ties.toarray()), rw.Pairwise(wins, ties=ties)
    order = np.random.default_rng(0).permutation(N)
    for stored in pairs, given, pickle.loads(pickle.dumps(pairs)):
        assert isinstance(counts_of(stored), SparseCounts)
        assert stored.cost(order) == pytest.approx(dense.cost(order), rel=1e-12)
        assert stored.exact == dense.exact
        assert stored == dense or not dense.exact
        for name in "wins", "ties", "margins", "probabilities":
            assert np.allclose(getattr(stored, name), getattr(dense, name), rtol=1e-12, atol=1e-12)


def test_sums_match_by_label_in_either_form():
    (one, wins, _), (_, more, _) = log(0), log(1, [0.25, 0.5])
    backwards = rw.Pairwise(more, items=range(N - 1, -1, -1))
    expected = wins.toarray() + more.toarray()[::-1, ::-1]
    assert np.allclose((one + backwards).wins, expected, rtol=1e-14)
    assert one + backwards == one + rw.Pairwise(backwards.wins, items=backwards.items)
    assert (one + backwards).exact


def test_short_ballots_are_counted_without_a_matrix():
    random = np.random.default_rng(0)
    ranks = np.where(random.random((200, N)) < 0.01, random.integers(4, size=(200, N)), np.nan)
    weights = random.integers(3, size=200)
    pairs = rw.Rankings.from_ranks(ranks, weights=weights, unranked="unknown").pairwise()
    assert isinstance(counts_of(pairs), SparseCounts)
    assert (pairs.wins == sum(w * (row[:, None] < row) for w, row in zip(weights, ranks, strict=True))).all()
    ties = sum(w * (row[:, None] == row) for w, row in zip(weights, ranks, strict=True))
    assert (pairs.ties == ties * ~np.eye(N, dtype=bool)).all()


@pytest.mark.parametrize("method", ["borda", "bradley_terry", "hodge_rank", "rank_centrality"])
def test_rules_need_no_matrix(method):
    random = np.random.default_rng(0)
    strengths, sides = random.normal(size=21_000), random.integers(21_000, size=(2, 200_000))
    sides = sides[:, sides[0] != sides[1]]
    won = strengths[sides[0]] - strengths[sides[1]] > random.logistic(size=sides.shape[1])
    pairs = rw.Pairwise.from_comparisons(*np.where(won, sides, sides[::-1]), items=range(21_000))
    assert np.corrcoef(rw.aggregate(pairs, method).ranks, strengths)[0, 1] < -0.7
    with pytest.raises(ValueError, match="past the limit of 20,000"):
        _ = pairs.wins


@pytest.mark.parametrize(
    ("wins", "ties", "complaint"),
    [
        (sparse.csr_array((2, 3)), None, "must be square"),
        (sparse.csr_array([[0, -1], [0, 0]]), None, "at least 0"),
        (sparse.csr_array((2, 2)), sparse.csr_array([[0, 1], [0, 0]]), "symmetric"),
    ],
)
def test_bad_sparse_matrices_are_refused(wins, ties, complaint):
    with pytest.raises(ValueError, match=complaint):
        rw.Pairwise(wins, ties=ties)
