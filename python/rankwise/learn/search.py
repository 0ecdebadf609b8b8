"""scikit-learn's neighbour search, without the fixed costs that outweigh a small one."""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.neighbors import KDTree, NearestNeighbors
from sklearn.utils.parallel import delayed

from rankwise._job import threads
from rankwise._options import whole
from rankwise._types import Floats, Ints
from rankwise.learn.members import in_parallel
from rankwise.learn.openmp import fork_safe

USUAL: dict[str, Any] = {"algorithm": "auto", "metric": "minkowski", "p": 2, "metric_params": None}

TREE_FEATURES = 15
"""Up to this many features a k-d tree beats brute force; it is scikit-learn's own rule."""

THREAD_WORK = 1 << 22
"""Below this many queries times points, starting threads takes longer than the search."""


class Search:
    """An index of checked points, with the options of ``NearestNeighbors``."""

    def __init__(self, points: Any, options: dict[str, Any]) -> None:
        self._size = points.shape[0]
        usual = all(
            isinstance(options[name], str | float | int | None) and options[name] == value
            for name, value in USUAL.items()
        )
        if usual and isinstance(points, np.ndarray) and points.shape[1] <= TREE_FEATURES:
            self._index = KDTree(points, whole(options["leaf_size"], "leaf_size", least=1, most=2**31))
        else:
            with config_context(assume_finite=True):
                self._index = NearestNeighbors(**options).fit(points)

    def nearest(self, X: Any, k: int, n_jobs: int | None) -> tuple[Floats, Ints]:
        """The distances to the ``k`` nearest points, and their positions, nearest first."""
        workers = min(threads(n_jobs), X.shape[0] if X.shape[0] * self._size > THREAD_WORK else 1)
        with config_context(assume_finite=True):
            if isinstance(self._index, NearestNeighbors):
                self._index.n_jobs = workers
                with fork_safe():
                    distances, found = self._index.kneighbors(X, k)
                return distances, found
            X = X if isinstance(X, np.ndarray) else X.toarray()
            if workers == 1:
                distances, found = self._index.query(X, k)
                return distances, found
            parts = list(
                in_parallel(
                    (delayed(self._index.query)(part, k) for part in np.array_split(X, workers)), workers
                )
            )
        return np.vstack([part[0] for part in parts]), np.vstack([part[1] for part in parts])
