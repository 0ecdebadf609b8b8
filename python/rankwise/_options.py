"""Checks of the options that many functions take."""

import math
import numbers
from collections.abc import Collection
from importlib import import_module
from types import ModuleType

import numpy as np

from rankwise._errors import InputError, InputTypeError, Option
from rankwise._types import RandomState


def whole(value: object, name: str, *, least: int | None = 0, most: int | None = None) -> int:
    """``value`` as an int within the given limits."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise InputTypeError(Option(name, bare=True), f" must be a whole number, not {value!r}")
    if least is not None and value < least:
        raise InputError(Option(name, bare=True), f" must be at least {least:,}, not {value}")
    if most is not None and value > most:
        raise InputError(Option(name, bare=True), f" must be at most {most:,}, not {value}")
    return int(value)


def real(value: object, name: str, *, least: float = 0, most: float = math.inf) -> float:
    """``value`` as a float within the given limits, which NaN never is."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise InputTypeError(Option(name, bare=True), f" must be a number, not {value!r}")
    if isinstance(value, int) and value.bit_length() > 1000:
        raise InputError(Option(name, bare=True), " is too large to be held as a float")
    if not least <= float(value) <= most:
        limits = f"at least {least:g}" if most == math.inf else f"between {least:g} and {most:g}"
        raise InputError(Option(name, bare=True), f" must be {limits}, not {value}")
    return float(value)


def one_of(value: object, name: str, choices: Collection[str]) -> str:
    """``value`` if it is one of the choices."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(
            Option(name, bare=True), f" must be one of {', '.join(map(repr, choices))}, not {value!r}"
        )
    return value


def seed_of(random_state: RandomState) -> int:
    """A 64-bit seed for the core or for ``numpy.random.default_rng``. ``None`` gives a fresh one."""
    if random_state is None:
        random_state = np.random.default_rng()
    if isinstance(random_state, int) or not hasattr(random_state, "bytes"):
        return whole(random_state, "random_state", most=2**64 - 1)
    return int.from_bytes(random_state.bytes(8), "little")


def optional_module(name: str, extra: str | None = None) -> ModuleType:
    """Import a library that is not required, or say how to install it: by our extra, or else by its name."""
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        cure = (
            f'comes with the extra rankwise[{extra}]; in a checkout, run: pip install ".[{extra}]"'
            if extra
            else f"is not installed; run: pip install {name}"
        )
        raise ModuleNotFoundError(
            f"this feature needs {error.name}, which {cure}", name=error.name
        ) from error


def check_confidence(confidence: float) -> float:
    if real(confidence, "confidence", most=1) == 0:
        raise InputError(Option("confidence", bare=True), " must be above 0; 0.95 gives 95% intervals")
    return float(confidence)
