"""What every ranker shares."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sized
from typing import Any, Self

import numpy as np
from sklearn.utils import _safe_indexing, indexable
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from rankwise._types import Array, Floats, Ints, Label
from rankwise.embeddings import kemeny_decode
from rankwise.learn.scoring import tau_score
from rankwise.learn.stored import Stored
from rankwise.learn.targets import MAX_CELLS, Targets, batches, n_pairs, read_targets, square

TIE_BREAK = 1e-6
"""The share of the training set's margins added to each prediction's, so that they settle its ties."""


def n_rows(X: Any) -> int:
    return int(X.shape[0]) if hasattr(X, "shape") else len(X)


def take_rows(X: Any, rows: Array) -> Any:
    """The given rows, without a copy if they are all the rows in order."""
    whole = len(rows) == n_rows(X) and np.array_equal(rows, np.arange(len(rows)))
    return X if whole else _safe_indexing(X, rows)


def checked(estimator: Any, X: Any, *, reset: bool, copy: bool = False, **options: Any) -> Any:
    """``validate_data``, which takes as long as a small fit, and so is spared an array that needs nothing."""
    plain = (
        type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size and X.flags.c_contiguous
    )
    if plain and not hasattr(estimator, "feature_names_in_") and np.isfinite(X).all():
        if reset:
            estimator.n_features_in_ = X.shape[1]
        if X.shape[1] == estimator.n_features_in_:
            return X.copy() if copy else X
    return validate_data(estimator, X, reset=reset, copy=copy, **options)


def _has_pairwise(ranker: "Ranker") -> bool:
    return ranker._has_pairwise()


class Ranker(Stored, ABC):
    """The methods and attributes that all rankers have.

    Attributes
    ----------
    labels_ : tuple
        The names of the columns of ``y`` and of every prediction; ``0..n-1`` if they had none.
    n_labels_, n_features_in_ : int
    feature_names_in_ : array of str
        Set if ``X`` had named columns.
    """

    n_jobs: int | None = None
    labels_: tuple[Label, ...]
    n_labels_: int
    _prior: Floats
    """The margins of the whole training set."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn to rank the labels.

        Parameters
        ----------
        X : array or data frame of shape (n_samples, n_features)
        y : array or data frame of shape (n_samples, n_labels), or Rankings
            Ranks: lower is better, equal is a tie and NaN is unknown. A row that ranks fewer than two labels
            is ignored. The weights of a `Rankings` multiply ``sample_weight``.
        sample_weight : array of shape (n_samples,), optional
        """
        # A fit that fails or is interrupted leaves the model unfitted, not half old and half new.
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        X, targets = self._features(X, reset=True), read_targets(y, sample_weight)
        if n_rows(X) != len(targets.ranks):
            raise ValueError(
                f"X has {n_rows(X):,} rows but y has {len(targets.ranks):,}; give one ranking per row"
            )
        if not len(targets.counted):
            raise ValueError("no row of y with a weight ranks two labels, so there is nothing to learn")
        if (cells := len(targets.ranks) * n_pairs(len(targets.labels))) > MAX_CELLS:
            raise ValueError(
                f"y has {cells:,} rows times pairs of labels, past the limit of {MAX_CELLS:,}; use fewer rows"
            )
        self.n_labels_, self._prior = len(targets.labels), targets.mean_margins
        self._fit(X, targets)
        self.labels_ = targets.labels
        return self

    def predict(self, X: Any) -> Ints:
        """Each label's place, from 1 and without ties, of shape (n_samples, n_labels).

        Between equally good orders, the one that fits the whole training set best is taken.
        """
        return self._in_batches(self._ranks, X)

    @available_if(_has_pairwise)  # type: ignore[untyped-decorator]
    def predict_pairwise(self, X: Any) -> Floats:
        """The chance that label ``i`` comes before label ``j``, of shape (n_samples, n_labels, n_labels).

        A tie counts a half for each side, so ``p[:, i, j] + p[:, j, i]`` is 1.
        """
        return self._in_batches(self._probabilities, X)

    @available_if(_has_pairwise)  # type: ignore[untyped-decorator]
    def predict_tiers(self, X: Any) -> Ints:
        """Ranks with ties (1, 1, 3), of shape (n_samples, n_labels): the tiers nearest `predict_pairwise`."""
        from rankwise.buckets import batch_tiers

        return self._in_batches(lambda rows: batch_tiers(self._probabilities(rows), n_jobs=self.n_jobs), X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The mean Kendall tau of the predictions, as `tau_score` gives it."""
        predicted = self.predict(X)
        truth = read_targets(y, sample_weight, self.labels_)
        return tau_score(truth.ranks, predicted, sample_weight=truth.weights)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "labels_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        return tags

    def _features(self, X: Any, *, reset: bool) -> Any:
        """``X`` as the methods below take it. By default its cells are left for an inner model to check."""
        if not hasattr(X, "shape") and hasattr(X, "__array__"):
            X = np.asarray(X)
        if not hasattr(X, "shape"):
            if isinstance(X, str | Mapping) or not isinstance(X, Sized):
                raise TypeError(
                    f"X must be an array, a data frame or a list of rows, not a {type(X).__name__}"
                )
            if len(X) == 0:
                raise ValueError("X has no rows; give at least one")
        if isinstance(X, np.ndarray) and X.dtype.kind == "c":
            raise ValueError("Complex data not supported; give X real numbers")
        if len(getattr(X, "shape", "..")) == 1 and np.asarray(X).dtype.kind not in "OUST":
            raise ValueError("X has one dimension. Reshape your data to one row per sample")
        validate_data(self, X, reset=reset, skip_check_array=True)
        return indexable(X)[0]

    @abstractmethod
    def _fit(self, X: Any, targets: Targets) -> None: ...

    @abstractmethod
    def _margins(self, X: Any) -> Floats:
        """One row of margins per row of ``X``."""

    def _has_pairwise(self) -> bool:
        """Whether the margins are differences of probabilities."""
        return True

    def _held_out(self, X: Any, targets: Targets, rows: Ints) -> Floats | None:
        """For some of the rows just fitted, margins that did not use their labels, if that comes cheap."""
        return None

    def _ranks(self, X: Any) -> Ints:
        return self._consensus(self._margins(X))

    def _consensus(self, margins: Floats) -> Ints:
        return kemeny_decode(margins + TIE_BREAK * self._prior, n_jobs=self.n_jobs)

    def _probabilities(self, X: Any) -> Floats:
        return (1 + square(self._margins(X).clip(-1, 1), self.n_labels_)) / 2

    def _row_cells(self) -> int:
        """How much work one row is, to size the batches."""
        return n_pairs(self.n_labels_)

    def _in_batches(self, method: Callable[[Any], Array], X: Any) -> Array:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        X = self._features(X, reset=False)
        parts = batches(n_rows(X), self._row_cells())
        if len(parts) <= 1:
            return method(X)
        return np.concatenate([method(_safe_indexing(X, rows)) for rows in parts])
