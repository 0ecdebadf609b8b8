"""Kernel ridge regression that tunes itself, and scales through a low-rank approximation."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from rankwise._options import one_of, real, seed_of, whole
from rankwise._types import Floats, RandomState
from rankwise.learn.features import mean_and_scale
from rankwise.learn.sampling import flag
from rankwise.learn.stored import Stored
from rankwise.learn.targets import batches, read_weights

MAX_COMPONENTS = 10_000

SEARCH_ROWS = 800
"""Rows on which widths are compared. Each width costs the cube of this."""

CHECK_ROWS = 4_000
"""Rows whose leave-one-out errors choose the penalty of a low-rank fit."""

PENALTIES = np.logspace(1, -8, 19)
"""The default penalties, per unit of total weight."""

WIDTH_STEP = 3.0
"""The ratio between the widths that the search tries."""

RANK_CUTOFF = 1e-7
"""Directions of the landmarks' kernel with less than this share of its largest eigenvalue are dropped."""


class Solution(NamedTuple):
    error: float
    alpha: float
    coef: Floats
    """Maps the kernel's columns to the outputs."""
    held_out: Floats | None


def _gaussian(X: Floats, landmarks: Floats, gamma: float) -> Floats:
    kernel = X @ (2 * gamma * landmarks.T)
    kernel -= gamma * (X**2).sum(axis=1, keepdims=True)
    kernel -= gamma * (landmarks**2).sum(axis=1)
    # The floor keeps products of two entries out of the slow subnormal range.
    return np.asarray(np.exp(kernel.clip(-100, 0, out=kernel), out=kernel))


def _solve_exact(kernel: Floats, y: Floats, weights: Floats, alphas: Floats) -> Solution:
    """One eigendecomposition gives every penalty's fit and leave-one-out residuals."""
    roots = np.sqrt(weights)[:, None]
    values, vectors = np.linalg.eigh(roots * kernel * roots.T)
    projected, squares = vectors.T @ (roots * y), vectors**2
    solutions = []
    for alpha in alphas:
        inverse = 1 / (values.clip(0)[:, None] + alpha)
        dual = vectors @ (inverse * projected)
        residuals = dual / (squares @ inverse)
        solutions.append(Solution(float((residuals**2).sum()), alpha, roots * dual, y - residuals / roots))
    return min(solutions, key=lambda solution: solution.error)


def _solve_low_rank(
    columns: Callable[[Floats], Floats],
    basis: Floats,
    X: Floats,
    y: Floats,
    weights: Floats,
    alphas: Floats,
    keep: bool,
) -> Solution:
    """Ridge on the features ``columns(X) @ basis``, a batch of rows at a time."""
    gram, moments = np.zeros((len(basis), len(basis))), np.zeros((len(basis), y.shape[1]))
    for rows in batches(len(X), len(basis)):
        roots = np.sqrt(weights[rows, None])
        block = roots * columns(X[rows])
        gram += block.T @ block
        moments += block.T @ (roots * y[rows])
    values, vectors = np.linalg.eigh(basis.T @ gram @ basis)
    basis = basis @ vectors
    values, projected = values.clip(0)[:, None], basis.T @ moments

    def residuals(rows: slice, alphas: Floats) -> list[Floats]:
        features = columns(X[rows]) @ basis
        leverages = weights[rows, None] * (features**2 @ (1 / (values + alphas)))
        return [
            (y[rows] - features @ (projected / (values + alpha))) / (1 - leverage[:, None]).clip(1e-12)
            for alpha, leverage in zip(alphas, leverages.T, strict=True)
        ]

    sample = slice(None, None, -(-len(X) // CHECK_ROWS))
    errors = [weights[sample] @ (residual**2).sum(axis=1) for residual in residuals(sample, alphas)]
    best = alphas[[np.argmin(errors)]]
    held_out = (
        y - np.vstack([residuals(rows, best)[0] for rows in batches(len(X), len(basis))]) if keep else None
    )
    return Solution(min(errors), best[0], basis @ (projected / (values + best)), held_out)


def _positive(values: Any, name: str) -> Floats:
    listed = [real(value, name, least=1e-100, most=1e100) for value in np.ravel(values).tolist()]
    if not listed:
        raise ValueError(f"{name} is empty; give a number, a list of them, or None")
    return np.array(listed)


class KernelRidgeCV(MultiOutputMixin, RegressorMixin, Stored):  # type: ignore[misc]
    """Kernel ridge regression, with its width and penalty chosen by leave-one-out squared error.

    It is exact up to ``n_components`` rows. Beyond, that many random rows are the landmarks of a Nyström
    approximation: time is linear in the rows, and the kernel is never held whole.

    Parameters
    ----------
    kernel : {"rbf", "linear"}
        "rbf" is ``exp(-gamma * distance**2)``.
    gammas, alphas : float or list, optional
        The widths and the penalties to choose from. By default both are searched over many orders of
        magnitude. Widths are compared on at most 800 rows.
    n_components : int
        At most 10,000.
    standardize : bool
        Whether to give each feature unit variance first.
    store_held_out : bool
        Whether to keep ``held_out_``.
    random_state : int, Generator or None

    Attributes
    ----------
    gamma_, alpha_ : float
    held_out_ : array of the shape of y
        Each row's prediction by the fit without it; NaN for a row of weight 0.

    Examples
    --------
    >>> import numpy as np
    >>> from rankwise.learn import KernelRidgeCV
    >>> X = np.linspace(0, 3, 30)[:, None]
    >>> KernelRidgeCV().fit(X, np.sin(X[:, 0])).predict([[1.0]]).round(2).tolist()
    [0.84]
    """

    def __init__(
        self,
        *,
        kernel: str = "rbf",
        gammas: Any = None,
        alphas: Any = None,
        n_components: int = 1000,
        standardize: bool = True,
        store_held_out: bool = False,
        random_state: RandomState = 0,
    ) -> None:
        self.kernel = kernel
        self.gammas = gammas
        self.alphas = alphas
        self.n_components = n_components
        self.standardize = standardize
        self.store_held_out = store_held_out
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to ``y`` of shape (n_samples,) or (n_samples, n_outputs)."""
        self._linear = one_of(self.kernel, "kernel", ["rbf", "linear"]) == "linear"
        store = flag(self.store_held_out, "store_held_out")
        rank = whole(self.n_components, "n_components", least=1, most=MAX_COMPONENTS)
        X, y = validate_data(self, X, y, dtype=np.float64, multi_output=True, y_numeric=True)
        weights = read_weights(sample_weight, len(X))
        # In a random order, the first rows are a sample.
        rows = np.random.default_rng(seed_of(self.random_state)).permutation(np.flatnonzero(weights))
        X, weights, shape = X[rows], weights[rows], y.shape
        self._mean, self._scale = mean_and_scale(X, weights)
        if not flag(self.standardize, "standardize"):
            self._scale = np.ones(X.shape[1])
        self.intercept_ = np.average(y[rows], axis=0, weights=weights)
        X, y = (X - self._mean) / self._scale, (y[rows] - self.intercept_).reshape(len(X), -1)
        self.gamma_, best = (
            (0.0, None) if self._linear else self._choose_width(X, y, weights, min(rank, SEARCH_ROWS))
        )
        primal = self._linear and X.shape[1] < min(len(X), rank)
        self._landmarks = np.eye(X.shape[1]) if primal else X[:rank].copy()
        if primal or len(X) > rank:
            values, vectors = np.linalg.eigh(self._columns(self._landmarks))
            kept = values > RANK_CUTOFF * values[-1]
            basis = vectors[:, kept] / np.sqrt(values[kept])
            best = _solve_low_rank(self._columns, basis, X, y, weights, self._alphas(weights), store)
        elif best is None or len(X) > SEARCH_ROWS:
            best = _solve_exact(self._columns(X), y, weights, self._alphas(weights))
        self.alpha_, self.dual_coef_ = float(best.alpha), best.coef.reshape(-1, *shape[1:])
        if store and best.held_out is not None:
            self.held_out_ = np.full(shape, np.nan)
            self.held_out_[rows] = best.held_out.reshape(-1, *shape[1:]) + self.intercept_
        return self

    def predict(self, X: Any) -> Floats:
        """The predictions, in the shape that ``y`` had."""
        check_is_fitted(self, "dual_coef_")
        X = (validate_data(self, X, dtype=np.float64, reset=False) - self._mean) / self._scale
        parts = [self._columns(X[rows]) @ self.dual_coef_ for rows in batches(len(X), len(self._landmarks))]
        return np.asarray(np.concatenate(parts) + self.intercept_)

    def _columns(self, X: Floats) -> Floats:
        return X @ self._landmarks.T if self._linear else _gaussian(X, self._landmarks, self.gamma_)

    def _alphas(self, weights: Floats) -> Floats:
        return PENALTIES * weights.sum() if self.alphas is None else _positive(self.alphas, "alphas")

    def _choose_width(
        self, X: Floats, y: Floats, weights: Floats, size: int
    ) -> tuple[float, Solution | None]:
        """The best width on the first ``size`` rows, and its fit on them."""
        X, y, weights = X[:size], y[:size], weights[:size]

        def attempt(gamma: float) -> tuple[float, Solution]:
            return gamma, _solve_exact(_gaussian(X, X, gamma), y, weights, self._alphas(weights))

        if self.gammas is not None:
            gammas = _positive(self.gammas, "gammas").tolist()
            return (
                (gammas[0], None)
                if len(gammas) == 1
                else min(map(attempt, gammas), key=lambda fit: fit[1].error)
            )
        # Walk downhill from a width near the typical distance, for as long as the error falls.
        start = best = attempt(0.5 / (float(X.var(axis=0).sum()) or 1.0))
        for step in (WIDTH_STEP, 1 / WIDTH_STEP):
            for _ in range(6):
                if (tried := attempt(best[0] * step))[1].error >= 0.998 * best[1].error:
                    break
                best = tried
            if best is not start:
                break
        return best
