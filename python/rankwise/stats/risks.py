"""The risk of an order, and the two dispersions of the voters (thesis, 5.2.2)."""

import numpy as np

from rankwise._types import Floats, OrderLike
from rankwise.consensus.kemeny import kemeny
from rankwise.data.inputs import Data, as_pairwise
from rankwise.data.labels import positions
from rankwise.data.pairwise import Pairwise
from rankwise.data.rankings import Rankings


def _compared(pairs: Pairwise) -> Floats:
    return np.asarray(pairs.wins + pairs.wins.T + pairs.ties, dtype=np.float64)


def _shares(pairs: Pairwise, counts: Floats) -> Floats:
    compared = _compared(pairs)
    return np.divide(counts, compared, out=compared, where=compared > 0)


def _voters(data: Data) -> float:
    if isinstance(data, Rankings):
        return data.n_voters
    compared = _compared(as_pairwise(data))
    np.fill_diagonal(compared, most := compared.max() or 1.0)
    if compared.min() < most * (1 - 1e-9):
        raise ValueError(
            "the pairs were not all compared equally often, so the number of voters is unknown; "
            "pass the ballots, or rankwise.stats.per_pair(data) to let every pair count the same"
        )
    return float(most)


def risk(data: Data, order: OrderLike) -> float:
    """The mean number of pairs on which a voter goes against ``order`` (5.3): its cost per voter.

    A pair that a voter ties, or says nothing about, is no disagreement.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([["a", "b", "c"], ["b", "c", "a"]], weights=[3, 2])
    >>> rw.stats.risk(votes, ["a", "b", "c"])
    0.8
    """
    return as_pairwise(data).cost(order) / _voters(data)


def dispersion(data: Data, *, n_jobs: int | None = None) -> float:
    """``L*``, the least risk of any order. It takes an exact search, as `rankwise.kemeny` does.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.stats.dispersion(rw.Rankings.from_orders([["a", "b"], ["b", "a"]], weights=[3, 1]))
    0.25
    """
    voters = _voters(data)
    return kemeny(data, n_jobs=n_jobs).cost / voters


def gamma(data: Data, *, unbiased: bool = True) -> float:
    """``γ``, half the mean number of pairs on which two voters disagree (5.5). It needs no search.

    Each pair is estimated from the voters who compared it.

    Parameters
    ----------
    data : Rankings or Pairwise
    unbiased : bool
        Compare distinct voters only (5.6). Whole weights count voters; with other weights each ballot is one
        voter. False gives the sum of ``p * (1 - p)``, for which ``γ <= L* <= 2γ`` on complete ballots.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([["a", "b"], ["b", "a"]])
    >>> rw.stats.gamma(votes), rw.stats.gamma(votes, unbiased=False)
    (0.5, 0.25)
    """
    pairs = as_pairwise(data)
    if not isinstance(unbiased, bool | np.bool_):
        raise TypeError(f"unbiased must be True or False, not {unbiased!r}")
    shares = _shares(pairs, pairs.wins)
    disagreement = shares * shares.T
    if not unbiased or pairs.n_items == 1:
        return float(disagreement.sum() / 2)
    # The chance that two draws among a pair's voters are the same voter.
    if isinstance(data, Rankings) and data.weights.dtype.kind == "f":
        top = float(data.weights.max())
        squares = _compared(data.with_weights((data.weights / top) ** 2).pairwise())
        same = _shares(pairs, _shares(pairs, squares * top) * top)
    elif pairs.wins.dtype.kind == pairs.ties.dtype.kind == "i":
        same = _shares(pairs, np.ones(shares.shape))
    else:
        raise ValueError("counts that are not whole give no number of voters; pass unbiased=False")
    if not (seen_twice := (same > 0) & (same < 1 - 1e-12)).any():
        raise ValueError("no pair was compared by two voters; pass unbiased=False, or more ballots")
    return float((disagreement[seen_twice] / (1 - same[seen_twice])).sum() / 2)


def per_pair(data: Data) -> Pairwise:
    """The counts as shares of each pair's comparisons, so that every pair weighs the same (Remark 5.2).

    Use it when some pairs were compared much more often than others: ``rankwise.kemeny(per_pair(data))``
    minimises `per_pair_risk`. A pair that was never compared counts for nothing.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.stats.per_pair(rw.Pairwise([[0, 30], [10, 0]])).wins.tolist()
    [[0.0, 0.75], [0.25, 0.0]]
    """
    pairs = as_pairwise(data)
    return Pairwise(_shares(pairs, pairs.wins), ties=_shares(pairs, pairs.ties), items=pairs.items)


def per_pair_risk(data: Data, order: OrderLike) -> float:
    """The sum over pairs of the share of their comparisons that go against ``order`` (Remark 5.2).

    It equals `risk` when every voter compares every pair.

    Examples
    --------
    >>> import rankwise as rw
    >>> battles = rw.Pairwise.from_comparisons(["a", "a", "b", "c"], ["b", "b", "c", "b"])
    >>> rw.stats.per_pair_risk(battles, ["a", "b", "c"])
    0.5
    """
    pairs = as_pairwise(data)
    places = positions(order, pairs.items)
    return float(np.tril(_shares(pairs, pairs.wins)[np.ix_(places, places)]).sum())
