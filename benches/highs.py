"""The least Kemeny cost by HiGHS at zero gap, from a matrix of wins."""

import highspy
import numpy as np
from scipy.sparse import csgraph


def _excess(margins, lazy):
    """Triangle rows are added as the solution breaks them, or all at once; integrality only if needed."""
    n, pairs = len(margins), np.triu_indices(len(margins), 1)
    cost, column = margins[pairs].astype(float), np.zeros(margins.shape, dtype=np.int32)
    column[pairs] = everything = np.arange(len(cost), dtype=np.int32)
    model = highspy.Highs()
    for option, value in [("output_flag", False), ("mip_rel_gap", 0.0), ("threads", 1)]:
        model.setOptionValue(option, value)
    model.addVars(len(cost), np.zeros(len(cost)), np.ones(len(cost)))
    model.changeColsCost(len(cost), everything, cost)
    random, swapped = np.random.default_rng(0), np.zeros(margins.shape)
    swapped[pairs] = cost + 1e-9 * np.subtract(*margins.sum(axis=1)[np.array(pairs)]) < 0
    while True:
        broken = []
        for j in range(1, n - 1):
            value = swapped[:j, j, None] + swapped[j, j + 1 :] - swapped[:j, j + 1 :]
            i, k = np.nonzero(abs(value - 0.5) > (0.5 + 1e-6 if lazy else -1))
            broken.append(np.column_stack([column[i, j], column[j, j + 1 + k], column[i, j + 1 + k]]))
        rows = random.permutation(np.concatenate(broken))[: 10 * n] if lazy else np.concatenate(broken)
        if count := len(rows):
            starts, signs = np.arange(0, 3 * count, 3, dtype=np.int32), np.tile([1.0, 1.0, -1.0], count)
            model.addRows(count, np.zeros(count), np.ones(count), 3 * count, starts, rows.ravel(), signs)
        elif np.allclose(swapped, swapped.round(), atol=1e-6):
            return int(cost @ swapped[pairs].round() - cost[cost < 0].sum())
        else:
            model.changeColsIntegrality(len(cost), everything, np.ones(len(cost), dtype=np.uint8))
        model.run()
        swapped[pairs], lazy = model.getSolution().col_value, True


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
