"""`kemeny_all`: every optimal order, and the places that they leave open."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from rankwise._core import optima as core
from rankwise._display import Tabular, count, number
from rankwise._job import Interrupted, Job, Run, steps, threads
from rankwise._options import whole
from rankwise._types import Array, Ints, Label
from rankwise.data.inputs import Data, as_pairwise
from rankwise.data.labels import frozen, positions
from rankwise.data.pairwise import Pairwise, counts_of

Status = Literal["complete", "limit", "time_limit", "interrupted", "precision"]

MAX_LIMIT = 1_000_000
MAX_CELLS = 50_000_000
"""The most that ``limit`` times the number of items may be."""

_REASONS = {
    "time_limit": "time limit reached",
    "interrupted": "interrupted",
    "precision": "the weights have too many digits",
}


@dataclass(frozen=True, repr=False, eq=False)
class Optima(Tabular):
    """The optimal orders of one profile, and each item's places over all of them."""

    items: tuple[Label, ...]
    """The labels that `best_ranks`, `worst_ranks` and the columns of `ranks` are aligned with."""
    order: tuple[Label, ...]
    """One optimum, best first; unless `optimal`, just the best order found."""
    cost: int | float
    lower_bound: int | float
    """No order costs less."""
    optimal: bool
    """Whether `cost` is proved to be the least. If not, `orders` is empty and the places are `order`'s."""
    best_ranks: Ints
    """Each item's best place in any optimum, from 1, whether or not that optimum is listed."""
    worst_ranks: Ints
    """Each item's worst place in any optimum."""
    settled: bool
    """Whether the places are proved final. If not, optima reach them, and others may go further."""
    status: Status
    """Why the search ended: all optima are listed, there are more than ``limit``, or it was cut short."""
    seconds: float
    _listed: Array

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
        order = positions(self.order, self.items)
        return {
            "rank": list(range(1, len(order) + 1)),
            "item": list(self.order),
            "best": self.best_ranks[order].tolist(),
            "worst": self.worst_ranks[order].tolist(),
        }

    def summary(self) -> list[str]:
        cost, listed, reason = number(self.cost), len(self._listed), _REASONS.get(self.status)
        if not self.optimal:
            return [f"cost {cost}, lower bound {number(self.lower_bound)}: no optimum was proved ({reason})"]
        if self.unique:
            return [f"cost {cost}, the only optimal order"]
        if reason:
            lines = [f"cost {cost}, {count(listed, 'optimal order')} listed; there may be more ({reason})"]
        elif self.complete:
            lines = [f"cost {cost}, {count(listed, 'optimal order')}"]
        else:
            lines = [f"cost {cost}, more than {count(max(listed, 1), 'optimal order')}"]
        if stretches := self.open_places:
            lines.append(f"they differ within places {', '.join(f'{a}-{b}' for a, b in stretches)}")
        return lines if self.settled else [*lines, "the places are not settled: other optima may go further"]


def kemeny_all(
    data: Data,
    *,
    limit: int = 1000,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Optima:
    """Every Kemeny consensus, up to ``limit``, and each item's best and worst place over all of them.

    Parameters
    ----------
    data : Rankings or Pairwise
    limit : int
        The most orders to list. The places and the winners cover the others too.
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
        n, value = len(pairs.items), counts_of(pairs).value
        limit = whole(limit, "limit", most=min(MAX_LIMIT, MAX_CELLS // n))
        (order, cost, bound), found, raised = core.survey(
            counts_of(pairs).matrix, counts_of(pairs).slack, limit + 1, run.job(steps("places settled"))
        )
    orders, finished, places, settled = found or (np.empty(0, int), False, np.argsort(order).repeat(2), False)
    listed, ranks = orders.reshape(-1, n), np.array(places, dtype=np.int64).reshape(n, 2) + 1
    status: Status
    if finished:
        status = "complete" if len(listed) <= limit else "limit"
    elif raised is not None:
        status = "interrupted"
    else:
        status = "time_limit" if time_limit is not None and run.elapsed >= time_limit else "precision"
    optima = Optima(
        items=pairs.items,
        order=tuple(map(pairs.items.__getitem__, order)),
        cost=value(cost),
        lower_bound=value(bound),
        optimal=found is not None,
        best_ranks=frozen(ranks[:, 0].copy()),
        worst_ranks=frozen(ranks[:, 1].copy()),
        settled=settled,
        status=status,
        seconds=run.elapsed,
        _listed=listed[:limit],
    )
    if raised is not None:
        raise Interrupted(optima) if isinstance(raised, KeyboardInterrupt) else raised
    return optima


def is_unique(pairs: Pairwise, order_positions: Sequence[int], seconds: float | None) -> bool | None:
    """Whether a proved optimum, as positions in ``pairs.items``, is the only one; None if time ran out."""
    return core.is_unique(
        counts_of(pairs).matrix, list(order_positions), counts_of(pairs).slack, Job(threads(), seconds)
    )
