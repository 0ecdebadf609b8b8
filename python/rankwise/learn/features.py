"""Features that may be categorical or missing."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from rankwise._types import Array, Floats, Label
from rankwise.data.arrays import frame_of, is_frame
from rankwise.data.labels import as_list, is_blank, sort_labels
from rankwise.learn.base import checked
from rankwise.learn.stored import Stored

MAX_INDICATORS = 64
"""`Standardizer` gives a column to this many of a feature's commonest categories."""

UNSEEN = -1
"""The code of a category that the training set lacked."""

_NUMBERS: dict[str, Any] = {"dtype": np.float64, "order": "C", "ensure_all_finite": "allow-nan"}


def read_features(estimator: Any, X: Any, *, reset: bool) -> Floats:
    """``X`` as numbers, with NaN where missing. Categories are numbered as in ``estimator.categories_``."""
    chosen = estimator.categorical_features
    plain = chosen is None and not is_frame(X) if reset else not estimator.categories_
    if not plain:
        columns = _columns(X)
        validate_data(estimator, X, reset=reset, skip_check_array=True)
        if reset:
            estimator.categories_ = {
                feature: sort_labels(value for value in set(columns[feature].tolist()) if not is_blank(value))
                for feature in _categorical(chosen, X, len(columns))
            }
        if estimator.categories_:
            for feature, categories in estimator.categories_.items():
                columns[feature] = _codes(columns[feature], categories)
            return np.asarray(check_array(np.column_stack(columns), input_name="X", **_NUMBERS))
    elif reset:
        estimator.categories_ = {}
    numbers: Floats = np.require(checked(estimator, X, reset=reset, **_NUMBERS), requirements="A")
    return numbers


def _columns(X: Any) -> list[Array]:
    if is_frame(X):
        return [column.to_numpy() for column in frame_of(X, "X").iter_columns()]
    return list(check_array(X, dtype=object if isinstance(X, list) else None, ensure_all_finite=False).T)


def _categorical(chosen: Any, X: Any, n_features: int) -> list[int]:
    names = frame_of(X, "X").columns if is_frame(X) else []
    if chosen is None:
        import narwhals as nw

        kinds = (nw.Categorical, nw.Enum, nw.String)
        return [
            place for place, kind in enumerate(frame_of(X, "X").schema.dtypes()) if isinstance(kind, kinds)
        ]
    entries = as_list(chosen, "categorical_features")
    if len(entries) == n_features and all(isinstance(entry, bool) for entry in entries):
        return [place for place, entry in enumerate(entries) if entry]
    for entry in entries:
        if not (entry in names if isinstance(entry, str) else type(entry) is int and 0 <= entry < n_features):
            raise ValueError(
                f"categorical_features holds {entry!r}, which is not a column of X; give names, positions "
                f"below {n_features}, or one flag per column"
            )
    return sorted({names.index(entry) if isinstance(entry, str) else entry for entry in entries})


def _codes(column: Array, categories: Sequence[Label]) -> Floats:
    codes: dict[Label, float] = {category: code for code, category in enumerate(categories)}
    values = column.tolist()
    codes |= {value: np.nan if is_blank(value) else UNSEEN for value in set(values).difference(codes)}
    return np.array([codes[value] for value in values], dtype=np.float64)


def mean_and_scale(X: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and standard deviation. A constant column gets an infinite scale, which mutes it."""
    size = np.abs(X).max(axis=0).clip(np.finfo(float).tiny)
    shrunk = X / size
    mean = np.average(shrunk, axis=0, weights=weights)
    spread = np.sqrt(np.average((shrunk - mean) ** 2, axis=0, weights=weights))
    return mean * size, np.where((np.ptp(shrunk, axis=0) > 0) & (spread > 0), spread * size, np.inf)


class Standardizer(TransformerMixin, Stored, auto_wrap_output_keys=None):  # type: ignore[misc, call-arg]
    """Prepares mixed features for a model that measures distances.

    Numbers are standardised, and a missing one takes the mean. A categorical feature becomes one indicator
    for each of its 64 commonest categories.

    Parameters
    ----------
    categorical_features : list of names, positions or flags, optional
        As in `DecisionTreeRanker`.

    Examples
    --------
    >>> from rankwise.learn import Standardizer
    >>> Standardizer(categorical_features=[1]).fit_transform([[0, "a"], [30, "b"]]).tolist()
    [[-1.0, 1.0, 0.0], [1.0, 0.0, 1.0]]
    """

    categories_: dict[int, tuple[Label, ...]]

    def __init__(self, *, categorical_features: Any = None) -> None:
        self.categorical_features = categorical_features

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the means, the scales and the categories."""
        X = read_features(self, X, reset=True)
        numbers = np.delete(X, list(self.categories_), axis=1)
        missing = np.isnan(numbers)
        means = np.nansum(numbers / (~missing).sum(axis=0).clip(1), axis=0)
        # Rounding must not make a constant column vary.
        means = np.fmin(np.fmax(means, np.fmin.reduce(numbers)), np.fmax.reduce(numbers))
        filled = np.nan_to_num(np.where(missing, means, numbers))
        self.mean_, self.scale_ = mean_and_scale(filled, np.ones(len(X)))
        self.indicators_ = {}
        for feature in self.categories_:
            codes, counts = np.unique(X[X[:, feature] >= 0, feature], return_counts=True)
            self.indicators_[feature] = np.sort(codes[np.argsort(-counts, kind="stable")[:MAX_INDICATORS]])
        return self

    def transform(self, X: Any) -> Floats:
        """The numbers, then the indicators."""
        check_is_fitted(self)
        X = read_features(self, X, reset=False)
        numbers = np.nan_to_num((np.delete(X, list(self.categories_), axis=1) - self.mean_) / self.scale_)
        return np.hstack(
            [numbers, *(X[:, [feature]] == codes for feature, codes in self.indicators_.items())]
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
