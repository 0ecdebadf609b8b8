"""The rankers that `AutoRanker` tries by default. Each gives held-out predictions with a single fit."""

from typing import Any

import numpy as np
from sklearn.base import clone

from rankwise._types import Floats, Ints
from rankwise.learn.base import Ranker
from rankwise.learn.embedding import MAX_TARGET_CELLS, EmbeddingRanker
from rankwise.learn.features import Standardizer
from rankwise.learn.forest import ExtraTreesRanker, RandomForestRanker
from rankwise.learn.logistic import PairwiseLogisticCV
from rankwise.learn.members import fit_member
from rankwise.learn.neighbors import KNeighborsRanker
from rankwise.learn.ridge import KernelRidgeCV
from rankwise.learn.targets import Targets, n_pairs

NEWTON_WORK = 2e10
"""Logistic regression is left out if one Newton step takes more multiplications than this."""

KERNEL_WORK = 64
"""With missing labels kernel ridge needs a fit for each pair, so it is left out beyond this many pairs."""


class Standardized(Ranker):
    """A ranker behind a `Standardizer`. Unlike a pipeline, it pickles in our own format."""

    def __init__(self, ranker: Ranker, *, categorical_features: Any = None) -> None:
        self.ranker = ranker
        self.categorical_features = categorical_features

    def _fit(self, X: Any, targets: Targets) -> None:
        self.standardizer_ = Standardizer(categorical_features=self.categorical_features).fit(X)
        self.ranker_: Ranker = fit_member(clone(self.ranker), self.standardizer_.transform(X), targets)

    def _has_pairwise(self) -> bool:
        return self.ranker._has_pairwise()

    def _margins(self, X: Any) -> Floats:
        return self.ranker_._in_batches(self.ranker_._margins, self.standardizer_.transform(X))

    def _held_out(self, X: Any, targets: Targets, rows: Ints) -> Floats | None:
        return self.ranker_._held_out(self.standardizer_.transform(X), targets, rows)


def default_candidates(X: Any, targets: Targets, categorical_features: Any) -> dict[str, Any]:
    common: dict[str, Any] = {"categorical_features": categorical_features}
    rows, width = Standardizer(**common).fit_transform(X).shape
    pairs, gaps = n_pairs(len(targets.labels)), bool(np.isnan(targets.ranks[targets.counted]).any())
    scaled = {
        "nearest neighbors": KNeighborsRanker(10, weights="distance"),
        "ridge on ranks": EmbeddingRanker(
            KernelRidgeCV(kernel="linear", standardize=False, store_held_out=True), embedding="ranks"
        ),
    }
    if rows * pairs <= MAX_TARGET_CELLS // 8:
        if not gaps or pairs <= KERNEL_WORK:
            ridge = KernelRidgeCV(n_components=300 if gaps else 1000, standardize=False, store_held_out=True)
            scaled["kernel ridge"] = EmbeddingRanker(ridge)
        if width <= 500 and pairs * (rows + width) * width**2 <= NEWTON_WORK:
            scaled["pairwise logistic"] = EmbeddingRanker(PairwiseLogisticCV(store_held_out=True))
    return {
        "extra trees": ExtraTreesRanker(200, max_samples=0.75, **common),
        "random forest": RandomForestRanker(100, max_features=0.33, **common),
        "random forest, larger leaves": RandomForestRanker(
            100, max_features=0.7, min_samples_leaf=5, **common
        ),
        **{name: Standardized(ranker, **common) for name, ranker in scaled.items()},
    }
