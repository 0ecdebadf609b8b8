"""Constraints as limits on counts, by position, which is how the core takes them."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rankwise._types import Array, Label
from rankwise.constraints import Before, Constraint, Infeasible, Parity, Quota, Within
from rankwise.data.labels import as_list

NO_KEY = 2**32 - 1


class Limit(NamedTuple):
    """Limits the pairs ordered against their keys; or with `top`, the items with keys up to that place."""

    keys: NDArray[np.uint32]
    top: int | None
    least: int
    most: int

    def holds(self, order: Sequence[int] | Array) -> bool:
        keys = self.keys[np.asarray(order)][: self.top]
        keys = keys[keys != NO_KEY]
        if self.top is not None:
            return self.least <= len(keys) <= self.most
        against = sum(int(np.cumsum(keys > key)[keys == key].sum()) for key in np.unique(keys)[:-1])
        return self.least <= against <= self.most


def _keys(n: int, chosen: Sequence[int], own: Any, others: int = NO_KEY) -> NDArray[np.uint32]:
    keys = np.full(n, others, dtype=np.uint32)
    keys[list(chosen)] = own
    return keys


def ball(n: int, center: Sequence[int], radius: int) -> Limit:
    """At most ``radius`` swaps among the items of ``center``, which need not be all."""
    return Limit(_keys(n, center, np.arange(len(center))), None, 0, min(radius, len(center) ** 2 // 2))


def within(n: int, item: int, best: int, worst: int) -> Limit:
    return Limit(_keys(n, [item], 0, 1), None, best - 1, worst - 1)


def _limit(rule: Constraint, position: dict[Label, int]) -> Limit:
    n = len(position)
    named = (
        [rule.first, rule.second]
        if isinstance(rule, Before)
        else [rule.item]
        if isinstance(rule, Within)
        else rule.group
    )
    for label in named:
        if label not in position:
            raise ValueError(f'the rule "{rule}" names {label!r}, which is not an item; correct the name')
    items = [position[label] for label in named]
    if isinstance(rule, Before):
        return ball(n, items, 0)
    place = (
        rule.top
        if isinstance(rule, Quota)
        else max(rule.best, rule.worst or 1)
        if isinstance(rule, Within)
        else 1
    )
    if place > n:
        raise ValueError(f'the rule "{rule}" speaks of place {place:,}, but there are {n:,} items; lower it')
    if isinstance(rule, Within):
        return within(n, items[0], rule.best, rule.worst or n)
    if isinstance(rule, Parity):
        pairs, tolerance = len(items) * (n - len(items)), Fraction(repr(rule.tolerance))
        most = math.floor(pairs * (Fraction(1, 2) + tolerance))
        limit = Limit(_keys(n, items, 1, 0), None, pairs - most, most)
    else:
        least = max(rule.at_least or 0, rule.top - (n - len(items)))
        limit = Limit(
            _keys(n, items, 1),
            rule.top,
            least,
            min(n if rule.at_most is None else rule.at_most, rule.top, len(items)),
        )
    if limit.least > limit.most:
        raise Infeasible([rule], f" among {n:,} items")
    # All places hold the whole group, so such a quota limits nothing.
    return limit if limit.top != n else ball(n, [], 0)


def as_constraints(constraints: Iterable[Constraint]) -> tuple[Constraint, ...]:
    if isinstance(constraints, tuple) and not constraints:
        return ()
    listed = as_list(constraints, "constraints")
    for rule in listed:
        if not isinstance(rule, Constraint):
            raise TypeError(
                f"constraints holds {rule!r}; give a rankwise.constraints.Before, Within, Quota or Parity"
            )
    return tuple(dict.fromkeys(listed))


def limits_of(constraints: Sequence[Constraint], items: Sequence[Label]) -> list[Limit]:
    """One for each constraint. An unknown item or an impossible place is refused."""
    position = {label: index for index, label in enumerate(items)} if constraints else {}
    return [_limit(rule, position) for rule in constraints]


def all_hold(limits: Iterable[Limit], order: Sequence[int] | Array) -> bool:
    return all(limit.holds(order) for limit in limits)
