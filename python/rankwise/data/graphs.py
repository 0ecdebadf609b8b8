"""Directed graphs as users hold them. A library's graph is known by its methods, so none is imported."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rankwise._core import ballots
from rankwise._types import Array, Ints, Label
from rankwise.data.amounts import Amounts, to_amounts
from rankwise.data.arrays import numeric
from rankwise.data.labels import as_list, check_items, is_blank, sort_labels

Weight = str | Callable[[Any], float] | Sequence[float] | Array | None

ARCS = "give arcs (tail, head) or (tail, head, weight), a SciPy sparse matrix, or a directed graph"


class Graph(NamedTuple):
    nodes: tuple[Label, ...]
    tails: Ints
    heads: Ints
    weights: Amounts


class _Listed(NamedTuple):
    nodes: Sequence[Label]
    ends: Any
    """The positions of each arc's tail and head."""
    weights: Any = None
    """Those that the list or the matrix holds."""
    data: Callable[[], Iterable[Any]] | None = None
    """What a library keeps for each edge."""


def _numbered(nodes: Sequence[Label], arcs: Iterable[Sequence[Any]]) -> list[int]:
    number = {node: at for at, node in enumerate(nodes)}
    return [number[end] for arc in arcs for end in arc[:2]]


def _of_list(graph: Any) -> _Listed:
    if isinstance(graph, np.ndarray):
        if graph.ndim == 2 and graph.shape[0] == graph.shape[1]:
            raise TypeError(
                "a square array could be a matrix or a list of arcs; pass scipy.sparse.csr_array(graph) for "
                "a matrix, or graph.tolist() for arcs"
            )
        if graph.dtype.kind in "iu" and graph.ndim == 2 and graph.shape[1] in (2, 3):
            nodes, ends = np.unique(graph[:, :2], return_inverse=True)
            return _Listed(nodes.tolist(), ends, graph[:, 2] if graph.shape[1] == 3 else None)
        graph = graph.tolist()
    if isinstance(graph, str | bytes | Mapping) or not isinstance(graph, Iterable):
        raise TypeError(f"graph is a {type(graph).__name__}; {ARCS}")
    arcs = list(graph)
    for index, arc in enumerate(arcs):
        if not isinstance(arc, tuple | list | np.ndarray) or len(arc) not in (2, 3):
            raise TypeError(f"arc {index} is {arc!r:.60}; {ARCS}")
        if len(arc) != len(arcs[0]):
            raise ValueError(f"only one of arcs 0 and {index} has a weight; give one to all arcs or to none")
    try:
        labels = {end for arc in arcs for end in arc[:2]}
    except TypeError as error:
        raise TypeError(f"nodes must be hashable labels such as strings or numbers ({error})") from None
    if any(map(is_blank, labels)):
        index = next(index for index, arc in enumerate(arcs) if any(map(is_blank, arc[:2])))
        raise ValueError(f"arc {index} has a blank end; name both its nodes, or drop it")
    names = sort_labels(labels)
    return _Listed(
        names, _numbered(names, arcs), [arc[2] for arc in arcs] if arcs and len(arcs[0]) == 3 else None
    )


def _listed(graph: Any) -> _Listed:
    if hasattr(graph, "tocoo"):
        if graph.ndim != 2 or graph.shape[0] != graph.shape[1]:
            raise ValueError(f"the matrix has shape {graph.shape}; it must be square")
        cells = graph.tocoo(copy=True)
        cells.sum_duplicates()
        cells.eliminate_zeros()
        return _Listed(check_items(None, graph.shape[0]), np.column_stack([cells.row, cells.col]), cells.data)
    rustworkx = hasattr(graph, "node_indices")
    if not rustworkx and not hasattr(graph, "is_directed"):
        return _of_list(graph)
    if not (hasattr(graph, "in_degree") if rustworkx else graph.is_directed()):
        raise TypeError("the graph is undirected; feedback arcs need a directed graph")
    if rustworkx:
        nodes = list(graph.node_indices())
        return _Listed(nodes, _numbered(nodes, graph.edge_list()), data=graph.edges)
    if hasattr(graph, "get_edgelist"):
        names = graph.vs["name"] if "name" in graph.vs.attributes() else None
        return _Listed(
            check_items(names, graph.vcount()),
            graph.get_edgelist(),
            data=lambda: (edge.attributes() for edge in graph.es),
        )
    edges = list(graph.edges(data=True))
    return _Listed(list(graph), _numbered(list(graph), edges), data=lambda: (edge[2] for edge in edges))


def _weights(listed: _Listed, weight: Weight) -> Any:
    if weight is None:
        return listed.weights
    if listed.weights is not None:
        raise ValueError("the arcs have weights already; leave out weight=")
    if not isinstance(weight, str) and not callable(weight):
        return weight if isinstance(weight, np.ndarray) else as_list(weight, "weight")
    if listed.data is None:
        raise TypeError("a list of arcs has no edge attributes; pass one weight per arc as weight=")
    if callable(weight):
        return list(map(weight, listed.data()))
    values = [data.get(weight) if isinstance(data, Mapping) else None for data in listed.data()]
    if None in values:
        raise ValueError(f"arc {values.index(None)} has no attribute {weight!r}; give every arc its weight")
    return values


def read_graph(graph: Any, weight: Weight) -> Graph:
    """The nodes and arcs of anything that `feedback_arcs` takes, the arcs in their given order."""
    listed = _listed(graph)
    tails, heads = np.ascontiguousarray(np.asarray(listed.ends, dtype=np.int64).reshape(-1, 2).T)
    if (given := _weights(listed, weight)) is None:
        return Graph(tuple(listed.nodes), tails, heads, Amounts(np.ones(len(tails), np.int64)))
    values = numeric(given, "weight")
    if values.shape != tails.shape:
        raise ValueError(f"weight has shape {values.shape} for {len(tails):,} arcs; give one weight per arc")
    return Graph(tuple(listed.nodes), tails, heads, to_amounts(values.copy(), "weight", ballots.MAX_TOTAL))
