"""Which items the comparisons connect, and linear systems over them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rankwise._types import Array, Floats, Ints
from rankwise.data.counts import Edges


def pair_matrix(n: int, edges: Edges, values: Array) -> Any:
    """The sparse matrix with a value at ``[first, second]`` for each pair."""
    from scipy.sparse import csr_array

    starts = np.searchsorted(edges.first, np.arange(n + 1))
    return csr_array((values, edges.second, starts), shape=(n, n))


def laplacian(n: int, edges: Edges, weights: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
    """The diagonal of the weighted graph's Laplacian, and its product with a vector or with columns."""
    upper, diagonal = pair_matrix(n, edges, weights), edges.per_item(n, weights)
    lower = upper.T
    return diagonal, lambda vector: (diagonal * vector.T).T - upper @ vector - lower @ vector


def groups(n: int, edges: Edges) -> Ints:
    """A number, from 0, for each set of items that comparisons connect."""
    from scipy.sparse.csgraph import connected_components

    linked = pair_matrix(n, edges, np.ones(len(edges.first)))
    return connected_components(linked, directed=False)[1].astype(np.int64)


def unbeaten_group(n: int, edges: Edges) -> Ints:
    """The smallest set of items that never lose to the rest. It is all of them if wins lead everywhere."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    forward, backward = edges.won + edges.tied > 0, edges.lost + edges.tied > 0
    winners = np.concatenate([edges.first[forward], edges.second[backward]])
    losers = np.concatenate([edges.second[forward], edges.first[backward]])
    arcs = coo_array((np.ones(len(winners)), (winners, losers)), shape=(n, n))
    part = connected_components(arcs, connection="strong")[1]
    sizes = np.bincount(part)
    sizes[part[losers][part[winners] != part[losers]]] = n + 1
    return np.flatnonzero(part == part[sizes[part].argmin()])


def solve(product: Callable[[Floats], Floats], diagonal: Floats, target: Floats, accuracy: float) -> Floats:
    """Solve a positive definite system, known by its products, with preconditioned conjugate gradients."""
    from scipy.sparse.linalg import LinearOperator, cg

    scale = 1 / np.sqrt(diagonal)
    # The stubs lack the constructor that takes a function.
    scaled = LinearOperator(  # type: ignore[call-overload]
        (len(scale),) * 2, lambda vector: scale * product(scale * vector), dtype=float
    )
    return np.asarray(scale * cg(scaled, scale * target, rtol=accuracy)[0])
