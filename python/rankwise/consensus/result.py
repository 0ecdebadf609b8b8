"""`Consensus`: what `kemeny` returns."""

from collections.abc import Sequence
from dataclasses import field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from rankwise._core import optima as core
from rankwise._core.ballots import TOLERANCE
from rankwise._display import count, number
from rankwise._job import Job, Run
from rankwise._results import CUT_SHORT, Search, Status, describe_gap, result
from rankwise._types import Label, OrderLike
from rankwise.consensus.bound import distance_bound
from rankwise.consensus.ruled import Problem
from rankwise.constraints import Constraint
from rankwise.data.counts import MAX_PAIRWISE_ITEMS
from rankwise.data.labels import positions
from rankwise.data.pairwise import Pairwise, counts_of

if TYPE_CHECKING:
    from rankwise.consensus.certificate import Certificate

UNIQUE_SECONDS = 1.0
"""The least time that `Consensus.unique` allows itself; a longer solve earns it twice its own time."""


class Effort(NamedTuple):
    """The size of a search."""

    nodes: int
    cut_by_ball: int
    cut_by_bound: int


@result
class Consensus(Search[tuple[Label, ...]]):
    """The best order that a search found, and what it proved.

    Its `status` is ``"optimal"``, ``"optimal_in_ball"`` (within `radius` only), ``"time_limit"`` or
    ``"interrupted"``. `optimal` and `lower_bound` speak of all orders, and hold to within `tolerance`.
    """

    radius: int | None
    """The radius that was asked for, if any."""
    lower_bound_in_ball: int | float
    """No order within `radius` of the centre costs less. Without a radius it is `lower_bound`."""
    certificate: "Certificate | None" = field(compare=False)
    """The proof, if one was asked for and the order is `optimal`."""
    effort: Effort = field(compare=False)
    seconds: float = field(compare=False)
    _pairs: Pairwise = field(compare=False)

    _evidently_unique: bool | None = field(compare=False)
    """What the solve itself showed of other optima."""
    _threads: int = field(compare=False)
    constraints: tuple[Constraint, ...] = ()
    """The rules that the order meets. The bounds and the proof speak of the orders that meet them."""
    price: int | float | None = 0
    """What the constraints add to the cost of the free optimum; None unless both optima are proved."""
    binding: tuple[Constraint, ...] | None = ()
    """The constraints without any one of which an order would cost less; None if that is not settled."""

    @property
    def tolerance(self) -> float:
        """0 for whole and decimal weights; else 1e-9 of the weight of all comparisons."""
        counts = counts_of(self._pairs)
        return 0.0 if counts.exact else TOLERANCE * counts.value(counts.total)

    @cached_property
    def k_min(self) -> int:
        """Every optimum lies within this many swaps of the order (Theorem 4.4)."""
        return distance_bound(self._pairs, self.order).k_min

    @cached_property
    def unique(self) -> bool | None:
        """False if a tie between optima was broken; None if that is not settled. May search, once."""
        if self._evidently_unique is not None or not self.optimal:
            return self._evidently_unique
        job = Job(self._threads, max(UNIQUE_SECONDS, 2 * self.seconds))
        return is_unique(self._pairs, self.constraints, positions(self.order, self.items), job)

    @property
    def verdict(self) -> str:
        """The cost and what is proved of it, in one line."""
        proved = f"cost {number(self.cost)}, proved optimal"
        if self.tolerance:
            proved += f" to within {self.tolerance:.2g}"
        if self.optimal:
            return proved + " under the rules" * bool(self.constraints)
        ball = (
            ""
            if self.radius is None
            else f" among the orders within {count(self.radius, 'swap')} of the centre"
        )
        if self.status == "optimal_in_ball":
            return f"{proved}{ball} only"
        reason = CUT_SHORT[self.status]
        return f"{describe_gap(self.lower_bound_in_ball, self.cost)}{ball}: not proved ({reason})"

    def to_dict(self) -> dict[str, list[Any]]:
        return self._table()

    @property
    def _known_unique(self) -> bool | None:
        known: bool | None = vars(self).get("unique", self._evidently_unique)
        return known

    @property
    def has_rival(self) -> bool:
        """Whether another optimum is known of already. Unlike `unique`, this never searches."""
        return self._known_unique is False

    def tie_notes(self) -> list[str]:
        """What is known about other optima, with no further search."""
        unique = self._known_unique
        if not self.optimal or unique:
            return []
        if unique is None:
            return ["whether another order is as good is not settled; kemeny_all searches for one"]
        return ["a tie was broken: the optimum is not unique; kemeny_all lists the others"]

    def rule_notes(self) -> list[str]:
        """What the constraints cost, and which of them bind."""
        if not self.constraints:
            return []
        met = f"the order meets {count(len(self.constraints), 'rule')}"
        if self.price is None or not self.price:
            lines = [met + ", at no cost" * (self.price == 0)]
        else:
            lines = [f"{met}, at a price of {number(self.price)} over the free optimum"]
        if self.price and self.binding == ():
            lines.append("no rule binds alone: the others would cost as much")
        return lines + [f"binding: {rule}" for rule in self.binding or ()]

    def summary(self) -> list[str]:
        return [self.verdict, *self.tie_notes(), *self.rule_notes()]


def is_unique(pairs: Pairwise, rules: Sequence[Constraint], optimum: list[int], job: Job) -> bool | None:
    """Whether a proved optimum is the only one; None if time ran out, or the items are too many to search."""
    counts = counts_of(pairs)
    if counts.n > MAX_PAIRWISE_ITEMS:
        return None
    if not rules:
        return core.is_unique(counts.matrix, optimum, counts.slack, job)
    try:
        problem = Problem(pairs, rules, Run(n_jobs=job.threads, time_limit=job.seconds), 0)
        return next(problem.other_optima(optimum), None) is None
    except TimeoutError:
        return None


def as_consensus(given: OrderLike, pairs: Pairwise, rules: Sequence[Constraint] = ()) -> Consensus:
    """What was passed as ``consensus=``: the search of these data that it holds, or else its order."""
    found = getattr(given, "consensus", given)
    if isinstance(found, Consensus) and found._pairs == pairs and set(found.constraints) == set(rules):
        return found
    if isinstance(given, Consensus) and given._pairs != pairs:
        raise ValueError(
            "consensus is the result of rankwise.kemeny on other data; pass its order, or use the same data"
        )
    counts, order = counts_of(pairs), positions(given, pairs.items, "consensus")
    cost, bound = counts.value(counts.cost(order)), counts.value(counts.unavoidable)
    labels = tuple(pairs.items[at] for at in order)
    status: Status = "optimal" if cost == bound and not rules else "given"
    return Consensus(
        pairs.items, labels, cost, bound, status, None, bound, None, Effort(0, 0, 0), 0.0, pairs, None, 1
    )
