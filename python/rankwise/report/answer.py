"""The sentences with which a report opens: who is ahead, of whom, and how surely."""

from typing import NamedTuple

import numpy as np

from rankwise._types import Label
from rankwise.data.inputs import Data
from rankwise.data.pairwise import counts_of
from rankwise.standings.result import Standings

FIRM_VOTERS = 10
"""A result from fewer voters, or comparisons of each item, rests on little."""


class Lead(NamedTuple):
    """What the data say about first place."""

    leader: Label
    rivals: list[Label]
    """The other established items that could be first, best first."""
    beaten: int
    """How many items the leader significantly beats."""
    runner_up: Label
    record: tuple[float, float, float]
    """The leader's wins, losses and ties against the runner-up."""


def lead_of(found: Standings, data: Data) -> Lead:
    rows = np.argsort(found.ranks)
    doubtful = {*found.provisional, *found.no_data}
    rivals = [
        found.items[row]
        for row in rows[1:].tolist()
        if found.low[row] == 1 and found.items[row] not in doubtful
    ]
    first, second, counts = rows[0], rows[min(1, len(rows) - 1)], counts_of(data.pairwise())
    record = (
        counts.wins[first, second].item(),
        counts.wins[second, first].item(),
        counts.ties[first, second].item(),
    )
    beaten = len(rows) - len(found.no_data) - int(found.high[first])
    return Lead(found.order[0], rivals, beaten, found.items[second], record)


def rests_on_little(found: Standings) -> bool:
    """Whether voters are few, the leader is thin or significantly beats none, or groups never met."""
    typical = np.median(found.evidence[found.evidence > 0]) if found.evidence.any() else 0
    one_tier = len(found.tiers) - bool(found.no_data) < 2 and not found.constraints
    return bool(
        typical < FIRM_VOTERS or one_tier or len(found.groups) > 1 or found.order[0] in found.provisional
    )
