"""What the bootstrap draws from: voters, weighted ballots or single comparisons."""

from typing import Literal, NamedTuple

import numpy as np

from rankwise._core import ballots
from rankwise._core import bootstrap as core
from rankwise._core.ballots import TOLERANCE
from rankwise._errors import Cure, InputError, InputTypeError
from rankwise._job import Run
from rankwise._types import Array, Ints
from rankwise.data.counts import check_pair_count
from rankwise.data.inputs import Data, as_pairwise
from rankwise.data.pairwise import Pairwise
from rankwise.data.rankings import Rankings, ballots_of
from rankwise.data.storage import Lists

Unit = Literal["voter", "ballot", "comparison"]

LEAST_GRID = 2**20
"""Weights that must be rounded keep at least this many steps below the largest."""


class Urn(NamedTuple):
    """Units of several kinds, as the core takes them."""

    kinds: Array | Lists
    """One ballot per kind, in either stored form."""
    sizes: Ints
    """How many units there are of each kind."""
    weights: Ints | None
    """What one draw of each kind weighs, if not 1."""
    n_items: int
    last: bool
    tolerance: float = 0.0


def _of_comparisons(pairs: Pairwise) -> Urn:
    if pairs.wins.dtype.kind != "i" or pairs.ties.dtype.kind != "i":
        raise ValueError(
            "only whole counts can be resampled as comparisons; for weighted battles, build a Rankings of "
            'two-item ballots with weights= and unranked="unknown"'
        )
    sides = np.argwhere(pairs.wins)
    # A win is a ballot of two items. All the draws are one empty ballot, as they add to no wins.
    sizes = np.trim_zeros(np.append(pairs.wins[pairs.wins > 0], pairs.ties.sum() // 2))
    if not 0 < int(sizes.sum()) <= ballots.MAX_COUNT:
        raise ValueError(f"there are {sizes.sum():,} comparisons; resampling needs between 1 and 2**53")
    offsets = 2 * np.arange(len(sizes) + 1, dtype=np.int64).clip(max=len(sides))
    kinds = Lists(
        offsets, sides.astype(np.uint32).ravel(), np.tile(np.arange(2, dtype=np.uint32), len(sides))
    )
    return Urn(kinds, sizes, None, pairs.n_items, False)


def _of_ballots(votes: Rankings, rows: Ints, sizes: Ints, units: Ints | None) -> Urn:
    own, n, last = votes[rows], votes.n_items, not ballots_of(votes).has_unknowns
    kinds = ballots_of(own).compact
    longest = int(ballots_of(own).sizes.max())
    most_pairs = longest * (n if last else longest) - longest * (longest + 1) // 2
    # The most that one draw may weigh, if every draw of a resample could be that one.
    room = min(ballots.MAX_COUNT, ballots.MAX_TOTAL // max(most_pairs, 1)) // int(sizes.sum())
    if units is not None:
        units = units // np.gcd.reduce(units)
    if (1 if units is None else units.max()) <= room:
        return Urn(kinds, sizes, units, n, last, 0.0 if votes.pairwise().exact else TOLERANCE / 2)
    if units is None or room < LEAST_GRID:
        raise ValueError(
            "there are too many voters to count a resample exactly; resample a random part of them"
        )
    return Urn(kinds, sizes, (units * (room / units.max())).astype(np.int64), n, last, TOLERANCE / 2)


def urn_of(data: Data, resample: str | None, run: Run) -> tuple[Unit, Urn]:
    if not isinstance(data, Rankings):
        pairs = as_pairwise(data)
        if resample == "comparisons":
            return "comparison", _of_comparisons(pairs)
        raise InputTypeError(
            "pairwise counts do not say which comparisons came from one voter, as the ballots would",
            Cure("if each comparison was made independently, as in a log of battles", resample="comparisons"),
        )
    if resample == "comparisons":
        raise ValueError(
            "the pairs of one ballot are not independent, so ballots are drawn whole; leave resample unset"
        )
    check_pair_count(data.n_items)
    whole, profile = data.weights.dtype.kind == "i", ballots_of(data).profile
    if resample == "voters" and not whole:
        raise InputError("weights that are not whole count no voters", Cure(resample="ballots"))
    if profile.units is None or (whole and resample != "ballots"):
        return "voter", _of_ballots(data, *core.distinct(profile, run.job()), None)
    rows = np.flatnonzero(profile.units)
    return "ballot", _of_ballots(data, rows, np.ones(len(rows), dtype=np.int64), profile.units[rows])
