"""`bootstrap`: resample the voters, and rank each resample again."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from rankwise._core import bootstrap as core
from rankwise._errors import InputTypeError
from rankwise._job import Job, Run, steps, threads
from rankwise._options import check_confidence, seed_of, whole
from rankwise._results import deliver, ended, so_far
from rankwise._types import Array, Floats, Ints, OrderLike, RandomState, Resample
from rankwise.consensus.kemeny import kemeny
from rankwise.consensus.result import Consensus, as_consensus
from rankwise.data.inputs import Data, as_data, split_idle
from rankwise.data.labels import frozen, positions, ranks_of
from rankwise.data.pairwise import Pairwise, counts_of
from rankwise.data.shipping import aligned
from rankwise.data.storage import MAX_CELLS
from rankwise.models.evidence import UNKNOWN_VOTERS, evidence_of, independence_cure, unit_of
from rankwise.rules.methods import BY_MAJORITY, aggregate, method_name, rule_options
from rankwise.rules.result import Aggregate
from rankwise.stats.intervals import Bootstrap
from rankwise.stats.significance import majority_tests, resampled_tests
from rankwise.stats.urns import Redraw, Urn, urn_of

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
    method: str
    options: Mapping[str, Any]


class _Solved(NamedTuple):
    indices: Ints
    ranks: Array
    """Zeros for a resample that did not get its turn."""
    proved: Array
    scores: Floats | None
    raised: BaseException | None


def _by_rule(source: Redraw, task: _Task, ranks: Array, proved: Array, scores: Floats) -> None:
    for row, data in enumerate(source.resamples(task.seed, task.indices)):
        if (left := max(task.deadline - time.time(), 0)) == 0 and task.indices[row]:
            return
        options = {
            **task.options,
            "n_jobs": 1,
            "progress": False,
            "random_state": task.seed ^ task.indices[row],
        }
        if "start" in options:
            options["start"] = [data.items[at] for at in options["start"]]
        found: Consensus | Aggregate
        if task.method == "kemeny":
            found = kemeny(data, time_limit=min(left, task.seconds_each or math.inf), **options)
        else:
            scores[row] = (found := aggregate(data, task.method, **options)).scores
        ranks[row], proved[row] = found.ranks, found.status in ("optimal", "complete")
        if task.show is not None:
            task.show(row + 1, len(task.indices))


def _solve(source: Urn | Redraw, task: _Task) -> _Solved:
    """A resample's index and the seed alone decide what it holds, and so its order."""
    shape = len(task.indices), source.n_items
    out, scores, raised = (np.zeros(shape, dtype=np.int32), np.zeros(shape[0], dtype=bool)), None, None
    if isinstance(source, Urn):
        seconds = None if task.deadline == math.inf else task.deadline - time.time()
        job = Job(threads(task.threads), seconds, task.show)
        raised = core.solve_resamples(aligned(source), task.indices, task.seed, task.seconds_each, out, job)
    else:
        try:
            _by_rule(source, task, *out, scores := np.zeros(shape))
        except KeyboardInterrupt:
            raised = KeyboardInterrupt()
    return _Solved(np.array(task.indices), *out, scores, raised)


def _solve_all(urn: Urn | Redraw, todo: _Task) -> Iterator[_Solved]:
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
    method: str = "kemeny",
    method_options: Mapping[str, Any] | None = None,
    n_resamples: int = 1000,
    confidence: float = 0.95,
    resample: Resample | None = None,
    consensus: OrderLike | None = None,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    random_state: RandomState = 0,
) -> Bootstrap:
    """Each item's rank interval, its chance of being first, and the support of each pair.

    Voters are drawn with replacement, and each resample is ranked again: by default, its Kemeny consensus is
    found exactly. Ties favour no item for its position or its name. Inside ``joblib.parallel_config`` the
    resamples run on that backend, with the same result.

    Parameters
    ----------
    votes : Rankings or Pairwise
        A `Pairwise` needs named judges, or ``resample="comparisons"``.
    method : str
        One of `rankwise.rules.METHODS`.
    method_options : dict, optional
        The rule's own options, as `rankwise.aggregate` takes them.
    n_resamples : int
    confidence : float
        The chance that an item's interval holds its place among all voters.
    resample : {"voters", "ballots", "comparisons"}, optional
        ``"voters"``, the default for whole weights: a ballot of weight 10 is 10 voters. ``"ballots"``, the
        default for other weights and for named voters: each ballot is one voter, who keeps that weight
        whenever drawn. ``"comparisons"``: the counts of a `Pairwise` are independent battles.
    consensus : result or list, optional
        The result of `rankwise.kemeny` on the same data, if it is at hand; or any order, to show.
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
    method, options = method_name(method), rule_options(method_options)
    data, kept, idle = split_idle(votes := as_data(votes))
    if (unit := unit_of(data, resample)) is None or (unit == "comparison" and resample is None):
        raise InputTypeError(UNKNOWN_VOTERS, independence_cure())
    if method != "kemeny" and consensus is not None:
        raise ValueError(f"consensus is for the method kemeny; {method} finds its own order")
    in_core = (
        method == "kemeny"
        and unit != "judge"
        and not (isinstance(data, Pairwise) and not counts_of(data).whole)
    )
    source, n = urn_of(data, unit, run) if in_core else Redraw(data, unit), votes.n_items
    total = whole(n_resamples, "n_resamples", least=1, most=min(10**7, MAX_CELLS // n))

    def rank_all() -> Consensus | Aggregate:
        common: dict[str, Any] = {"n_jobs": n_jobs, "progress": progress, **options}
        if method != "kemeny":
            return aggregate(votes, method, random_state=seed, **common)
        if consensus is not None:
            return as_consensus(consensus, votes.pairwise())
        return kemeny(votes, time_limit=run.left(CONSENSUS_SHARE), **common)

    best, raised = so_far(rank_all)
    if "start" in options:
        options["start"] = np.argsort(np.argsort(positions(options["start"], votes.items))[kept]).tolist()
    ranks, proved = np.zeros((total, len(kept)), dtype=np.int32), np.zeros(total, dtype=bool)
    scores, finished = np.zeros(ranks.shape if method != "kemeny" else 0), 0

    def show(more: int = 0, _: int = 0) -> None:
        run.show(steps("resamples")(finished + more, total))

    try:
        with run:
            for seconds_each in [None] if limit == math.inf else [limit * FIRST_TRY_SHARE, None]:
                if raised is not None or proved.all() or (ranks[0, 0] and time.time() >= deadline):
                    break
                left = np.flatnonzero(~proved).tolist()
                finished = total - len(left)
                task = _Task(left, seed, run.threads, deadline, seconds_each, show, method, options)
                for solved in _solve_all(source, task):
                    new = solved.proved | (ranks[solved.indices, 0] == 0)
                    ranks[solved.indices[new]], proved[solved.indices] = solved.ranks[new], solved.proved
                    if method != "kemeny":
                        scores[solved.indices] = solved.scores
                    if (raised := solved.raised) is not None:
                        break
                    finished += int(solved.proved.sum())
                    show()
    except KeyboardInterrupt as stop:
        raised = stop
    done, evidence = ranks[:, 0] > 0, evidence_of(data, resample)
    tests = (
        resampled_tests(evidence, best.scores[kept], scores[done])
        if isinstance(best, Aggregate) and method not in BY_MAJORITY
        else majority_tests(evidence)
    )
    # Items with no data keep the last places, by label.
    samples = np.tile(
        ranks_of(positions([*data.items, *idle], votes.items)).astype(np.int32), (done.sum(), 1)
    )
    samples[:, kept] = ranks[done]
    status, units = ended(bool(proved.all()), "complete", raised), int(source.sizes.sum())
    drawn = frozen(samples), frozen(proved[done]), total, confidence, unit, units
    return deliver(Bootstrap(votes.items, best.order, method, best, *drawn, status, kept, tests), raised)
