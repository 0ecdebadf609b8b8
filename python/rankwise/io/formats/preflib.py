"""PrefLib's ordinal files, in the current layout and the one used until 2022."""

import re
from collections import Counter
from typing import Any

import numpy as np

from rankwise._core import formats
from rankwise._display import count
from rankwise._errors import InputError
from rankwise._job import Job
from rankwise.data.inputs import Data
from rankwise.data.labels import MAX_ITEMS, check_items
from rankwise.data.rankings import Rankings, ballots_of, build_rankings
from rankwise.data.storage import Lists
from rankwise.io.account import Tally
from rankwise.io.formats.base import Format, one_line_names, whole_weights
from rankwise.io.options import Options
from rankwise.io.sources import Source, ending_of

TYPES = ("soc", "soi", "toc", "toi")


def _votes(source: Source, options: Options, tally: Tally) -> dict[Any, Data]:
    numbers, names, lists, counts = formats.parse_preflib(source.text(), MAX_ITEMS, Job(1))
    items = tuple(names)
    if "" in (distinct := set(names)) or len(distinct) < len(names):
        uses = Counter(names)
        items = check_items(
            str(number) if not name else name if uses[name] == 1 else f"{name} ({number})"
            for number, name in zip(numbers, names, strict=True)
        )
        if shared := sum(used for name, used in uses.items() if name and used > 1):
            tally.notes.append(f"{count(shared, 'item')} share a name, and are told apart by their numbers")
    votes = build_rankings(Lists(*lists), len(lists[1]), items, counts, options.unranked)
    tally.voters = votes.n_voters
    return {None: votes}


def _text(votes: Rankings, file_name: str) -> str:
    """The file's text, of the type that its name gives or else the narrowest that holds the ballots."""
    whole_weights(votes, "PrefLib")
    kind = ending if (ending := ending_of(file_name)) in TYPES else None
    lists = ballots_of(votes).lists
    if kind in ("soc", "toc") and not votes.is_complete:
        if votes.unranked != "last":
            raise InputError(f"a .{kind} file cannot leave items out; write .{kind[:2]}i")
        votes = Rankings.from_ranks(ballots_of(votes).places(), items=votes.items, weights=votes.weights)
        lists = ballots_of(votes).lists
    if kind in ("soc", "soi") and votes.has_ties:
        raise InputError(f"a .{kind} file cannot hold ties, nor items that share the last place; write .toi")
    kind = kind or f"{'t' if votes.has_ties else 's'}o{'c' if votes.is_complete else 'i'}"
    body, n_orders = formats.preflib_body(lists, np.ascontiguousarray(votes.weights), Job(1))
    names = one_line_names(votes)
    header = {
        "FILE NAME": " ".join(file_name.splitlines()),
        "TITLE": "",
        "DESCRIPTION": "",
        "DATA TYPE": kind,
        "MODIFICATION TYPE": "",
        "RELATES TO": "",
        "RELATED FILES": "",
        "PUBLICATION DATE": "",
        "MODIFICATION DATE": "",
        "NUMBER ALTERNATIVES": votes.n_items,
        "NUMBER VOTERS": votes.n_voters,
        "NUMBER UNIQUE ORDERS": n_orders,
        **{f"ALTERNATIVE NAME {number}": name for number, name in enumerate(names, 1)},
    }
    return "".join(f"# {key}: {value}\n" for key, value in header.items()) + body


def _opens(text: str) -> object:
    return re.match(r"\s*(#.*\n\s*)*?# *(DATA TYPE|NUMBER ALTERNATIVES) *:|\s*\d+ *\n\s*[01] *,", text)


FORMATS = [Format("preflib", TYPES, opening=_opens, votes=_votes, write_ballots=_text)]
