"""`kemeny`: the order that disagrees least with the voters."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from rankwise._core import kemeny as core
from rankwise._display import Tabular, number
from rankwise._job import Interrupted, Run
from rankwise._options import seed_of
from rankwise._types import Ints, Label, RandomState
from rankwise.consensus.bound import distance_bound
from rankwise.data.inputs import Data, as_pairwise
from rankwise.data.labels import positions, ranks_of
from rankwise.data.pairwise import TOLERANCE, Pairwise

Status = Literal["optimal", "optimal_in_ball", "time_limit", "interrupted"]


def describe_gap(bound: float, cost: float) -> str:
    return f"cost {number(cost)}, lower bound {number(bound)}, gap {(cost - bound) / (cost or 1):.3%}"


@dataclass(frozen=True, repr=False)
class Consensus(Tabular):
    """The best order that a search found, and what it proved."""

    order: tuple[Label, ...]
    """The items, best first."""
    cost: int | float
    """The weight of the comparisons that the order goes against."""
    lower_bound: int | float
    """No order costs less."""
    status: Status
    """Why the search ended."""
    seconds: float = field(compare=False)
    _pairs: Pairwise = field(compare=False)

    @property
    def items(self) -> tuple[Label, ...]:
        """The labels that `ranks` is aligned with."""
        return self._pairs.items

    @cached_property
    def ranks(self) -> Ints:
        """The place of each of `items`, from 1."""
        return ranks_of(positions(self.order, self.items))

    @property
    def optimal(self) -> bool:
        """Whether it is proved that no order costs less, by more than `tolerance`."""
        return self.status == "optimal"

    @property
    def gap(self) -> float:
        """The share of the cost that a better order might still save."""
        return (self.cost - self.lower_bound) / (self.cost or 1)

    @property
    def tolerance(self) -> float:
        """0 for whole and decimal weights; else 1e-9 of the weight of all comparisons."""
        return 0.0 if self._pairs.exact else TOLERANCE * float(self._pairs.wins.sum())

    @cached_property
    def k_min(self) -> int:
        """Every optimum lies within this many swaps of the order (Theorem 4.4)."""
        return distance_bound(self._pairs, self.order).k_min

    def to_dict(self) -> dict[str, list[Any]]:
        return {"rank": list(range(1, len(self.order) + 1)), "item": list(self.order)}

    def summary(self) -> list[str]:
        if not self.optimal:
            reason = "interrupted" if self.status == "interrupted" else "time limit reached"
            return [f"{describe_gap(self.lower_bound, self.cost)}: not proved ({reason})"]
        within = f" to within {self.tolerance:.2g}" if self.tolerance else ""
        return [f"cost {number(self.cost)}, proved optimal{within}"]


def kemeny(
    data: Data,
    *,
    time_limit: float | None = None,
    center: Iterable[Label] | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    random_state: RandomState = 0,
) -> Consensus:
    """The exact Kemeny consensus."""
    with Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress) as run:
        pairs = as_pairwise(data, n_jobs)
        start = None if center is None else positions(center, pairs.items, "center")
        value = pairs._amounts.value
        job = run.job(lambda bound, cost: describe_gap(value(bound), value(cost)))
        order, cost, bound, raised = core.solve(
            pairs._amounts.units, start, pairs._slack, seed_of(random_state), job
        )
    status: Status = "optimal" if cost - bound <= pairs._slack else "interrupted" if raised else "time_limit"
    labels = tuple(map(pairs.items.__getitem__, order))
    best = Consensus(labels, value(cost), value(bound), status, run.elapsed, pairs)
    if raised is not None:
        raise Interrupted(best) if isinstance(raised, KeyboardInterrupt) else raised
    return best
