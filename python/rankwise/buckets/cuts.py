"""`frontier`: the cuts of the consensus that trade dimension for distortion best."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from decimal import Context, Decimal
from functools import cache, cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from rankwise._core import buckets as core
from rankwise._display import count
from rankwise._job import Run, steps
from rankwise._options import real
from rankwise._results import Result, result
from rankwise._types import Array, Floats, Ints, Label, OrderLike
from rankwise.buckets.objective import Objective, distortion_objective, limited_pairs
from rankwise.buckets.order import BucketOrder
from rankwise.buckets.shape import Shape, check_cap, dimension, dimension_column, shape_text
from rankwise.consensus.kemeny import kemeny
from rankwise.consensus.result import Consensus
from rankwise.data.inputs import Data
from rankwise.data.labels import frozen, positions
from rankwise.data.pairwise import Pairwise

MAX_FRONTIER_ITEMS = 500
"""The most items whose cuts are compared: the points kept grow with about the cube of the items."""

_LOG_UNITS = 1 << 110
"""Logarithms are whole numbers of this small a part, and a product's is the exact sum of its primes'."""

_ROUNDING = 1 << 20
"""More units than the logarithm of any dimension is off by."""


def _scaled_log(value: int) -> int:
    context = Context(prec=45)
    return int(context.multiply(context.ln(Decimal(value)), Decimal(_LOG_UNITS)))


@cache
def _log(value: int) -> int:
    factor = next((factor for factor in range(2, math.isqrt(value) + 1) if value % factor == 0), None)
    return _scaled_log(value) if factor is None else _log(factor) + _log(value // factor)


class Start(NamedTuple):
    """The order that is cut into buckets."""

    labels: tuple[Label, ...]
    positions: list[int]
    proved: bool | None
    """Whether it is a proved Kemeny consensus; None if the user gave it."""
    unique: bool | None
    """Whether it is the only Kemeny consensus; None if that is not known."""

    def notes(self) -> list[str]:
        if self.proved is False:
            return ["the consensus is not proved optimal (time limit reached)"]
        return ["the consensus is one of several that are equally good; others may cut differently"] * (
            self.unique is False
        )


def starting_order(pairs: Pairwise, consensus: OrderLike | None, run: Run, progress: bool | None) -> Start:
    """The user's order, or else the Kemeny consensus as found in the time that ``run`` has left."""
    proved = None
    if consensus is None:
        consensus = kemeny(pairs, time_limit=run.left(), n_jobs=run.threads, progress=progress)
        proved = consensus.optimal
    places = positions(consensus, pairs.items, "consensus")
    unique = consensus.unique if isinstance(consensus, Consensus) else None
    return Start(tuple(pairs.items[place] for place in places), places, proved, unique)


def _efficient(
    objective: Objective, start: Start, cap: int, by_count: bool, run: Run
) -> tuple[Ints, Ints, Array]:
    """Each efficient cut's cost, where its sizes begin, and all the sizes."""
    weights = list(accumulate(map(_log, range(1, len(start.labels) + 1)), initial=0))
    job = run.job(steps("cuts"))._replace(seconds=None)
    found = core.efficient_cuts(objective.costs, start.positions, weights, cap, by_count, job)
    if found is None:
        raise ValueError("there are too many efficient cuts to hold; give a smaller max_dimension")
    return found[0], np.concatenate([[0], np.cumsum(found[1])]), found[2]


def _log_cap(cap: int | None, n_items: int) -> int:
    """No dimension up to ``cap`` has a larger logarithm. One within 1e-27 above it may also pass."""
    return 2**127 if cap is None or cap >= math.factorial(n_items) else _scaled_log(cap + 1) + _ROUNDING


def best_cuts(objective: Objective, start: Start, cap: int | None, run: Run) -> list[tuple[Shape, float]]:
    """For each number of buckets, the cut of least distortion whose dimension is at most ``cap``."""
    limit = _log_cap(cap, len(start.labels))
    while True:
        costs, offsets, sizes = _efficient(objective, start, limit, True, run)
        shapes = [tuple(sizes[first:last].tolist()) for first, last in pairwise(offsets)]
        over = [shape for shape in shapes if cap is not None and dimension(shape) > cap]
        if not over:
            return list(zip(shapes, map(objective.value, costs.tolist()), strict=True))
        limit = sum(_log(factor) for size in over[0] for factor in range(1, size + 1)) - 1


class Cut(NamedTuple):
    """One point of a frontier."""

    order: BucketOrder
    distortion: float

    @property
    def shape(self) -> Shape:
        return self.order.shape

    @property
    def dimension(self) -> int:
        return self.order.dimension


@result
class Frontier(Result):
    """The efficient cuts of an order, as a sequence of `Cut` by rising dimension and falling distortion."""

    distortions: Floats
    """The distortion of each cut."""
    _objective: Objective
    _start: Start
    _offsets: Ints
    _sizes: Array

    @property
    def consensus(self) -> tuple[Label, ...]:
        """The order that was cut."""
        return self._start.labels

    @property
    def consensus_optimal(self) -> bool | None:
        """Whether `consensus` is a proved Kemeny consensus; None if it was given."""
        return self._start.proved

    @property
    def consensus_unique(self) -> bool | None:
        """False if `consensus` is one of several Kemeny consensuses; None if that is not known."""
        return self._start.unique

    def _shape(self, index: int) -> Shape:
        return tuple(self._sizes[self._offsets[index] : self._offsets[index + 1]].tolist())

    @cached_property
    def shapes(self) -> tuple[Shape, ...]:
        return tuple(map(self._shape, range(len(self))))

    @cached_property
    def dimensions(self) -> tuple[int, ...]:
        """The exact dimension of each cut."""
        return tuple(map(dimension, self.shapes))

    def __len__(self) -> int:
        return len(self.distortions)

    def __getitem__(self, index: int) -> Cut:
        index = range(len(self))[index]
        return Cut(BucketOrder.cut(self.consensus, self._shape(index)), float(self.distortions[index]))

    def __iter__(self) -> Iterator[Cut]:
        return map(self.__getitem__, range(len(self)))

    def _count_under(self, cap: int | None) -> int:
        indices = range(len(self))
        return (
            len(self) if cap is None else bisect_right(indices, cap, key=lambda i: dimension(self._shape(i)))
        )

    def under(self, max_dimension: float) -> Cut:
        """The cut of least distortion whose dimension is at most ``max_dimension``."""
        return self[self._count_under(check_cap(max_dimension)) - 1]

    def within(self, tolerance: float) -> Cut:
        """The cut of least dimension whose distortion is at most ``tolerance``."""
        index = bisect_left(-self.distortions, -real(tolerance, "tolerance"))
        if index == len(self):
            raise ValueError(
                f"no cut under max_dimension distorts less than {self.distortions[-1]:.6g}; raise one of them"
            )
        return self[index]

    def to_dict(self) -> dict[str, list[Any]]:
        return {
            "buckets": np.diff(self._offsets).tolist(),
            "shape": list(map(shape_text, self.shapes)),
            "dimension": dimension_column(self.shapes),
            "distortion": self.distortions.tolist(),
        }

    def summary(self) -> list[str]:
        cuts = f"{count(len(self), 'efficient cut')} of an order of {count(len(self.consensus), 'item')}"
        return [cuts, *self._start.notes()]


def frontier(
    data: Data,
    *,
    consensus: OrderLike | None = None,
    max_dimension: float | None = None,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Frontier:
    """The Pareto frontier of dimension against distortion, over all ``2**(n - 1)`` cuts of the consensus.

    The cuts are not listed: dynamic programming keeps the efficient ones of each prefix. Cuts that are equal
    in both measures give one point. No step of `agglomerate` lies below the frontier.

    Parameters
    ----------
    data : Rankings or Pairwise
        At most 500 items.
    consensus : list or result, optional
        The order to cut, best first; by default ``rankwise.kemeny(data).order``.
    max_dimension : int, optional
        Leave out the cuts of higher dimension.
    time_limit : float, optional
        Seconds for finding the consensus.
    n_jobs, progress
        As in `best`.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([list("abc"), list("bac"), list("acb")], weights=[5, 4, 1])
    >>> front = rw.buckets.frontier(votes)
    >>> [(cut.shape, cut.dimension, cut.distortion) for cut in front]
    [((1, 1, 1), 0, 0.5), ((2, 1), 1, 0.1), ((3,), 5, 0.0)]
    >>> front.under(4).order.buckets
    (('a', 'b'), ('c',))
    """
    cap = check_cap(max_dimension)
    with Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress) as run:
        pairs = limited_pairs(data, "frontier", MAX_FRONTIER_ITEMS, n_jobs)
        start, objective = starting_order(pairs, consensus, run, progress), distortion_objective(pairs)
        costs, offsets, sizes = _efficient(objective, start, _log_cap(cap, pairs.n_items), False, run)
    distortions = frozen(np.array(list(map(objective.value, costs.tolist()))))
    kept = Frontier(distortions, objective, start, offsets, sizes)._count_under(cap)
    return Frontier(distortions[:kept], objective, start, offsets[: kept + 1], sizes)
