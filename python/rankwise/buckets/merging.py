"""`agglomerate`: merging neighbouring buckets of the consensus, bottom up (thesis, 6.6 A)."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from rankwise._display import count
from rankwise._job import Run
from rankwise._options import real, whole
from rankwise._results import result
from rankwise._types import Label, OrderLike
from rankwise.buckets.cuts import Cut, Start, starting_order
from rankwise.buckets.objective import Objective, distortion_objective, limited_pairs
from rankwise.buckets.order import BucketOrder, Tiered
from rankwise.buckets.shape import check_cap
from rankwise.data.inputs import Data

Reason = Literal["tolerance", "max_dimension", "two_buckets"]

_REASONS = {
    "tolerance": "the distortion is within the tolerance",
    "max_dimension": "the next merge would exceed the largest dimension allowed",
    "two_buckets": "only two buckets are left",
}


class Merge(NamedTuple):
    """The buckets ``consensus[start:middle]`` and ``consensus[middle:end]`` become one."""

    start: int
    middle: int
    end: int
    gain: float
    """The distortion saved (6.20)."""
    distortion: float
    """The distortion after the merge."""
    dimension: int
    """The dimension after the merge (6.21)."""
    tied: bool
    """Whether another merge would have saved as much."""


def _after(consensus: tuple[Label, ...], path: tuple[Merge, ...], done: int) -> BucketOrder:
    ends = sorted([0, *(merge.middle for merge in path[done:]), len(consensus)])
    return BucketOrder.cut(consensus, np.diff(ends))


@result
class Agglomeration(Tiered):
    """Where the agglomerative algorithm stopped, and every merge before and after that point."""

    path: tuple[Merge, ...]
    """All ``n_items - 1`` merges, from the consensus down to one bucket."""
    n_merges: int
    """How many of them were made."""
    stopped: Reason
    initial_distortion: float
    """The distortion of the consensus itself."""
    _start: Start

    @property
    def consensus(self) -> tuple[Label, ...]:
        """The order that the merges start from."""
        return self._start.labels

    @property
    def consensus_optimal(self) -> bool | None:
        """Whether `consensus` is a proved Kemeny consensus; None if it was given."""
        return self._start.proved

    @property
    def consensus_unique(self) -> bool | None:
        """False if `consensus` is one of several Kemeny consensuses; None if that is not known."""
        return self._start.unique

    @property
    def merges(self) -> tuple[Merge, ...]:
        """The merges that were made."""
        return self.path[: self.n_merges]

    def after(self, n_merges: int) -> Cut:
        """The bucket order and its distortion after this many merges of `path`."""
        done = whole(n_merges, "n_merges", most=len(self.path))
        order = _after(self.consensus, self.path, done)
        return Cut(order, self.path[done - 1].distortion if done else self.initial_distortion)

    @property
    def distortion(self) -> float:
        return self.merges[-1].distortion if self.n_merges else self.initial_distortion

    def summary(self) -> list[str]:
        lines = [f"{self.order.summary()[0]}, distortion {self.distortion:,.6g}"]
        lines.append(f"stopped after {count(self.n_merges, 'merge')}: {_REASONS[self.stopped]}")
        if ties := sum(merge.tied for merge in self.merges):
            lines.append(f"a tie was broken in {count(ties, 'merge')}, for the smaller dimension")
        return lines + self._start.notes()


def _merges(objective: Objective, order: list[int]) -> Iterator[Merge]:
    sums = objective.rectangles(order)
    ends, left, product = np.arange(len(order) + 1), int(sums.trace(1) - sums[:-1, :-1].trace()), 1
    log_factorial = np.array([math.lgamma(size + 1) for size in range(len(order) + 1)])
    while len(ends) > 2:
        a, b, c = ends[:-2], ends[1:-1], ends[2:]
        gains = sums[b, c] - sums[a, c] - sums[b, b] + sums[a, b]
        tied = np.flatnonzero(gains == gains.max())
        growth = log_factorial[c - a] - log_factorial[b - a] - log_factorial[c - b]
        index = tied[growth[tied].round(9).argmin()]
        (start, middle, end), gain = ends[index : index + 3].tolist(), int(gains[index])
        left, product = left - gain, product * math.comb(end - start, middle - start)
        yield Merge(
            start, middle, end, objective.value(gain), objective.value(left), product - 1, len(tied) > 1
        )
        ends = np.delete(ends, index + 1)


def agglomerate(
    data: Data,
    *,
    max_dimension: float | None = None,
    tolerance: float = 0,
    consensus: OrderLike | None = None,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Agglomeration:
    """Start from the consensus, and keep merging the two neighbouring buckets that save the most distortion.

    It stops once the distortion is at most ``tolerance``, before the dimension would exceed
    ``max_dimension``, or at two buckets. It is greedy; `frontier` gives the best cuts.

    Parameters
    ----------
    data : Rankings or Pairwise
        At most 2,000 items.
    max_dimension : int, optional
    tolerance : float
    consensus, time_limit, n_jobs, progress
        As in `frontier`.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([list("abcd"), list("bacd"), list("abcd")])
    >>> merged = rw.buckets.agglomerate(votes)
    >>> merged.order.buckets, merged.distortion, merged.stopped
    ((('a', 'b'), ('c',), ('d',)), 0.0, 'tolerance')
    """
    cap, enough = check_cap(max_dimension), real(tolerance, "tolerance")
    with Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress) as run:
        pairs = limited_pairs(data, "agglomerate", n_jobs=n_jobs)
        start = starting_order(pairs, consensus, run, progress)
    objective = distortion_objective(pairs)
    path, initial = tuple(_merges(objective, start.positions)), objective.of(np.argsort(start.positions))
    done, left = 0, initial
    while left > enough and done < len(path) - 1 and (cap is None or path[done].dimension <= cap):
        done, left = done + 1, path[done].distortion
    stopped: Reason = (
        "tolerance" if left <= enough else "max_dimension" if done < len(path) - 1 else "two_buckets"
    )
    return Agglomeration(pairs.items, _after(start.labels, path, done), path, done, stopped, initial, start)
