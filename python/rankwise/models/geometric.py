"""The geometric law cut to ``0..choices - 1``: the stages that both Mallows models are made of."""

from collections.abc import Callable

import numpy as np

from rankwise._types import Array, Floats

NEARLY_UNIFORM = 1e-3
"""Below this ``rate * choices`` the closed form of the mean cancels, and its series is exact to 1e-15."""

LOG_RATES = (-40.0, 6.0)
"""The span of ``log(-log(phi))`` that a float can tell from ``phi = 1`` and that 2**61 swaps can call for."""

HALVINGS = 58


def log_normalizer(phi: Array | float, choices: Array) -> Floats:
    """``log(1 + phi + ... + phi**(choices - 1))``."""
    with np.errstate(divide="ignore", invalid="ignore"):
        log = np.log(phi)
        return np.asarray(np.log(np.where(log < 0, np.expm1(choices * log) / np.expm1(log), choices)))


def mean(rate: Array, choices: Array) -> Floats:
    """The expected value at ``phi = exp(-rate)``, for ``rate > 0``."""
    with np.errstate(over="ignore"):
        closed = 1 / np.expm1(rate) - choices / np.expm1(rate * choices)
    series = (choices - 1) / 2 - rate * (choices**2 - 1) / 12 + rate**3 * (choices**4 - 1) / 720
    return np.where(rate * choices < NEARLY_UNIFORM, series, closed)


def matching_phi(expected: Callable[[Array], Array], observed: Array) -> Floats:
    """For each observed value, the ``phi`` in [0, 1] whose rate has it as its ``expected`` value."""
    low, width = np.full(observed.shape, LOG_RATES[0]), LOG_RATES[1] - LOG_RATES[0]
    for _ in range(HALVINGS):
        width /= 2
        low += width * (expected(np.exp(low + width)) > observed)
    return np.where(observed > 0, np.exp(-np.exp(low)), 0.0)


def log_power(phi: Array | float, exponent: Array) -> Floats:
    """``log(phi**exponent)``, with ``0**0 = 1``."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(exponent > 0, exponent * np.log(phi), 0.0)
