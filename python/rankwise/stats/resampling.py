"""`bootstrap`: resample the voters, and solve each resample exactly."""

import math
import time
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from rankwise._core import bootstrap as core
from rankwise._job import Interrupted, Job, Run, steps, threads
from rankwise._options import one_of, seed_of, whole
from rankwise._types import Array, Ints, RandomState
from rankwise.consensus.kemeny import kemeny
from rankwise.consensus.result import Consensus
from rankwise.data.inputs import Data
from rankwise.data.labels import frozen
from rankwise.data.storage import MAX_CELLS
from rankwise.stats.intervals import Bootstrap, Status, check_confidence
from rankwise.stats.urns import Urn, urn_of

TASK_RESAMPLES = 1 << 14
"""The most resamples in one call of the core, which holds their orders until it returns."""

TASKS_PER_WORKER = 4
"""On a backend, more tasks share the work more evenly, and fewer send the ballots less often."""

CONSENSUS_SHARE = 1 / 4
"""The part of a time limit that the consensus of the data themselves may take."""

FIRST_TRY_SHARE = 1 / 50
"""The part of a time limit that a resample gets at first, so that a few hard ones cannot use it all."""


class _Task(NamedTuple):
    indices: list[int]
    seed: int
    threads: int
    deadline: float
    """By the wall clock, which is the one that other processes and machines share."""
    seconds_each: float | None
    show: Callable[[int, int], None] | None


class _Solved(NamedTuple):
    indices: Ints
    ranks: Array
    """Zeros for a resample that did not get its turn."""
    proved: Array
    raised: BaseException | None


def _solve(urn: Urn, task: _Task) -> _Solved:
    """A resample's index and the seed alone decide what it holds, and so its order."""
    out = np.zeros((len(task.indices), urn.n_items), dtype=np.int32), np.zeros(len(task.indices), dtype=bool)
    seconds = None if task.deadline == math.inf else task.deadline - time.time()
    job = Job(threads(task.threads), seconds, task.show)
    raised = core.solve_resamples(urn, task.indices, task.seed, task.seconds_each, out, job)
    return _Solved(np.array(task.indices), *out, raised)


def _solve_all(urn: Urn, todo: _Task) -> Iterator[_Solved]:
    """On the active joblib backend: by default in this thread, where the core shares out each task."""
    from joblib import Parallel, delayed, effective_n_jobs

    size = TASK_RESAMPLES
    if (workers := effective_n_jobs(None)) > 1:
        size = min(size, math.ceil(len(todo.indices) / (TASKS_PER_WORKER * workers)))
        todo = todo._replace(threads=max(1, todo.threads // workers), show=None)
    tasks = (
        todo._replace(indices=todo.indices[start : start + size])
        for start in range(0, len(todo.indices), size)
        if start == 0 or time.time() < todo.deadline
    )
    yield from Parallel(return_as="generator")(delayed(_solve)(urn, task) for task in tasks)


def bootstrap(
    votes: Data,
    *,
    n_resamples: int = 1000,
    confidence: float = 0.95,
    resample: Literal["voters", "ballots", "comparisons"] | None = None,
    consensus: Consensus | None = None,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    random_state: RandomState = 0,
) -> Bootstrap:
    """Each item's rank interval, its chance of being first, and the support of each pair.

    Voters are drawn with replacement, and each resample's Kemeny consensus is found exactly. Where it has
    several, the choice favours no item for its position. Inside ``joblib.parallel_config`` the resamples
    run on that backend, with the same result.

    Parameters
    ----------
    votes : Rankings or Pairwise
        A `Pairwise` needs ``resample="comparisons"``.
    n_resamples : int
    confidence : float
        The share of the resamples that each interval holds.
    resample : {"voters", "ballots", "comparisons"}, optional
        ``"voters"``, the default for whole weights: a ballot of weight 10 is 10 voters. ``"ballots"``, the
        default for other weights: each ballot is one voter, who keeps that weight whenever drawn.
        ``"comparisons"``: the counts of a `Pairwise` are independent battles.
    consensus : Consensus, optional
        The result of `rankwise.kemeny` on the same data, if it is at hand.
    time_limit : float, optional
        Seconds in all. The result then says how many resamples it holds, and which are not proved.
    n_jobs : int, optional
        Threads; by default all cores.
    progress : bool, optional
    random_state : int, Generator or None

    Raises
    ------
    Interrupted
        On Ctrl-C; its ``result`` holds the resamples so far.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([["a", "b", "c"], ["a", "c", "b"]], weights=[11, 9])
    >>> result = rw.stats.bootstrap(votes)
    >>> result.intervals.tolist(), result.p_first.tolist(), result.exact
    ([[1, 1], [2, 3], [2, 3]], [1.0, 0.0, 0.0], True)
    """
    run = Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress)
    limit = math.inf if time_limit is None else float(time_limit)
    deadline, seed, confidence = time.time() + limit, seed_of(random_state), check_confidence(confidence)
    if resample is not None:
        one_of(resample, "resample", ("voters", "ballots", "comparisons"))
    (unit, urn), n = urn_of(votes, resample, run), votes.n_items
    total = whole(n_resamples, "n_resamples", least=1, most=min(10**7, MAX_CELLS // n))
    if consensus is not None and not (
        isinstance(consensus, Consensus) and consensus._pairs == votes.pairwise()
    ):
        raise ValueError("consensus must be the result of rankwise.kemeny on the same data")
    ranks, proved = np.zeros((total, n), dtype=np.int32), np.zeros(total, dtype=bool)

    finished = 0

    def show(more: int = 0, _: int = 0) -> None:
        run.show(steps("resamples")(finished + more, total))

    def result(best: Consensus, status: Status) -> Bootstrap:
        done = ranks[:, 0] > 0
        samples, flags = frozen(ranks[done]), frozen(proved[done])
        return Bootstrap(best, samples, flags, total, confidence, unit, int(urn.sizes.sum()), status)

    try:
        own_limit = None if limit == math.inf else limit * CONSENSUS_SHARE
        best = consensus or kemeny(votes, time_limit=own_limit, n_jobs=n_jobs, progress=progress)
    except Interrupted as stop:
        raise Interrupted(result(stop.result, "interrupted")) from None
    try:
        with run:
            for seconds_each in [None] if limit == math.inf else [limit * FIRST_TRY_SHARE, None]:
                if proved.all() or (ranks[0, 0] and time.time() >= deadline):
                    break
                left = np.flatnonzero(~proved).tolist()
                finished = total - len(left)
                for solved in _solve_all(urn, _Task(left, seed, run.threads, deadline, seconds_each, show)):
                    kept = solved.proved | (ranks[solved.indices, 0] == 0)
                    ranks[solved.indices[kept]], proved[solved.indices] = solved.ranks[kept], solved.proved
                    if solved.raised is not None:
                        raise solved.raised
                    finished += int(solved.proved.sum())
                    show()
    except KeyboardInterrupt:
        raise Interrupted(result(best, "interrupted")) from None
    return result(best, "complete" if proved.all() else "time_limit")
