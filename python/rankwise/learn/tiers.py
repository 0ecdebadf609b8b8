"""A ranker whose predictions have ties."""

from typing import Any

from sklearn.base import clone

from rankwise._types import Floats, Ints
from rankwise.learn.base import Ranker
from rankwise.learn.forest import ExtraTreesRanker
from rankwise.learn.members import accepting, fit_member, margins_of
from rankwise.learn.scoring import tau_x_score
from rankwise.learn.targets import Targets, read_targets


class TiersRanker(Ranker):
    """Makes `predict` give another ranker's tiers, so that pipelines and searches can score them.

    Parameters
    ----------
    estimator : ranker or pipeline, optional
        One that has ``predict_pairwise``. By default an `ExtraTreesRanker`.
    n_jobs : int, optional
        Threads of the search for tiers; by default all cores.

    Attributes
    ----------
    estimator_ : ranker

    Examples
    --------
    >>> from rankwise.learn import TiersRanker
    >>> TiersRanker().fit([[0], [1]], [[1, 1, 2], [2, 1, 2]]).predict([[0], [1]]).tolist()
    [[1, 1, 3], [2, 1, 2]]
    """

    def __init__(self, estimator: Any = None, *, n_jobs: int | None = None) -> None:
        self.estimator = estimator
        self.n_jobs = n_jobs

    def predict(self, X: Any) -> Ints:
        """Ranks with ties (1, 1, 3), of shape (n_samples, n_labels)."""
        tiers: Ints = self.predict_tiers(X)
        return tiers

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The mean tau-x of the predictions, which rewards a tie that is right."""
        predicted = self.predict(X)
        truth = read_targets(y, sample_weight, self.labels_)
        return tau_x_score(truth.ranks, predicted, sample_weight=truth.weights)

    def __sklearn_tags__(self) -> Any:
        return accepting(super().__sklearn_tags__(), [self._estimator()])

    def _estimator(self) -> Any:
        return ExtraTreesRanker(n_jobs=self.n_jobs) if self.estimator is None else self.estimator

    def _fit(self, X: Any, targets: Targets) -> None:
        estimator = last = clone(self._estimator())
        while hasattr(last, "steps"):
            last = last[-1]
        if not hasattr(last, "predict_pairwise"):
            raise TypeError(f"tiers need pairwise probabilities, and {last!r} has none; use another ranker")
        self.estimator_ = fit_member(estimator, X, targets)

    def _margins(self, X: Any) -> Floats:
        return margins_of(self.estimator_, X)
