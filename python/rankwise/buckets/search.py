"""`best` and `tiers`: exact searches over all bucket orders."""

from collections.abc import Callable, Iterable
from dataclasses import field, replace
from functools import partial
from typing import Any

import numpy as np

from rankwise._core import buckets as core
from rankwise._job import Job, Run, threads
from rankwise._options import real, whole
from rankwise._results import (
    CUT_SHORT,
    Search,
    deliver,
    describe_gap,
    ended,
    result,
    so_far,
)
from rankwise._types import Ints, Label
from rankwise.buckets.objective import (
    Objective,
    distortion_objective,
    fit_objective,
    limited_pairs,
    tie_objective,
)
from rankwise.buckets.order import BucketOrder, Tiered
from rankwise.buckets.shape import Shape, check_shape
from rankwise.data.arrays import numeric
from rankwise.data.inputs import Data, split_idle
from rankwise.data.pairwise import Pairwise

MAX_BATCH_ITEMS = 100
"""The most items in one problem of `batch_tiers`, which has no time limit."""


def _describe(name: str, bound: float, cost: float) -> str:
    return describe_gap(bound, cost, name, "{:,.10g}".format)


@result
class Tiering(Search[BucketOrder], Tiered):
    """The best bucket order that a search found, and what it proved.

    `cost` is what was minimised: the distortion for `best`; (6.9) or the cost with ties for `tiers`.
    Items that were compared with none come last, and the search covers only such orders.
    """

    distortion: float
    """The order's Kendall distortion (6.7)."""
    unique: bool | None
    """False if another bucket order is known to cost the same, True if none can, None if that is not known.
    It is always known for up to 10 items."""
    tolerance: float
    """0 if the costs were exact; else the margin within which `optimal` and `unique` hold."""
    seconds: float = field(compare=False)

    def summary(self) -> list[str]:
        lines = self.order.summary()
        name = "distortion" if self.cost == self.distortion else "cost"
        if name == "cost":
            lines[0] += f", distortion {self.distortion:,.6g}"
        if not self.optimal:
            reason = CUT_SHORT[self.status]
            return [*lines, f"{_describe(name, self.lower_bound, self.cost)}: not proved ({reason})"]
        within = f" to within {self.tolerance:.2g}" if self.tolerance else ""
        tie = ["a tie was broken: another bucket order is as good"] if self.unique is False else []
        return [*lines, f"{name} {self.cost:,.10g}, proved optimal{within}", *tie]


def run_search(
    run: Run,
    items: tuple[Label, ...],
    distortion: Objective,
    objective: Objective,
    shape: Shape | None = None,
    n_buckets: int | None = None,
) -> Tiering:
    """Minimise ``objective`` within the time that ``run`` has left."""
    value, name = objective.value, "distortion" if objective is distortion else "cost"
    job = run.job(lambda bound, cost: _describe(name, value(bound), value(cost)))
    levels, cost, bound, unique, raised = core.solve(objective.costs, shape, n_buckets, objective.slack, job)
    proved = cost - bound <= objective.slack
    found = Tiering(
        order=BucketOrder._from_levels(levels, items),
        distortion=distortion.of(np.array(levels)),
        cost=value(cost),
        lower_bound=value(bound),
        status=ended(proved, "optimal", raised),
        unique=unique if proved else None,
        tolerance=float(2 * objective.slack / objective.scale),
        items=items,
        seconds=run.elapsed,
    )
    return deliver(found, raised)


def _with_idle(
    pairs: Pairwise,
    search: Callable[[], Tiering],
    arrange: Callable[[BucketOrder], Any],
    objective: Callable[[Pairwise], Objective],
) -> Tiering:
    """A search over the items that were compared, with the others put in by ``arrange``."""
    found, raised = so_far(search)
    if found.items != pairs.items:
        ranks = (order := BucketOrder(arrange(found.order))).ranks(pairs.items)
        cost, distortion = objective(pairs).of(ranks), distortion_objective(pairs).of(ranks)
        bound = cost - (found.cost - found.lower_bound)
        found = replace(
            found, items=pairs.items, order=order, cost=cost, lower_bound=bound, distortion=distortion
        )
    return deliver(found, raised)


def best(
    data: Data,
    *,
    shape: Iterable[int] | None = None,
    n_buckets: int | None = None,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Tiering:
    """The bucket order of least distortion, among all those of a shape (6.13) or a number of buckets (6.4).

    The optimum need not be a cut of the Kemeny consensus. It is a cut of the Borda order for two buckets
    and under strong stochastic transitivity (Theorem 6.9); both cases are recognised and need no search.

    Parameters
    ----------
    data : Rankings or Pairwise
        At most 2,000 items.
    shape : list of int, optional
        The size of each bucket, best first.
    n_buckets : int, optional
        The number of buckets, of any sizes. Fewer separated pairs distort less, so this tends to set single
        items apart from one large bucket; see `tiers` for natural groups.
    time_limit : float, optional
        Seconds after which the best order so far is returned, with its bound.
    n_jobs : int, optional
        Threads; all cores by default.
    progress : bool, optional
        By default, shown on a terminal after a second.

    Raises
    ------
    Interrupted
        On Ctrl-C; its ``result`` is the best order so far.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([list("abcd"), list("badc"), list("bacd"), list("acbd")])
    >>> found = rw.buckets.best(votes, shape=(2, 2))
    >>> found.order.buckets, found.distortion, found.optimal
    ((('a', 'b'), ('c', 'd')), 0.25, True)
    """
    if shape is None and n_buckets is None:
        raise ValueError(
            "give shape, the size of each bucket, or n_buckets; rankwise.buckets.tiers needs neither"
        )
    with Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress) as run:
        pairs = limited_pairs(data, "best", n_jobs=n_jobs)
        sizes = None if shape is None else check_shape(shape, pairs.n_items)
        wanted = None if n_buckets is None else whole(n_buckets, "n_buckets", least=1, most=pairs.n_items)
        if sizes is not None and wanted is not None:
            raise ValueError("give shape or n_buckets, not both; a shape fixes the number of buckets")
        compared, _, idle = split_idle(pairs)
        objective, n = distortion_objective(compared), compared.n_items
        # The idle items take the last places of a shape. Without one, they add as few buckets as they can.
        own = sizes and tuple(np.diff(np.unique(np.cumsum([0, *sizes]).clip(max=n))).tolist())
        apart = max((wanted or 0) - n, 0)

        def arrange(order: BucketOrder) -> Any:
            return BucketOrder.cut(
                [*order.items, *idle],
                sizes or [*order.shape[:-1], order.shape[-1] + len(idle) - apart, *[1] * apart],
            )

        search = partial(
            run_search, run, compared.items, objective, objective, own, wanted and wanted - apart
        )
        return _with_idle(pairs, search, arrange, distortion_objective)


def tiers(
    data: Data,
    *,
    tie_cost: float | None = None,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Tiering:
    """The bucket order that fits the data best, with no shape or number of buckets to choose.

    It minimises (6.9): the sum, over ordered pairs, of the distance between the pairwise probability and the
    order's own, which is 1, 0 or, inside a bucket, 1/2. On its own, a pair is set apart from a share of 3/4.

    Parameters
    ----------
    data : Rankings or Pairwise
        At most 2,000 items.
    tie_cost : float, optional
        If given, find the Kemeny consensus with ties instead: for each voter, a reversed pair costs 1, and a
        pair that either the voter or the result ties, but not both, costs this. 1 gives corankco's default
        score; 0.5 gives half the Kemeny distance that ConsRank minimises.
    time_limit, n_jobs, progress
        As in `best`.

    Raises
    ------
    Interrupted
        On Ctrl-C; its ``result`` is the best order so far.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([list("abc"), list("bac")])
    >>> rw.buckets.tiers(votes).order.buckets
    (('a', 'b'), ('c',))
    >>> rw.buckets.tiers(votes, tie_cost=0.25).cost
    0.5
    """
    price = None if tie_cost is None else real(tie_cost, "tie_cost", most=1000)
    with Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress) as run:
        pairs = limited_pairs(data, "tiers", n_jobs=n_jobs)
        compared, _, idle = split_idle(pairs)

        def objective(some: Pairwise) -> Objective:
            return fit_objective(distortion_objective(some)) if price is None else tie_objective(some, price)

        search = partial(run_search, run, compared.items, distortion_objective(compared), objective(compared))
        return _with_idle(pairs, search, lambda order: [*order, idle], objective)


def batch_tiers(probabilities: Any, *, n_jobs: int | None = None) -> Ints:
    """The bucket order that minimises (6.9), for each of many matrices of pairwise probabilities.

    Parameters
    ----------
    probabilities : array of shape (n_problems, n_items, n_items)
        The chance that the row's item comes first, a tie counting half, so that mirrored cells add up to 1.
        The diagonal is ignored. At most 100 items.
    n_jobs : int, optional

    Returns
    -------
    array of shape (n_problems, n_items)
        Places from 1; a bucket's items share the best of theirs. Each is optimal to 1e-9 per pair.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.buckets.batch_tiers([[[0.5, 0.6, 0.9], [0.4, 0.5, 1.0], [0.1, 0.0, 0.5]]]).tolist()
    [[1, 1, 3]]
    """
    shares = np.require(numeric(probabilities, "probabilities"), np.float64, ["C", "A"])
    if shares.ndim != 3 or not 1 <= shares.shape[1] == shares.shape[2] <= MAX_BATCH_ITEMS:
        raise ValueError(
            f"probabilities has shape {shares.shape}; give (n_problems, n_items, n_items), "
            f"with 1 to {MAX_BATCH_ITEMS} items"
        )
    n = shares.shape[1]
    rows, columns = np.triu_indices(n, 1)
    upper, lower = shares[:, rows, columns], shares[:, columns, rows]
    sound = (np.abs(upper - 0.5) <= 0.5 + 1e-6) & (np.abs(lower - (1 - upper)) <= 1e-6)
    if not sound.all():
        problem, pair = np.argwhere(~sound)[0].tolist()
        raise ValueError(
            f"probabilities[{problem}, {rows[pair]}, {columns[pair]}] is {upper[problem, pair]} and its "
            f"mirror {lower[problem, pair]}; both must lie in [0, 1] and add up to 1"
        )
    return core.batch_tiers(shares, Job(threads(n_jobs))).reshape(-1, n)
