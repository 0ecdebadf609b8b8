"""How far any order can be from the Kemeny consensus (thesis, chapter 4)."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from rankwise._core import kemeny as core
from rankwise._display import count
from rankwise._options import whole
from rankwise._results import Result, result
from rankwise._types import OrderLike
from rankwise.data.inputs import Data, as_pairwise
from rankwise.data.labels import positions
from rankwise.data.pairwise import counts_of

MAX_BALL_WORK = 2 * 10**10
"""The most ``min(n_items, radius)**2 * radius`` for an exact count: about 500 items at any radius."""


def ball_size(n_items: int, radius: int) -> int:
    """The exact number of orders of ``n_items`` at most ``radius`` adjacent swaps from a given one.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.ball_size(10, 14)
    282578
    """
    n, k = whole(n_items, "n_items", least=1, most=100_000), whole(radius, "radius")
    pairs = n * (n - 1) // 2
    if k > pairs // 2:
        return math.factorial(n) - (ball_size(n, pairs - k - 1) if k < pairs else 0)
    if min(n, k) ** 2 * k > MAX_BALL_WORK:
        raise ValueError(
            f"the ball of radius {k:,} over {n:,} items is too large to count; use a smaller radius"
        )
    # The count is the coefficient of x^k in (1 - x)(1 - x^2)...(1 - x^n) / (1 - x)^(n + 1).
    product = np.zeros(k + 1, dtype=object)
    product[0] = 1
    for power in range(1, min(n, k) + 1):
        product[power:] = product[power:] - product[:-power]
    total, binomial = 0, 1
    for step, coefficient in enumerate(product[::-1], start=1):
        total += coefficient * binomial
        binomial = binomial * (n + step) // step
    return total


@result
class DistanceBound(Result):
    """Every Kemeny consensus lies within `radius` adjacent swaps of the order, and `radius` <= `k_min`."""

    cosine: float
    """The cosine (4.4) between the order's embedding and the voters' mean; 0 if all margins are."""
    k_min: int
    """The radius of Theorem 4.4."""
    radius: int
    """The most pairs that can be reversed without raising the cost, ignoring transitivity."""
    n_items: int

    @cached_property
    def n_orders(self) -> int:
        """The number of orders within `k_min` swaps."""
        return ball_size(self.n_items, self.k_min)

    @cached_property
    def n_orders_in_radius(self) -> int:
        """The number of orders within `radius` swaps."""
        return ball_size(self.n_items, self.radius)

    def to_dict(self) -> dict[str, list[Any]]:
        return {"cosine": [self.cosine], "k_min": [self.k_min], "radius": [self.radius]}

    def summary(self) -> list[str]:
        return [f"every Kemeny consensus is within {count(self.radius, 'swap')} of this order"]


def distance_bound(data: Data, order: OrderLike) -> DistanceBound:
    """Bound the Kendall distance from ``order`` to every Kemeny consensus, without solving.

    Both radii are computed in integers.

    Parameters
    ----------
    data : Rankings or Pairwise
    order : list or result
        Every item once, best first.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([["a", "b", "c"], ["b", "c", "a"]], weights=[3, 2])
    >>> bound = rw.distance_bound(votes, ["b", "a", "c"])
    >>> bound.k_min, bound.n_orders
    (2, 5)
    """
    pairs = as_pairwise(data)
    return DistanceBound(
        *core.distance_bound(counts_of(pairs).matrix, positions(order, pairs.items)), pairs.n_items
    )
