"""`Searcher`: one problem's searches within one time limit: free or under limits, here or on a cluster."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from rankwise._core import kemeny as core
from rankwise._core import subtrees
from rankwise._job import Run
from rankwise._results import describe_gap
from rankwise.consensus import cluster
from rankwise.consensus.checkpoint import Checkpoint, Part
from rankwise.consensus.limits import Limit
from rankwise.data.counts import Counts, SparseCounts

WIND_DOWN, WIND_DOWN_ARCS = 1e-8, 1e-7
"""Seconds per matrix cell, or per listed pair, kept back from a time limit for winding down."""

FIRST_TRY = 1.0
"""Seconds of an ordinary search before one that can be saved or shared. Most end within them."""

PAUSE = 0.25
"""Seconds between looks at a running tree, to show progress and to turn to its other parts."""

SAVE_EVERY = 25.0
"""Seconds between checkpoints. With the time to resume, under half a minute of work is repeated."""

NODES_PER_WORKER = 2
"""The tree grows here until it has this many open nodes for each worker."""


class Solved(NamedTuple):
    """Costs are in units. An empty order means that none was found."""

    order: list[int]
    cost: int
    bound: int
    unique: bool | None = None
    effort: tuple[int, ...] = (0, 0, 0)
    proof: list[dict[str, Any]] | None = None
    raised: BaseException | None = None


class Searcher:
    def __init__(self, counts: Counts, by_label: list[int], run: Run, seed: int) -> None:
        self.counts, self.by_label, self.run, self.seed = counts, by_label, run, seed
        self.slack = counts.slack

    def proved(self, found: Solved) -> bool:
        return found.cost - found.bound <= self.slack

    def _describe(self, bound: int, excess: int) -> str:
        value, unavoidable = self.counts.value, self.counts.unavoidable
        return describe_gap(value(unavoidable + bound), value(unavoidable + excess))

    def free(
        self,
        center: list[int] | None,
        *,
        seconds: float | None = None,
        first_better: bool = False,
        certify: bool = False,
    ) -> Solved:
        """The best of all orders, by the search for the form in which the counts are stored."""
        counts = self.counts
        if isinstance(counts, SparseCounts):
            first, second, units = counts.first, counts.second, counts.amounts.units
            arcs = np.concatenate([first, second]), np.concatenate([second, first]), units.ravel()
            draws = np.tile(counts.tied * (float(counts.amounts.scale) / 2), 2)
            solve, reserve = partial(core.solve_arcs, arcs, draws=draws), WIND_DOWN_ARCS * len(first)
        else:
            solve, reserve = partial(core.solve, counts.matrix, draws=counts.draws), WIND_DOWN * counts.n**2
        job = self.run.job(self._describe, reserve=reserve)
        found = solve(
            job
            if seconds is None
            else job._replace(seconds=min(seconds, math.inf if job.seconds is None else job.seconds)),
            by_label=self.by_label,
            tolerance=self.slack,
            seed=self.seed,
            center=center,
            first_better=first_better,
            certify=certify,
        )
        return Solved(
            found.order, found.cost, found.bound, found.unique, found.effort, found.proof, found.raised
        )

    def plant(
        self, start: list[int], limits: Sequence[Limit], *, below: int | None = None, certify: bool = False
    ) -> subtrees.Tree:
        """A search of the orders that meet the limits and cost less than ``below``."""
        tree, raised = subtrees.plant(
            self.counts.matrix,
            start,
            limits,
            self.run.job(),
            tolerance=self.slack * len(start) // self.counts.n,
            seed=self.seed,
            cutoff=None if below is None else below - self.counts.unavoidable,
            certify=certify,
        )
        if raised is not None:
            raise raised
        return tree

    def finish(self, tree: subtrees.Tree, *, enough: int = 0) -> Solved:
        """Runs a tree until it is done, has an order that costs less than ``enough``, or must stop."""
        base = self.counts.unavoidable
        raised = tree.run(self.run.job(self._describe), math.inf, enough - base)
        order, excess = tree.best() or ([], tree.bound() + (not tree.is_done()) * (self.slack + 1))
        proof = tree.proof() if tree.is_done() else None
        return Solved(
            order,
            base + excess,
            base + tree.bound(),
            None,
            tree.effort()[:3],
            None if proof is None else [proof],
            raised,
        )

    def blocks(self, found: Solved) -> list[Part]:
        """An order, cut wherever no majority points back. The blocks can then be searched apart."""
        wins = self.counts.matrix[np.ix_(found.order, found.order)]
        against = np.triu(np.maximum(wins.T - wins, 0), 1)
        n = len(wins)
        reach = np.maximum.accumulate(np.where(against > 0, np.arange(n), np.arange(n)[:, None]).max(axis=1))
        ends = [0, *(np.flatnonzero(reach == np.arange(n)) + 1).tolist()]
        excesses = [int(against[a:b, a:b].sum()) for a, b in pairwise(ends)]
        return [
            Part(found.order[a:b], excess, [([], 0)] * bool(excess))
            for (a, b), excess in zip(pairwise(ends), excesses, strict=True)
        ]

    def durable(
        self, parts: list[Part], limits: Sequence[Limit], checkpoint: Checkpoint | None, workers: int
    ) -> Solved:
        """Searches the open nodes of these parts, saves them now and then, and shares them among workers."""
        run, effort, raised, saved = self.run, np.zeros(4, dtype=np.int64), None, -math.inf
        trees: dict[int, subtrees.Tree] = {}

        def take_stock(*, last: bool = False) -> None:
            nonlocal saved
            due = checkpoint is not None and (
                last or run.elapsed - saved >= SAVE_EVERY - cluster.LONGEST_ROUND * (workers > 1)
            )
            for index, tree in trees.items():
                parts[index].order, parts[index].excess = tree.best() or (
                    parts[index].order,
                    parts[index].excess,
                )
                if due or last or workers > 1 or tree.is_done():
                    parts[index].open = tree.open()
            if checkpoint is not None and due:
                checkpoint.save(parts)
                saved = run.elapsed
            bounds = (
                trees[index].bound() if index in trees else part.bound for index, part in enumerate(parts)
            )
            run.show(self._describe(sum(bounds), sum(part.excess for part in parts)))

        try:
            take_stock()
            while raised is None and run.left() != 0 and any(part.open for part in parts):
                for index, part in [(index, part) for index, part in enumerate(parts) if part.open]:
                    if workers > 1 and len(part.open) >= NODES_PER_WORKER * workers:
                        effort += trees.pop(index).effort() if index in trees else 0
                        slack, share = (
                            self.slack * len(part.order) // self.counts.n,
                            max(1, run.threads // workers),
                        )
                        task = cluster.Task(self.counts.matrix, limits, part, slack, self.seed, share, 0)
                        for results in cluster.rounds(task, workers, run.left):
                            effort += np.sum([done.effort for done in results], axis=0)
                            take_stock()
                        continue
                    if index not in trees:
                        trees[index] = self.plant(part.order, limits)
                        trees[index].restrict(part.open) if part.open != [([], 0)] else None
                    raised = raised or trees[index].run(run.job(), PAUSE, 0)
                    take_stock()
        except KeyboardInterrupt as stop:
            raised = stop
        take_stock(last=True)
        effort += np.sum([tree.effort() for tree in trees.values()], axis=0, dtype=np.int64)
        return self.joined(parts)._replace(effort=tuple(effort[:3].tolist()), raised=raised)

    def joined(self, parts: Sequence[Part]) -> Solved:
        order = [item for part in parts for item in part.order]
        cost = self.counts.cost(order)
        return Solved(order, cost, cost - sum(part.excess - part.bound for part in parts))
