"""One logistic model per pair of labels, as a regressor on the Kemeny embedding."""

from typing import Any, Self

import numpy as np
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from rankwise._types import Floats
from rankwise.learn.features import mean_and_scale
from rankwise.learn.sampling import flag
from rankwise.learn.stored import Stored
from rankwise.learn.targets import batches, read_weights

MAX_FEATURES = 2_000
"""Newton's method inverts a matrix of this side."""

PENALTIES = 5.0 ** -np.arange(13)
"""The path of penalties, per unit of total weight. It ends early, once the held-out error rises."""

NEWTON_STEPS = 30

TOLERANCE = 1e-3
"""Newton's method stops once a step would take less than this share off the loss."""


def _losses(X: Floats, y: Floats, shares: Floats, penalty: Floats, coef: Floats) -> tuple[Floats, Floats]:
    """Each output's penalised log loss, and the scores. The chance of a win is ``(1 + tanh(score)) / 2``."""
    scores = coef @ X.T
    sizes = np.abs(scores)
    return (
        sizes + np.log1p(np.exp(-2 * sizes.clip(max=50))) - y * scores
    ) @ shares + coef**2 @ penalty / 2, scores


def _newton(X: Floats, y: Floats, shares: Floats, penalty: Floats, coef: Floats) -> tuple[Floats, Floats]:
    """The best coefficients for each row of ``y``, and the leave-one-out margins after one Newton step."""
    loss, scores = _losses(X, y, shares, penalty, coef)
    for left in reversed(range(NEWTON_STEPS)):
        margins = np.tanh(scores)
        slopes, curves = shares * (margins - y), shares * (1 - margins**2)
        inverse = np.linalg.inv((X.T * curves[:, None]) @ X + np.diag(penalty))
        gradient = slopes @ X + penalty * coef
        step = np.einsum("pij,pj->pi", inverse, gradient)
        if not left or ((step * gradient).sum(axis=1) <= TOLERANCE * loss).all():
            break
        for _ in range(NEWTON_STEPS):
            after, scores = _losses(X, y, shares, penalty, coef - step)
            if not (worse := after > loss + 1e-12).any():
                break
            step[worse] /= 2
        coef, loss = coef - step, after
    reach = np.einsum("pri,ri->pr", X @ inverse, X)
    return coef, np.tanh(scores + slopes * reach / (1 - curves * reach).clip(1e-12))


class PairwiseLogisticCV(MultiOutputMixin, RegressorMixin, Stored):  # type: ignore[misc]
    """Logistic regression on each column of margins, for `EmbeddingRanker` with the Kemeny embedding.

    It suits labels whose scores are close to linear in the features. Targets and predictions run from -1 to
    1. Features are standardised, and one penalty is chosen by approximate leave-one-out error.

    Parameters
    ----------
    store_held_out : bool
        Whether to keep ``held_out_``.

    Attributes
    ----------
    alpha_ : float
        The penalty, per unit of total weight.
    coef_ : array of shape (n_outputs, n_features + 1)
        Half the log odds per standard deviation of each feature, then the intercept.
    held_out_ : array of the shape of y
        Each row's approximate prediction by the fit without it.

    Examples
    --------
    >>> from rankwise.learn import EmbeddingRanker, PairwiseLogisticCV
    >>> X, y = [[0], [1], [2], [7], [8], [9]], [[1, 2]] * 3 + [[2, 1]] * 3
    >>> EmbeddingRanker(PairwiseLogisticCV()).fit(X, y).predict([[3], [6]]).tolist()
    [[1, 2], [2, 1]]
    """

    def __init__(self, *, store_held_out: bool = False) -> None:
        self.store_held_out = store_held_out

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to margins of shape (n_samples,) or (n_samples, n_outputs)."""
        store = flag(self.store_held_out, "store_held_out")
        X, y = validate_data(self, X, y, dtype=np.float64, multi_output=True, y_numeric=True)
        if X.shape[1] > MAX_FEATURES:
            raise ValueError(f"X has {X.shape[1]:,} features, past the limit of {MAX_FEATURES:,}; keep fewer")
        if np.abs(y).max() > 1:
            raise ValueError('y must hold margins from -1 to 1; use embedding="kemeny"')
        shares = read_weights(sample_weight, len(X))
        shares /= shares.sum()
        self._mean, self._scale = mean_and_scale(X, shares)
        X, self._shape = self._design(X), y.shape[1:]
        outputs = np.ascontiguousarray(y.reshape(len(X), -1).T, dtype=np.float64)
        coef, least = np.zeros((len(outputs), X.shape[1])), np.inf
        for alpha in PENALTIES:
            # The intercept's slight penalty keeps it finite for a pair that never changes.
            penalty = np.append(np.full(X.shape[1] - 1, alpha), min(alpha, 0.1 / len(X)))
            parts = batches(len(coef), X.size + X.shape[1] ** 2)
            fits = [_newton(X, outputs[part], shares, penalty, coef[part]) for part in parts]
            coef, held_out = (np.vstack(arrays) for arrays in zip(*fits, strict=True))
            if (error := ((held_out - outputs) ** 2 @ shares).sum()) >= least:
                break
            least, self.alpha_, self.coef_ = error, float(alpha), coef
            if store:
                self.held_out_ = held_out.T.reshape(y.shape)
        return self

    def predict(self, X: Any) -> Floats:
        """The margins, in the shape that ``y`` had."""
        check_is_fitted(self, "coef_")
        X = self._design(validate_data(self, X, dtype=np.float64, reset=False))
        return np.asarray(np.tanh(X @ self.coef_.T).reshape(-1, *self._shape))

    def _design(self, X: Floats) -> Floats:
        return np.column_stack([(X - self._mean) / self._scale, np.ones(len(X))])
