"""Checks that the names read from cells could be items, whatever options were given.

``names="exact"`` is the user's word that they are.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from rankwise._errors import Cure, InputError, Option
from rankwise._types import Label
from rankwise.io import words
from rankwise.io.account import listing
from rankwise.io.options import Options
from rankwise.io.table.columns import as_choices
from rankwise.io.table.spelling import folded

MIN_ITEMS = 12
"""Fewer items than this may all occur once by design."""

MIN_USES = 1.15
"""With fewer mentions per item than this, nearly all occur once."""

REPEATED_SHARE = 0.2
"""A mark fills several choices of a ballot this often. Voters repeat a name far less."""

MAX_OVERVOTES = 20
"""More cells of joined names than this are not offered as marks."""

_JOINERS = r"\s*(?:[|\n;,/&+=>]| and | or )\s*"
_COUNTED = (
    r"(?P<count>\d+(?:\.\d+)?)\s*(?P<mark>[:*)\u00d7]|x |\. | )\s*(?P<name>.+)",
    r"(?P<name>.+?)\s*(?P<mark>[:*^\u00d7]| x)\s*(?P<count>\d+(?:\.\d+)?)",
)


def _exact() -> Cure:
    return Cure("if it is an item", names="exact")


def refuse_spellings(items: Iterable[Label], options: Options) -> None:
    """Two items may be one that was typed in two ways."""
    spelling: dict[str, str] = {}
    for item in items if options.names is None else ():
        if isinstance(item, str) and (other := spelling.setdefault(folded(item), item)) != item:
            raise InputError(
                f"{listing([other])} and {listing([item])} may be one item",
                Cure("to join such names", names="lower"),
                Cure("to keep them apart", names="exact"),
            )


def refuse_strangers(items: list[Label], mentions: int, options: Options) -> None:
    """Items that nearly all occur once are more likely ids, remarks or whole ballots."""
    if options.names != "exact" and len(items) >= MIN_ITEMS and mentions < MIN_USES * len(items):
        raise InputError(
            f"nearly all of its {len(items):,} items, such as {listing(items[:2])}, occur only "
            "once, so these "
            "cells hold no votes; check ",
            *(Option("layout"), ", ", Option("columns"), " and ", Option("separator")),
        )


def overvoted(names: list[str]) -> list[bool]:
    """Which names are several of the others, written in one cell as tabulators write an overvote."""
    known = set(names)
    return [
        ("|" in name or "\n" in name)
        and sum(part.strip() in known for part in re.split(r"[|\n]", name))
        > ("\n" not in name and " | " in name)
        for name in names
    ]


def _is_joined(name: str, uses: Mapping[str, int]) -> bool:
    """Fish & Chips may be an item beside Fish and Chips, but then it is not rarer than both."""
    parts = re.split(_JOINERS, name.strip("{}[]()"))
    known = [uses[part] for part in parts if part in uses and part != name]
    if len(parts) == 1:
        return bool(known) and name.count("{") != name.count("}")
    return len(known) > 1 and (len(parts) > 2 or min(known) > uses[name])


def _refuse_joined(uses: Mapping[str, int], options: Options, in_columns: bool) -> None:
    suspects = filter(re.compile(r"[|\n;,/&+=>{}]| and | or ").search, uses)
    if joined := [name for name in suspects if _is_joined(name, uses)]:
        problem = f"{listing(joined[:1])} is made of other items' names"
        if not in_columns or len(joined) > MAX_OVERVOTES or any(">" in name for name in joined):
            raise InputError(
                f"{problem}; write each ballot in one cell as in A > B = C, or each name in its own"
            )
        marks = [*as_choices(options.overvote_marks), *joined]  # type: ignore[arg-type]
        raise InputError(problem, Cure("if that is an overvote", overvote_marks=marks), _exact())


def _refuse_counted(uses: Mapping[str, int]) -> None:
    for pattern in map(re.compile, _COUNTED):
        found = list(filter(None, map(pattern.fullmatch, uses)))
        stems = Counter(match["name"] for match in found if match["mark"] != " ")
        odd = [match[0] for match in found if match["name"] in uses or stems[match["name"]] > 1]
        if len(odd) > 1:
            raise InputError(
                f"names such as {listing(odd[:2])} hold a number beside another item's name; give counts a "
                "column of their own and name it with ",
                Option("weight"),
                ", or write each line as in 5: A > B > C",
            )


def _refuse_marks(
    uses: Mapping[str, int], repeats: Mapping[str, int], last: set[str], options: Options
) -> None:
    digits = sum(name.lstrip("-").isdigit() for name in uses)
    all_uses, all_repeats = sum(uses.values()), sum(repeats.values())
    skips, overvotes = [], []
    for name, used in uses.items():
        code = re.fullmatch(r"0|-\d+", name) or (name.isdigit() and int(name) in words.CODES[1:])
        # A name that fills several choices, while no other does, pads the ballot.
        pads = (
            repeats[name] > max(1, REPEATED_SHARE * used)
            and all_repeats - repeats[name] <= (all_uses - used) / 1000
        )
        if re.fullmatch(words.MAYBE_OVERVOTE, name.lower()):
            overvotes.append(name)
        elif (
            re.fullmatch(words.MAYBE_SKIP, name.lower())
            or pads
            or (code and (2 * digits < len(uses) or name in last))
        ):
            skips.append(name)
    if marks := skips + overvotes:
        given = {"gap_marks": skips, "overvote_marks": overvotes}
        declared = {
            option: [*(getattr(options, option) or ()), *found] for option, found in given.items() if found
        }
        raise InputError(
            f"{listing(marks)} may be the file's own mark, and no item",
            Cure(f"if it means {'an overvote' if not skips else 'no choice'}", **declared),
            _exact(),
        )


def check_choices(
    uses: Mapping[str, int], repeats: Mapping[str, int], last: set[str], options: Options, in_columns: bool
) -> None:
    """Check the names on ballots, given how often each is used and repeated, and which only come last."""
    if options.names != "exact":
        _refuse_counted(uses)
        _refuse_joined(uses, options, in_columns)
        _refuse_marks(uses, repeats, last, options)
