"""Random constraints, and their meaning written out."""

from fractions import Fraction

import numpy as np

from oracles import all_costs, all_orders
from rankwise.constraints import Before, Parity, Quota, Within


def meets(rule, ranks):
    """For each row of ranks, from 1, over the items 0..n-1."""
    if isinstance(rule, Before):
        return ranks[:, rule.first] < ranks[:, rule.second]
    if isinstance(rule, Within):
        return (rule.best <= ranks[:, rule.item]) & (ranks[:, rule.item] <= (rule.worst or np.inf))
    own = ranks[:, list(rule.group)]
    if isinstance(rule, Quota):
        inside = (own <= rule.top).sum(axis=1)
        return ((rule.at_least or 0) <= inside) & (
            inside <= (np.inf if rule.at_most is None else rule.at_most)
        )
    won = own[:, :, None] < np.delete(ranks, list(rule.group), axis=1)[:, None]
    pairs = won[0].size
    return abs(2 * won.sum(axis=(1, 2)) - pairs) <= int(2 * pairs * Fraction(str(rule.tolerance)))


def random_rules(random, n, most):
    def rule():
        items, (low, high) = random.permutation(n).tolist(), sorted(random.integers(1, n + 1, 2).tolist())
        group = items[: random.integers(1, n + 1)]
        amount = int(random.integers(min(low, len(group)) + 1))
        kinds = [
            lambda: Before(*items[:2]),
            lambda: Within(items[0], low, high),
            lambda: Quota(group, low, **[{"at_least": amount}, {"at_most": amount}][high % 2]),
            lambda: Parity(group, float(random.choice([0, 0.05, 0.1, 0.25]))),
        ]
        return kinds[random.integers(4)]()

    return [rule() for _ in range(random.integers(1, most + 1))]


def allowed(wins, rules):
    """The orders that meet the rules, and their costs."""
    orders = all_orders(len(wins))
    kept = np.all(
        [np.ones(len(orders), bool), *(meets(rule, orders.argsort(axis=1) + 1) for rule in rules)], axis=0
    )
    return orders[kept], all_costs(wins)[kept]
