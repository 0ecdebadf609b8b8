"""Advice must work: an error's cures are tried on the table before they are offered."""

from collections.abc import Callable
from typing import Any

from rankwise._errors import InputError, within

MAX_TRIES = 24
"""Readings that one error may cost."""

MAX_DEPTH = 4
"""How many errors ahead the advice looks."""


def rehearse(error: InputError, attempt: Callable[[dict[str, Any]], object]) -> InputError:
    """The error without the cures that lead nowhere, and with the further options that the others need."""
    tries = iter(range(MAX_TRIES))

    def follow(error: InputError, given: dict[str, Any], depth: int) -> InputError:
        for cure in error.choices:
            # What a gap means is asked last, and either answer reads.
            if depth < MAX_DEPTH and set(cure.options) != {"unranked"} and next(tries, None) is not None:
                try:
                    attempt(given | cure.options)
                except ValueError as later:
                    cure.then = follow(within("", later), given | cure.options, depth + 1)
        working = [cure for cure in error.choices if cure.then is None or cure.then.cures]
        return InputError(*error.problem, *(working or error.choices))

    return follow(error, {}, 0)
