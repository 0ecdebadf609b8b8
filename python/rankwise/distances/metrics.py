"""The distances and the correlation coefficients."""

from typing import Any

from rankwise._options import one_of, real
from rankwise._types import Floats, Unranked
from rankwise.distances.compare import each_with_each, row_by_row
from rankwise.distances.rows import read_both

METRICS = ("kendall", "footrule", "spearman", "hamming", "cayley", "ulam", "max_difference", "tau", "tau_x")
"""The names that `matrix` takes."""


def _measure(
    a: Any, b: Any, metric: str, unranked: Unranked | None, n_jobs: int | None, penalty: float = 0.5
) -> Any:
    left, right = read_both(a, b, unranked)
    values = row_by_row(left, right, metric, n_jobs, penalty)
    return values.item() if left.single and right.single else values


def kendall(
    a: Any, b: Any, *, penalty: float = 0.5, unranked: Unranked | None = None, n_jobs: int | None = None
) -> Any:
    """The number of pairs of items that two rankings order differently.

    Parameters
    ----------
    a, b : ranks of shape (n_items,) or (n_rankings, n_items)
        Lower is better, with any base, gaps and ties; NaN is unranked. Batches are compared row by row, and
        one ranking is compared with every row. Two sides with labels (`Rankings`, frames, series, dicts,
        results) are matched by label.
    penalty : float between 0 and 1
        What a pair costs if just one of the rankings ties it (Fagin's p). From 0.5 up, this is a metric.
    unranked : {"last", "unknown"}, optional
        Whether unranked items tie for the last place, or are left out of both rankings. Needed only if there
        are any; a `Rankings` brings its own.
    n_jobs : int, optional
        Threads; all cores by default.

    Returns
    -------
    float, or array of shape (n_rankings,)

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.distances.kendall([1, 2, 3], [[1, 3, 2], [3, 2, 1], [1, 1, 2]]).tolist()
    [1.0, 3.0, 0.5]
    """
    return _measure(a, b, "kendall", unranked, n_jobs, real(penalty, "penalty", most=1))


def footrule(a: Any, b: Any, *, unranked: Unranked | None = None, n_jobs: int | None = None) -> Any:
    """Spearman's footrule: the sum of the distances that the items move.

    Tied items take the mean of their places. Arguments and shapes are as in `kendall`.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.distances.footrule([1, 2, 3], [3, 1, 2])
    4.0
    """
    return _measure(a, b, "footrule", unranked, n_jobs)


def spearman(a: Any, b: Any, *, unranked: Unranked | None = None, n_jobs: int | None = None) -> Any:
    """Spearman's distance: the root of the summed squares of the distances that the items move.

    Tied items take the mean of their places. Arguments and shapes are as in `kendall`.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.distances.spearman([1, 2, 3, 4], [2, 1, 4, 3])
    2.0
    """
    return _measure(a, b, "spearman", unranked, n_jobs)


def hamming(a: Any, b: Any, *, unranked: Unranked | None = None, n_jobs: int | None = None) -> Any:
    """The number of items whose place differs.

    Tied items take the mean of their places. Arguments and shapes are as in `kendall`.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.distances.hamming([1, 2, 3], [3, 2, 1])
    2.0
    """
    return _measure(a, b, "hamming", unranked, n_jobs)


def max_difference(a: Any, b: Any, *, unranked: Unranked | None = None, n_jobs: int | None = None) -> Any:
    """The furthest that any item moves.

    Tied items take the mean of their places. Arguments and shapes are as in `kendall`.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.distances.max_difference([1, 2, 3], [3, 1, 2])
    2.0
    """
    return _measure(a, b, "max_difference", unranked, n_jobs)


def cayley(a: Any, b: Any, *, unranked: Unranked | None = None, n_jobs: int | None = None) -> Any:
    """The fewest swaps of any two items that turn one ranking into the other.

    Ties are refused. Arguments and shapes are as in `kendall`.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.distances.cayley([1, 2, 3, 4], [4, 2, 3, 1])
    1.0
    """
    return _measure(a, b, "cayley", unranked, n_jobs)


def ulam(a: Any, b: Any, *, unranked: Unranked | None = None, n_jobs: int | None = None) -> Any:
    """The fewest moves of one item to another place that turn one ranking into the other.

    Ties are refused. Arguments and shapes are as in `kendall`.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.distances.ulam([1, 2, 3, 4], [4, 1, 2, 3])
    1.0
    """
    return _measure(a, b, "ulam", unranked, n_jobs)


def tau(a: Any, b: Any, *, unranked: Unranked | None = None, n_jobs: int | None = None) -> Any:
    """Kendall's correlation, from -1 to 1. With ties it is tau-b, as in SciPy.

    It is NaN if a ranking orders no pair. Arguments and shapes are as in `kendall`.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.distances.tau([1, 2, 3, 4, 5], [2, 1, 3, 4, 5])
    0.8
    """
    return _measure(a, b, "tau", unranked, n_jobs)


def tau_x(a: Any, b: Any, *, unranked: Unranked | None = None, n_jobs: int | None = None) -> Any:
    """Emond and Mason's correlation, in which a pair that both rankings tie counts as agreement.

    Without ties it equals `tau`. It is NaN for a single item. Arguments and shapes are as in `kendall`.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.distances.tau_x([1, 1, 1], [1, 1, 1])
    1.0
    """
    return _measure(a, b, "tau_x", unranked, n_jobs)


def matrix(
    a: Any,
    b: Any = None,
    *,
    metric: str = "kendall",
    penalty: float | None = None,
    unranked: Unranked | None = None,
    n_jobs: int | None = None,
) -> Floats:
    """Compare each ranking of ``a`` with each ranking of ``b``.

    Parameters
    ----------
    a : ranks of shape (n_a, n_items)
    b : ranks of shape (n_b, n_items), optional
        By default ``a``. On either side, one ranking is a batch of one.
    metric : str
        The name of any distance or coefficient of this module.
    penalty, unranked, n_jobs
        As in `kendall`. Only that metric takes a penalty.

    Returns
    -------
    float64 array of shape (n_a, n_b)

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.distances.matrix([[1, 2, 3], [3, 2, 1]], metric="footrule").tolist()
    [[0.0, 4.0], [4.0, 0.0]]
    """
    if one_of(metric, "metric", METRICS) != "kendall" and penalty is not None:
        raise ValueError(f"penalty applies only to the metric 'kendall'; leave it out for {metric!r}")
    penalty = 0.5 if penalty is None else real(penalty, "penalty", most=1)
    return each_with_each(*read_both(a, a if b is None else b, unranked), metric, n_jobs, penalty)
