"""`BucketOrder` and the arithmetic of shapes."""

import math
import pickle
from itertools import permutations

import pytest
from hypothesis import given

import rankwise as rw
from buckets.reference import cuts, shapes_of
from oracles import SUSHI, ballots
from rankwise.buckets import BucketOrder, all_shapes


@given(shapes_of(6))
def test_dimension_and_kappa_count_what_they_claim(shape):
    order = BucketOrder.cut(range(6), shape)
    ranks = order.ranks(range(6))
    assert order.dimension == sum(map(order.agrees_with, permutations(range(6)))) - 1
    assert order.kappa == (ranks[:, None] < ranks).sum()
    assert math.exp(order.log_dimension) == pytest.approx(order.dimension)


def test_a_huge_dimension_is_exact_and_printable():
    order = BucketOrder([range(3000), "x"])
    assert order.dimension == math.factorial(3000) - 1
    assert order.log_dimension == pytest.approx(math.lgamma(3001))
    assert "dimension 4.15e9130" in repr(order)


def test_labels_are_kept_and_inner_order_is_ignored():
    order = BucketOrder(["ab", {"7", "007"}, [("x", 1)]])
    assert order.buckets == (("ab",), ("007", "7"), (("x", 1),))
    assert order.ranks(["7", "ab", ("x", 1), "007"]).tolist() == [2, 1, 4, 2]
    assert {order} == {BucketOrder([["ab"], ["7", "007"], {("x", 1)}])} == {pickle.loads(pickle.dumps(order))}
    assert BucketOrder(["a", "b"]) != BucketOrder(["b", "a"])
    assert order.to_dict()["tier"] == [1, 2, 2, 3]


def test_agreement_with_a_result_and_with_the_majorities():
    consensus = rw.kemeny(SUSHI)
    agreeing, other = BucketOrder.cut(consensus.order, (1, 4, 5)), BucketOrder.cut(range(1, 11), (5, 5))
    assert [agreeing.agrees_with(consensus), agreeing.agrees_with(SUSHI)] == [True, True]
    assert [other.agrees_with(consensus), other.agrees_with(SUSHI)] == [False, False]
    assert BucketOrder(["Y", "X"]).agrees_with(ballots("XY", "YX"))


@pytest.mark.parametrize("cap", [0, 1, 4, 5, 100.5, None])
def test_all_shapes_under_a_cap(cap):
    fitting = [s for s in cuts(8) if cap is None or BucketOrder.cut(range(8), s).dimension <= cap]
    assert all_shapes(8, max_dimension=cap) == sorted(fitting)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: BucketOrder([]), ValueError, "no buckets"),
        (lambda: BucketOrder([["a"], []]), ValueError, "bucket 2 is empty"),
        (lambda: BucketOrder([["a", "b"], ["a"]]), ValueError, "'a' appears twice"),
        (lambda: BucketOrder("abc"), TypeError, "must be a list"),
        (lambda: BucketOrder.cut(["a", "b"], (1, 2)), ValueError, "add up to 2"),
        (lambda: BucketOrder(["a", "b"]).agrees_with(["a"]), ValueError, "leaves out 'b'"),
        (lambda: rw.buckets.distortion(SUSHI, [[1, 2]]), ValueError, "leaves out 3"),
        (lambda: all_shapes(60), ValueError, "smaller max_dimension"),
        (lambda: all_shapes(5, max_dimension=-1), ValueError, "at least 0"),
        (lambda: all_shapes(5, max_dimension=math.nan), ValueError, "at least 0"),
    ],
)
def test_bad_input_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        call()
