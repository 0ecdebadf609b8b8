"""The baseline that local methods are compared with."""

from typing import Any

import numpy as np
from sklearn.metrics import pairwise_distances_argmin
from sklearn.utils.validation import validate_data

from rankwise._options import seed_of, whole
from rankwise._types import Floats, RandomState
from rankwise.data.rankings import Rankings
from rankwise.learn.base import Ranker
from rankwise.learn.openmp import fork_safe
from rankwise.learn.targets import Targets, differences


class KMeansRanker(Ranker):
    """Clusters the features by k-means, and predicts the mode of each cluster's Plackett-Luce model.

    Parameters
    ----------
    n_clusters : int
        Fewer are used if there are fewer distinct rows.
    random_state : int, Generator or None

    Attributes
    ----------
    cluster_centers_ : array of shape (n_clusters, n_features)
    worths_ : array of shape (n_clusters, n_labels)

    Examples
    --------
    >>> from rankwise.learn import KMeansRanker
    >>> X, y = [[0], [1], [8], [9]], [[1, 2, 3], [1, 2, 3], [3, 1, 2], [3, 1, 2]]
    >>> KMeansRanker(2).fit(X, y).predict([[7]]).tolist()
    [[3, 1, 2]]
    """

    def __init__(self, n_clusters: int = 6, *, random_state: RandomState = 0) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state

    def _features(self, X: Any, *, reset: bool) -> Any:
        return validate_data(self, X, reset=reset, dtype=np.float64)

    def _fit(self, X: Floats, targets: Targets) -> None:
        from sklearn.cluster import KMeans

        from rankwise.models import PlackettLuce

        X, targets = X[targets.counted], targets.take(targets.counted)
        size = min(whole(self.n_clusters, "n_clusters", least=1), len(np.unique(X, axis=0)))
        means = KMeans(size, random_state=seed_of(self.random_state) % 2**32)
        with fork_safe():
            means.fit(X, sample_weight=targets.weights)
        used = np.unique(means.labels_)
        self.cluster_centers_ = means.cluster_centers_[used]
        votes = Rankings.from_ranks(targets.ranks, weights=targets.weights, unranked="unknown")
        self.worths_ = np.array(
            [PlackettLuce.fit(votes[means.labels_ == cluster]).worths for cluster in used]
        )

    def _margins(self, X: Floats) -> Floats:
        # (a - b) / (a + b), for the worths a and b of each pair.
        margins = np.tanh(differences(-np.log(self.worths_.clip(np.finfo(float).tiny))) / 2)
        with fork_safe():
            return np.asarray(margins[pairwise_distances_argmin(X, self.cluster_centers_)])
