"""Random forests and extremely randomised trees."""

from typing import Any

from rankwise._options import one_of, whole
from rankwise._types import Floats, Ints, RandomState
from rankwise.learn.growth import TreeModel
from rankwise.learn.members import AGGREGATIONS
from rankwise.learn.sampling import MAX_MEMBERS, flag, n_draws, out_of_bag
from rankwise.learn.targets import Targets, batches, signs


class Forest(TreeModel):
    """What the two kinds of forest share."""

    n_estimators: int
    aggregation: str
    bootstrap: bool
    max_samples: float | None
    oob_score: bool
    _random_splits: bool

    def _fit(self, X: Floats, targets: Targets) -> None:
        vote = one_of(self.aggregation, "aggregation", AGGREGATIONS) == "vote"
        self._bags = self._grow(
            X,
            targets,
            n_trees=whole(self.n_estimators, "n_estimators", least=1, most=MAX_MEMBERS),
            draws=n_draws(self, len(targets.counted)),
            replace=flag(self.bootstrap, "bootstrap"),
            random_splits=self._random_splits,
        )["bags"]
        if vote:
            margins = self.trees_.margins
            for rows in batches(*margins.shape):
                margins[rows] = signs(self._consensus(margins[rows]))
        if self.oob_score:
            self.oob_prediction_, self.oob_score_ = out_of_bag(self, self._margins(X, self._bags), targets)

    def _held_out(self, X: Floats, targets: Targets, rows: Ints) -> Floats | None:
        if self.bootstrap or n_draws(self, len(targets.counted)) < len(targets.counted):
            return self._margins(X, self._bags)[rows]
        return None


class RandomForestRanker(Forest):
    """A forest of `DecisionTreeRanker` trees, each grown on a bootstrap sample.

    Parameters
    ----------
    n_estimators : int
    aggregation : {"probabilities", "vote"}
        Predict the Kemeny consensus of the trees' mean pairwise probabilities, or of their orders.
    max_features : int, float for a share, "sqrt", "log2" or None for all
    max_depth, min_samples_split, min_samples_leaf, min_impurity_decrease, ccp_alpha, categorical_features
        As in `DecisionTreeRanker`.
    bootstrap : bool
        Whether each tree's rows are drawn with replacement.
    max_samples : int, or float for a share, optional
        How many rows are drawn; by default as many as there are.
    oob_score : bool
        Whether to predict each training row with the trees that did not see it.
    n_jobs : int, optional
        Threads; by default all cores. They do not change the result.
    random_state : int, Generator or None

    Attributes
    ----------
    feature_importances_ : array of shape (n_features,)
    oob_prediction_ : array of shape (n_samples, n_labels)
        Out-of-bag ranks; NaN in a row that every tree saw.
    oob_score_ : float
        Their mean tau.

    Examples
    --------
    >>> from rankwise.learn import RandomForestRanker, make_piecewise_mallows
    >>> X, y = make_piecewise_mallows(phi=0, random_state=0)
    >>> RandomForestRanker(oob_score=True).fit(X, y).oob_score_ > 0.95
    True
    """

    _random_splits = False

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        aggregation: str = "probabilities",
        max_features: float | str | None = "sqrt",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
        categorical_features: Any = None,
        bootstrap: bool = True,
        max_samples: float | None = None,
        oob_score: bool = False,
        n_jobs: int | None = None,
        random_state: RandomState = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.aggregation = aggregation
        self.max_features = max_features
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_impurity_decrease = min_impurity_decrease
        self.ccp_alpha = ccp_alpha
        self.categorical_features = categorical_features
        self.bootstrap = bootstrap
        self.max_samples = max_samples
        self.oob_score = oob_score
        self.n_jobs = n_jobs
        self.random_state = random_state


class ExtraTreesRanker(Forest):
    """A forest whose trees try one random split of each feature.

    It has the options and attributes of `RandomForestRanker`. By default each tree sees every row and tries
    every feature, so ``oob_score`` needs ``bootstrap=True`` or a ``max_samples`` below 1.

    Examples
    --------
    >>> from rankwise.learn import ExtraTreesRanker
    >>> ExtraTreesRanker().fit([[0], [1]], [[1, 2, 3], [3, 1, 2]]).predict([[0.9]]).tolist()
    [[3, 1, 2]]
    """

    _random_splits = True

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        aggregation: str = "probabilities",
        max_features: float | str | None = None,
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: float = 1,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
        categorical_features: Any = None,
        bootstrap: bool = False,
        max_samples: float | None = None,
        oob_score: bool = False,
        n_jobs: int | None = None,
        random_state: RandomState = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.aggregation = aggregation
        self.max_features = max_features
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_impurity_decrease = min_impurity_decrease
        self.ccp_alpha = ccp_alpha
        self.categorical_features = categorical_features
        self.bootstrap = bootstrap
        self.max_samples = max_samples
        self.oob_score = oob_score
        self.n_jobs = n_jobs
        self.random_state = random_state
