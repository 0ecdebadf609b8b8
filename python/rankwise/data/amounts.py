"""Weights and counts as whole numbers of a small unit, so that sums and proofs are exact."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from rankwise._core import ballots
from rankwise._types import Array, Ints
from rankwise.data.arrays import numeric, place
from rankwise.data.labels import frozen

DECIMAL_DIGITS = 15
"""A float is read as a decimal if this many digits reproduce it, which is all that a float guarantees."""

SLACK = ballots.TOLERANCE / 2
"""The share of rounded weights that a search may leave open. The other half covers the rounding."""

SMALLEST = 1e-280
"""Amounts must reach this, and stay below its inverse, for their unit to be a normal float."""


class Amounts(NamedTuple):
    """Non-negative values, as ``units / scale``. Unless ``exact``, each was rounded to the nearest unit."""

    units: Ints
    scale: int | Fraction = 1
    exact: bool = True

    def value(self, units: int) -> int | float:
        """What a number of units is worth: an int for whole amounts, else the nearest float."""
        return units if self.scale == 1 and self.exact else float(units / self.scale)

    def values(self, units: Ints) -> Array:
        """The same for an array."""
        return units if self.scale == 1 and self.exact else units / float(self.scale)


def check_amounts(values: Array, name: str) -> float:
    """The largest value, after refusing any that is negative or not finite."""
    top = values.max(initial=0)
    if not (values.min(initial=0) >= 0 and top < math.inf):
        index = np.argwhere(~((values >= 0) & np.isfinite(values)))[0].tolist()
        raise ValueError(f"{place(index, name)} is {values[tuple(index)]}; it must be finite and at least 0")
    if top and not SMALLEST < float(top) < 1 / SMALLEST:
        raise ValueError(f"the largest of {name} is {top:g}; rescale them all to be nearer 1")
    return top.item()  # type: ignore[no-any-return]


def fits(units: Ints, top: float, max_total: int) -> bool:
    """Whether units of at most ``top`` stay within the limits on one count and on their sum."""
    if top > ballots.MAX_COUNT:
        return False
    return top * units.size <= max_total or (
        units.sum(dtype=np.float64) < 2 * max_total and int(units.sum()) <= max_total
    )


def to_amounts(values: Array, name: str, max_total: int) -> Amounts:
    """Whole and decimal values exactly; other real values on the finest binary grid that fits."""
    top = check_amounts(values, name)
    if values.dtype.kind != "f":
        units = np.ascontiguousarray(values, dtype=np.int64)
        if not fits(units, top, max_total):
            raise ValueError(
                f"{name} are too large to count exactly: each may be at most 2**53 and their sum "
                f"2**{max_total.bit_length() - 1}; divide them all by a common factor"
            )
        return Amounts(units)
    wide = np.ascontiguousarray(values, dtype=np.float64)
    flat, given = wide.ravel(), values.ravel()
    sample = slice(None, None, flat.size // 64 | 1)
    for scale in (10**digits for digits in range(DECIMAL_DIGITS + 1)):
        if top * scale > (ballots.MAX_COUNT if scale == 1 else 10**DECIMAL_DIGITS):
            break
        tried = (sample, slice(None))
        if all(
            ((np.rint(flat[part] * scale) / scale).astype(given.dtype) == given[part]).all() for part in tried
        ):
            units = on_grid(wide, scale)
            # Sums of decimals need spare bits to be read back from their floats.
            if fits(units, top * scale, max_total if scale == 1 else max_total // 8):
                return Amounts(units, scale)
            break
    return rounded(wide, max_total)


def binary_scale(share: float) -> Fraction:
    """The power of two that brings values, which take this share of their room, just under half."""
    return Fraction(2) ** (-math.frexp(share or 1.0)[1] - 1)


def on_grid(values: Array, scale: int | Fraction) -> Ints:
    return np.rint(values * float(scale)).astype(np.int64, order="C")


def slack(total: float) -> int:
    """The gap at which a search over rounded units of this total may stop."""
    return int(SLACK * total)


def rounded(values: Array, max_total: int) -> Amounts:
    """Checked real values on the finest binary grid that fits."""
    scale = binary_scale(
        max(float(values.sum()) / max_total, float(values.max(initial=0)) / ballots.MAX_COUNT)
    )
    return Amounts(on_grid(values, scale), scale, exact=False)


def to_weights(weights: Any, count: int, noun: str) -> tuple[Array, Amounts]:
    """One checked weight per ballot or comparison: a private copy as given, and in units."""
    values = numeric(weights, "weights")
    if values.shape != (count,):
        raise ValueError(
            f"weights has shape {values.shape} for {count:,} {noun}s; give one weight per {noun}"
        )
    amounts = to_amounts(values.copy(), "weights", ballots.MAX_COUNT)
    if not amounts.units.any():
        raise ValueError(f"every weight is 0; at least one {noun} must count")
    return frozen(amounts.values(amounts.units) if amounts.exact else values.astype(np.float64)), amounts
