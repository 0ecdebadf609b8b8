"""The Wasserstein distance between two samples of rankings (6.1), and its lower bounds."""

from typing import Any, NamedTuple

import numpy as np

from rankwise import distances
from rankwise._options import one_of
from rankwise._types import Floats, Ints
from rankwise.buckets.coupling import strict_ranks
from rankwise.buckets.distinct import distinct_rows
from rankwise.data.labels import positions
from rankwise.data.rankings import Rankings

METRICS = ("kendall", "spearman", "hamming")

MAX_DISTINCT = 1000
"""The most distinct ballots on each side of the linear program: all orders of six items fit."""

MAX_TRIPLET_ITEMS = 500
"""The most items for the Spearman bound, which visits every triplet."""

ROUTES = 4
"""Routes added per ballot and round: more takes fewer rounds, fewer keeps each program small."""


class _Sample(NamedTuple):
    ranks: Ints
    """The distinct ballots."""
    shares: Floats


def _samples(a: Rankings, b: Rankings, method: str) -> tuple[_Sample, _Sample]:
    """Both samples, with their columns in the order of the first one's items."""
    found = []
    for votes, ranks in (strict_ranks(a, method), strict_ranks(b, method)):
        aligned = ranks[:, positions(a.items, votes.items, "the first sample")]
        distinct, of_ballot = distinct_rows(aligned)
        weights = np.bincount(of_ballot, votes.weights)
        found.append(_Sample(distinct[weights > 0], weights[weights > 0] / weights.sum()))
    return found[0], found[1]


def _least_cost(costs: Floats, supply: Floats, demand: Floats) -> float:
    """Solve the transport problem on a few routes, and add those that would lower the cost until none do."""
    from scipy.optimize import linprog
    from scipy.sparse import csc_array

    n, m = costs.shape
    # Pairing the ballots in their listed order is feasible: it walks a staircase through the table.
    down = np.argsort(np.concatenate([supply.cumsum()[:-1], demand.cumsum()[:-1]])) < n - 1
    used = np.zeros((n, m), dtype=bool)
    used[np.cumsum([0, *down]), np.cumsum([0, *~down])] = True
    reduced, total = costs - costs.max() - 1, np.inf
    # The solver's tolerances are absolute, so it gets large amounts.
    amounts = 1e4 * np.concatenate([supply, demand])
    while total == np.inf or (reduced < -1e-7).any():
        for table, chosen in ((reduced, used), (reduced.T, used.T)):
            rows, cheapest = np.arange(len(table))[:, None], np.argsort(table, axis=1)[:, :ROUTES]
            chosen[rows, cheapest] |= table[rows, cheapest] < 0
        i, j = np.nonzero(used)
        ends = np.stack([i, n + j], axis=1).ravel()
        balance: Any = csc_array(
            (np.ones(len(ends)), ends, np.arange(0, len(ends) + 1, 2)), shape=(n + m, len(i))
        )
        plan = linprog(
            costs[i, j], A_eq=balance, b_eq=amounts, method="highs-ds", options={"presolve": False}
        )
        if plan.fun is None:
            raise RuntimeError(f"SciPy could not solve the transport problem: {plan.message}")
        prices, total = plan["eqlin"]["marginals"], plan.fun / 1e4
        reduced = np.where(used, 0, costs - prices[:n, None] - prices[n:])
    return max(float(total), 0.0)


def wasserstein(a: Rankings, b: Rankings, *, metric: str = "kendall") -> float:
    """The least mean distance between paired ballots, over all ways to pair two samples (Definition 6.1).

    Parameters
    ----------
    a, b : Rankings
        Complete ballots without ties over the same items, at most 1,000 distinct ones each.
    metric : {"kendall", "spearman", "hamming"}
        The number of reversed pairs, the sum of squared differences of rank, or the number of items whose
        ranks differ. As in the thesis, no root is taken.

    Examples
    --------
    >>> import rankwise as rw
    >>> a = rw.Rankings.from_orders([list("abc"), list("cba")])
    >>> b = rw.Rankings.from_orders([list("bac"), list("cab")])
    >>> rw.buckets.wasserstein(a, b), rw.buckets.wasserstein_bound(a, b)
    (1.0, 0.0)
    """
    one_of(metric, "metric", METRICS)
    first, second = _samples(a, b, "wasserstein")
    if (size := max(len(first.shares), len(second.shares))) > MAX_DISTINCT:
        raise ValueError(
            f"a sample has {size:,} distinct ballots, past the limit of {MAX_DISTINCT:,} for the exact "
            "distance; take fewer, or use wasserstein_bound"
        )
    costs = distances.matrix(first.ranks, second.ranks, metric=metric)
    return _least_cost(np.rint(costs**2) if metric == "spearman" else costs, first.shares, second.shares)


def wasserstein_bound(a: Rankings, b: Rankings, *, metric: str = "kendall") -> float:
    """A lower bound on `wasserstein` that needs no linear program, for samples of any size.

    It compares the probabilities of pairs for ``"kendall"`` (Lemma 6.2), of triplets for ``"spearman"``
    (Lemma 6.12; at most 500 items) and of each item's places for ``"hamming"`` (Lemma 6.13).

    Examples
    --------
    >>> import rankwise as rw
    >>> a, b = rw.Rankings.from_orders([list("abc")]), rw.Rankings.from_orders([list("cba")])
    >>> [rw.buckets.wasserstein_bound(a, b, metric=name) for name in ("kendall", "spearman", "hamming")]
    [3.0, 2.0, 2.0]
    """
    one_of(metric, "metric", METRICS)
    first, second = _samples(a, b, "wasserstein_bound")
    ranks, signed = (
        np.concatenate([first.ranks, second.ranks]),
        np.concatenate([first.shares, -second.shares]),
    )
    n = a.n_items
    if metric == "hamming":
        return float(sum(np.abs(np.bincount(places, signed)).sum() for places in ranks.T)) / 2
    if metric == "kendall" or n < 3:
        order = positions(a.items, b.items)
        gaps = a.pairwise().probabilities - b.pairwise().probabilities[np.ix_(order, order)]
        # Of two items, one reversal moves both by one place.
        return float(np.abs(gaps).sum()) / (2 if metric == "kendall" else 1)
    if n > MAX_TRIPLET_ITEMS:
        raise ValueError(
            f"{n:,} items are past the limit of {MAX_TRIPLET_ITEMS} for triplets; keep fewer items"
        )
    middles = (ranks[:, [middle]] for middle in range(n))
    return float(sum(np.abs((ranks < own).T * signed @ (ranks > own)).sum() for own in middles)) / (n - 2)
