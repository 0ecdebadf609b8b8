"""The least Kemeny cost by HiGHS at zero gap, from a matrix of wins."""

import time

import highspy
import numpy as np
from scipy.sparse import csgraph

from rankwise.constraints import Before, Parity, Quota, Within


def _excess(margins, lazy, rows=(), seconds=np.inf):
    """Triangle rows are added as the solution breaks them, or all at once; integrality only if needed.

    Each of `rows` flags some pairs, of which an order must keep from `least` to `most`.
    The result is infinite if none does, and None if the time runs out.
    """
    deadline = time.perf_counter() + seconds
    n, pairs = len(margins), np.triu_indices(len(margins), 1)
    cost, column = margins[pairs].astype(float), np.zeros(margins.shape, dtype=np.int32)
    column[pairs] = everything = np.arange(len(cost), dtype=np.int32)
    model = highspy.Highs()
    for option, value in [("output_flag", False), ("mip_rel_gap", 0.0), ("threads", 1)]:
        model.setOptionValue(option, value)
    model.addVars(len(cost), np.zeros(len(cost)), np.ones(len(cost)))
    model.changeColsCost(len(cost), everything, cost)
    for counted, least, most in rows:
        factors, kept = counted.T[pairs] * 1.0 - counted[pairs], counted[pairs].sum()
        used = np.flatnonzero(factors).astype(np.int32)
        model.addRow(least - kept, most - kept, len(used), used, factors[used])
    solved = not rows
    random, swapped = np.random.default_rng(0), np.zeros(margins.shape)
    swapped[pairs] = cost + 1e-9 * np.subtract(*margins.sum(axis=1)[np.array(pairs)]) < 0
    while time.perf_counter() < deadline:
        broken = []
        for j in range(1, n - 1):
            value = swapped[:j, j, None] + swapped[j, j + 1 :] - swapped[:j, j + 1 :]
            i, k = np.nonzero(abs(value - 0.5) > (0.5 + 1e-6 if lazy else -1))
            broken.append(np.column_stack([column[i, j], column[j, j + 1 + k], column[i, j + 1 + k]]))
        new = random.permutation(np.concatenate(broken))[: 10 * n] if lazy else np.concatenate(broken)
        if count := len(new):
            starts, signs = np.arange(0, 3 * count, 3, dtype=np.int32), np.tile([1.0, 1.0, -1.0], count)
            model.addRows(count, np.zeros(count), np.ones(count), 3 * count, starts, new.ravel(), signs)
        elif not solved:
            pass
        elif np.allclose(swapped, swapped.round(), atol=1e-6):
            return int(cost @ swapped[pairs].round() - cost[cost < 0].sum())
        else:
            model.changeColsIntegrality(len(cost), everything, np.ones(len(cost), dtype=np.uint8))
        model.setOptionValue("time_limit", model.getRunTime() + max(deadline - time.perf_counter(), 0))
        solved = model.run() is not None
        if (status := model.getModelStatus()) != highspy.HighsModelStatus.kOptimal:
            return np.inf if status == highspy.HighsModelStatus.kInfeasible else None
        swapped[pairs], lazy = model.getSolution().col_value, True
    return None


def whole(wins):
    """The textbook model: every pair and every triangle."""
    return np.minimum(wins, wins.T).sum() // 2 + _excess(wins - wins.T, lazy=False)


def by_components(wins):
    """The fastest way that we know: strongly connected components apart, with lazy rows."""
    margins = wins - wins.T
    labels = csgraph.connected_components(margins > 0, connection="strong")[1]
    parts = [np.flatnonzero(labels == label) for label in np.flatnonzero(np.bincount(labels) > 1)]
    excess = sum(_excess(margins[np.ix_(part, part)], lazy=True) for part in parts)
    return np.minimum(wins, wins.T).sum() // 2 + excess


def under_constraints(wins, constraints, seconds):
    """Lazy triangles, and a row for each constraint over the items 0..n-1. A quota adds an item."""
    n, quotas = len(wins), [rule for rule in constraints if isinstance(rule, Quota)]
    margins, rows, everyone = np.pad(wins - wins.T, (0, len(quotas))), [], range(n)

    def add(firsts, seconds, least, most):
        counted = np.zeros(margins.shape, dtype=bool)
        counted[np.ix_(firsts, seconds)] = True
        rows.append((counted & ~counted.T, least, most))

    for line, rule in enumerate(quotas, n):
        add(everyone, [line], rule.top, rule.top)
        add(rule.group, [line], rule.at_least or 0, n if rule.at_most is None else rule.at_most)
    for rule in constraints:
        if isinstance(rule, Before):
            add([rule.first], [rule.second], 1, 1)
        elif isinstance(rule, Within):
            add(everyone, [rule.item], rule.best - 1, (rule.worst or n) - 1)
        elif isinstance(rule, Parity):
            pairs = len(rule.group) * (n - len(rule.group))
            most = int(pairs * (0.5 + rule.tolerance) + 1e-9)
            add(rule.group, everyone, pairs - most, most)
    excess = _excess(margins, True, rows, seconds)
    return None if excess is None else np.minimum(wins, wins.T).sum() // 2 + excess
