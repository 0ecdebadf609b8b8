"""The linear and the Gaussian kernel of the Kemeny embedding, computed without building it."""

import math
import sys
from typing import Any

import numpy as np

from rankwise._options import real
from rankwise._types import Floats, Unranked
from rankwise.distances.compare import each_with_each, row_by_row
from rankwise.distances.rows import Rows, read_both


def _pairs(rows: Rows) -> int:
    return max(math.comb(rows.levels.shape[1], 2), 1)


def _shaped(gram: Floats, a: Rows, b: Rows) -> Any:
    return gram.item() if a.single and b.single else gram


def kendall_kernel(
    a: Any, b: Any = None, *, unranked: Unranked | None = None, n_jobs: int | None = None
) -> Any:
    """Concordant less discordant pairs, as a share of all pairs: Kendall's tau, if there are no ties.

    It is positive semi-definite, with ties and unranked items too. Pass it as ``kernel=`` to scikit-learn.

    Parameters
    ----------
    a, b, unranked, n_jobs
        As in `rankwise.distances.matrix`.

    Returns
    -------
    float64 array of shape (n_a, n_b), or a float for two single rankings

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.embeddings.kendall_kernel([[1, 2, 3], [3, 2, 1]]).tolist()
    [[1.0, -1.0], [-1.0, 1.0]]
    """
    left, right = read_both(a, a if b is None else b, unranked)
    gram = each_with_each(left, right, "agreement", n_jobs)
    gram /= _pairs(left)
    return _shaped(gram, left, right)


def mallows_kernel(
    a: Any,
    b: Any = None,
    *,
    gamma: float | None = None,
    unranked: Unranked | None = None,
    n_jobs: int | None = None,
) -> Any:
    """``exp(-gamma * d)``, where ``d`` is the Kendall distance.

    A pair that just one ranking orders adds 1/4 to ``d``, which keeps the kernel positive semi-definite with
    ties and unranked items. Pass it as ``kernel=`` to scikit-learn, with `functools.partial` for ``gamma``.

    Parameters
    ----------
    a, b, unranked, n_jobs
        As in `rankwise.distances.matrix`.
    gamma : float, optional
        By default, one over the number of pairs of items.

    Returns
    -------
    float64 array of shape (n_a, n_b), or a float for two single rankings

    Examples
    --------
    >>> import rankwise as rw
    >>> round(rw.embeddings.mallows_kernel([1, 2, 3], [2, 1, 3], gamma=1), 4)
    0.3679
    """
    left, right = read_both(a, a if b is None else b, unranked)
    rate = 1 / _pairs(left) if gamma is None else real(gamma, "gamma", most=math.sqrt(sys.float_info.max))
    gram = each_with_each(left, right, "agreement", n_jobs)
    gram -= row_by_row(left, left, "agreement", n_jobs)[:, None] / 2
    gram -= row_by_row(right, right, "agreement", n_jobs) / 2
    gram *= rate / 2
    return _shaped(np.exp(gram, out=gram), left, right)
