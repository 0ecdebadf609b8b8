"""An estimate under constraints."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from rankwise._display import count
from rankwise._job import Run
from rankwise._types import Floats, Label
from rankwise.consensus.kemeny import kemeny
from rankwise.consensus.result import Consensus
from rankwise.constraints import Constraint, Infeasible, Quota
from rankwise.data.labels import positions
from rankwise.data.pairwise import Pairwise
from rankwise.distances import kendall


def with_idle_last(filled: Pairwise, idle: Sequence[Label]) -> Pairwise:
    """The filled shares, with the items that have no data losing outright to all others."""
    wins: Floats = np.pad(filled.wins, (0, len(idle)))
    wins[: filled.n_items, filled.n_items :] = max(filled.wins.max(), 1)
    return Pairwise(wins, items=[*filled.items, *idle])


def estimate_under(
    filled: Pairwise,
    rules: Sequence[Constraint],
    free: Sequence[Label],
    provisional: Sequence[Label],
    run: Run,
    options: dict[str, Any],
) -> Consensus:
    """The consensus of the filled shares. As without rules, a provisional item leads only if it must."""
    best = kemeny(filled, constraints=rules, time_limit=run.left(), **options)
    if best.order[0] in provisional and free[0] not in provisional:
        with suppress(Infeasible, TimeoutError):
            guarded = [*rules, Quota(provisional, top=1, at_most=0)]
            return kemeny(filled, constraints=guarded, time_limit=run.left(), **options)
    return best


def rule_notes(best: Consensus | None, rules: Sequence[Constraint], free: Sequence[Label]) -> list[str]:
    """The filled shares are no votes, so the price is given in swaps. No search means that the rules held."""
    met = f"the order meets {count(len(rules), 'rule')}"
    if best is None:
        return [f"{met}, at no cost"]
    swaps = int(kendall(positions(best.order, free), np.arange(len(free))))
    binding = [f"binding: {rule}" for rule in best.binding or () if rule in rules]
    return [f"{met}, {count(swaps, 'swap')} from the estimate without them", *binding]
