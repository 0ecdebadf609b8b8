"""BLT, the ballot files of STV counts: candidates and seats, counted ballots ending in 0, then names."""

import os
import re
from collections.abc import Sequence
from typing import Any

from rankwise._errors import InputError
from rankwise.data.inputs import Data
from rankwise.data.labels import MAX_ITEMS
from rankwise.data.rankings import Rankings
from rankwise.io.account import Tally, listing
from rankwise.io.formats.base import Format, merged, of_ballots, one_line_names, whole_weights
from rankwise.io.options import Options
from rankwise.io.sources import Source

_QUOTED = r'"((?:[^"]|"")*)"'


def _fields(line: str) -> list[str]:
    return re.sub(r"#.*|^\s*\([^)]*\)", "", line).replace(",", " ").split()


def _places(fields: list[str], n: int, number: int) -> list[list[int]]:
    """A dash is a skipped rank, and ``2=3`` a tie."""
    ties = [field.split("=") for field in fields if field != "-"]
    if odd := [part for tie in ties for part in tie if not (part.isdecimal() and 1 <= int(part) <= n)]:
        raise InputError(
            f"line {number:,} has {listing(odd[:1])}; give candidates from 1 to {n:,}, and then 0"
        )
    return [[int(part) - 1 for part in tie] for tie in ties]


def _names(lines: list[str], n: int) -> list[str]:
    """A name a line, with whatever follows it there, such as a party, left out; or else all on one line."""
    lines = [line.strip() for line in lines if line.strip() and not line.lstrip().startswith("#")]
    if len(lines) >= n:
        names = [found[1] if (found := re.match(_QUOTED, line)) else line.rstrip(",") for line in lines]
    elif len(names := re.findall(_QUOTED, " ".join(lines))) < n:
        raise InputError(f"it names {len(names):,} of its {n:,} candidates; it may have been cut short")
    return [name.replace('""', '"').strip() for name in names[:n]]


def _votes(source: Source, options: Options, tally: Tally) -> dict[Any, Data]:
    lines = source.text().split("\n")
    rows = ((number, fields) for number, line in enumerate(lines, 1) if (fields := _fields(line)))
    number, fields = next(rows, (1, []))
    if len(fields) != 2 or not fields[0].isdecimal() or not 0 < (n := int(fields[0])) <= MAX_ITEMS:
        raise InputError(f"line {number:,} must give the numbers of candidates and of seats, as in 4 1")
    ballots: list[tuple[float, list[list[int]]]] = []
    withdrawn: set[int] = set()
    for number, fields in rows:
        if fields == ["0"]:
            break
        if not ballots and all(re.fullmatch(r"-\d+", field) for field in fields):
            withdrawn |= {tie[0] for tie in _places([field[1:] for field in fields], n, number)}
        elif fields[-1] != "0" or not re.fullmatch(r"\d+(\.\d+)?", fields[0]):
            raise InputError(
                f"line {number:,} is no ballot; write its count, its candidates and 0, as in 5 2 1 0"
            )
        else:
            ballots.append((float(fields[0]), _places(fields[1:-1], n, number)))
    else:
        raise InputError("no line with a lone 0 ends its ballots; it may have been cut short")
    names = _names(lines[number:], n)
    tally.met(
        len(withdrawn),
        "withdrawn candidate",
        f"left out: {listing(names[item] for item in sorted(withdrawn))}",
    )
    position = {item: index for index, item in enumerate(item for item in range(n) if item not in withdrawn)}
    standing: list[tuple[float, Sequence[Sequence[int]]]] = [
        (count, [[position[item] for item in tie if item in position] for tie in ballot])
        for count, ballot in ballots
    ]
    return of_ballots(standing, [names[item] for item in position], options, tally)


def _text(votes: Rankings, file_name: str) -> str:
    whole_weights(votes, "BLT")
    lines = [f"{votes.n_items} 1"]
    for ballot, count in merged(votes).items():
        lines.append(
            " ".join([str(count), *("=".join(str(item + 1) for item in tie) for tie in ballot), "0"])
        )
    title = " ".join(os.path.splitext(file_name)[0].splitlines())
    names = ('"' + name.replace('"', '""') + '"' for name in (*one_line_names(votes), title))
    return "\n".join([*lines, "0", *names, ""])


def _opens(text: str) -> object:
    return re.match(
        r"(\s*#.*\n)*\s*\d+ +\d+ *(#.*)?\n\s*((-\d+ *)+\n)?((\(.*\) *)?[\d.]+ [-\d= ]*\b0 *(#.*)?\n){2}", text
    )


FORMATS = [Format("blt", ("blt",), opening=_opens, even_as_csv=True, votes=_votes, write_ballots=_text)]
