"""`Consensus`: what `kemeny` returns."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from rankwise._core.ballots import TOLERANCE
from rankwise._display import Tabular, count, number
from rankwise._types import Ints, Label
from rankwise.consensus.bound import distance_bound
from rankwise.data.labels import positions, ranks_of
from rankwise.data.pairwise import Pairwise

if TYPE_CHECKING:
    from rankwise.consensus.certificate import Certificate

Status = Literal["optimal", "optimal_in_ball", "time_limit", "interrupted"]

UNIQUE_SECONDS = 1.0
"""The least time that `Consensus.unique` allows itself; a longer solve earns it twice its own time."""


class Effort(NamedTuple):
    """The size of a search."""

    nodes: int
    cut_by_ball: int
    cut_by_bound: int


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
    """No order at all costs less."""
    status: Status
    """``"optimal"``, ``"optimal_in_ball"`` (within `radius` only), ``"time_limit"`` or ``"interrupted"``."""
    radius: int | None
    """The radius that was asked for, if any."""
    lower_bound_in_ball: int | float
    """No order within `radius` of the centre costs less. Without a radius it is `lower_bound`."""
    certificate: "Certificate | None" = field(compare=False)
    """The proof, if one was asked for and the order is `optimal`."""
    effort: Effort = field(compare=False)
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
        """Whether it is proved that no order at all costs less (by more than `tolerance`)."""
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

    @cached_property
    def unique(self) -> bool | None:
        """False if a tie between optima was broken; None if that is not settled. Searched on first use."""
        from rankwise.consensus.optima import is_unique

        seconds = max(UNIQUE_SECONDS, 2 * self.seconds)
        return is_unique(self._pairs, positions(self.order, self.items), seconds) if self.optimal else None

    @property
    def verdict(self) -> str:
        """The cost and what is proved of it, in one line."""
        proved = f"cost {number(self.cost)}, proved optimal"
        if self.tolerance:
            proved += f" to within {self.tolerance:.2g}"
        if self.optimal:
            return proved
        ball = (
            ""
            if self.radius is None
            else f" among the orders within {count(self.radius, 'swap')} of the centre"
        )
        if self.status == "optimal_in_ball":
            return f"{proved}{ball} only"
        reason = "interrupted" if self.status == "interrupted" else "time limit reached"
        return f"{describe_gap(self.lower_bound_in_ball, self.cost)}{ball}: not proved ({reason})"

    def to_dict(self) -> dict[str, list[Any]]:
        return {"rank": list(range(1, len(self.order) + 1)), "item": list(self.order)}

    def summary(self) -> list[str]:
        if not self.optimal or self.unique:
            return [self.verdict]
        if self.unique is None:
            return [self.verdict, "whether another order is as good was not settled; kemeny_all searches on"]
        return [self.verdict, "a tie was broken: the optimum is not unique; kemeny_all lists the others"]
