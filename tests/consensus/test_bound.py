from fractions import Fraction
from math import factorial, floor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rankwise as rw
from oracles import SUSHI, all_orders, brute_force, profiles, swaps


@pytest.mark.parametrize(
    ("order", "cosine", "k_min", "radius", "cost"),
    [
        ([7, 2, 5, 10, 1, 4, 3, 8, 6, 9], 0.8224, 14, 0, 76_948),
        ([7, 2, 10, 5, 1, 4, 8, 3, 6, 9], 0.8204, 14, 2, 77_036),
        ([7, 2, 10, 5, 1, 8, 3, 4, 6, 9], 0.8052, 15, 8, 77_694),
        ([7, 4, 5, 2, 1, 10, 3, 6, 8, 9], 0.7448, 20, 15, 80_302),
        ([7, 4, 1, 5, 10, 2, 3, 6, 8, 9], 0.7105, 22, 18, 81_788),
    ],
)
def test_table_4_1(order, cosine, k_min, radius, cost):
    bound = rw.distance_bound(SUSHI, order)
    assert (round(bound.cosine, 4), bound.k_min, bound.radius, SUSHI.cost(order)) == (
        cosine,
        k_min,
        radius,
        cost,
    )


def test_the_case_that_floats_get_wrong():
    assert rw.distance_bound(rw.Rankings.from_ranks([[3, 1, 2], [1, 2, 3]]), [0, 1, 2]).k_min == 2


@given(profiles(max_items=6), st.data())
def test_every_optimum_lies_inside_both_radii(votes, data):
    order = data.draw(st.permutations(votes.items))
    bound = rw.distance_bound(votes, order)
    assert (
        max(swaps(order, best) for best in brute_force(votes.pairwise().wins)[1])
        <= bound.radius
        <= bound.k_min
    )
    signed = votes.pairwise().margins[np.ix_(order, order)][np.triu_indices(len(order), 1)]
    assert bound.radius == (np.cumsum(np.sort(signed)) <= 0).sum()
    if signed.sum() > 0:
        assert bound.k_min == floor(len(signed) - Fraction(int(signed.sum()) ** 2, int(signed @ signed)))


@pytest.mark.parametrize("n", range(1, 7))
def test_ball_size_against_enumeration(n):
    distances = np.array([swaps(order, range(n)) for order in all_orders(n)])
    assert [rw.ball_size(n, k) for k in range(18)] == [(distances <= k).sum() for k in range(18)]


def test_large_balls():
    assert rw.distance_bound(SUSHI, [7, 2, 5, 10, 1, 4, 3, 8, 6, 9]).n_orders == 282_578
    assert 2 * rw.ball_size(50, 1225 // 2) == factorial(50)
    with pytest.raises(ValueError, match="too large"):
        rw.ball_size(5000, 10**6)


@pytest.mark.parametrize(
    ("order", "message"), [([1, 1], "1 twice"), ([11], "not an item"), ([1], "leaves out 2")]
)
def test_a_bad_order_is_refused(order, message):
    with pytest.raises(ValueError, match=message):
        rw.distance_bound(SUSHI, order)
