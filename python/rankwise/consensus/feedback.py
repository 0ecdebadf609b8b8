"""`feedback_arcs`: the lightest set of arcs whose removal leaves a directed graph without a cycle."""

from dataclasses import field
from typing import Any

import numpy as np

from rankwise._core import kemeny as core
from rankwise._display import count, number
from rankwise._job import Run
from rankwise._options import seed_of
from rankwise._results import CUT_SHORT, Search, deliver, describe_gap, ended, result
from rankwise._types import Ints, Label, RandomState
from rankwise.data.amounts import slack
from rankwise.data.graphs import Weight, read_graph
from rankwise.data.labels import frozen, label_order, ranks_of


@result
class FeedbackArcs(Search[tuple[Label, ...]]):
    """The arcs to remove, and an order of the nodes that all other arcs follow."""

    arcs: tuple[tuple[Label, Label], ...]
    """The tail and head of each arc to remove, loops included. `cost` is their weight."""
    indices: Ints
    """Their positions among the graph's arcs, which tell parallel arcs apart."""
    seconds: float = field(compare=False)

    def to_dict(self) -> dict[str, list[Any]]:
        return {"tail": [arc[0] for arc in self.arcs], "head": [arc[1] for arc in self.arcs]}

    def summary(self) -> list[str]:
        if self.optimal:
            verdict = f"cost {number(self.cost)}, proved optimal"
        else:
            verdict = f"{describe_gap(self.lower_bound, self.cost)}: not proved ({CUT_SHORT[self.status]})"
        return [f"{count(len(self.arcs), 'arc')} to remove; {verdict}"]


def feedback_arcs(
    graph: Any,
    *,
    weight: Weight = None,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    random_state: RandomState = 0,
) -> FeedbackArcs:
    """A minimum feedback arc set, proved optimal.

    Parameters
    ----------
    graph : list, sparse matrix or directed graph
        Arcs ``(tail, head)`` or ``(tail, head, weight)``; a SciPy sparse matrix of weights; or a NetworkX,
        igraph or rustworkx graph. Loops and parallel arcs are allowed.
    weight : str, callable or array, optional
        The name of an edge attribute, a function of an edge's data, or one weight per arc. Without it each
        arc weighs 1, unless the list or the matrix holds weights.
    time_limit, n_jobs, progress, random_state
        As for `kemeny`.

    Examples
    --------
    >>> import rankwise as rw
    >>> found = rw.feedback_arcs([("a", "b", 2), ("b", "c", 2), ("c", "a", 1)])
    >>> found.arcs, found.order, found.cost, found.optimal
    ((('c', 'a'),), ('a', 'b', 'c'), 1, True)
    """
    with Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress) as run:
        nodes, tails, heads, amounts = read_graph(graph, weight)
        units, value = amounts.units, amounts.value
        tolerance = 0 if amounts.exact else slack(int(units.sum()))
        found = core.solve_arcs(
            (tails, heads, units),
            run.job(lambda bound, cost: f"at most {number(value(cost - bound))} above the optimum"),
            by_label=label_order(nodes),
            draws=None,
            tolerance=tolerance,
            seed=seed_of(random_state),
        )
    order = found.order
    ranks, name = ranks_of(order), nodes.__getitem__
    removed = np.flatnonzero(ranks[tails] >= ranks[heads])
    best = FeedbackArcs(
        items=nodes,
        order=tuple(map(name, order)),
        cost=value(found.cost),
        lower_bound=value(found.bound),
        status=ended(found.cost - found.bound <= tolerance, "optimal", found.raised),
        arcs=tuple(zip(map(name, tails[removed].tolist()), map(name, heads[removed].tolist()), strict=True)),
        indices=frozen(removed),
        seconds=run.elapsed,
    )
    return deliver(best, found.raised)
