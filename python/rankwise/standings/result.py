"""`Standings`: what `rank` returns."""

from dataclasses import field
from typing import Any

import numpy as np

from rankwise._results import Search, result
from rankwise._types import Array, Ints, Label
from rankwise.consensus.result import Consensus
from rankwise.constraints import Constraint
from rankwise.rules.result import Aggregate

Labels = tuple[Label, ...]


@result
class Standings(Search[Labels]):
    """An order, how sure each place in it is, and what it rests on. Arrays are aligned with `items`.

    `cost` and `lower_bound` always speak of the comparisons as they were counted. Only the Kemeny consensus
    minimises that cost, and can be `optimal`; a finished estimate has the `status` ``"estimated"``.
    """

    method: str
    """``"kemeny"``, ``"estimate"``, or the rule that was asked for."""
    low: Ints
    """Each item's best plausible place."""
    high: Ints
    """Each item's worst plausible place."""
    confidence: float
    """The chance that an item's place among all voters lies between its `low` and its `high`."""
    tiers: tuple[Labels, ...]
    """`order`, cut before the first item that the leader of the current tier significantly beats."""
    evidence: Array
    """For each item, the weight of the voters who rank it, or of the comparisons that it is in."""
    evidence_unit: str
    """``"voter"`` or ``"comparison"``."""
    provisional: Labels
    """The items with too little evidence to be placed."""
    no_data: Labels
    """The items that were compared with none. Unless constraints lift them, they are the last tier."""
    groups: tuple[Labels, ...]
    """The sets of items that comparisons connect, largest first. Between two of them the order is a guess."""
    notes: tuple[str, ...]
    """How the order was found, and what to bear in mind."""
    constraints: tuple[Constraint, ...]
    """The rules that the order meets."""
    consensus: Consensus | None = field(compare=False)
    """The search behind the order: of the counts for ``"kemeny"``, of filled shares for ``"estimate"``."""
    rule: Aggregate | None = field(compare=False)
    """The result of any other rule, with its scores."""
    seconds: float = field(compare=False)

    @property
    def finished(self) -> bool:
        """Whether the work ran to its end."""
        return self.status not in ("time_limit", "interrupted")

    def to_dict(self) -> dict[str, list[Any]]:
        table = self._table(low=self.low, high=self.high)
        table["tier"] = [tier for tier, members in enumerate(self.tiers, 1) for _ in members]
        if self.rule is not None:
            table["score"] = self._table(score=self.rule.scores)["score"]
        if np.ptp(self.evidence):
            table[f"{self.evidence_unit}s"] = self._table(evidence=self.evidence)["evidence"]
        if self.provisional or self.no_data:
            marks = dict.fromkeys(self.provisional, "provisional") | dict.fromkeys(self.no_data, "no data")
            table["note"] = [marks.get(item, "") for item in self.order]
        return table

    def summary(self) -> list[str]:
        return list(self.notes)
