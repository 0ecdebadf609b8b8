"""Options that give each voter a value by name: weights, and the directions of scores."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rankwise._errors import InputError
from rankwise._types import Floats, Label
from rankwise.io.account import LISTED, Tally, listing
from rankwise.io.options import Options

BY_NAME = {"weights": "weight", "higher_is_better": "direction"}


def by_name(asked: Mapping[Any, Any], voters: Sequence[Label], option: str, tally: Tally) -> Floats:
    """Each voter's value, or NaN. A name overrides a pattern, a pattern earlier ones, and any ``*``."""
    from rankwise.io.table.columns import matching

    position = {voter: index for index, voter in enumerate(dict.fromkeys(voters))}
    names, values = list(map(str, position)), np.full(len(position), np.nan)
    for name in sorted(asked, key=lambda name: (name != "*", "*" not in str(name))):
        found = [position[name]] if name in position else matching(names, str(name))
        values[found] = asked[name]
        if found:
            tally.matched.add((option, name))
    tally.voter_names = tally.voter_names or names[: LISTED + 1]
    return values[[position[voter] for voter in voters]]


def weights_of(
    asked: Mapping[Any, float], voters: Sequence[Label], given: Floats | None, tally: Tally
) -> Floats:
    """The voters' weights by name, times any that a column gave."""
    values = by_name(asked, voters, "weights", tally)
    if (missing := np.isnan(values)).any():
        names = listing(dict.fromkeys(voters[index] for index in np.flatnonzero(missing).tolist()))
        raise InputError(f'there is no weight for {names}; add them, or "*" for all others')
    # Rounding keeps a product of decimals a decimal, which is counted exactly.
    return values if given is None else np.array([float(f"{x:.15g}") for x in (values * given).tolist()])


def refuse_unknown_names(options: Options, tally: Tally) -> None:
    """A name that fitted no voter in any group or part is a slip."""
    for option, noun in BY_NAME.items():
        if isinstance(asked := getattr(options, option), Mapping):
            for name in asked:
                if name != "*" and (option, name) not in tally.matched:
                    some = listing(tally.voter_names[:LISTED]) + " or the others" * (
                        len(tally.voter_names) > LISTED
                    )
                    raise InputError(f"a {noun} is given for {listing([name])}, which is none of {some}")
