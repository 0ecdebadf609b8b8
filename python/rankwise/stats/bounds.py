"""What the consensus of N independent, complete ballots is worth (Propositions 5.9 and 5.14)."""

import math
from bisect import bisect_left

from rankwise._options import real, whole

MAX_VOTERS = 2**62


def _pairs(n_items: int) -> int:
    n = whole(n_items, "n_items", least=1, most=10**9)
    return n * (n - 1) // 2


def _voters(n_voters: int) -> int:
    return whole(n_voters, "n_voters", least=1, most=MAX_VOTERS)


def _chance(delta: float) -> float:
    if not 0 < real(delta, "delta", most=1) < 1:
        raise ValueError(f"delta must lie strictly between 0 and 1, not {delta}; 0.05 means 95% confidence")
    return float(delta)


def _wrong_majority(n_voters: int, noise_margin: float) -> float:
    """Bounds the chance that the sample does not give one pair its true, strict majority."""
    margin = real(noise_margin, "noise_margin", most=0.5)
    return 0.0 if margin == 0.5 else math.exp(_voters(n_voters) / 2 * math.log1p(-4 * margin**2))


def excess_risk_bound(
    n_items: int, n_voters: int, *, delta: float | None = None, noise_margin: float | None = None
) -> float:
    """Bound how much more risk the sample's Kemeny consensus has than the population's.

    Parameters
    ----------
    n_items, n_voters : int
    delta : float, optional
        The bound then holds with probability ``1 - delta``, by Proposition 5.9 (ii). Without it the bound
        is on the expected excess, by 5.9 (i).
    noise_margin : float, optional
        Assume that the population is transitive with this margin ``h``, and bound the expected excess by
        Proposition 5.14 (i).

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.stats.excess_risk_bound(10, 2500)
    0.9
    """
    pairs, voters = _pairs(n_items), _voters(n_voters)
    if noise_margin is not None:
        if delta is not None:
            raise TypeError("give delta or noise_margin, not both; recovery_probability relates the two")
        if real(noise_margin, "noise_margin", most=0.5) == 0:
            raise ValueError("noise_margin must be above 0; leave it out for the bound that assumes nothing")
        return pairs**2 / 2 * _wrong_majority(voters, noise_margin)
    if delta is None:
        return pairs / math.sqrt(voters)
    return pairs * math.sqrt(2 * (math.log(2 * pairs or 1) - math.log(_chance(delta))) / voters)


def recovery_probability(n_items: int, n_voters: int, noise_margin: float) -> float:
    """A lower bound on the chance that the sample's consensus is unique, and the population's own.

    This is Proposition 5.14 (ii), for a transitive population with the margin ``h``. Its constant is
    ``n(n - 1)/2``: the printed half of that fails for an even number of voters.

    Examples
    --------
    >>> import rankwise as rw
    >>> round(rw.stats.recovery_probability(10, 400, 0.1), 3)
    0.987
    """
    return max(0.0, 1 - _pairs(n_items) * _wrong_majority(_voters(n_voters), noise_margin))


def voters_needed(
    n_items: int,
    *,
    excess_risk: float | None = None,
    noise_margin: float | None = None,
    delta: float | None = None,
) -> int:
    """The fewest voters for which the bounds promise what is asked.

    Parameters
    ----------
    n_items : int
    excess_risk : float, optional
        The most that `excess_risk_bound` may be, with the same ``delta`` and ``noise_margin``.
    noise_margin : float, optional
        Without ``excess_risk``: `recovery_probability` must reach ``1 - delta``, by default 0.95.
    delta : float, optional

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.stats.voters_needed(10, excess_risk=0.9), rw.stats.voters_needed(10, noise_margin=0.1)
    (2500, 334)
    """

    def enough(voters: int) -> bool:
        if excess_risk is not None:
            bound = excess_risk_bound(n_items, voters, delta=delta, noise_margin=noise_margin)
            return bound <= real(excess_risk, "excess_risk")
        if noise_margin is None:
            raise TypeError("give excess_risk, noise_margin or both")
        failure = _pairs(n_items) * _wrong_majority(voters, noise_margin)
        return failure <= _chance(0.05 if delta is None else delta)

    if not enough(MAX_VOTERS):
        raise ValueError("no number of voters is enough; ask for a larger excess_risk or noise_margin")
    return bisect_left(range(1, MAX_VOTERS), True, key=enough) + 1
