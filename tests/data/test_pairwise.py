import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given

import rankwise as rw
from oracles import ballots, profiles


def check_counts(votes, ranks):
    ranks = np.where(np.isnan(ranks), np.inf, ranks) if votes.unranked == "last" else ranks
    wins, ties = np.zeros((2, votes.n_items, votes.n_items))
    for row, weight in zip(ranks, votes.weights, strict=True):
        wins += weight * (row[:, None] < row)
        ties += weight * (row[:, None] == row)
    np.fill_diagonal(ties, 0)
    np.testing.assert_allclose(votes.pairwise().wins, wins, rtol=1e-12, atol=1e-9)
    np.testing.assert_allclose(votes.pairwise().ties, ties, rtol=1e-12, atol=1e-9)


@given(profiles())
def test_counts_match_the_definition(votes):
    check_counts(votes, votes.ranks)


@pytest.mark.parametrize(("voters", "n"), [(17_000, 17), (70, 300), (20, 610)])
@pytest.mark.parametrize("unranked", ["last", "unknown"])
@pytest.mark.parametrize(("listed", "weighted"), [(0.8, False), (0.8, True), (0.1, True)])
def test_counts_across_tiles_threads_and_short_ballots(voters, n, unranked, listed, weighted):
    random = np.random.default_rng(n)
    ranks = np.where(random.random((voters, n)) < listed, random.integers(0, n, (voters, n)), np.nan)
    weights = random.random(voters) if weighted else None
    check_counts(rw.Rankings.from_ranks(ranks, weights=weights, unranked=unranked), ranks)


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("weights", [None, np.arange(130) % 7])
def test_long_ballots_with_no_tie_or_only_one(tied, weights):
    ranks = np.random.default_rng(0).random((130, 101))
    ranks[-1, -1] = ranks[-1, 0] if tied else 2
    check_counts(rw.Rankings.from_ranks(ranks, weights=weights), ranks)


def test_multiplicities_are_not_expanded():
    assert ballots("AB", weights=[10**15]).pairwise().wins.tolist() == [[0, 10**15], [0, 0]]


def test_sums_match_by_label_and_stay_exact():
    total = sum(
        [ballots("AB", weights=[0.1]).pairwise(), ballots("CAB", items=list("CBA"), weights=[0.2]).pairwise()]
    )
    assert total.items == ("A", "B", "C") and total.exact
    assert total.wins.tolist() == [[0, 0.3, 0], [0, 0, 0], [0.2, 0.2, 0]]


def test_comparisons_with_draws_and_weights():
    pairs = rw.Pairwise.from_comparisons(
        pl.Series(["a", "b", "c"]), np.array(["b", "a", "a"]), draws=[False, True, False], weights=[3, 1, 2]
    )
    assert pairs == rw.Pairwise(
        [[0, 3, 0], [0, 0, 0], [2, 0, 0]], ties=[[0, 1, 0], [1, 0, 0], [0, 0, 0]], items=list("abc")
    )
    assert pairs.probabilities[1].tolist() == [0.125, 0.5, 0.5]


def test_a_frame_is_aligned_by_name():
    pairs = rw.Pairwise(pd.DataFrame([[1, 9], [np.nan, 3]], index=["b", "a"], columns=["a", "b"]))
    assert pairs.items == ("a", "b") and pairs.wins.tolist() == [[0, 3], [1, 0]]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: rw.Pairwise([[0, -1], [1, 0]]), "row 1, column 2 of wins"),
        (lambda: rw.Pairwise([[0, 1], [np.nan, 0]]), "row 2, column 1 of wins"),
        (lambda: rw.Pairwise([[0, 1, 2], [1, 0, 2]]), "square"),
        (lambda: rw.Pairwise(np.full((3, 3), 2**62)), "too large"),
        (lambda: rw.Pairwise(np.full((40, 40), 2**53)), "too large"),
        (lambda: rw.Pairwise(np.broadcast_to(0, (10**5, 10**5))), "past the limit"),
        (lambda: rw.Pairwise([[0, 1], [1, 0]], ties=[[0, 1], [0, 0]]), "symmetric"),
        (
            lambda: rw.Pairwise.from_comparisons(["a", "b"], ["b", "b"]),
            "comparison 2 sets 'b' against itself",
        ),
        (lambda: rw.Pairwise.from_comparisons(["a", None], ["b", "b"]), "comparison 2 has a blank"),
        (lambda: rw.Pairwise.from_comparisons(["a"], []), "one of each"),
    ],
)
def test_bad_input_names_the_place(build, message):
    with pytest.raises(ValueError, match=message):
        build()
