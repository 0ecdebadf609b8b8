"""Slow, obvious answers about bucket orders."""

from functools import cache
from itertools import combinations, pairwise, product

import numpy as np
from hypothesis import strategies as st
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import lil_array

import rankwise as rw


@cache
def all_levels(n):
    """Every bucket order of n items, as each item's bucket."""
    return np.array([row for row in product(range(n), repeat=n) if len(set(row)) == max(row) + 1])


def of_shape(shape):
    levels = all_levels(sum(shape))
    return levels[(np.sort(levels, axis=1) == np.repeat(range(len(shape)), shape)).all(axis=1)]


def totals(levels, before, tied=None):
    """For each row of levels, `before[i, j]` for each i before j plus `tied[i, j]` for each tied pair."""
    levels = np.atleast_2d(levels)
    total = ((levels[:, :, None] < levels[:, None]) * before).sum(axis=(1, 2))
    return (
        total
        if tied is None
        else total + ((levels[:, :, None] == levels[:, None]) * tied).sum(axis=(1, 2)) / 2
    )


def prices(data, tie_cost):
    """What `tiers` pays for a pair in the row's order, and for a tied pair."""
    pairs = data.pairwise()
    if tie_cost is None:
        p = pairs.probabilities
        return abs(p - 1) + abs(p.T), abs(p - 0.5) + abs(p.T - 0.5)
    return pairs.wins.T + tie_cost * pairs.ties, tie_cost * (pairs.wins + pairs.wins.T)


def cuts(n):
    """Every shape of n items."""
    for count in range(n):
        for places in combinations(range(1, n), count):
            yield tuple(b - a for a, b in pairwise([0, *places, n]))


def shapes_of(n):
    return st.sampled_from(list(cuts(n)))


def noisy(n_ballots, n_items, noise, seed):
    """Voters who see the qualities 0 to 1, in shuffled columns, through Gaussian noise."""
    random = np.random.default_rng(seed)
    quality = random.permutation(n_items) / n_items
    return rw.Rankings.from_ranks(quality + noise * random.normal(size=(n_ballots, n_items)))


def subset_optimum(costs, count=None, shape=None):
    """The least sum of `costs[i, j]` over i before j, by plain recursion on the set of items left."""
    n = len(costs)
    members = (np.arange(1 << n)[:, None] >> np.arange(n)) & 1
    sizes, sets, forward = members.sum(axis=1), np.arange(1 << n), members @ costs
    count = len(shape) if shape else count
    least = np.full((1 << n, (count or 0) + 1), np.inf)
    least[0, 0] = 0
    for left in range(1, 1 << n):
        first = sets[1 : left + 1][sets[1 : left + 1] & ~left == 0]
        options = (forward[first] * members[left ^ first]).sum(axis=1)[:, None] + least[left ^ first]
        if count is None:
            least[left] = options.min()
            continue
        fits = sizes[first][:, None] == shape[::-1] if shape else True
        least[left, 1:] = np.where(fits, options[:, :-1], np.inf).min(axis=0)
    return least[-1, -1]


def integer_optimum(costs, shape=None):
    """The same from SciPy's integer programs: free, or of one shape."""
    n, count = len(costs), len(shape or ())
    x, place = np.arange(n * n).reshape(n, n), n * n + np.arange(n * count).reshape(n, count)
    rows = [({x[i, j]: 1, x[j, i]: 1}, 0, int(i != j)) for i in range(n) for j in range(i + 1)]
    for i, j, k in product(range(n), repeat=3):
        if len({i, j, k}) == 3:
            rows.append(({x[i, k]: 1, x[i, j]: -1, x[j, k]: -1}, -2, 0))
    if shape:
        rows += [(dict.fromkeys(place[:, k], 1), shape[k], shape[k]) for k in range(count)]
        for i in range(n):
            rows.append((dict.fromkeys(place[i], 1), 1, 1))
            rows.append(
                (dict.fromkeys(x[i], 1) | {place[i, k]: -sum(shape[k + 1 :]) for k in range(count)}, 0, 0)
            )
            rows.append(
                (dict.fromkeys(x[:, i], 1) | {place[i, k]: -sum(shape[:k]) for k in range(count)}, 0, 0)
            )
    matrix = lil_array((len(rows), n * (n + count)))
    for index, (terms, _, _) in enumerate(rows):
        matrix[index, list(terms)] = list(terms.values())
    _, lower, upper = zip(*rows, strict=True)
    objective = np.concatenate([np.ravel(costs), np.zeros(n * count)])
    constraints = LinearConstraint(matrix.tocsr(), lower, upper)
    return milp(
        objective, constraints=constraints, integrality=1, bounds=(0, 1), options={"mip_rel_gap": 0}
    ).fun
