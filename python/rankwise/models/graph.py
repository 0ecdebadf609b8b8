"""Which items the comparisons connect, and linear systems over them."""

from collections.abc import Callable

import numpy as np

from rankwise._types import Array, Floats


def reached(arcs: Array, start: int) -> Array:
    """Which items lie on a path from ``start``, in a square matrix of flags."""
    seen = np.zeros(len(arcs), dtype=bool)
    fresh = np.arange(len(arcs)) == start
    while fresh.any() and not (seen := seen | fresh).all():
        fresh = arcs[fresh].any(axis=0) & ~seen
    return seen


def strongly_connected(arcs: Array) -> bool:
    return bool(reached(arcs, 0).all() and reached(arcs.T, 0).all())


def solve(product: Callable[[Floats], Floats], diagonal: Floats, target: Floats, accuracy: float) -> Floats:
    """Solve a positive definite system, known by its products, with preconditioned conjugate gradients."""
    from scipy.sparse.linalg import LinearOperator, cg

    scale = 1 / np.sqrt(diagonal)
    # The stubs lack the constructor that takes a function.
    scaled = LinearOperator(  # type: ignore[call-overload]
        (len(scale),) * 2, lambda vector: scale * product(scale * vector), dtype=float
    )
    return np.asarray(scale * cg(scaled, scale * target, rtol=accuracy)[0])
