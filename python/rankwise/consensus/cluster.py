"""Shares open nodes out over the active joblib backend, in rounds that start from the best order."""

import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rankwise._core import subtrees as core
from rankwise._job import Job, threads
from rankwise._types import Ints
from rankwise.consensus.checkpoint import Part
from rankwise.consensus.limits import Limit
from rankwise.data.shipping import aligned

SHORTEST_ROUND, LONGEST_ROUND = 1.0, 20.0
"""Seconds. Each task solves its root again, which a long round repays; a short one idles fewer workers."""

BUSY_SHARE = 0.85
"""A round in which the workers were busy for this share of the time makes the next one longer."""

ROOM = 200_000
"""A worker's room for warm nodes. Those left at the end of a round start cold, so it should leave few."""


class Task(NamedTuple):
    wins: Ints
    limits: Sequence[Limit]
    part: Part
    """With only this task's share of the open nodes."""
    tolerance: int
    seed: int
    threads: int
    seconds: float


class Done(NamedTuple):
    part: Part
    effort: tuple[int, int, int, int]
    seconds: float


def n_workers() -> int:
    """Those of the active joblib backend, which can be set only once joblib is loaded."""
    return int(sys.modules["joblib"].effective_n_jobs(None)) if "joblib" in sys.modules else 1


def advance(task: Task) -> Done:
    """One worker's turn. It depends on the task alone, so a lost one can be run again elsewhere."""
    start, job, part = time.perf_counter(), Job(threads(task.threads), task.seconds), task.part
    wins, limits = aligned(task.wins), list(map(aligned, task.limits))
    tree, _ = core.plant(wins, part.order, limits, job, tolerance=task.tolerance, seed=task.seed)
    tree.restrict(part.open, ROOM)
    if (raised := tree.run(job, math.inf, 0)) is not None:
        raise raised
    return Done(
        Part(*(tree.best() or (part.order, part.excess)), tree.open()),
        tree.effort(),
        time.perf_counter() - start,
    )


def on_backend(tasks: list[Task]) -> list[Done]:
    from joblib import Parallel, delayed

    return list(Parallel(batch_size=1)(delayed(advance)(task) for task in tasks))


def rounds(
    whole: Task,
    workers: int,
    left: Callable[[], float | None],
    execute: Callable[[list[Task]], list[Done]] = on_backend,
) -> Iterator[list[Done]]:
    """Advances ``whole.part`` in place, and yields after each round, for as long as it has open nodes."""
    part, seconds = whole.part, SHORTEST_ROUND
    while part.open and (remaining := left()) != 0:
        nodes, length = (
            sorted(part.open, key=lambda node: (node[1], len(node[0]))),
            min(seconds, remaining or math.inf),
        )
        shares = [Part(part.order, part.excess, nodes[at::workers]) for at in range(min(workers, len(nodes)))]
        results = execute([whole._replace(part=share, seconds=length) for share in shares])
        best = min([part, *(done.part for done in results)], key=lambda one: one.excess)
        still_open = [
            node for done in results for node in done.part.open if node[1] < best.excess - whole.tolerance
        ]
        part.order, part.excess, part.open = best.order, best.excess, still_open
        # A round that ends before any root does must be followed by a longer one, without limit.
        stuck = all(done.effort[0] <= 1 for done in results)
        busy = sum(done.seconds for done in results) >= BUSY_SHARE * length * workers
        seconds = (
            2 * seconds
            if stuck
            else min(2 * seconds, max(seconds, LONGEST_ROUND))
            if busy
            else max(seconds / 2, SHORTEST_ROUND)
        )
        yield results
