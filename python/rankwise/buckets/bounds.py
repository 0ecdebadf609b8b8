"""The closed-form bounds on how far an empirical bucket order is from the best one (thesis, 6.3)."""

import math
import sys
from collections.abc import Iterable

from rankwise._options import real, whole
from rankwise.buckets.shape import check_shape, check_shapes, kappa, log_count
from rankwise.data.labels import as_list


def _voters(n_voters: int) -> int:
    return whole(n_voters, "n_voters", least=1, most=2**62)


def _positive(value: float, name: str, most: float) -> float:
    if (checked := real(value, name, most=most)) == 0:
        raise ValueError(f"{name} must be above 0 and at most {most:g}, not {value}")
    return checked


def rademacher_bound(shape: Iterable[int], n_voters: int) -> float:
    """``κ * sqrt(2 * log(2 * n_orders) / n_voters)``, which no Rademacher average of this shape exceeds.

    Examples
    --------
    >>> import rankwise as rw
    >>> round(rw.buckets.rademacher_bound((2, 3, 1), 2000), 4)
    0.7611
    """
    sizes, n = check_shape(shape), _voters(n_voters)
    return kappa(sizes) * math.sqrt(2 * (math.log(2) + log_count(sizes)) / n)


def excess_bound(
    shape: Iterable[int], n_voters: int, *, delta: float = 0.05, rademacher: float | None = None
) -> float:
    """Theorem 6.5: how much more `best` may truly distort than the best bucket order of its shape.

    Parameters
    ----------
    shape : list of int
    n_voters : int
    delta : float
        The bound holds with probability at least ``1 - delta``.
    rademacher : float, optional
        The expected Rademacher average; by default `rademacher_bound`, which always holds. The value that
        `rademacher` measures on one sample is an estimate of it.

    Examples
    --------
    >>> import rankwise as rw
    >>> round(rw.buckets.excess_bound((2, 3, 1), 2000), 3)
    3.647
    """
    sizes, n = check_shape(shape), _voters(n_voters)
    average = rademacher_bound(sizes, n) if rademacher is None else real(rademacher, "rademacher")
    return 4 * average + kappa(sizes) * math.sqrt(-2 * math.log(_positive(delta, "delta", 1)) / n)


def oracle_bound(
    shapes: Iterable[Iterable[int]],
    n_voters: int,
    *,
    distortions: Iterable[float],
    rademachers: Iterable[float] | None = None,
) -> float:
    """Theorem 6.8: a bound on the expected true distortion of what `select` chooses among ``shapes``.

    Parameters
    ----------
    shapes : list of shapes
    n_voters : int
    distortions : list of float
        The least true distortion of each shape.
    rademachers : list of float, optional
        The expected Rademacher average of each shape; by default `rademacher_bound`.

    Examples
    --------
    >>> import rankwise as rw
    >>> round(rw.buckets.oracle_bound([(1, 2), (2, 1)], 10_000, distortions=[0.5, 0.1]), 3)
    0.552
    """
    listed, n = as_list(shapes, "shapes"), _voters(n_voters)
    sizes = check_shapes(listed)
    least = [
        real(value, "each distortion", most=sys.float_info.max)
        for value in as_list(distortions, "distortions")
    ]
    if rademachers is None:
        rademachers = [rademacher_bound(shape, n) for shape in sizes]
    averages = [real(value, "each Rademacher average") for value in as_list(rademachers, "rademachers")]
    if not len(listed) == len(sizes) == len(least) == len(averages):
        raise ValueError("list each shape once, with one distortion and one Rademacher average for each")
    oracle = min(value + 2 * average for value, average in zip(least, averages, strict=True))
    return oracle + 5 * len(sizes) * math.comb(sum(sizes[0]), 2) * math.sqrt(math.pi / (2 * n))


def fast_rate_bound(shape: Iterable[int], n_voters: int, *, margin: float, delta: float = 0.05) -> float:
    """Theorem 6.10: the excess distortion of `best`, of order ``1 / n_voters``, when noise is low.

    The distribution must be strongly stochastically transitive. The constant doubles with each pair of
    items, so the bound says little beyond a few items, and is infinite once it overflows a float.

    Parameters
    ----------
    shape : list of int
    n_voters : int
    margin : float
        ``h`` in (6.18): every pairwise probability is at least this far from 1/2.
    delta : float
        The bound holds with probability at least ``1 - delta``.

    Examples
    --------
    >>> import rankwise as rw
    >>> round(rw.buckets.fast_rate_bound((1, 2), 100_000, margin=0.2), 4)
    0.0295
    """
    sizes, n = check_shape(shape), _voters(n_voters)
    rate = (log_count(sizes) - math.log(_positive(delta, "delta", 1))) / n
    factor = sum(sizes) ** 2 / _positive(margin, "margin", 0.5) * rate
    doublings = math.comb(sum(sizes), 2) + 1
    return factor * 2.0**doublings if doublings < 1024 else math.inf
