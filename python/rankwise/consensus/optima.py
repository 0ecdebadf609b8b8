"""`kemeny_all`: every optimal order, and the places that they leave open."""

from collections.abc import Iterable
from dataclasses import field
from functools import cached_property
from itertools import islice, product
from typing import Any

import numpy as np

from rankwise._core import optima as core
from rankwise._display import count, number
from rankwise._job import Run, steps
from rankwise._options import whole
from rankwise._results import CUT_SHORT, Search, deliver, ended, result, so_far
from rankwise._types import Array, Ints, Label, OrderLike
from rankwise.consensus.kemeny import kemeny
from rankwise.consensus.limits import as_constraints
from rankwise.consensus.result import as_consensus
from rankwise.consensus.ruled import Problem
from rankwise.constraints import Constraint
from rankwise.data.counts import check_pair_count
from rankwise.data.inputs import Data, as_pairwise
from rankwise.data.labels import frozen, positions
from rankwise.data.pairwise import counts_of

MAX_LIMIT = 1_000_000
MAX_CELLS = 50_000_000
"""The most that ``limit`` times the number of items may be."""

LISTED_STRETCHES = 12

COUNTED_OPTIMA = 100
"""The command and the report count optima up to here; the places cover all of them."""


@result
class Optima(Search[tuple[Label, ...]]):
    """The optimal orders of one profile, and each item's places over all of them.

    `order` is one optimum; unless `optimal`, it is the best order found, `orders` is empty and the places
    are its own. `status` says whether all optima are listed, there are more than ``limit``, or the search was
    cut short.
    """

    best_ranks: Ints
    """Each item's best place in any optimum, from 1, whether or not that optimum is listed."""
    worst_ranks: Ints
    """Each item's worst place in any optimum."""
    settled: bool
    """Whether the places are proved final. If not, optima reach them, and others may go further."""
    seconds: float = field(compare=False)
    _proved: bool
    _listed: Array

    @property
    def optimal(self) -> bool:
        """Whether `cost` is proved to be the least."""
        return self._proved

    @cached_property
    def orders(self) -> list[tuple[Label, ...]]:
        """Distinct optimal orders, at most ``limit`` of them."""
        labels = np.fromiter(self.items, dtype=object, count=len(self.items))
        return [tuple(labels[order].tolist()) for order in self._listed]

    @cached_property
    def ranks(self) -> Ints:
        """`orders` as ranks from 1, of shape (n_orders, n_items)."""
        return frozen(self._listed.argsort(axis=1).astype(np.int64, copy=False) + 1)

    @property
    def complete(self) -> bool:
        """Whether it is proved that `orders` holds every optimum."""
        return self.status == "complete"

    @property
    def unique(self) -> bool | None:
        """Whether there is just one optimum; None if that was not settled."""
        if (self.best_ranks != self.worst_ranks).any():
            return False
        return True if self.settled else None

    @property
    def winners(self) -> tuple[Label, ...]:
        """The items that come first in some optimum. Unless `settled`, there may be more."""
        return (
            tuple(self.items[item] for item in np.flatnonzero(self.best_ranks == 1)) if self.optimal else ()
        )

    @property
    def open_places(self) -> list[tuple[int, int]]:
        """The first and last place of each stretch within which the optima differ."""
        stretches: list[tuple[int, int]] = []
        for best, worst in sorted(zip(self.best_ranks.tolist(), self.worst_ranks.tolist(), strict=True)):
            if stretches and best <= stretches[-1][1]:
                stretches[-1] = (stretches[-1][0], max(stretches[-1][1], worst))
            elif best < worst:
                stretches.append((best, worst))
        return stretches

    def to_dict(self) -> dict[str, list[Any]]:
        return self._table(best=self.best_ranks, worst=self.worst_ranks)

    def tie_notes(self) -> list[str]:
        """Whether other orders are as good, and where they differ."""
        if self.unique is None:
            return ["whether other orders are as good was not settled in the time given"]
        if self.unique:
            return ["no other order is as good"]
        listed, stretches = len(self._listed), self.open_places
        orders = f"{listed:,}" if self.complete else f"at least {max(listed, 2):,}"
        spans = ", ".join(f"{first}-{last}" for first, last in stretches[:LISTED_STRETCHES])
        if (more := len(stretches) - LISTED_STRETCHES) > 0:
            spans += f" and {more:,} more"
        lines = [f"the optimum is not unique: {orders} orders have this cost, and differ in places {spans}"]
        return lines + ["whether more places are affected was not settled in the time given"] * (
            not self.settled
        )

    def summary(self) -> list[str]:
        cost, reason = f"cost {number(self.cost)}", CUT_SHORT.get(self.status)
        if not self.optimal:
            return [f"{cost}, lower bound {number(self.lower_bound)}: no optimum was proved ({reason})"]
        cut = [f"{count(len(self._listed), 'optimal order')} listed; there may be more ({reason})"]
        return [f"{cost}, proved optimal", *self.tie_notes(), *cut * bool(reason)]


def _survey_under(
    problem: Problem, optimum: list[int], need: int
) -> tuple[tuple[Array, bool, Any, bool], BaseException | None]:
    """What the core's survey gives, under constraints: a search for each further optimum and extreme."""
    orders, places, finished, raised = [optimum], np.argsort(optimum).repeat(2).reshape(-1, 2), False, None

    def widen(order: list[int]) -> None:
        ranks = np.argsort(order)
        places[:] = np.column_stack([np.minimum(places[:, 0], ranks), np.maximum(places[:, 1], ranks)])

    try:
        for order in islice(problem.other_optima(optimum), need - 1):
            orders.append(order)
            widen(order)
        for item, side in product(optimum if len(orders) == need else (), (0, 1)):
            while further := problem.furthest(item, int(places[item, side]) + 1, optimum, up=side == 0):
                widen(further)
        finished = True
    except TimeoutError:
        pass
    except KeyboardInterrupt as stop:
        raised = stop
    return (np.array(sorted(orders)), finished, places, finished), raised


def kemeny_all(
    data: Data,
    *,
    constraints: Iterable[Constraint] = (),
    limit: int = 1000,
    consensus: OrderLike | None = None,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Optima:
    """Every Kemeny consensus, up to ``limit``, and each item's best and worst place over all of them.

    Parameters
    ----------
    data : Rankings or Pairwise
    constraints : list, optional
        As in `kemeny`. The optima are then those among the orders that meet them.
    limit : int
        The most orders to list. The places and the winners cover the others too.
    consensus : result or list, optional
        The result of `kemeny` on the same data, if it is at hand; or any order, to start from.
    time_limit : float, optional
        Seconds after which to return what is known. Ctrl-C raises `Interrupted`, which holds the same.
    n_jobs : int, optional
        Threads; all cores by default.
    progress : bool, optional
        Whether to show progress; by default on a terminal, after a second.

    Examples
    --------
    >>> import rankwise as rw
    >>> optima = rw.kemeny_all(rw.Rankings.from_orders([["a", "b", "c"], ["b", "a", "c"]]))
    >>> optima.orders, optima.cost, optima.complete
    ([('a', 'b', 'c'), ('b', 'a', 'c')], 1, True)
    >>> optima.winners, optima.worst_ranks.tolist()
    (('a', 'b'), [2, 2, 3])
    """
    with Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress) as run:
        pairs = as_pairwise(data, n_jobs)
        n, counts, raised = pairs.n_items, counts_of(pairs), None
        check_pair_count(n)
        rules = as_constraints(constraints)
        limit = whole(limit, "limit", most=min(MAX_LIMIT, MAX_CELLS // n))
        best = None if consensus is None else as_consensus(consensus, pairs, rules)
        if best is None or not best.optimal:
            options: dict[str, Any] = {"center": best, "n_jobs": n_jobs, "progress": progress}
            best, raised = so_far(lambda: kemeny(pairs, constraints=rules, time_limit=run.left(), **options))
        found: tuple[Array, bool, Any, bool] = np.empty(0, int), False, best.ranks.repeat(2) - 1, False
        if best.optimal and raised is None and rules:
            found, raised = _survey_under(
                Problem(pairs, rules, run, 0), positions(best, pairs.items), limit + 1
            )
        elif best.optimal and raised is None:
            job = run.job(steps("places settled"))
            found, raised = core.survey(
                counts.matrix, positions(best, pairs.items), counts.slack, limit + 1, job
            )
    orders, finished, places, settled = found
    listed, ranks = orders.reshape(-1, n), np.array(places, dtype=np.int64).reshape(n, 2) + 1
    status = ended(finished, "complete" if len(listed) <= limit else "limit", raised)
    optima = Optima(
        items=pairs.items,
        order=best.order,
        cost=best.cost,
        lower_bound=best.lower_bound,
        status="precision" if status == "time_limit" and best.optimal and run.left() != 0 else status,
        best_ranks=frozen(ranks[:, 0].copy()),
        worst_ranks=frozen(ranks[:, 1].copy()),
        settled=settled,
        seconds=run.elapsed,
        _proved=best.optimal,
        _listed=listed[:limit],
    )
    return deliver(optima, raised)
