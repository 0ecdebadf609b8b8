"""Mean agreement between true and predicted ranks, as functions and as scikit-learn scorers."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.metrics import make_scorer

from rankwise import distances
from rankwise._types import Floats
from rankwise.learn.targets import read_targets


def _mean(measure: Callable[..., Floats], y_true: Any, y_pred: Any, sample_weight: Any) -> float:
    """The weighted mean of ``measure`` over the rows whose truth compares two labels."""
    truth = read_targets(y_true, sample_weight)
    predicted = read_targets(y_pred, labels=truth.labels).ranks
    if len(predicted) != len(truth.ranks):
        raise ValueError(f"y_true has {len(truth.ranks):,} rows but y_pred has {len(predicted):,}")
    if len(lacking := np.argwhere(np.isnan(predicted) & ~np.isnan(truth.ranks))):
        raise ValueError(
            f"row {lacking[0, 0] + 1} of y_pred leaves out a label that y_true ranks; rank them all"
        )
    if not len(rows := truth.counted):
        raise ValueError("no row of y with a weight ranks two labels, so there is nothing to score")
    values = measure(truth.ranks[rows], predicted[rows], unranked="unknown")
    return float(np.average(np.nan_to_num(values), weights=truth.weights[rows]))


def tau_score(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """The mean Kendall tau, from -1 to 1.

    Each row is compared on the labels that ``y_true`` ranks, and skipped if they are fewer than two. With
    ties it is tau-b; a row in which either side ties everything counts as 0.

    Parameters
    ----------
    y_true, y_pred : ranks of shape (n_samples, n_labels), or Rankings
    sample_weight : array of shape (n_samples,), optional

    Examples
    --------
    >>> from rankwise.learn import tau_score
    >>> tau_score([[1, 2, 3], [1, 2, None]], [[1, 2, 3], [3, 2, 1]], sample_weight=[3, 1])
    0.5
    """
    return _mean(distances.tau, y_true, y_pred, sample_weight)


def tau_x_score(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """The mean tau-x, in which a tie on both sides is agreement. Arguments are as in `tau_score`.

    Examples
    --------
    >>> from rankwise.learn import tau_x_score
    >>> tau_x_score([[1, 1, 3]], [[1, 1, 3]])
    1.0
    """
    return _mean(distances.tau_x, y_true, y_pred, sample_weight)


def kendall_loss(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """The mean number of pairs in the wrong order. Arguments are as in `tau_score`.

    A pair that only one side ties counts a half.

    Examples
    --------
    >>> from rankwise.learn import kendall_loss
    >>> kendall_loss([[1, 2, 3]], [[3, 2, 1]])
    3.0
    """
    return _mean(distances.kendall, y_true, y_pred, sample_weight)


def hamming_loss(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """The mean number of labels in the wrong place. Arguments are as in `tau_score`.

    Examples
    --------
    >>> from rankwise.learn import hamming_loss
    >>> hamming_loss([[1, 2, 3]], [[3, 2, 1]])
    2.0
    """
    return _mean(distances.hamming, y_true, y_pred, sample_weight)


tau_scorer = make_scorer(tau_score)
"""`tau_score`, for ``scoring=``."""

tau_x_scorer = make_scorer(tau_x_score)
"""`tau_x_score`, for ``scoring=``."""

kendall_scorer = make_scorer(kendall_loss, greater_is_better=False)
"""The negative of `kendall_loss`, for ``scoring=``."""

hamming_scorer = make_scorer(hamming_loss, greater_is_better=False)
"""The negative of `hamming_loss`, for ``scoring=``."""
