"""Checks a proof of optimality in exact integers. It shares no code with the solver.

``x[a, b]`` is 1 if an order has ``a`` before ``b``. Each row used below holds for every order, so adding
non-negative multiples of them to the cost, and then choosing each pair freely, gives a lower bound.
"""

from collections import Counter
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[Any]


def require(holds: object, reason: str) -> None:
    if not holds:
        raise ValueError(reason)


def table(rows: Any, width: int, n: int, name: str) -> Matrix:
    """Rows of non-negative integers, each opening with up to three distinct items below ``n``."""
    require(type(rows) is list and set(map(len, rows)) <= {width}, f"each {name} must hold {width} numbers")
    require(set(map(type, chain.from_iterable(rows))) <= {int}, f"a {name} holds other than whole numbers")
    cells = np.array(rows, dtype=object).reshape(-1, width)
    require((cells >= 0).all() and (cells[:, :3] < n).all(), f"a {name} holds a number out of range")
    require(np.diff(np.sort(cells[:, :3].astype(int))).all(), f"a {name} names an item twice")
    return cells


def halved_cut(paths: Any, n: int) -> tuple[dict[tuple[int, int], int], int]:
    """Sum ``x[a, v] + x[v, b] + 2 x[b, a] <= 3`` over the paths, halve it, and round the limit down."""
    factors: Counter[tuple[int, int]] = Counter()
    limit = 0
    for a, v, b in table(paths, 3, n, "path").tolist():
        limit += 3
        for first, second, factor in ((a, v, 1), (v, b, 1), (b, a, 2)):
            if first > second:  # x[first, second] is 1 - x[second, first]
                first, second, factor, limit = second, first, -factor, limit - factor
            factors[first, second] += factor
    require(all(factor % 2 == 0 for factor in factors.values()), "a cut has an odd factor")
    return {pair: factor // 2 for pair, factor in factors.items()}, limit // 2


def leaf_bound(costs: Matrix, fixed: Matrix, leaf: Any) -> int:
    """A bound on ``sum(costs * x)`` over the orders that have ``a`` before ``b`` wherever ``fixed[a, b]``."""
    denominator = leaf["denominator"]
    require(type(denominator) is int and denominator > 0, "a denominator is not a positive whole number")
    priced = costs * denominator
    *corners, weights = table(leaf["cycles"], 4, len(costs), "cycle").T
    a, b, c = (corner.astype(int) for corner in corners)
    for arc in ((a, b), (b, c), (c, a)):  # x[a, b] + x[b, c] + x[c, a] <= 2
        np.add.at(priced, arc, weights)
    bound = -2 * weights.sum()
    for cut in leaf["cuts"]:
        weight = cut["weight"]
        require(type(weight) is int and weight >= 0, "a cut's weight is not a whole number of at least 0")
        factors, limit = halved_cut(cut["paths"], len(costs))
        for pair, factor in factors.items():
            priced[pair] += weight * factor
        bound -= weight * limit
    free = np.triu(~fixed & ~fixed.T, 1)
    bound += priced[fixed].sum() + np.minimum(priced[free], priced.T[free]).sum()
    return int(-(-bound // denominator))


def tree_bound(margins: Matrix, tree: Any) -> int:
    """The least bound over the leaves, on the sum of the margins that an order goes against."""
    n, unit = len(margins), int(np.gcd.reduce(margins, axis=None)) or 1
    costs = (np.maximum(margins.T, 0) // unit).astype(object)
    waiting, bounds = [np.zeros((n, n), dtype=bool)], []
    for node in tree:
        require(waiting, "the tree goes on after its last branch is closed")
        fixed = waiting.pop()
        if "branch" not in node:
            bounds.append(leaf_bound(costs, fixed, node))
            continue
        a, b = table([node["branch"]], 2, n, "branch")[0]
        require(not fixed[a, b] and not fixed[b, a], "a branch splits a pair that is already fixed")
        reach = fixed | np.eye(n, dtype=bool)
        waiting += [fixed | np.outer(reach[:, first], reach[second]) for first, second in ((b, a), (a, b))]
    require(not waiting, "a branch is missing from the tree")
    return unit * min(bounds)


def permutation(items: Any, n: int, name: str) -> list[int]:
    whole = type(items) is list and set(map(type, items)) <= {int}
    require(whole and sorted(items) == list(range(n)), f"{name} must list every item once")
    return list(items)


def cost_and_bound(wins: Matrix, order: Any, parts: Any) -> tuple[int, int]:
    """The cost of ``order`` and the bound that ``parts`` prove. The sum of ``wins`` must fit in int64."""
    order = permutation(order, len(wins), "the order")
    permutation([item for part in parts for item in part["items"]], len(wins), "the parts")
    # Each pair costs at least its smaller count, and the pairs within a part cost its tree's bound more.
    bound = int(np.triu(np.minimum(wins, wins.T), 1).sum())
    for part in parts:
        if len(part["items"]) > 1:
            own = wins[np.ix_(part["items"], part["items"])]
            bound += tree_bound(own - own.T, part["tree"])
    return int(np.tril(wins[np.ix_(order, order)], -1).sum()), bound
