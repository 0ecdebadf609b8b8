"""Slow, obvious answers and random inputs that several test files share."""

from functools import cache
from itertools import combinations, permutations

import numpy as np
from hypothesis import strategies as st

import rankwise as rw

# Pairwise wins of Kamishima's 5,000 sushi ballots, items 1 to 10.
SUSHI = rw.Pairwise(
    [
        [0, 2152, 2848, 2570, 2428, 3449, 1420, 2859, 3785, 2373],
        [2848, 0, 3395, 2809, 2701, 3808, 1285, 3625, 4347, 2823],
        [2152, 1605, 0, 2316, 2025, 3117, 1131, 2503, 3847, 1815],
        [2430, 2191, 2684, 0, 2413, 2941, 1421, 2645, 3311, 2338],
        [2572, 2299, 2975, 2587, 0, 3349, 1477, 2964, 3754, 2541],
        [1551, 1192, 1883, 2059, 1651, 0, 893, 1779, 3288, 1427],
        [3580, 3715, 3869, 3579, 3523, 4107, 0, 4101, 4414, 3557],
        [2141, 1375, 2497, 2355, 2036, 3221, 899, 0, 4103, 1932],
        [1215, 653, 1153, 1689, 1246, 1712, 586, 897, 0, 777],
        [2627, 2177, 3185, 2662, 2459, 3573, 1443, 3068, 4223, 0],
    ],
    items=range(1, 11),
)


def ballots(*orders, **options):
    """`ballots("ABC", "BCA")`: one letter per item."""
    return rw.Rankings.from_orders([list(order) for order in orders], **options)


@cache
def all_orders(n):
    return np.array(list(permutations(range(n))))


def all_costs(wins):
    """The cost of each row of `all_orders`."""
    orders = all_orders(len(wins))
    costs = np.zeros(len(orders), dtype=wins.dtype)
    for first, second in combinations(range(len(wins)), 2):
        costs += wins[orders[:, second], orders[:, first]]
    return costs


def brute_force(wins):
    """The least cost, and every order of positions that has it."""
    costs = all_costs(wins)
    return costs.min(), all_orders(len(wins))[np.isclose(costs, costs.min(), rtol=1e-13, atol=0)]


def swaps(a, b):
    """The Kendall distance between two orders."""
    place = {item: index for index, item in enumerate(b)}
    return sum(place[x] > place[y] for x, y in combinations(a, 2))


def uniform(n_ballots, n_items, seed=0):
    return rw.Rankings.from_ranks(np.random.default_rng(seed).random((n_ballots, n_items)).argsort(axis=1))


@st.composite
def profiles(draw, min_items=1, max_items=7, ties=True, gaps=True, weights=True):
    """Small `Rankings` over the items 0..n-1."""
    n, voters = draw(st.integers(min_items, max_items)), draw(st.integers(1, 7))
    rows = [st.permutations(range(n))]
    if ties and draw(st.booleans()):
        rows.append(st.lists(st.integers(0, 3), min_size=n, max_size=n))
    ranks = np.array(draw(st.lists(st.one_of(rows), min_size=voters, max_size=voters)), dtype=float)
    unranked = draw(st.sampled_from([None, "last", "unknown"])) if gaps else None
    if unranked:
        ranks[np.random.default_rng(draw(st.integers(0, 999))).random(ranks.shape) < 0.3] = np.nan
    amounts = st.none() | st.lists(st.integers(1, 9), min_size=voters, max_size=voters)
    return rw.Rankings.from_ranks(ranks, weights=draw(amounts) if weights else None, unranked=unranked)


def all_compared(data):
    """Whether no item is left without a comparison, which every method would put last."""
    pairs = data.pairwise()
    met = (pairs.wins + pairs.wins.T + pairs.ties).any(axis=1)
    return met.all() or not met.any()
