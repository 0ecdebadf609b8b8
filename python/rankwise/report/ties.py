"""Whether a consensus is the only optimum, in the words that the command and the page share."""

from dataclasses import dataclass, replace

import numpy as np

from rankwise._job import Interrupted
from rankwise._types import Label
from rankwise.consensus.optima import Optima, kemeny_all
from rankwise.consensus.result import Consensus
from rankwise.data.inputs import Data

COUNTED_OPTIMA = 100
"""Optima are counted up to here; the places cover all of them."""

LISTED_STRETCHES = 12


@dataclass(frozen=True)
class Ties:
    """What is known about the other optima of a consensus. By default, nothing."""

    sought: bool = False
    unique: bool | None = None
    settled: bool = False
    """Whether `places` is final."""
    places: tuple[tuple[int, int], ...] = ()
    """The best and worst place over the optima, of each item in the consensus's order; empty if not known."""
    stretches: tuple[tuple[int, int], ...] = ()
    """The first and last place of each stretch within which the optima differ."""
    orders: tuple[tuple[Label, ...], ...] = ()
    """Some optima, or all of them if `complete`."""
    complete: bool = False

    def lines(self) -> list[str]:
        if self.unique is None:
            return ["whether other orders are as good was not settled in the time given"] * self.sought
        if self.unique:
            return ["no other order is as good"]
        listed = f"{len(self.orders):,}" if self.complete else f"at least {max(len(self.orders), 2):,}"
        spans = ", ".join(f"{first}-{last}" for first, last in self.stretches[:LISTED_STRETCHES])
        if (more := len(self.stretches) - LISTED_STRETCHES) > 0:
            spans += f" and {more:,} more"
        lines = [f"the optimum is not unique: {listed} orders have this cost, and differ in places {spans}"]
        if not self.settled:
            lines.append("whether more places are affected was not settled in the time given")
        return lines


def _ties(best: Consensus, optima: Optima) -> Ties:
    if not optima.optimal:
        return Ties(sought=True)
    # A search that was cut short may not have met the consensus itself.
    optima = replace(
        optima,
        best_ranks=np.minimum(optima.best_ranks, best.ranks),
        worst_ranks=np.maximum(optima.worst_ranks, best.ranks),
    )
    if optima.unique is None:
        return Ties(sought=True)
    rows = np.argsort(best.ranks)
    places = zip(optima.best_ranks[rows].tolist(), optima.worst_ranks[rows].tolist(), strict=True)
    stretches, orders = tuple(optima.open_places), tuple(optima.orders)
    return Ties(True, optima.unique, optima.settled, tuple(places), stretches, orders, optima.complete)


def find_ties(
    data: Data, best: Consensus, seconds: float | None, n_jobs: int | None, progress: bool | None
) -> Ties:
    """Look for the other optima of a proved consensus. Ctrl-C raises `Interrupted` with what is known."""
    try:
        optima = kemeny_all(data, limit=COUNTED_OPTIMA, time_limit=seconds, n_jobs=n_jobs, progress=progress)
    except Interrupted as stop:
        raise Interrupted(_ties(best, stop.result)) from None
    return _ties(best, optima)
