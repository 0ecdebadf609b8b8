"""The arrays of fitted trees, and what a single tree and a forest share."""

import math
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils.validation import check_is_fitted

from rankwise._core import trees as core
from rankwise._job import Job, threads
from rankwise._options import one_of, real, seed_of, whole
from rankwise._types import Array, Floats, Ints, Label, RandomState
from rankwise.learn.base import Ranker
from rankwise.learn.features import read_features
from rankwise.learn.targets import MAX_CELLS, Targets, n_pairs

MAX_ROWS_IN_TREES = 1 << 30
"""The most rows times trees: each may need two nodes."""

DAMAGED = "the trees of this model are damaged; load it from a sound copy, or fit it again"


class Trees(NamedTuple):
    """Nodes are numbered across all trees, and children come after their parent."""

    roots: Array
    feature: Array
    """-1 in a leaf."""
    flags: Array
    """1 if missing values go left, plus 2 if the split is categorical."""
    next: Array
    """The left child, which the right one follows; for a leaf, its row of ``margins``."""
    threshold: Array
    """Values up to this go left. For a categorical split, a position in ``categories``."""
    categories: Array
    """For each categorical split, a count and then that many codes, which go left."""
    margins: Array


_DTYPES = (np.uint32, np.int32, np.uint8, np.uint32, np.float64, np.uint32, np.float32)


class Growth(NamedTuple):
    """Checked options, as the core takes them."""

    max_depth: int
    min_samples_split: int
    min_samples_leaf: int
    max_features: int
    min_gain: float
    leaf_cost: float
    random_splits: bool
    n_trees: int
    draws: int
    replace: bool
    seed: int


def count_of(value: object, name: str, total: int, *, least: int = 1, most: int | None = None) -> int:
    """An option that is a count, or as a float a share of ``total``."""
    if not isinstance(value, float | np.floating):
        return min(whole(value, name, least=least, most=most), MAX_CELLS)
    if not 0 < value <= 1:
        raise ValueError(
            f"{name} as a share must be above 0 and at most 1, not {value}; or give a whole number"
        )
    return max(least, math.ceil(round(float(value) * total, 6)))


class TreeModel(Ranker):
    """A ranker made of trees that the core grows."""

    max_depth: int | None
    min_samples_split: float
    min_samples_leaf: float
    max_features: float | str | None
    min_impurity_decrease: float
    ccp_alpha: float
    categorical_features: Any
    random_state: RandomState
    categories_: dict[int, tuple[Label, ...]]
    feature_importances_: Floats
    trees_: Trees

    def apply(self, X: Any) -> Ints:
        """The node at which each row ends in each tree, of shape (n_samples, n_trees)."""
        check_is_fitted(self)
        return self._leaves(self._features(X, reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        return state | {"trees_": self.trees_._asdict()} if "trees_" in state else state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "trees_" in state:
            try:
                arrays = zip(Trees(**state["trees_"]), _DTYPES, strict=True)
                self.trees_ = Trees(*(np.require(array, kind, ["C", "A"]) for array, kind in arrays))
                self._check_trees()
            except TypeError:
                raise ValueError(DAMAGED) from None

    def _check_trees(self) -> None:
        fits = self.trees_.margins.shape[1:] == (n_pairs(self.n_labels_),)
        if not (fits and core.is_sound(self.trees_, self.n_features_in_)):
            raise ValueError(DAMAGED)

    def _features(self, X: Any, *, reset: bool) -> Floats:
        return read_features(self, X, reset=reset)

    def _features_tried(self, n_features: int) -> int:
        if isinstance(self.max_features, str):
            shrink = (
                math.sqrt
                if one_of(self.max_features, "max_features", ["sqrt", "log2"]) == "sqrt"
                else math.log2
            )
            return max(1, int(shrink(n_features)))
        return (
            n_features
            if self.max_features is None
            else count_of(self.max_features, "max_features", n_features)
        )

    def _grow(
        self, X: Floats, targets: Targets, *, n_trees: int, draws: int, replace: bool, random_splits: bool
    ) -> dict[str, Array]:
        """Sets the trees and the importances, and returns the core's other arrays."""
        rows = targets.counted
        growth = Growth(
            max_depth=len(X) if self.max_depth is None else min(len(X), whole(self.max_depth, "max_depth")),
            min_samples_split=count_of(self.min_samples_split, "min_samples_split", len(rows), least=2),
            min_samples_leaf=count_of(self.min_samples_leaf, "min_samples_leaf", len(rows)),
            max_features=self._features_tried(X.shape[1]),
            min_gain=real(self.min_impurity_decrease, "min_impurity_decrease"),
            leaf_cost=real(self.ccp_alpha, "ccp_alpha"),
            random_splits=random_splits,
            n_trees=n_trees,
            draws=draws,
            replace=replace,
            seed=seed_of(self.random_state),
        )
        _check_size(growth, X, targets)
        # Scaling by a power of two keeps whole weights exact, and their products in range.
        weights = np.zeros(len(X))
        weights[rows] = np.ldexp(targets.weights[rows], -math.frexp(targets.weights[rows].max())[1])
        categorical = [feature in self.categories_ for feature in range(X.shape[1])]
        grown = core.grow(X, categorical, targets.ranks, weights, growth, Job(threads(self.n_jobs)))
        self.trees_ = Trees(*(grown.pop(field) for field in Trees._fields))
        self.feature_importances_ = grown["importances"] / (grown["importances"].sum() or 1)
        return grown

    def _leaves(self, X: Floats) -> Ints:
        leaves = np.empty((len(X), len(self.trees_.roots)), dtype=np.int64)
        if not core.apply(self.trees_, X, leaves, Job(threads(self.n_jobs))):
            raise ValueError(DAMAGED)
        return leaves

    def _margins(self, X: Floats, bags: Array | None = None) -> Floats:
        margins = np.zeros((len(X), n_pairs(self.n_labels_)))
        if not core.average(self.trees_, X, bags, margins, Job(threads(self.n_jobs))):
            raise ValueError(DAMAGED)
        return margins


def _check_size(growth: Growth, X: Floats, targets: Targets) -> None:
    if growth.n_trees * len(X) > MAX_ROWS_IN_TREES:
        raise ValueError(
            f"{growth.n_trees:,} trees times {len(X):,} rows are past the limit of {MAX_ROWS_IN_TREES:,}; "
            "use fewer trees or rows"
        )
    # Only a leaf whose rankings differ, or have gaps, has margins of its own.
    rows = max(growth.min_samples_leaf, 1 if targets.has_gaps else 2)
    leaves = min(min(growth.draws, len(X)) // rows, 2 ** min(growth.max_depth, 32))
    if (cells := growth.n_trees * leaves * n_pairs(len(targets.labels))) > 4 * MAX_CELLS:
        raise ValueError(
            f"the leaves could hold {cells:,} margins, past the limit of {4 * MAX_CELLS:,}; "
            "raise min_samples_leaf, or use fewer trees"
        )
