"""The CSV in which VoteKit saves a profile: its candidates, then ballots of sets, with weights."""

import re
from collections.abc import Sequence
from typing import Any

from rankwise._errors import InputError
from rankwise.data.inputs import Data
from rankwise.io.account import Tally
from rankwise.io.formats.base import Format, of_ballots
from rankwise.io.options import Options
from rankwise.io.sources import Source


def _votes(source: Source, options: Options, tally: Tally) -> dict[Any, Data]:
    import csv
    from fractions import Fraction

    rows = list(csv.reader(source.text().split("\n")))
    start = next((at for at, row in enumerate(rows) if "Weight" in row and "Ranking_1" in row), None)
    if start is None or rows[1][:1] != ["Candidates"]:
        raise InputError("it is a VoteKit profile with no rankings, which is not read; save its table as CSV")
    candidates = [cell[1:-1].rpartition(":") for cell in rows[2] if cell]
    position = {token: index for index, (*_, token) in enumerate(candidates)}
    ranks = [at for at, name in enumerate(rows[start]) if name.startswith("Ranking_")]
    weight = rows[start].index("Weight")
    ballots: list[tuple[float, Sequence[Sequence[int]]]] = []
    for number, row in enumerate(rows[start + 1 :], start + 2):
        try:
            if any(row):
                ties = ([found[1] for found in re.findall(r"""(['"])(.*?)\1""", row[at])] for at in ranks)
                ballot = [[position[token] for token in tie if token != "~"] for tie in ties]
                ballots.append((float(Fraction(row[weight])), ballot))
        except (LookupError, ValueError, ZeroDivisionError):
            raise InputError(
                f"line {number:,} is no ballot over the candidates of line 3; save it again"
            ) from None
    return of_ballots(ballots, [name for name, *_ in candidates], options, tally)


FORMATS = [
    Format(
        "votekit", opening=lambda text: re.match(r"VoteKit \w*Profile", text), even_as_csv=True, votes=_votes
    )
]
