"""Voters have names, and whatever is labelled is matched by label."""

import pandas as pd
import pytest

import rankwise as rw

SCORES = pd.DataFrame({"a": [0.9, 0.1], "b": [0.8, 0.2]}, index=["acc", "err"])


def test_a_frames_index_names_the_voters():
    votes = rw.Rankings.from_scores(SCORES, higher_is_better=True)
    assert votes.voters == ("acc", "err")
    assert votes[::-1].voters == ("err", "acc")
    assert votes.with_weights([1, 2]).voters == ("acc", "err")
    assert rw.Rankings.from_ranks([[1, 2], [2, 1]]).voters == (0, 1)
    assert rw.Rankings.from_orders([["a"], ["a"]], voters=["x", "y"])[1].voters == ("y",)


@pytest.mark.parametrize("labelled", [dict, pd.Series])
def test_directions_and_weights_are_matched_by_label(labelled):
    votes = rw.Rankings.from_scores(
        SCORES, higher_is_better=labelled({"err": False, "acc": True}), weights=labelled({"err": 1, "acc": 3})
    )
    assert votes.orders == [("a", "b"), ("a", "b")]
    assert votes.weights.tolist() == [3, 1]
    assert votes.with_weights(labelled({"err": 5, "acc": 2})).weights.tolist() == [2, 5]


def test_a_series_is_matched_with_unnamed_rows_by_their_numbers():
    votes = rw.Rankings.from_ranks([[1, 2], [2, 1]], weights=pd.Series([7, 1], index=[1, 0]))
    assert votes.weights.tolist() == [1, 7]


def test_a_column_of_the_same_frame_fits_even_if_labels_repeat():
    frame = pd.DataFrame({"a": [1, 2], "b": [2, 1], "n": [3, 4]}, index=["x", "x"])
    assert rw.Rankings.from_ranks(frame[["a", "b"]], weights=frame["n"]).weights.tolist() == [3, 4]


@pytest.mark.parametrize(
    ("weights", "complaint"),
    [
        ({"acc": 1}, "no value for the voter 'err'"),
        ({"acc": 1, "err": 1, "f1": 1}, "'f1', which is no voter"),
        (pd.Series([1, 2]), "0, which is no voter"),
        (pd.Series([1, 2], index=["acc", "acc"]), "a label twice"),
    ],
)
def test_labels_that_do_not_match_are_an_error(weights, complaint):
    with pytest.raises(ValueError, match=complaint):
        rw.Rankings.from_scores(SCORES, higher_is_better=True, weights=weights)


def test_the_columns_of_a_log_are_matched_by_index():
    log = pd.DataFrame({"won": list("aab"), "lost": list("bcc"), "n": [1, 2, 3], "by": list("xyx")})
    pairs = rw.Pairwise.from_comparisons(log.won, log.lost[::-1], weights=log.n[::-1], voters=log.by[::-1])
    assert pairs.wins.tolist() == [[0, 1, 2], [0, 0, 3], [0, 0, 0]]
    assert pairs.voters == ("x", "y")


@pytest.mark.parametrize("labelled", [dict, pd.Series])
def test_a_log_takes_weights_by_judge(labelled):
    weights = labelled({"y": 5, "x": 1})
    pairs = rw.Pairwise.from_comparisons(list("aab"), list("bcc"), voters=list("xyx"), weights=weights)
    assert pairs.wins.tolist() == [[0, 1, 5], [0, 0, 1], [0, 0, 0]]


def test_judges_are_kept_when_logs_are_added():
    one = rw.Pairwise.from_comparisons(["a"], ["b"], voters=["y"])
    two = rw.Pairwise.from_comparisons(["c", "c"], ["a", "b"], voters=["x", "y"])
    assert (one + two).voters == ("x", "y")
    assert (one + rw.Pairwise.from_comparisons(["a"], ["b"])).voters is None
