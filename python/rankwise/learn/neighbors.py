"""The consensus of the nearest training rankings."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from rankwise._options import one_of, whole
from rankwise._types import Floats, Ints
from rankwise.learn.base import TIE_BREAK, Ranker, checked, take_rows
from rankwise.learn.search import Search
from rankwise.learn.targets import Targets, batches, differences, n_pairs, square

ROWS_PER_CELL = 256
"""Training rows that a search passes in the time of one cell of margins; it sizes batches for Ctrl-C."""


class KNeighborsRanker(Ranker):
    """Predicts the consensus of the rankings of the nearest training rows.

    Parameters
    ----------
    n_neighbors : int
        All the rows are used if there are fewer.
    weights : {"uniform", "distance"} or callable
        A neighbour's vote is its ``sample_weight`` times 1, the inverse of its distance, or what the callable
        makes of the array of distances. With "distance", neighbours at distance 0 outvote all others.
    consensus : {"kemeny", "borda", "pseudo_median"}
        "kemeny" is exact.
    algorithm, leaf_size, metric, p, metric_params
        As in ``sklearn.neighbors.NearestNeighbors``.
    n_jobs : int, optional
        Threads; by default all cores.

    Examples
    --------
    >>> from rankwise.learn import KNeighborsRanker
    >>> X, y = [[0], [1], [2], [9]], [[1, 2, 3], [1, 3, 2], [2, 1, 3], [3, 2, 1]]
    >>> KNeighborsRanker(3).fit(X, y).predict([[1]]).tolist()
    [[1, 2, 3]]
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        weights: Any = "uniform",
        consensus: str = "kemeny",
        algorithm: str = "auto",
        leaf_size: int = 30,
        metric: Any = "minkowski",
        p: float = 2,
        metric_params: dict[str, Any] | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.consensus = consensus
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.metric = metric
        self.p = p
        self.metric_params = metric_params
        self.n_jobs = n_jobs

    def kneighbors(self, X: Any) -> tuple[Floats, Ints]:
        """The distances and training rows of the neighbours, each of shape (n_samples, n_neighbors)."""
        check_is_fitted(self)
        distances, found = self._nearest(self._features(X, reset=False), self._k)
        return distances, self._rows[found]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        tags.input_tags.allow_nan = self.metric == "nan_euclidean"
        return tags

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_index"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if self.__sklearn_is_fitted__():
            self._index = Search(self._points, self._search)

    def _features(self, X: Any, *, reset: bool) -> Any:
        if not (isinstance(self.metric, str) or callable(self.metric)):
            raise TypeError(f"metric must be a name or a function, not {self.metric!r}")
        finite = "allow-nan" if self.metric == "nan_euclidean" else True
        return checked(self, X, reset=reset, accept_sparse="csr", ensure_all_finite=finite, copy=reset)

    def _fit(self, X: Any, targets: Targets) -> None:
        one_of(self.consensus, "consensus", ["kemeny", "borda", "pseudo_median"])
        if not callable(self.weights):
            one_of(self.weights, "weights", ["uniform", "distance"])
        self._rows = rows = targets.counted
        self._k = min(whole(self.n_neighbors, "n_neighbors", least=1), len(rows))
        self._known_ranks = take_rows(targets.ranks, rows).astype(np.float32)
        self._shares = targets.weights[rows] / targets.weights[rows].max()
        self._points = self._columns(take_rows(X, rows))
        names = ("algorithm", "leaf_size", "metric", "p", "metric_params")
        self._search = {name: getattr(self, name) for name in names}
        self._index = Search(self._points, self._search)

    def _columns(self, X: Any) -> Any:
        """Precomputed distances lose the columns of the rows that were ignored."""
        return X[:, self._rows] if self.metric == "precomputed" and len(self._rows) < X.shape[1] else X

    def _nearest(self, X: Any, k: int) -> tuple[Floats, Ints]:
        return self._index.nearest(self._columns(X), k, self.n_jobs)

    def _votes(self, distances: Floats, found: Ints) -> Floats:
        """The neighbours' shares of each row's vote."""
        votes = self._shares[found]
        if callable(self.weights):
            votes = votes * self.weights(distances)
        elif self.weights == "distance":
            votes = votes * np.divide(
                distances[:, :1], distances, out=np.ones_like(votes), where=distances > 0
            )
        totals = votes.sum(axis=1, keepdims=True)
        if not ((votes >= 0).all() and (totals > 0).all() and np.isfinite(totals).all()):
            raise ValueError("weights must give finite votes of at least 0, and one above 0 for each row")
        return np.asarray(votes / totals)

    def _tally(self, distances: Floats, found: Ints) -> tuple[Floats, Floats]:
        """For each pair, the neighbours' summed signs, and their margin among those that know it."""
        votes, leads = self._votes(distances, found), differences(self._known_ranks[found])
        signed = np.einsum("rk,rkp->rp", votes, (leads > 0).view(np.int8) - (leads < 0).view(np.int8))
        if not (gaps := np.isnan(leads)).any():
            return signed, signed
        known = np.einsum("rk,rkp->rp", votes, ~gaps)
        return signed, np.divide(signed, known, out=np.tile(self._prior, (len(known), 1)), where=known > 0)

    def _margins(self, X: Any) -> Floats:
        return self._tally(*self._nearest(X, self._k))[1]

    def _ranks(self, X: Any) -> Ints:
        signed = self._tally(*self._nearest(X, self._k))[0]
        if self.consensus == "kemeny":
            return self._consensus(signed)
        margins = square(signed + TIE_BREAK * self._prior, self.n_labels_)
        if self.consensus == "borda":
            return np.asarray((-margins.sum(axis=2)).argsort(axis=1, kind="stable").argsort(axis=1) + 1)
        from rankwise.rules.majority import pseudo_median

        return pseudo_median(margins)

    def _held_out(self, X: Any, targets: Targets, rows: Ints) -> Floats | None:
        if len(self._rows) <= self._k:
            return None

        def without_itself(rows: Ints) -> Floats:
            distances, found = self._nearest(X[rows], self._k + 1)
            others = (self._rows[found] == rows[:, None]).argsort(axis=1, kind="stable")[:, :-1]
            return self._tally(
                np.take_along_axis(distances, others, 1), np.take_along_axis(found, others, 1)
            )[1]

        return np.concatenate([without_itself(rows[part]) for part in batches(len(rows), self._row_cells())])

    def _row_cells(self) -> int:
        return max(self._k * n_pairs(self.n_labels_) // 4, len(self._rows) // ROWS_PER_CELL)
