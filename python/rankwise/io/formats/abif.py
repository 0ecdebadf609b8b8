"""ABIF, the Aggregated Ballot Information Format: lines such as ``5: Ann > Bo = Cy``."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from rankwise._errors import InputError
from rankwise.data.inputs import Data
from rankwise.data.rankings import Rankings
from rankwise.io.account import Tally, listing
from rankwise.io.formats.base import Format, merged, of_ballots, one_line_names, whole_weights
from rankwise.io.options import Options
from rankwise.io.sources import Source

_NAME = r'\[[^\]]*\]|"[^"]*"|[^\s>=,/#:\["][^>=,/#:\["]*'
_DECLARATION = rf"=\s*({_NAME})\s*:\s*({_NAME})\s*(?:#.*)?"
_ENTRY = rf"\s*({_NAME})\s*(?:/\s*(-?\d+(?:\.\d+)?))?\s*([>=,]|(?:#.*|:\s*\{{.*)?$)"


def _bare(name: str) -> str:
    return (name[1:-1] if name[0] in '["' else name).strip()


def _ballot(text: str, number: int) -> list[list[str]]:
    """The names in each place. Commas leave the order to the ratings, as in ``Ann/5, Bo/3``."""
    entries, at, entry = [], 0, re.compile(_ENTRY)
    while text[at:].strip() and not text[at:].lstrip().startswith("#"):
        if not (found := entry.match(text, at)):
            raise InputError(
                f"line {number:,} has {listing([text[at:].strip()])}; write ballots as 5: A > B = C"
            )
        entries.append((_bare(found[1]), found[2], found[3]))
        at = found.end()
    if any(mark == "," for *_, mark in entries):
        if any(rating is None for _, rating, _ in entries):
            raise InputError(
                f"line {number:,} has commas but no ratings; write A > B for an order, or A/5, B/3"
            )
        rated = sorted((-float(rating), name) for name, rating, _ in entries)
        return [[name for _, name in tie] for _, tie in groupby(rated, key=lambda pair: pair[0])]
    places: list[list[str]] = [[]]
    for name, _, mark in entries:
        places[-1].append(name)
        places += [[]] * (mark == ">")
    return places


def _votes(source: Source, options: Options, tally: Tally) -> dict[Any, Data]:
    names: dict[str, str] = {}
    ballots = []
    for number, line in enumerate(map(str.strip, source.text().split("\n")), 1):
        if counted := re.match(r"(\d+(?:\.\d+)?)\s*[:*](.*)", line):
            ballots.append((float(counted[1]), _ballot(counted[2], number)))
        elif declared := re.fullmatch(_DECLARATION, line):
            names[_bare(declared[1])] = _bare(declared[2])
        elif declared := re.fullmatch(r"(\[[^\]]*\])\s*:\s*(\w+)\s*(?:#.*)?", line):
            names[declared[2]] = _bare(declared[1])
        elif line and line[0] not in "#{@":
            raise InputError(f"line {number:,} has no count; write ballots as 5: A > B = C")
    used = {names.get(name, name) for _, ballot in ballots for tie in ballot for name in tie}
    items = [*names.values(), *sorted(used.difference(names.values()))]
    position = {item: index for index, item in enumerate(items)}
    position |= {token: position[name] for token, name in names.items()}
    numbered: list[tuple[float, Sequence[Sequence[int]]]] = [
        (count, [[position[name] for name in tie] for tie in ballot]) for count, ballot in ballots
    ]
    return of_ballots(numbered, items, options, tally)


def _quoted(name: str) -> str:
    if not name or ("]" in name and '"' in name):
        raise InputError(f"ABIF cannot hold the name {listing([name])}; rename the item, or write CSV")
    return f'"{name}"' if "]" in name else f"[{name}]"


def _text(votes: Rankings, file_name: str) -> str:
    whole_weights(votes, "ABIF")
    names = one_line_names(votes)
    plain = all(re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) for name in names)
    tokens = names if plain else [f"c{number}" for number in range(1, len(names) + 1)]
    lines = [f"={token}:{_quoted(name)}\n" for token, name in zip(tokens, names, strict=True)]
    for ballot, count in merged(votes).items():
        lines.append(f"{count}:{'>'.join('='.join(tokens[item] for item in tie) for tie in ballot)}\n")
    return "".join(lines)


def _opens(text: str) -> bool:
    """Counted orders. Numbers that go 1, 2, 3 more likely number the voters."""
    lines = [line for line in text.split("\n", 60)[:-1] if line.strip() and line.lstrip()[0] not in "#{@="]
    counted = sum(bool(re.match(r"\s*\d+\s*:(?!\d\d)", line)) for line in lines[:3])
    if counted < min(3, len(lines)) or not any(">" in line or "/" in line for line in lines):
        return False
    return len(lines) < 3 or [line.partition(":")[0].strip() for line in lines[:3]] not in (
        ["1", "2", "3"],
        ["0", "1", "2"],
    )


FORMATS = [Format("abif", ("abif",), opening=_opens, even_as_csv=True, votes=_votes, write_ballots=_text)]
