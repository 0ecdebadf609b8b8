"""`bootstrap`: resample the voters, and solve each resample exactly."""

import math
import time
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from rankwise._core import rules as core
from rankwise._job import Job, Run, steps, threads
from rankwise._options import one_of, seed_of, whole
from rankwise._types import Array, RandomState
from rankwise.consensus.kemeny import Consensus, Interrupted, kemeny
from rankwise.data.inputs import Data
from rankwise.data.labels import frozen
from rankwise.data.storage import MAX_CELLS
from rankwise.stats.intervals import Bootstrap, Status, check_confidence
from rankwise.stats.urns import Urn, urn_of

TASK_RESAMPLES, TASK_CELLS = 64, 1 << 22
"""The most resamples, and cells of counts, in one task: more repay its dispatch, fewer share the work evenly."""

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


_Solved = list[tuple[int, Array, bool]]


def _solve(urn: Urn, task: _Task) -> tuple[_Solved, BaseException | None]:
    """Each resample's index, places and proof. The index and the seed alone decide what it holds."""
    resamples = []
    for index in task.indices:
        if index and time.time() >= task.deadline:
            break
        pairs = urn.draw(np.random.default_rng([task.seed, index]), task.threads)
        resamples.append((pairs._amounts.units, pairs._slack, index))
    if not resamples:
        return [], None
    job = Job(threads(task.threads), None if task.deadline == math.inf else task.deadline - time.time())
    orders, raised = core.solve_resamples(resamples, pairs.n_items, task.seed, task.seconds_each, job)
    return [(index, *one) for index, one in zip(task.indices, orders, strict=False) if one], raised


def _solve_all(urn: Urn, n_items: int, todo: _Task) -> Iterator[_Solved]:
    """On the active joblib backend: by default in this thread, where the core shares out each task."""
    from joblib import Parallel, delayed, effective_n_jobs

    workers = effective_n_jobs(None)
    own_threads = max(1, todo.threads // workers)
    size = min(TASK_RESAMPLES, TASK_CELLS // n_items**2, math.ceil(len(todo.indices) / workers))
    size = max(size, own_threads)
    tasks = (
        todo._replace(indices=todo.indices[start : start + size], threads=own_threads)
        for start in range(0, len(todo.indices), size)
        if start == 0 or time.time() < todo.deadline
    )
    for solved, raised in Parallel(return_as="generator")(delayed(_solve)(urn, task) for task in tasks):
        yield solved
        if raised is not None:
            raise raised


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
    urn, n = urn_of(votes, resample, run), votes.n_items
    total = whole(n_resamples, "n_resamples", least=1, most=min(10**7, MAX_CELLS // n))
    if consensus is not None and not (
        isinstance(consensus, Consensus) and consensus._pairs == votes.pairwise()
    ):
        raise ValueError("consensus must be the result of rankwise.kemeny on the same data")
    ranks, proved = np.zeros((total, n), dtype=np.int32), np.zeros(total, dtype=bool)

    def result(best: Consensus, status: Status) -> Bootstrap:
        done = ranks[:, 0] > 0
        samples, flags = frozen(ranks[done]), frozen(proved[done])
        return Bootstrap(best, samples, flags, total, confidence, urn.unit, urn.size, status)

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
                todo = _Task(np.flatnonzero(~proved).tolist(), seed, run.threads, deadline, seconds_each)
                done = total - len(todo.indices)
                run.show(steps("resamples")(done, total))
                for solved in _solve_all(urn, n, todo):
                    for index, places, proof in solved:
                        if proof or not ranks[index, 0]:
                            ranks[index], proved[index] = places + 1, proof
                    run.show(steps("resamples")(done := done + len(solved), total))
    except KeyboardInterrupt:
        raise Interrupted(result(best, "interrupted")) from None
    return result(best, "complete" if proved.all() else "time_limit")
