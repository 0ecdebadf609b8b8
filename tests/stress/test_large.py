"""Sizes at which the code takes another path."""

import numpy as np
from scipy.stats import rankdata

import rankwise as rw


def test_a_row_too_long_for_one_sort_gets_the_same_ranks():
    scores = np.random.default_rng(0).integers(0, 400_000, (1, 1_200_001)) / 7
    votes = rw.Rankings.from_scores(scores, higher_is_better=False)
    assert np.array_equal(votes.ranks, rankdata(scores, "min", axis=1))


def test_matrices_of_several_tiles_are_mirrored_rightly():
    ranks = np.random.default_rng(0).integers(1, 9, (5, 601))
    pairs = rw.Rankings.from_ranks(ranks).pairwise()
    ahead = np.sign(ranks[:, None, :] - ranks[:, :, None])
    assert np.array_equal(pairs.margins, ahead.sum(axis=0))
    assert np.array_equal(pairs.ties, (ahead == 0).sum(axis=0) - 5 * np.eye(601))
    assert np.allclose(pairs.probabilities, (ahead.mean(axis=0) + 1) / 2)
