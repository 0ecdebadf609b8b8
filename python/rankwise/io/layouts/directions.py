"""Which way each voter's scores point: as given by name, else as its header states, else as given for all."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from rankwise._errors import Cure, InputError
from rankwise._types import Array, Label
from rankwise.io import words
from rankwise.io.account import Tally, listing
from rankwise.io.options import Options
from rankwise.io.voters import by_name

MAX_READ_NAMES = 4000
"""More voters than this are people or samples, whose names say nothing of their direction."""


def direction_cures(**more: object) -> tuple[Cure, Cure]:
    return Cure(**more, higher_is_better=True), Cure(**more, higher_is_better=False)


def stated(name: object) -> float:
    """1 if a name says that higher is better, 0 if lower, and else NaN."""
    if not isinstance(name, str) or (name.isascii() and "etter" not in name and "arrow" not in name):
        return np.nan
    return 0 if re.search(words.SAYS_LOWER, name) else 1 if re.search(words.SAYS_HIGHER, name) else np.nan


def _refuse_doubtful(names: list[str]) -> None:
    """One word for all scores seldom means the latency among them too."""
    if names:
        raise InputError(
            f"lower is usually better for {listing(names)}",
            Cure("if so", higher_is_better={"*": True, **dict.fromkeys(names, False)}),
            Cure(
                "if higher is better even there", higher_is_better={"*": True, **dict.fromkeys(names, True)}
            ),
        )


def directions(options: Options, voters: Sequence[Label], tally: Tally, measure: str = "") -> Array:
    """For each voter, whether higher is better. ``measure`` is what all the scores are called."""
    asked = options.higher_is_better
    named = asked if isinstance(asked, Mapping) else {} if asked is None else {"*": asked}
    read = list(voters) if len(voters) <= MAX_READ_NAMES else []
    flags = np.array(list(map(stated, read)), dtype=np.float64) if read else np.full(len(voters), np.nan)
    if not (unstated := np.isnan(flags)).all():
        tally.say("where a name says which way its scores point, that is followed")
    if asked is True and stated(measure) != 1:
        if stated(measure) == 0 or words.says(measure, words.LOWER_IS_BETTER):
            raise InputError(
                f"lower is usually better for {listing([measure])}",
                Cure("if so", higher_is_better=False),
                Cure("if not", higher_is_better={"*": True}),
            )
        open_names = (read[index] for index in np.flatnonzero(unstated[: len(read)]).tolist())
        _refuse_doubtful(
            [name for name in open_names if isinstance(name, str) and words.says(name, words.LOWER_IS_BETTER)]
        )
    flags[unstated] = named.get("*", stated(measure))
    if some := {name: flag for name, flag in named.items() if name != "*"}:
        flags = np.where(np.isnan(given := by_name(some, voters, "higher_is_better", tally)), flags, given)
    if np.isnan(flags).all() and not named:
        raise InputError("say which way the scores point", *direction_cures())
    if (missing := np.isnan(flags)).any():
        raise InputError(
            "there is no direction for "
            f"{listing(voters[index] for index in np.flatnonzero(missing).tolist())}",
            *(Cure(higher_is_better={"*": flag, **named} if named else flag) for flag in (True, False)),
        )
    return np.asarray(flags == 1)
