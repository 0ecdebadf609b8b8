"""`kemeny`: the order that disagrees least with the voters."""

from collections.abc import Callable
from functools import partial

import numpy as np

from rankwise._core import kemeny as core
from rankwise._errors import InputError, Option
from rankwise._job import Job, Run
from rankwise._options import seed_of, whole
from rankwise._results import deliver, describe_gap, ended
from rankwise._types import OrderLike, RandomState
from rankwise.consensus.result import Consensus, Effort, is_unique
from rankwise.data.counts import Counts, SparseCounts
from rankwise.data.inputs import Data, as_pairwise
from rankwise.data.labels import label_order, positions
from rankwise.data.pairwise import counts_of

WIND_DOWN, WIND_DOWN_ARCS = 1e-8, 1e-7
"""Seconds per matrix cell, or per listed pair, kept back from a time limit for winding down."""

SETTLED_ITEMS = 16
"""Up to this many items, looking for a second optimum is so quick that every solve does it."""


def _progress_line(counts: Counts) -> Callable[[int, int], str]:
    """The core reports costs above what the minority of each pair makes unavoidable."""
    value = counts.value
    return lambda bound, cost: describe_gap(
        value(counts.unavoidable + bound), value(counts.unavoidable + cost)
    )


def _solver(counts: Counts, *, on_matrix: bool) -> tuple[Callable[..., core.Found], float]:
    """The core's search for the form in which the counts are stored, and the seconds that it takes to end."""
    if on_matrix or not isinstance(counts, SparseCounts):
        return partial(core.solve, counts.matrix, draws=counts.draws), WIND_DOWN * counts.n**2
    first, second, units = counts.first, counts.second, counts.amounts.units
    arcs = np.concatenate([first, second]), np.concatenate([second, first]), units.ravel()
    draws = np.tile(counts.tied * (float(counts.amounts.scale) / 2), 2)
    return partial(core.solve_arcs, arcs, draws=draws), WIND_DOWN_ARCS * len(first)


def kemeny(
    data: Data,
    *,
    time_limit: float | None = None,
    center: OrderLike | None = None,
    radius: int | None = None,
    certify: bool = False,
    n_jobs: int | None = None,
    progress: bool | None = None,
    random_state: RandomState = 0,
) -> Consensus:
    """The Kemeny consensus: the order that goes against the least weight of comparisons, proved optimal.

    Where the comparisons that it keeps leave a choice, the stronger item goes first. It takes the counts as
    they are; where pairs met unequally often, `rank` gives the answer to believe.

    Parameters
    ----------
    data : Rankings or Pairwise
    time_limit : float, optional
        Seconds after which to return the best order so far, with a lower bound.
    center : list or result, optional
        An order of all the items to start from. It is returned unless another is strictly better.
    radius : int, optional
        Allow only orders at most this many adjacent swaps from ``center``.
    certify : bool
        Also return a proof that `verify` can check.
    n_jobs : int, optional
        Threads; all cores by default. The answer does not depend on it.
    progress : bool, optional
        Show the cost, the bound and the gap. By default only on a terminal, after a second.
    random_state : int
        Steers the search, and so which of several optima it returns.

    Raises
    ------
    Interrupted
        On Ctrl-C. It is a ``KeyboardInterrupt`` whose ``result`` is the best order so far.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([["a", "b", "c"], ["b", "c", "a"]], weights=[3, 2])
    >>> print(rw.kemeny(votes))
    rank  item
       1  a
       2  b
       3  c
    <BLANKLINE>
    cost 4, proved optimal
    """
    with Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress) as run:
        if not isinstance(certify, bool | np.bool_):
            raise TypeError(f"certify must be True or False, not {certify!r}")
        pairs = as_pairwise(data, n_jobs)
        counts = counts_of(pairs)
        value, slack = counts.value, counts.slack
        start = None if center is None else positions(center, pairs.items, "center")
        common = {"by_label": label_order(pairs.items), "tolerance": slack, "seed": seed_of(random_state)}
        if radius is not None:
            if start is None:
                raise InputError(
                    Option("radius"),
                    " needs ",
                    Option("center"),
                    ", the order that the swaps are counted from",
                )
            radius = whole(radius, "radius")
        solve, reserve = _solver(counts, on_matrix=radius is not None)
        solve, job = partial(solve, **common), partial(run.job, _progress_line(counts), reserve=reserve)
        # A ball that holds every order as good as its centre restricts nothing.
        if start is None or radius is None or radius >= core.distance_bound(counts.matrix, start)[2]:
            found = overall = solve(job(), center=start, certify=certify)
        else:
            found = solve(job(), center=start, radius=radius)
            rest = job() if found.raised is None else Job(1, 0.0)
            overall = solve(rest, center=found.order, first_better=True, certify=certify)
    order, cost, raised = found.order, found.cost, found.raised or overall.raised
    status, certificate, unique = ended(False, "optimal", raised), None, None
    if cost - overall.bound <= slack and (overall.proof is not None or not certify):
        status, unique = "optimal", overall.unique if overall.order == order else None
        if unique is None and counts.n <= SETTLED_ITEMS:
            unique = is_unique(counts, order, Job(1))
        if overall.proof is not None:
            from rankwise.consensus.certificate import Certificate

            certificate = Certificate._issue(pairs, order, cost, overall.proof)
    elif found is not overall and cost - found.bound <= slack:
        status = "optimal_in_ball"
    best = Consensus(
        items=pairs.items,
        order=tuple(map(pairs.items.__getitem__, order)),
        cost=value(cost),
        lower_bound=value(overall.bound),
        status=status,
        radius=radius,
        lower_bound_in_ball=value(max(found.bound, overall.bound)),
        certificate=certificate,
        effort=Effort(*found.effort),
        seconds=run.elapsed,
        _pairs=pairs,
        _evidently_unique=unique,
        _threads=run.threads,
    )
    return deliver(best, raised)
