"""PrefLib's ordinal files, in both layouts, and LOLIB matrices."""

from collections import Counter

import numpy as np

from rankwise._core import formats
from rankwise._display import count
from rankwise._job import Job
from rankwise._types import Unranked
from rankwise.data.counts import MAX_PAIRWISE_ITEMS
from rankwise.data.labels import MAX_ITEMS, check_items
from rankwise.data.pairwise import Pairwise
from rankwise.data.rankings import Rankings, ballots_of, build_rankings
from rankwise.data.storage import Lists


def parse_preflib(text: str, unranked: Unranked | None, notes: list[str]) -> Rankings:
    numbers, names, lists, counts = formats.parse_preflib(text, MAX_ITEMS, Job(1))
    items = tuple(names)
    if "" in (distinct := set(names)) or len(distinct) < len(names):
        uses = Counter(names)
        items = check_items(
            str(number) if not name else name if uses[name] == 1 else f"{name} ({number})"
            for number, name in zip(numbers, names, strict=True)
        )
        if shared := sum(used for name, used in uses.items() if name and used > 1):
            notes.append(f"{count(shared, 'item')} share a name, and are told apart by their numbers")
    return build_rankings(Lists(*lists), len(lists[1]), items, counts, unranked)


def parse_lolib(text: str) -> Pairwise:
    n, cells = formats.parse_lolib(text, MAX_PAIRWISE_ITEMS, Job(1))
    return Pairwise(cells.reshape(n, n))


def preflib_text(votes: Rankings, file_name: str, kind: str | None) -> str:
    """The file's text, of the given type or else the narrowest that holds the ballots."""
    if votes.weights.dtype.kind == "f":
        raise ValueError("PrefLib holds whole numbers of voters; write CSV to keep fractional weights")
    lists = ballots_of(votes).lists
    if kind in ("soc", "toc") and not votes.is_complete:
        if votes.unranked != "last":
            raise ValueError(f"a .{kind} file cannot leave items out; write .{kind[:2]}i")
        votes = Rankings.from_ranks(ballots_of(votes).places(), items=votes.items, weights=votes.weights)
        lists = ballots_of(votes).lists
    if kind in ("soc", "soi") and votes.has_ties:
        raise ValueError(f"a .{kind} file cannot hold ties, nor items that share the last place; write .toi")
    kind = kind or f"{'t' if votes.has_ties else 's'}o{'c' if votes.is_complete else 'i'}"
    body, n_orders = formats.preflib_body(lists, np.ascontiguousarray(votes.weights), Job(1))
    names = [" ".join(str(item).splitlines()).strip() for item in votes.items]
    check_items(names)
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
