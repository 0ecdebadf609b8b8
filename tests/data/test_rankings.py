import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given

import rankwise as rw
from oracles import ballots, profiles

RANKS = [[2, 1, 3], [1, 3, 1]]


@pytest.mark.parametrize("dtype", ["u1", "i1", "i2", ">i4", "u8", "i8", "f2", "f4", "f8", "g", "O"])
@pytest.mark.parametrize("layout", [np.array, np.asfortranarray, lambda a: np.repeat(a, 2, axis=1)[:, ::2]])
def test_any_dtype_and_stride(dtype, layout):
    assert rw.Rankings.from_ranks(layout(np.array(RANKS, dtype=dtype))).ranks.tolist() == RANKS


@pytest.mark.parametrize(
    "row",
    [
        [0, -5, 7],
        [254, 0, 255],
        [0.2, 0.1, 0.3],
        [1 + 1e-12, 1, 2],
        [2**62 + 1, 2**62, 2**63 - 1],
        np.array([2**63, 5, 2**64 - 1], dtype="u8"),
    ],
)
def test_any_base_and_gaps(row):
    assert rw.Rankings.from_ranks([row]).ranks.tolist() == [[2, 1, 3]]
    assert rw.Rankings.from_scores([row], higher_is_better=True).ranks.tolist() == [[2, 3, 1]]


@pytest.mark.parametrize("n", [254, 255, 256, 65535, 65536])
def test_widths_at_the_edge_of_a_lane(n):
    ranks = np.arange(n, 0, -1)[None]
    assert (rw.Rankings.from_ranks(ranks).ranks == ranks).all()
    assert (rw.Rankings.from_orders(ranks - 1).ranks == ranks).all()


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, lambda c: pd.DataFrame(c, dtype="Int64")])
def test_frames_keep_names_and_gaps(frame):
    votes = rw.Rankings.from_ranks(frame({"x": [2, None], "y": [1, 1]}), unranked="last")
    assert votes.orders == [("y", "x"), ("y",)]
    assert rw.Rankings.from_ranks(frame({"x": [2], "id": [0], "y": [1]}), items=["y", "x"]).orders == [
        ("y", "x")
    ]


def test_masks_dicts_and_none_are_gaps():
    for ranks in (np.ma.array([[5, 1]], mask=[[1, 0]]), [[None, 1]], [{1: 3}]):
        assert rw.Rankings.from_ranks(ranks, items=[0, 1], unranked="unknown").orders == [(1,)]


def test_labels_are_kept():
    assert rw.Rankings.from_orders([["ab", "cd"]]).items == ("ab", "cd")
    assert rw.Rankings.from_orders([["007", "7", 7]]).n_items == 3
    assert rw.Rankings.from_orders(np.array([[30, -1], [-1, 30]])).orders == [(30, -1), (-1, 30)]


def test_blank_cells_are_not_items():
    frame = pd.DataFrame({"first": ["a", "b", "b"], "second": ["b", None, " "]})
    assert rw.Rankings.from_orders(frame, unranked="last").items == ("a", "b")


def test_input_is_copied():
    ranks, weights = np.array(RANKS), np.array([1, 2])
    votes = rw.Rankings.from_ranks(ranks, weights=weights)
    ranks[:], weights[:] = 0, 0
    assert votes.ranks.tolist() == RANKS and votes.weights.tolist() == [1, 2]


@given(profiles())
def test_round_trips(votes):
    options = {"items": votes.items, "weights": votes.weights, "unranked": votes.unranked}
    listed = rw.Rankings.from_orders(votes.orders, **options)
    assert (
        listed == votes == rw.Rankings.from_ranks(votes.ranks, **options) == pickle.loads(pickle.dumps(votes))
    )
    np.testing.assert_array_equal(listed[::-1].ranks, votes.ranks[::-1])


def test_decimal_weights_are_exact():
    votes = ballots("AB", "AB", "BA", weights=[0.1, Decimal("0.2"), 0.3])
    assert votes.pairwise().exact and not votes.pairwise().margins.any()


@pytest.mark.parametrize(
    ("build", "error", "message"),
    [
        (lambda: ballots("AB", "ABA"), ValueError, "ballot 2 lists 'A' twice"),
        (lambda: ballots("ABC", "B"), ValueError, 'ballot 2 ranks 1 of the 3 .*"last".*"unknown"'),
        (lambda: ballots("AB", "AC", items=["A", "B"]), ValueError, "ballot 2 lists 'C'"),
        (lambda: ballots("AB", unranked="first"), ValueError, "unranked cannot be"),
        (lambda: ballots("AB", "BA", weights=[1, -1]), ValueError, "entry 2 of weights"),
        (lambda: ballots("AB", weights=[np.nan]), ValueError, "entry 1 of weights"),
        (lambda: ballots("AB", weights=[np.inf]), ValueError, "entry 1 of weights"),
        (lambda: ballots("AB", weights=[0]), ValueError, "every weight is 0"),
        (lambda: ballots("AB", weights=[1, 2]), ValueError, "one weight per ballot"),
        (lambda: ballots("AB", "BA", weights=[2**62, 2**62]), ValueError, "too large"),
        (lambda: ballots(), ValueError, "no ballots"),
        (lambda: rw.Rankings.from_orders(["ab", "ba"]), TypeError, "ballot 1 is a value of type str"),
        (lambda: rw.Rankings.from_orders([[["a", "b"]]]), TypeError, "tie as a set"),
        (lambda: rw.Rankings.from_orders([[0]], items=range(10**9)), ValueError, "past the limit"),
        (lambda: rw.Rankings.from_ranks([[1, 2], [1]]), ValueError, "row 2 of ranks has 1 values"),
        (lambda: rw.Rankings.from_ranks([[1, "b"]]), TypeError, "row 1, column 2"),
        (lambda: rw.Rankings.from_ranks([[1, np.inf]]), ValueError, "row 1, column 2"),
        (lambda: rw.Rankings.from_ranks([1, 2]), ValueError, "table of rows"),
        (lambda: rw.Rankings.from_ranks(np.empty((0, 3))), ValueError, "no ballots"),
        (lambda: rw.Rankings.from_ranks([[1, 2]], items=["a", "a"]), ValueError, "'a' appears twice"),
        (lambda: rw.Rankings.from_scores([[1, 2]], higher_is_better="no"), TypeError, "True, False"),
        (lambda: rw.Rankings.from_orders([range(30_000)]).pairwise(), ValueError, "past the limit"),
        (lambda: rw.Rankings(RANKS), TypeError, "from_orders.*from_ranks.*from_scores"),
        (lambda: rw.kemeny(np.array(RANKS)), TypeError, "from_orders.*from_ranks.*from_scores"),
    ],
)
def test_bad_input_names_the_place(build, error, message):
    with pytest.raises(error, match=message):
        build()
