"""Rules that need only the majority of each pair, and its size."""

from typing import Any

import numpy as np

from rankwise._core import rules as core
from rankwise._types import Array, Ints
from rankwise.data.arrays import numeric
from rankwise.data.counts import with_mirror
from rankwise.data.labels import positions
from rankwise.data.pairwise import Pairwise, counts_of
from rankwise.rules.positional import borda
from rankwise.rules.result import Call, Outcome, below

DRAW = 1e-12
"""With weights that are not decimals, a margin below this share of the largest count is only rounding."""


def _largest_draw(pairs: Pairwise) -> int:
    return 0 if pairs.exact else int(DRAW * int(counts_of(pairs).matrix.max()))


def majorities(pairs: Pairwise) -> Array:
    """1 where the row's item beats the column's, -1 where it loses, and 0 for a draw."""
    wins, draw = counts_of(pairs).matrix, _largest_draw(pairs)
    beats = np.empty(wins.shape, dtype=np.int8)
    for rows, won, lost in with_mirror(wins):
        margins = won - lost
        beats[rows] = (margins > draw).view(np.int8) - (margins < -draw).view(np.int8)
    return beats


def _strictly_transitive(victories: Array) -> Array:
    """From each item's count of strict victories, along the last axis."""
    return np.asarray((np.sort(victories) == np.arange(victories.shape[-1])).all(axis=-1))


def pseudo_median(margins: Any) -> Ints:
    """The pseudo-median of section 7.2.1: the Kemeny median if the majorities form one order, else Borda's.

    Parameters
    ----------
    margins : array of shape (..., n_items, n_items)
        Antisymmetric; positive where the row's item is preferred to the column's.

    Returns
    -------
    array of shape (..., n_items)
        Ranks from 1. Items with equal Borda scores keep their order.

    Examples
    --------
    >>> from rankwise.rules.majority import pseudo_median
    >>> pseudo_median([[0, 1, 1], [-1, 0, 5], [-1, -5, 0]]).tolist()
    [1, 2, 3]
    """
    values = numeric(margins, "margins")
    if values.ndim < 2 or values.shape[-1] != values.shape[-2]:
        raise ValueError(f"margins has shape {values.shape}; its last two axes must be the items")
    if not np.isfinite(sums := values.sum(axis=-1, dtype=np.float64)).all():
        raise ValueError("margins must be finite; give 0 for a pair that was never compared")
    victories = (values > 0).sum(axis=-1)
    scores = np.where(_strictly_transitive(victories)[..., None], victories, sums)
    return np.argsort(np.argsort(-scores, kind="stable")).astype(np.int64) + 1


def pseudo_median_rule(call: Call) -> Outcome:
    victories = (majorities(call.pairs) > 0).sum(axis=1)
    if _strictly_transitive(victories):
        return Outcome(
            victories.astype(np.float64), notes=("the majorities form one order: the Kemeny median",)
        )
    scores = borda(call).scores
    return Outcome(scores, notes=("the majorities form no strict order, so these are Borda scores",))


def copeland(call: Call) -> Outcome:
    return Outcome((majorities(call.pairs).sum(axis=1) + call.data.n_items - 1) / 2)


def _heights(depths: list[int]) -> Array:
    return max(depths) - np.array(depths, dtype=np.float64)


def schulze(call: Call) -> Outcome:
    pairs = call.pairs
    return Outcome(_heights(core.schulze(counts_of(pairs).matrix, _largest_draw(pairs), call.run.job())))


def ranked_pairs(call: Call) -> Outcome:
    pairs, priority = call.pairs, np.argsort(borda(call).levels(), kind="stable")
    depths, tie_broken = core.ranked_pairs(
        counts_of(pairs).matrix, _largest_draw(pairs), priority.tolist(), call.run.job()
    )
    return Outcome(_heights(depths)[np.argsort(priority)], tie_broken=tie_broken)


def _has_drawn_neighbors(beats: Array, order: Any) -> bool:
    return bool((beats[order[:-1], order[1:]] == 0).any())


def quicksort(call: Call) -> Outcome:
    beats, random = majorities(call.pairs), call.random()
    # After one shuffle, the first item of every part is a uniformly random pivot.
    parts, order, drawn = [random.permutation(len(beats))], [], False
    while parts:
        if len(part := parts.pop()) <= 1:
            order += part.tolist()
            continue
        pivot, rest = part[:1], part[1:]
        sides = beats[pivot[0], rest]
        if not sides.all():
            drawn, sides = True, np.where(sides, sides, random.choice([-1, 1], len(rest)))
        parts += [rest[sides > 0], pivot, rest[sides < 0]]
    return Outcome(below(order), tie_broken=drawn, notes=("the pivots were drawn at random",))


def local_kemeny(call: Call) -> Outcome:
    beats, n = majorities(call.pairs), call.data.n_items
    if call.start is None:
        levels = borda(call).levels()
        order, tied_start = np.argsort(levels, kind="stable"), levels.max() < n - 1
    else:
        order, tied_start = np.array(positions(call.start, call.data.items, "start")), False
    # Each item in turn enters at the bottom and rises past those that it beats (Dwork and others, 2001).
    for size, item in enumerate(order.tolist()):
        blockers = np.flatnonzero(beats[item, order[:size]] <= 0)
        place = blockers[-1] + 1 if len(blockers) else 0
        order[place + 1 : size + 1] = order[place:size]
        order[place] = item
    start_matters = tied_start and not _strictly_transitive((beats > 0).sum(axis=1))
    return Outcome(below(order), tie_broken=bool(start_matters) or _has_drawn_neighbors(beats, order))
