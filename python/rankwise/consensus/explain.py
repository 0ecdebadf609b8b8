"""`explain`: what it would cost to give an item a better place, and who would pay."""

from collections.abc import Hashable, Iterable
from dataclasses import field
from typing import Any, NamedTuple

import numpy as np

from rankwise._display import count, names, number, plain
from rankwise._job import Run, steps
from rankwise._options import seed_of, whole
from rankwise._results import CUT_SHORT, Search, deliver, ended, result
from rankwise._types import Label, RandomState
from rankwise.consensus.limits import as_constraints
from rankwise.consensus.ruled import Problem
from rankwise.constraints import Constraint, Infeasible, Within
from rankwise.data.inputs import Data, as_pairwise
from rankwise.data.labels import ranks_of
from rankwise.data.pairwise import Pairwise


class Reversal(NamedTuple):
    """A pair that the new order has the other way round from the consensus."""

    rises: Label
    falls: Label
    votes_for: int | float
    """The weight of the voters who prefer the item that rises."""
    votes_against: int | float
    extra_cost: int | float


@result
class Explanation(Search[tuple[Label, ...]]):
    """The best order that gives an item a place or a better one. By default, that place is the first."""

    item: Label
    place: int
    consensus_place: int
    """The item's place in the consensus."""
    extra_cost: int | float
    """What `order` costs beyond the consensus."""
    pairs: tuple[Reversal, ...]
    """The pairs that are reversed, dearest first. Their extra costs sum to `extra_cost`."""
    extra_costs: tuple[int | float, ...] | None
    """If no place was asked for: the extra cost of each place or a better one, from the first. It is infinite
    where the constraints forbid it, and NaN where time ran out."""
    balanced: bool
    """Whether all pairs met equally often. If not, `rank` estimates, and may give other places."""
    seconds: float = field(compare=False)

    def to_dict(self) -> dict[str, list[Any]]:
        if self.extra_costs is not None:
            return {"place": list(range(1, len(self.extra_costs) + 1)), "extra_cost": list(self.extra_costs)}
        return {name: [pair[at] for pair in self.pairs] for at, name in enumerate(Reversal._fields)}

    def summary(self) -> list[str]:
        item, now = plain(self.item), f"{plain(self.item)} is in place {self.consensus_place:,}"
        goal = f"place {self.place:,}{' or better' * (self.place > 1)}"
        if self.consensus_place <= self.place:
            lines = [f"{now}, so {goal} costs nothing more"]
        elif not self.extra_cost:
            lines = [f"{now}, but an equally good order gives it {goal}"]
        else:
            own = [pair for pair in self.pairs if pair.rises == self.item]
            votes = (number(sum(pair[at] for pair in own)) for at in (2, 3))
            lines = [
                f"{now}; {goal} would go against {number(self.extra_cost)} more of the voters' preferences",
                "{} would pass {}: in all, {} prefer it and {} prefer them".format(
                    item, names([pair.falls for pair in own]), *votes
                ),
            ]
            if others := len(self.pairs) - len(own):
                lines.append(f"{count(others, 'other pair')} would change too")
        if not self.balanced:
            lines.append(
                "pairs met unequally often; these places are those of the raw counts, not an estimate"
            )
        return lines + (
            [] if self.optimal else [f"these costs are not proved to be the least ({CUT_SHORT[self.status]})"]
        )


def _reversals(problem: Problem, pairs: Pairwise, old: list[int], new: list[int]) -> tuple[Reversal, ...]:
    before, after, wins, value = ranks_of(old), ranks_of(new), problem.counts.matrix, problem.counts.value
    rises, falls = np.nonzero((before[:, None] > before) & (after[:, None] < after))
    rows = np.lexsort((after[falls], after[rises], wins[rises, falls] - wins[falls, rises]))
    return tuple(
        Reversal(
            pairs.items[a],
            pairs.items[b],
            value(won := int(wins[a, b])),
            value(lost := int(wins[b, a])),
            value(lost - won),
        )
        for a, b in zip(rises[rows].tolist(), falls[rows].tolist(), strict=True)
    )


def explain(
    data: Data,
    item: Label,
    *,
    place: int | None = None,
    constraints: Iterable[Constraint] = (),
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    random_state: RandomState = 0,
) -> Explanation:
    """The least extra cost of giving an item a place or a better one, and the pairs that would pay for it.

    Costs are those of `kemeny`, on the counts as they are.

    Parameters
    ----------
    data : Rankings or Pairwise
    item : label
    place : int, optional
        From 1. Without it, the result has the cost of every place.
    constraints : list, optional
        Rules that the consensus and every other order must meet.
    time_limit, n_jobs, progress, random_state
        As in `kemeny`.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([["a", "b", "c"], ["b", "c", "a"]], weights=[3, 2])
    >>> found = rw.explain(votes, "b", place=1)
    >>> found.order, found.extra_cost, found.pairs[0].votes_against
    (('b', 'a', 'c'), 1, 3)
    """
    with Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress) as run:
        pairs, rules, seed = as_pairwise(data, n_jobs), as_constraints(constraints), seed_of(random_state)
        n, problem = pairs.n_items, Problem(pairs, rules, run, seed)
        if not isinstance(item, Hashable) or item not in pairs.items:
            raise ValueError(f"{item!r} is not an item; give one of {names(pairs.items)}")
        goal, own = 1 if place is None else whole(place, "place", least=1, most=n), pairs.items.index(item)
        base = last = problem.best(None)
        current = reached = base.order.index(own) + 1
        costs, proved, raised = (
            [np.nan] * (current - 1) + [0] * (n - current + 1),
            problem.proved(base),
            base.raised,
        )
        # Each place starts from the answer for the one below, and an answer serves all down to its own.
        while reached > goal and (place is not None or (raised is None and run.left() != 0)):
            worst = reached - 1 if place is None else goal
            run.show(steps("places")(current - reached, current - goal))
            if raised is not None:
                run.stop()
            try:
                last = Problem(pairs, [*rules, Within(item, worst=worst)], run, seed).under(last.order)
            except Infeasible:
                if place is not None:
                    raise
                costs[:worst] = [np.inf] * worst
                break
            except KeyboardInterrupt as stop:
                raised = stop
                break
            reached, proved, raised = (
                last.order.index(own) + 1,
                proved and problem.proved(last),
                raised or last.raised,
            )
            costs[reached - 1 : worst] = [problem.counts.value(last.cost - base.cost)] * (worst - reached + 1)
    value = problem.counts.value
    found = Explanation(
        items=pairs.items,
        order=tuple(pairs.items[at] for at in last.order),
        cost=value(last.cost),
        lower_bound=value(last.bound),
        status=ended(proved and not np.isnan(costs[goal - 1]), "optimal", raised),
        item=item,
        place=max(goal, reached),
        consensus_place=current,
        extra_cost=value(last.cost - base.cost),
        pairs=_reversals(problem, pairs, base.order, last.order),
        extra_costs=tuple(costs) if place is None else None,
        balanced=problem.counts.balanced,
        seconds=run.elapsed,
    )
    return deliver(found, raised)
