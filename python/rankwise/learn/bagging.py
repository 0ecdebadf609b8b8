"""Bagging of any ranker."""

from typing import Any

import numpy as np
from sklearn.utils.parallel import delayed

from rankwise._options import one_of, seed_of, whole
from rankwise._types import Floats, Ints, RandomState
from rankwise.learn.base import Ranker, n_rows, take_rows
from rankwise.learn.members import AGGREGATIONS, accepting, fit_weighted, fresh, in_parallel, margins_of
from rankwise.learn.sampling import MAX_MEMBERS, flag, n_draws, out_of_bag
from rankwise.learn.targets import Targets, n_pairs
from rankwise.learn.tree import DecisionTreeRanker


def _draw(targets: Targets, draws: int, replace: bool, seed: int) -> Ints:
    weights = targets.weights[targets.counted]
    chances = weights / weights.sum() if replace else None
    return np.sort(np.random.default_rng(seed).choice(targets.counted, draws, replace=replace, p=chances))


def _fit_sample(member: Any, X: Any, targets: Targets, draws: int, replace: bool, seed: int) -> Any:
    rows = _draw(targets, draws, replace, seed)
    weights = targets.weights[rows] if targets.weighted and not replace else None
    return fit_weighted(member, take_rows(X, rows), targets.ranks[rows], weights)


class BaggingRanker(Ranker):
    """The consensus of copies of a ranker, each fitted on a sample of the rows.

    Parameters
    ----------
    estimator : ranker or pipeline, optional
        Anything whose ``predict`` gives ranks. By default a `DecisionTreeRanker`.
    n_estimators : int
    aggregation : {"probabilities", "vote"}
        Predict the Kemeny consensus of the members' mean pairwise probabilities, or of their orders. Members
        that have no probabilities vote.
    bootstrap : bool
        Whether rows are drawn with replacement. If so, ``sample_weight`` sets their chances, and the members
        need not take weights.
    max_samples, oob_score
        As in `RandomForestRanker`.
    n_jobs : int, optional
        Workers; by default all cores. They are threads, unless ``joblib.parallel_config`` names a backend.
    random_state : int, Generator or None
        Draws the samples, and replaces each member's own.

    Attributes
    ----------
    estimators_ : list
    oob_prediction_, oob_score_
        As in `RandomForestRanker`.

    Examples
    --------
    >>> from rankwise.learn import BaggingRanker, KNeighborsRanker, make_piecewise_mallows
    >>> X, y = make_piecewise_mallows(phi=0, random_state=0)
    >>> BaggingRanker(KNeighborsRanker(), 10, oob_score=True).fit(X, y).oob_score_ > 0.9
    True
    """

    def __init__(
        self,
        estimator: Any = None,
        n_estimators: int = 30,
        *,
        aggregation: str = "probabilities",
        bootstrap: bool = True,
        max_samples: float | None = None,
        oob_score: bool = False,
        n_jobs: int | None = None,
        random_state: RandomState = 0,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.aggregation = aggregation
        self.bootstrap = bootstrap
        self.max_samples = max_samples
        self.oob_score = oob_score
        self.n_jobs = n_jobs
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        return accepting(super().__sklearn_tags__(), [self._estimator()])

    def _estimator(self) -> Any:
        return DecisionTreeRanker() if self.estimator is None else self.estimator

    def _fit(self, X: Any, targets: Targets) -> None:
        self._vote = one_of(self.aggregation, "aggregation", AGGREGATIONS) == "vote"
        size = whole(self.n_estimators, "n_estimators", least=1, most=MAX_MEMBERS)
        sampling = n_draws(self, len(targets.counted)), flag(self.bootstrap, "bootstrap")
        seeds = np.random.default_rng(seed_of(self.random_state)).integers(2**32, size=(size, 2)).tolist()
        tasks = (
            delayed(_fit_sample)(fresh(self._estimator(), own, 1), X, targets, *sampling, seed)
            for own, seed in seeds
        )
        self.estimators_ = list(in_parallel(tasks, self.n_jobs))
        if not self.oob_score:
            return
        sums, votes = np.zeros((n_rows(X), n_pairs(self.n_labels_))), np.zeros((n_rows(X), 1))
        for member, (_, seed) in zip(self.estimators_, seeds, strict=True):
            if len(rows := np.setdiff1d(np.arange(len(sums)), _draw(targets, *sampling, seed))):
                sums[rows] += margins_of(member, take_rows(X, rows), vote=self._vote)
                votes[rows] += 1
        self.oob_prediction_, self.oob_score_ = out_of_bag(
            self, sums / np.where(votes, votes, np.nan), targets
        )

    def _margins(self, X: Any) -> Floats:
        tasks = (delayed(margins_of)(member, X, vote=self._vote) for member in self.estimators_)
        return np.asarray(sum(in_parallel(tasks, self.n_jobs)) / len(self.estimators_))
