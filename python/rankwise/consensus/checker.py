"""Checks a proof of optimality in exact integers. It shares no code with the solver.

``x[a, b]`` is 1 if an order has ``a`` before ``b``. Each row used below holds for every order, so adding
non-negative multiples of them to the cost, and then choosing each pair freely, gives a lower bound.
"""

import math
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[Any]
Pair = tuple[int, int]
Row = tuple[dict[Pair, int], int]
"""The factors of ``x[a, b]`` for ``a < b``, and the limit on their sum."""
Rule = tuple[Matrix, int, int]
"""Flags on some ``x[a, b]``, and the least and the most that they may sum to."""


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


def whole(value: Any, least: int, name: str) -> int:
    require(type(value) is int and value >= least, f"a {name} is not a whole number of at least {least}")
    return int(value)


def summed(arcs: Iterable[Pair], limit: int) -> Row:
    """The row ``sum(x[a, b] for a, b in arcs) <= limit``."""
    factors: Counter[Pair] = Counter()
    for a, b in arcs:
        factors[min(a, b), max(a, b)] += 1 if a < b else -1  # x[a, b] is 1 - x[b, a]
        limit -= a > b
    return factors, limit


def halved(factors: dict[Pair, int], limit: int) -> Row:
    require(all(factor % 2 == 0 for factor in factors.values()), "a cut has an odd factor")
    return {pair: factor // 2 for pair, factor in factors.items()}, limit // 2


def halved_cut(paths: Any, n: int) -> Row:
    """Sum ``x[a, v] + x[v, b] + 2 x[b, a] <= 3`` over the paths, halve it, and round the limit down."""
    arcs = [
        arc for a, v, b in table(paths, 3, n, "path").tolist() for arc in ((a, v), (v, b), (b, a), (b, a))
    ]
    return halved(*summed(arcs, 3 * len(paths)))


def sparse_row(groups: Any, n: int) -> Row:
    """No order keeps all arcs of a cycle, and ``x[a, b] <= 1`` for two items. A sum of several is halved."""
    arcs, limit = [], 0
    for items in groups:
        cycle = table([[items[at - 1], item] for at, item in enumerate(items)], 2, n, "cycle").tolist()
        require(cycle, "a cycle is empty")
        arcs += cycle[1:] if len(items) == 2 else cycle
        limit += len(items) - 1
    return summed(arcs, limit) if len(groups) == 1 else halved(*summed(arcs, limit))


def rules_of(constraints: Any, n: int) -> tuple[list[Rule], list[int]]:
    """A rule for each constraint, then for each line: an extra item with so many others before it."""
    tops = sorted({whole(one["top"], 1, "top") for one in constraints if one["kind"] == "quota"} - {n})

    def rule(firsts: Any, seconds: Any, least: int, most: int) -> Rule:
        counted = np.zeros((n + len(tops),) * 2, dtype=bool)
        counted[np.ix_(firsts, seconds)] = True
        return counted & ~counted.T, least, most

    rules, everyone = [], list(range(n))
    for one in constraints:
        named = one.get("group") or [one[name] for name in ("first", "second", "item") if name in one]
        require(
            len({whole(item, 0, "rule's item") for item in named} & {*everyone}) == len(named),
            "a rule names no item",
        )
        if one["kind"] == "before":
            rules.append(rule(named[1:], named[:1], 0, 0))
        elif one["kind"] == "within":
            rules.append(rule(everyone, named, one["best"] - 1, (one["worst"] or n) - 1))
        elif one["kind"] == "parity":
            pairs = len(named) * (n - len(named))
            most = math.floor(pairs * (Fraction(1, 2) + Fraction(repr(one["tolerance"]))))
            rules.append(rule(named, everyone, pairs - most, most))
        else:
            least = max(one["at_least"] or 0, one["top"] - n + len(named))
            most = min(n if one["at_most"] is None else one["at_most"], one["top"], len(named))
            require(one["top"] < n or least <= most, "its order breaks a constraint")
            rules.append(
                rule(named, [n + tops.index(one["top"])], least, most)
                if one["top"] < n
                else rule([], [], 0, 0)
            )
    require(
        all(type(limit) is int for _, *limits in rules for limit in limits), "a rule's limit is not whole"
    )
    return rules + [rule(everyone, [n + line], top, top) for line, top in enumerate(tops)], tops


def forced(rule: Rule) -> list[Pair]:
    """The pairs that a rule leaves no choice in."""
    return [(b, a) for a, b in np.argwhere(rule[0]).tolist()] if rule[2] == 0 else []


def leaf_bound(costs: Matrix, fixed: Matrix, leaf: Any, rules: list[Rule]) -> float:
    """A bound on ``sum(costs * x)`` over the orders that have ``a`` before ``b`` wherever ``fixed[a, b]``."""
    denominator = whole(leaf["denominator"], 1, "denominator")
    priced = costs * denominator
    *corners, weights = table(leaf["cycles"], 4, len(costs), "cycle").T
    a, b, c = (corner.astype(int) for corner in corners)
    for arc in ((a, b), (b, c), (c, a)):  # x[a, b] + x[b, c] + x[c, a] <= 2
        np.add.at(priced, arc, weights)
    bound = -2 * weights.sum()
    for cut in leaf["cuts"]:
        weight = whole(cut["weight"], 0, "cut's weight")
        factors, limit = halved_cut(cut["paths"], len(costs))
        for pair, factor in factors.items():
            priced[pair] += weight * factor
        bound -= weight * limit
    if any(
        (counted & fixed).sum() > most or (counted & ~fixed.T).sum() < least for counted, least, most in rules
    ):
        return math.inf
    for index, weight in leaf.get("rules", ()):
        counted, least, most = rules[whole(index, 0, "rule's number")]
        priced[counted] += weight
        bound -= weight * (most if whole(abs(weight), 0, "rule's weight") == weight else least)
    free = np.triu(~fixed & ~fixed.T, 1)
    bound += priced[fixed].sum() + np.minimum(priced[free], priced.T[free]).sum()
    return int(-(-bound // denominator))


def sparse_leaf_bound(margins: dict[Pair, int], fixed: dict[Pair, bool], leaf: Any, n: int) -> int:
    """The same from the margins of the pairs ``a < b``, over the orders whose ``x`` is as ``fixed``."""
    denominator = whole(leaf["denominator"], 1, "denominator")
    priced = Counter({pair: -margin * denominator for pair, margin in margins.items()})
    bound = denominator * sum(margin for margin in margins.values() if margin > 0)
    for row in leaf["rows"]:
        weight, (factors, limit) = whole(row["weight"], 0, "row's weight"), sparse_row(row["groups"], n)
        priced.update({pair: weight * factor for pair, factor in factors.items()})
        bound -= weight * limit
    bound += sum(cost for pair, cost in priced.items() if fixed.get(pair, cost < 0))
    return -(-bound // denominator)


def dense_leaf_bound(costs: Matrix, branches: list[Pair], leaf: Any, rules: list[Rule]) -> float:
    reach = np.eye(len(costs), dtype=bool)
    for a, b in [*(pair for rule in rules for pair in forced(rule)), *branches]:
        require(not reach[b, a], "a branch splits a pair that is already fixed")
        reach |= np.outer(reach[:, a], reach[b])
    return leaf_bound(costs, reach & ~reach.T, leaf, rules)


def tree_bound(n: int, first: Matrix, second: Matrix, margins: Matrix, tree: Any, rules: list[Rule]) -> float:
    """The least bound over the leaves, on the sum of the margins that an order goes against."""
    unit = int(np.gcd.reduce(margins)) or 1
    margins = np.where(first < second, margins, -margins) // unit
    first, second = np.minimum(first, second), np.maximum(first, second)
    if sparse := any("rows" in node for node in tree):
        by_pair = dict(zip(zip(first.tolist(), second.tolist(), strict=True), margins.tolist(), strict=True))
    else:
        costs = np.zeros((n, n), dtype=object)
        costs[first, second], costs[second, first] = np.maximum(-margins, 0), np.maximum(margins, 0)
    waiting: list[list[Pair]] = [[]]
    bounds: list[float] = []
    for node in tree:
        require(waiting, "the tree goes on after its last branch is closed")
        branches = waiting.pop()
        if "branch" in node:
            a, b = table([node["branch"]], 2, n, "branch")[0]
            waiting += [[*branches, (b, a)], [*branches, (a, b)]]
        elif sparse:
            bounds.append(
                sparse_leaf_bound(by_pair, {(min(a, b), max(a, b)): a < b for a, b in branches}, node, n)
            )
        else:
            bounds.append(dense_leaf_bound(costs, branches, node, rules))
    require(not waiting, "a branch is missing from the tree")
    return unit * min(bounds)


def places(items: Any, n: int, name: str) -> Matrix:
    listed = type(items) is list and set(map(type, items)) <= {int}
    require(listed and sorted(items) == list(range(n)), f"{name} must list every item once")
    return np.argsort(items)


def cost_and_bound(
    n: int, pairs: Iterable[Matrix], order: Any, parts: Any, constraints: Any
) -> tuple[int, int]:
    """The cost of ``order`` and the bound that ``parts`` prove.

    ``pairs`` are four columns over the pairs that met: its items and their wins. All wins fit an int64.
    """
    first, second, won, lost = pairs
    rank = places(order, n, "the order")
    rules, tops = rules_of(constraints, n)
    rank = np.concatenate([rank, np.array(tops) - 0.5])
    for counted, least, most in rules:
        require(least <= (counted & (rank[:, None] < rank)).sum() <= most, "its order breaks a constraint")
    listed = [item for part in parts for item in part["items"]]
    # A proof may do without the constraints. One that uses them has one part, which holds the lines too.
    ruled = len(parts) == 1 and len(listed) == len(rank)
    place = places(listed, len(rank) if ruled else n, "the parts")
    rules = (
        [(counted[np.ix_(listed, listed)], least, most) for counted, least, most in rules] if ruled else []
    )
    starts = np.cumsum([0, *(len(part["items"]) for part in parts)])
    owner = np.searchsorted(starts, place, side="right") - 1
    inside = np.flatnonzero(owner[first] == owner[second])
    inside = inside[np.argsort(owner[first[inside]])]
    ends = np.searchsorted(owner[first[inside]], np.arange(len(starts)))
    # Each pair costs at least its smaller count, and the pairs within a part cost its tree's bound more.
    bound = int(np.minimum(won, lost).sum())
    for index, part in enumerate(parts):
        if len(part["items"]) > 1:
            own, start = inside[ends[index] : ends[index + 1]], starts[index]
            arcs = place[first[own]] - start, place[second[own]] - start, won[own] - lost[own]
            bound += int(tree_bound(len(part["items"]), *arcs, part["tree"], rules))
    return int(np.where(rank[first] < rank[second], lost, won).sum()), bound
