"""Maximum likelihood for models with one score per item, by Newton's method on matrix products."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rankwise._types import Floats
from rankwise.models import graph

TOLERANCE = 1e-7
"""The search ends on a step this small, which leaves an error about a thousand times smaller."""

MAX_STEPS = 500

REACH = 5.0
"""About the most that a score near 0 moves in one step: more is faster on clean data, less is steadier."""


class Local(NamedTuple):
    """A concave log-likelihood near one point. The information matrix is minus its Hessian."""

    value: float
    gradient: Floats
    diagonal: Floats
    """Of the information matrix."""
    product: Callable[[Floats], Floats]
    """The information matrix times a vector."""


Link = Callable[[Floats], tuple[Floats, Floats, Floats]]
"""From differences of scores: the log of the chance of a win, its slope, and minus its second derivative."""


def logistic(gaps: Floats) -> tuple[Floats, Floats, Floats]:
    odds = np.exp(-np.abs(gaps))
    favorite = 1 / (1 + odds)
    return np.minimum(gaps, 0) - np.log1p(odds), np.where(gaps > 0, odds, 1) * favorite, odds * favorite**2


def probit(gaps: Floats) -> tuple[Floats, Floats, Floats]:
    """For scores that each carry noise of variance 1."""
    from scipy.special import log_ndtr

    log = log_ndtr(gaps / math.sqrt(2))
    slope = np.exp(-(gaps**2) / 4 - log) / math.sqrt(4 * math.pi)
    return log, slope, slope * (slope + gaps / 2)


@dataclass(frozen=True)
class Objective:
    """A likelihood that depends only on differences of scores, made strictly concave."""

    likelihood: Callable[[Floats], Local]
    link: Link
    prior: float
    """The wins, and the losses, that each item is given against a reference item."""
    leads: Any = None
    """A linear operator from the scores to each item's lead over its reference, which is 0 by default."""

    def __call__(self, scores: Floats) -> Local:
        value, gradient, diagonal, product = self.likelihood(scores)
        diagonal = diagonal.clip(np.finfo(float).tiny)
        if not self.prior:
            # Any curvature along a common shift of the scores fixes the level, and changes nothing else.
            pin = diagonal / math.sqrt(diagonal.sum())
            return Local(value, gradient, diagonal, lambda vector: product(vector) + pin * (pin @ vector))
        forward, backward = (
            (np.asarray,) * 2 if self.leads is None else (self.leads.matvec, self.leads.rmatvec)
        )
        lead = forward(scores)
        win, loss = self.prior * np.array(self.link(lead)), self.prior * np.array(self.link(-lead))
        curve = win[2] + loss[2]
        return Local(
            value + float((win[0] + loss[0]).sum()),
            gradient + backward(win[1] - loss[1]),
            diagonal + curve,
            lambda vector: product(vector) + backward(curve * forward(vector)),
        )


def _step(here: Local, reach: float, accuracy: float) -> Floats:
    # Damping by the gradient bounds the step where the likelihood is flat, and vanishes at the maximum.
    damping = np.abs(here.gradient) / reach
    return graph.solve(
        lambda vector: here.product(vector) + damping * vector,
        here.diagonal + damping,
        here.gradient,
        accuracy,
    )


def maximize(
    objective: Objective, n: int, *, start: Floats | None = None, tolerance: float = TOLERANCE
) -> Floats:
    """The best scores."""
    scores, moved = np.zeros(n) if start is None else start, 1.0
    if n == 1:
        return scores
    here = objective(scores)
    for _ in range(MAX_STEPS):
        step = _step(here, REACH + float(np.abs(scores).max()), min(0.1, max(moved, 1e-3)))
        if (moved := float(np.abs(step).max())) < tolerance:
            return scores + step
        rounding = 1e-12 * abs(here.value)
        while (there := objective(scores + step)).value < here.value + 1e-4 * here.gradient @ step - rounding:
            step /= 2
        scores, here = scores + step, there
    raise ValueError("the fit does not settle, as when weights span very many orders of size; raise prior")
