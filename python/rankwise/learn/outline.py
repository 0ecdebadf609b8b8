"""A fitted tree in words, for its text and its plot."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils.validation import check_is_fitted

from rankwise._core import trees as core
from rankwise._display import count, plain
from rankwise._options import whole
from rankwise._types import Label
from rankwise.data.labels import as_list
from rankwise.learn.growth import DAMAGED


class Branch(NamedTuple):
    """One node. An outline lists a node, then all that lies to its left, then all to its right."""

    depth: int
    left: bool
    condition: str
    """What leads here from the parent."""
    rows: int
    order: tuple[Label, ...] | None
    """The labels of a leaf, best first."""
    cut: bool
    """Whether the outline leaves out the splits below."""


def _conditions(model: Any, node: int, names: Sequence[Any]) -> tuple[str, str]:
    trees = model.trees_
    feature, flags, threshold = int(trees.feature[node]), trees.flags[node], float(trees.threshold[node])
    name = plain(names[feature])
    if flags & core.CATEGORICAL:
        if threshold < 0:
            raise ValueError(DAMAGED)
        size, *codes = trees.categories[int(threshold) :][
            : int(trees.categories[int(threshold)]) + 1
        ].tolist()
        if size == 0:
            return f"{name} is missing", f"{name} is not missing"
        if max(codes) >= len(model.categories_.get(feature, ())):
            raise ValueError(DAMAGED)
        listed = ", ".join(plain(model.categories_[feature][code]) for code in codes)
        left, right = f"{name} in {{{listed}}}", f"{name} not in {{{listed}}}"
    elif threshold == np.inf:
        return f"{name} is not missing", f"{name} is missing"
    else:
        left, right = f"{name} <= {threshold:.10g}", f"{name} > {threshold:.10g}"
    if not model._has_gaps[feature]:
        return left, right
    return (f"{left} or missing", right) if flags & core.MISSING_LEFT else (left, f"{right} or missing")


def outline(model: Any, max_depth: int | None, feature_names: Any) -> list[Branch]:
    """The nodes of a `DecisionTreeRanker`, down to ``max_depth``."""
    check_is_fitted(model)
    model._check_trees()
    trees, n_features = model.trees_, model.n_features_in_
    limit = len(trees.feature) if max_depth is None else whole(max_depth, "max_depth")
    if feature_names is None:
        feature_names = getattr(model, "feature_names_in_", [f"x{place}" for place in range(n_features)])
    if len(names := as_list(feature_names, "feature_names")) != n_features:
        raise ValueError(f"feature_names has {len(names)} names for {n_features} features; give one for each")
    branches, waiting = [], [(0, 0, False, "")]
    while waiting:
        node, depth, left, condition = waiting.pop()
        order, target = None, int(trees.next[node])
        if trees.feature[node] == core.LEAF:
            ranks = model._consensus(trees.margins[[target]])[0]
            order = tuple(model.labels_[label] for label in ranks.argsort())
        elif depth < limit:
            first, second = _conditions(model, node, names)
            waiting += [(target + 1, depth + 1, False, second), (target, depth + 1, True, first)]
        cut = order is None and depth == limit
        branches.append(Branch(depth, left, condition, int(model._sizes[node]), order, cut))
    return branches


def outline_text(branches: list[Branch]) -> str:
    lines: list[str] = []
    stems: list[str] = []
    for depth, left, condition, rows, order, cut in branches:
        outcome = "more splits" if cut else " > ".join(map(plain, order or ()))
        words, size = ": ".join(filter(None, [condition, outcome])), count(rows, "row")
        fork = "".join(stems[1:depth]) + ("├─ " if left else "└─ ") if depth else ""
        lines.append(fork + (f"{words} ({size})" if words else size))
        stems[depth:] = ["│  " if left else "   "]
    return "\n".join(lines)
