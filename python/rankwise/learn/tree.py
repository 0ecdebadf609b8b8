"""CRIT: a decision tree whose leaves are rankings."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from rankwise._core import trees as core
from rankwise._options import one_of
from rankwise._results import Result, result
from rankwise._types import Floats, Ints, RandomState
from rankwise.learn.growth import TreeModel
from rankwise.learn.outline import outline, outline_text
from rankwise.learn.targets import Targets


@result
class PruningPath(Result):
    """The nested subtrees of weakest-link pruning, from the whole tree to its root."""

    ccp_alphas: Floats
    """The least ``ccp_alpha`` that gives each subtree."""
    impurities: Floats
    """The weighted mean of γ over its leaves."""
    n_leaves: Ints

    def to_dict(self) -> dict[str, list[Any]]:
        columns = {"ccp_alpha": self.ccp_alphas, "impurity": self.impurities, "leaves": self.n_leaves}
        return {name: column.tolist() for name, column in columns.items()}

    def summary(self) -> list[str]:
        return []


class DecisionTreeRanker(TreeModel):
    """A tree grown on the impurity ``γ = Σ p(1 - p)`` over pairs of labels (CRIT).

    Each leaf predicts the exact Kemeny consensus of its pairwise probabilities. A node is not split if no
    split lowers γ. ``X`` may have missing values: each split learns which way they go.

    Parameters
    ----------
    splitter : {"best", "random"}
        Try every split of a feature, or a random one.
    max_depth : int, optional
    min_samples_split, min_samples_leaf : int, or float for a share of the rows
    max_features : int, float for a share, "sqrt", "log2" or None for all
        How many features are tried at each node.
    min_impurity_decrease : float
        The least that a split must take off the tree's weighted mean of γ.
    ccp_alpha : float
        What a leaf costs in weakest-link pruning; see `cost_complexity_pruning_path`.
    categorical_features : list of names, positions or flags, optional
        The features to split into sets of categories. By default, a frame's text and categorical columns.
    random_state : int, Generator or None
        Draws the features, and so chooses between equally good splits.

    Attributes
    ----------
    feature_importances_ : array of shape (n_features,)
        Each feature's share of the decrease of γ.
    categories_ : dict
        The categories of each categorical feature, by its position.

    Examples
    --------
    >>> from rankwise.learn import DecisionTreeRanker
    >>> tree = DecisionTreeRanker().fit([[0], [1], [4]], [[1, 2, 3], [1, 2, 3], [3, 1, 2]])
    >>> tree.predict([[5]]).tolist()
    [[3, 1, 2]]
    >>> print(tree.export_text())
    3 rows
    ├─ x0 <= 2.5: 0 > 1 > 2 (2 rows)
    └─ x0 > 2.5: 1 > 2 > 0 (1 row)
    """

    def __init__(
        self,
        *,
        splitter: str = "best",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        max_features: float | str | None = None,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
        categorical_features: Any = None,
        random_state: RandomState = 0,
    ) -> None:
        self.splitter = splitter
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.min_impurity_decrease = min_impurity_decrease
        self.ccp_alpha = ccp_alpha
        self.categorical_features = categorical_features
        self.random_state = random_state

    n_jobs = 1

    def apply(self, X: Any) -> Ints:
        """The node at which each row ends, of shape (n_samples,)."""
        return super().apply(X)[:, 0]

    def get_n_leaves(self) -> int:
        """The number of leaves."""
        check_is_fitted(self)
        return int((self.trees_.feature == core.LEAF).sum())

    def get_depth(self) -> int:
        """The most splits between the root and a leaf."""
        check_is_fitted(self)
        self._check_trees()
        depth, level = 0, self.trees_.roots
        while len(left := self.trees_.next[level[self.trees_.feature[level] != core.LEAF]]):
            depth, level = depth + 1, np.concatenate([left, left + 1])
        return depth

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> PruningPath:
        """Grow an unpruned copy of this tree, and list the values of ``ccp_alpha`` at which it shrinks."""
        whole = clone(self).set_params(ccp_alpha=0.0).fit(X, y, sample_weight)
        alphas, gains, splits = np.array(
            [(0, 0, 0), *core.weakest_links(whole.trees_, whole._gains)], float
        ).T
        last = np.append(alphas[1:] > alphas[:-1], True)
        impurities = (whole._root_impurity - gains.sum() + gains.cumsum()).clip(0)
        n_leaves = (1 + splits.sum() - splits.cumsum()).astype(np.int64)
        return PruningPath(alphas[last], impurities[last], n_leaves[last])

    def export_text(self, *, max_depth: int | None = 10, feature_names: Any = None) -> str:
        """The rules, with each leaf's order. `rankwise.plot.ranking_tree` draws them.

        Parameters
        ----------
        max_depth : int or None
            Deeper branches are summed up in one line.
        feature_names : list, optional
            By default those seen in `fit`, or ``x0``, ``x1``, ...
        """
        return outline_text(outline(self, max_depth, feature_names))

    def _fit(self, X: Floats, targets: Targets) -> None:
        random_splits = one_of(self.splitter, "splitter", ["best", "random"]) == "random"
        grown = self._grow(X, targets, n_trees=1, draws=len(X), replace=False, random_splits=random_splits)
        self._gains, self._sizes = grown["gains"], grown["sizes"]
        self._root_impurity = float(targets.pair_sums[1] @ (1 - self._prior**2) / 4)
        self._has_gaps = np.isnan(X).any(axis=0)

    def _ranks(self, X: Floats) -> Ints:
        rows, inverse = np.unique(self.trees_.next[self._leaves(X)[:, 0]], return_inverse=True)
        if rows[-1] >= len(self.trees_.margins):
            self._check_trees()
        return self._consensus(self.trees_.margins[rows])[inverse]
