"""The best order under constraints: finding one, naming a conflict, pricing the rules, listing optima."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from rankwise._job import Run
from rankwise.consensus.checkpoint import Checkpoint, Part
from rankwise.consensus.feasibility import NO_TIME, feasible_order
from rankwise.consensus.limits import NO_KEY, Limit, all_hold, ball, limits_of, within
from rankwise.consensus.searcher import FIRST_TRY, SAVE_EVERY, Searcher, Solved
from rankwise.constraints import Constraint, Infeasible
from rankwise.data.counts import DenseCounts, SparseCounts
from rankwise.data.labels import label_order
from rankwise.data.pairwise import Pairwise, counts_of

FREE_SHARE = 1 / 4
"""The part of a time limit that the free optimum may take. It gives a start, and the rules' price."""

SITTING_GROWTH = 4
"""Each run of a sparse search that is saved may last this many times as long as the one before."""


def _minimal(indices: list[int], conflict: Callable[[list[int]], bool]) -> list[int]:
    """A conflicting subset from which nothing can be dropped. Long stretches are dropped first."""
    size = len(indices)
    while size > 1:
        size, kept = (size + 1) // 2, list(indices)
        for start in range(0, len(indices), size):
            if conflict(rest := [index for index in kept if index not in indices[start : start + size]]):
                kept = rest
        indices = kept
    return indices


class Problem(Searcher):
    """The counts of some data, and constraints on their order."""

    def __init__(self, pairs: Pairwise, constraints: Sequence[Constraint], run: Run, seed: int) -> None:
        super().__init__(counts_of(pairs), label_order(pairs.items), run, seed)
        self.constraints, self.limits = constraints, limits_of(constraints, pairs.items)
        self.checkpoint: Checkpoint | None = None
        self.workers, self.certify = 1, False

    @property
    def _is_durable(self) -> bool:
        return self.checkpoint is not None or self.workers > 1

    @cached_property
    def unconstrained(self) -> Solved:
        """The free optimum, as far as a share of the time proves it."""
        return self.free(
            None, seconds=FIRST_TRY if self._is_durable else self.run.left(FREE_SHARE), certify=self.certify
        )

    def _meeting(self, limits: list[Limit], radius: Limit | None, start: list[int]) -> list[int] | None:
        """An order that meets the limits and lies in the ball, or None if there is none."""
        if (found := self.plant(start, limits + ([radius] if radius else [])).best()) is not None:
            return found[0]
        order = feasible_order(limits, start, self.run.left()) if limits else start
        if order is None or radius is None:
            return order
        # The nearest such order to the centre is the consensus of the centre alone.
        keys = radius.keys.astype(np.int64)
        nearest = Searcher(
            DenseCounts.of(((keys[:, None] < keys) & (keys != NO_KEY)) * 1), [], self.run, self.seed
        )
        found_near = nearest.finish(nearest.plant(order, limits), enough=radius.most + 1)
        if found_near.raised is not None:
            raise found_near.raised
        if found_near.bound <= radius.most < found_near.cost:
            raise TimeoutError(NO_TIME)
        return found_near.order if found_near.cost <= radius.most else None

    def _conflict(self, radius: Limit | None, start: list[int]) -> Infeasible:
        def conflicts(indices: list[int], around: Limit | None) -> bool:
            try:
                return self._meeting([self.limits[index] for index in indices], around, start) is None
            except TimeoutError:
                return False

        everything = list(range(len(self.limits)))
        around = None if radius is None or conflicts(everything, None) else radius
        rules = [
            self.constraints[index] for index in _minimal(everything, lambda some: conflicts(some, around))
        ]
        return Infeasible(rules, " within the radius" * (around is not None))

    def under(self, start: list[int], radius: Limit | None = None, *, enough: int = 0) -> Solved:
        """The best order in the ball that meets the constraints. It stops below the cost ``enough``."""
        limits = self.limits + ([radius] if radius else [])
        certify, durable = self.certify and radius is None, self._is_durable and not enough
        if durable and self.checkpoint is not None and self.checkpoint.parts is not None:
            return self.durable(self.checkpoint.parts, limits, self.checkpoint, self.workers)
        if (tree := self.plant(start, limits, certify=certify)).best() is None:
            if (order := self._meeting(self.limits, radius, start)) is None:
                raise self._conflict(radius, start)
            tree = self.plant(order, limits, certify=certify)
        if durable and (best := tree.best()) is not None:
            return self.durable([Part(*best, [([], 0)])], limits, self.checkpoint, self.workers)
        return self.finish(tree, enough=enough)

    def _as_part(self, found: Solved) -> Part:
        base = self.counts.unavoidable
        return Part(found.order, found.cost - base, [([], found.bound - base)] * (not self.proved(found)))

    def _is_over(self, found: Solved) -> bool:
        return self.proved(found) or found.raised is not None or self.run.left() == 0

    def _in_sittings(self, center: list[int] | None, checkpoint: Checkpoint) -> Solved:
        """The sparse search cannot save its nodes, so it saves order and bound between ever longer runs."""
        found, seconds = None, SAVE_EVERY
        if checkpoint.parts is not None:
            found = self.joined(checkpoint.parts)
        while found is None or not self._is_over(found):
            more = self.free(center if found is None else found.order, seconds=seconds)
            found = more if found is None else more._replace(bound=max(more.bound, found.bound))
            checkpoint.save([self._as_part(found)])
            seconds *= SITTING_GROWTH
        return found

    def _free_and_durable(self, center: list[int] | None) -> Solved:
        if isinstance(self.counts, SparseCounts):
            return (
                self.free(center) if self.checkpoint is None else self._in_sittings(center, self.checkpoint)
            )
        if self.checkpoint is not None and self.checkpoint.parts is not None:
            return self.durable(self.checkpoint.parts, [], self.checkpoint, self.workers)
        if not self._is_over(found := self.free(center, seconds=FIRST_TRY)):
            more = self.durable(self.blocks(found), [], self.checkpoint, self.workers)
            return more._replace(bound=max(more.bound, found.bound))
        if self.checkpoint is not None:
            self.checkpoint.save([self._as_part(found)] if self.proved(found) else self.blocks(found))
        return found

    def best(self, center: list[int] | None, *, first_better: bool = False) -> Solved:
        """The best order that meets the constraints. It is ``center``, if that does and none is better."""
        if not self.limits:
            if self._is_durable and not first_better:
                return self._free_and_durable(center)
            return self.free(center, first_better=first_better, certify=self.certify)
        free, kept = self.unconstrained, center if center and all_hold(self.limits, center) else None
        if self.proved(free) and all_hold(self.limits, free.order) and (free.proof or not self.certify):
            return free._replace(
                order=kept if kept and self.counts.cost(kept) == free.cost else free.order, unique=None
            )
        if free.raised is not None:
            self.run.stop()
        found = self.under(
            kept or free.order, enough=self.counts.cost(kept) - self.slack if kept and first_better else 0
        )
        order = found.order if found.order == kept else self._by_strength(found.order, free.order)
        return found._replace(
            order=order,
            bound=min(found.cost, max(found.bound, free.bound)),
            raised=found.raised or free.raised,
        )

    def _by_strength(self, order: list[int], guide: list[int]) -> list[int]:
        """Swaps drawn neighbours into the order that the free optimum gives them, where the rules allow."""
        wins, rank, order, place = self.counts.matrix, np.argsort(guide), list(order), 1
        while place < len(order):
            a, b = order[place - 1 : place + 1]
            if (
                rank[b] < rank[a]
                and wins[a, b] == wins[b, a]
                and self.run.left() != 0
                and all_hold(self.limits, swapped := [*order[: place - 1], b, a, *order[place + 1 :]])
            ):
                order, place = swapped, max(place - 1, 1)
            else:
                place += 1
        return order

    def any_below(self, limits: list[Limit], start: list[int], cost: int) -> list[int] | None:
        """An order that meets the limits and costs less, or None. It raises if the search is cut short."""
        tree = self.plant(start, limits, below=cost)
        if (found := self.finish(tree, enough=cost)).raised is not None:
            raise found.raised
        if not (found.order or tree.is_done()):
            raise TimeoutError
        return found.order or None

    def binding(self, best: Solved) -> tuple[Constraint, ...] | None:
        """The constraints without any one of which an order would cost less; None if that was not settled."""
        if (free := self.unconstrained).bound >= best.cost - self.slack:
            return ()
        if len(self.limits) == 1 and free.cost < best.cost - self.slack:
            return tuple(self.constraints)
        try:
            return tuple(
                rule
                for index, rule in enumerate(self.constraints)
                if self.any_below(
                    self.limits[:index] + self.limits[index + 1 :], best.order, best.cost - self.slack
                )
            )
        except TimeoutError:
            return None

    def other_optima(self, optimum: list[int]) -> Iterator[list[int]]:
        """Each once. Any other keeps the first few neighbours of a known one, and reverses the next."""
        n, above = len(optimum), self.counts.cost(optimum) + 2 * self.slack + 1
        waiting: list[tuple[list[int], list[Limit], int]] = [(optimum, self.limits, n - 1)]
        while waiting:
            order, limits, place = waiting.pop()
            if place == 0:
                continue
            waiting.append((order, limits, place - 1))
            own = [*limits, ball(n, order[:place], 0), ball(n, [order[place], order[place - 1]], 0)]
            if (other := self.any_below(own, order, above)) is not None:
                yield other
                waiting.append((other, own, n - 1))

    def furthest(self, item: int, place: int, optimum: list[int], *, up: bool) -> list[int] | None:
        """An optimum that has ``item`` above ``place``, or below it."""
        n, above = len(optimum), self.counts.cost(optimum) + 2 * self.slack + 1
        best, worst = (1, place - 1) if up else (place + 1, n)
        return (
            self.any_below([*self.limits, within(n, item, best, worst)], optimum, above)
            if best <= worst
            else None
        )
