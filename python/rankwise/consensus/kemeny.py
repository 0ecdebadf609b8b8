"""`kemeny`: the order that disagrees least with the voters."""

import os
from collections.abc import Iterable
from contextlib import nullcontext

import numpy as np

from rankwise._core import kemeny as core
from rankwise._errors import InputError, Option
from rankwise._job import Job, Run
from rankwise._options import seed_of, whole
from rankwise._results import deliver, ended
from rankwise._types import OrderLike, RandomState
from rankwise.consensus import cluster
from rankwise.consensus.certificate import Certificate
from rankwise.consensus.checkpoint import Checkpoint, sigterm_deferred
from rankwise.consensus.limits import as_constraints, ball
from rankwise.consensus.result import Consensus, Effort, is_unique
from rankwise.consensus.ruled import Problem
from rankwise.consensus.searcher import Solved
from rankwise.constraints import Constraint
from rankwise.data.inputs import Data, as_pairwise
from rankwise.data.labels import positions

SETTLED_ITEMS = 16
"""Up to this many items, looking for a second optimum is so quick that every solve does it."""


def _with_new_items(problem: Problem, center: list[int]) -> list[int]:
    """The centre, with each item that it leaves out put in where it costs least."""
    order, known = list(center), set(center)
    for item in (item for item in problem.by_label if item not in known):
        wins = problem.counts.matrix
        savings = np.cumsum([0, *(wins[order, item] - wins[item, order])])
        order.insert(len(order) - int(savings[::-1].argmax()), item)
    return order


def _price(
    problem: Problem, found: Solved, raised: BaseException | None
) -> tuple[int | float | None, tuple[Constraint, ...] | None, BaseException | None]:
    """What the constraints cost a proved optimum, and which of them bind."""
    free = problem.unconstrained
    price = problem.counts.value(max(found.cost - free.cost, 0)) if problem.proved(free) else None
    try:
        return price, problem.binding(found), raised
    except KeyboardInterrupt as stop:
        return price, None, stop


def kemeny(
    data: Data,
    *,
    constraints: Iterable[Constraint] = (),
    time_limit: float | None = None,
    center: OrderLike | None = None,
    radius: int | None = None,
    certify: bool = False,
    checkpoint: str | os.PathLike[str] | None = None,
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
    constraints : list, optional
        Rules from `rankwise.constraints`. The bound and the proof speak of the orders that meet them.
    time_limit : float, optional
        Seconds after which to return the best order so far, with a lower bound.
    center : list or result, optional
        An order to start from. It is returned unless another is strictly better. Items that it leaves out go
        where they fit best.
    radius : int, optional
        Allow only orders at most this many adjacent swaps from ``center``, counted among its items.
    certify : bool
        Also return a proof that `verify` can check.
    checkpoint : path, optional
        A file in which the search saves itself every half minute and when it ends, and from which it resumes.
    n_jobs : int, optional
        Threads; all cores by default. The answer does not depend on it. Inside ``joblib.parallel_config``
        a long search is shared out over that backend.
    progress : bool, optional
        Show the cost, the bound and the gap. By default only on a terminal, after a second.
    random_state : int
        Steers the search, and so which of several optima it returns.

    Raises
    ------
    Infeasible
        If no order meets the constraints.
    TimeoutError
        If none that does was found within ``time_limit``.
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
    with (
        nullcontext() if checkpoint is None else sigterm_deferred(),
        Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress) as run,
    ):
        if not isinstance(certify, bool | np.bool_):
            raise TypeError(f"certify must be True or False, not {certify!r}")
        if certify and checkpoint is not None:
            raise InputError(
                "a proof is not saved, so give ", Option("certify"), " or ", Option("checkpoint")
            )
        pairs, rules = as_pairwise(data, n_jobs), as_constraints(constraints)
        problem = Problem(pairs, rules, run, seed_of(random_state))
        counts, around = problem.counts, None
        old = None if center is None else positions(center, pairs.items, "center", whole=False)
        start = None if old is None else _with_new_items(problem, old)
        if radius is not None:
            if old is None:
                raise InputError(
                    Option("radius"),
                    " needs ",
                    Option("center"),
                    ", the order that the swaps are counted from",
                )
            radius = whole(radius, "radius")
            # A ball that holds every order as good as its centre restricts nothing.
            if rules or old != start or radius < core.distance_bound(counts.matrix, old)[2]:
                around = ball(counts.n, old, radius)
        if checkpoint is not None:
            problem.checkpoint = Checkpoint(checkpoint, pairs, problem.limits + ([around] if around else []))
        problem.certify = certify
        problem.workers = 1 if certify or counts.n <= SETTLED_ITEMS else cluster.n_workers()
        if start is None or around is None:
            found = overall = problem.best(start)
        else:
            if (found := problem.under(start, around)).raised is not None:
                run.stop()
            problem.checkpoint, problem.workers = None, 1
            overall = problem.best(found.order, first_better=True)
        order, cost, raised = found.order, found.cost, found.raised or overall.raised
        status, certificate, unique = ended(False, "optimal", raised), None, None
        price: int | float | None = None if rules else 0
        binding: tuple[Constraint, ...] | None = None if rules else ()
        if cost - overall.bound <= counts.slack and (overall.proof is not None or not certify):
            status, unique = "optimal", overall.unique if overall.order == order else None
            if rules:
                price, binding, raised = _price(problem, found, raised)
            if unique is None and counts.n <= SETTLED_ITEMS:
                unique = is_unique(pairs, rules, order, Job(1))
            if overall.proof is not None:
                certificate = Certificate._issue(pairs, rules, order, cost, overall.proof)
        elif found is not overall and problem.proved(found):
            status = "optimal_in_ball"
    best = Consensus(
        items=pairs.items,
        order=tuple(map(pairs.items.__getitem__, order)),
        cost=counts.value(cost),
        lower_bound=counts.value(overall.bound),
        status=status,
        radius=radius,
        lower_bound_in_ball=counts.value(max(found.bound, overall.bound)),
        certificate=certificate,
        effort=Effort(*found.effort),
        seconds=run.elapsed,
        _pairs=pairs,
        _evidently_unique=unique,
        _threads=run.threads,
        constraints=rules,
        price=price,
        binding=binding,
    )
    return deliver(best, raised)
