"""What a format declares, and what the formats of counted ballots share."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rankwise._errors import InputError
from rankwise.data.inputs import Data
from rankwise.data.labels import check_items
from rankwise.data.rankings import Rankings, ballots_of, build_rankings
from rankwise.data.storage import Lists
from rankwise.io.account import Tally
from rankwise.io.options import Options
from rankwise.io.sources import Source

if TYPE_CHECKING:
    from rankwise.io.table.table import Table

Ballot = tuple[tuple[int, ...], ...]
"""The positions of the items in each place, best first."""


class Format(NamedTuple):
    """A format gives ``tables`` or ``votes``. With neither it is refused by name."""

    name: str
    endings: tuple[str, ...] = ()
    signatures: tuple[bytes, ...] = ()
    """First bytes that show it, whatever the file is called."""
    opening: Callable[[str], object] | None = None
    """Whether a text starts as it does. This counts where the ending names no format."""
    even_as_csv: bool = False
    """Whether no table starts like that, so that the opening also counts against the ending .csv."""
    takes: tuple[str, ...] = ()
    """The options that mean something to it."""
    tables: "Callable[[Source, Options, Tally], Iterator[Table]] | None" = None
    votes: Callable[[Source, Options, Tally], dict[Any, Data]] | None = None
    tables_together: "Callable[[list[Any], Options], Iterator[Table]] | None" = None
    votes_together: Callable[[list[Any], Options, Tally], dict[Any, Data]] | None = None
    """How several paths are read as one source."""
    write_table: Callable[[Sequence[str], Sequence[Sequence[Any]]], str] | None = None
    """The text for a header and its columns."""
    write_ballots: Callable[[Rankings, str], str] | None = None
    """The text for some ballots, given the file's name."""


def of_ballots(
    counted: list[tuple[float, Sequence[Sequence[int]]]], items: Sequence[str], options: Options, tally: Tally
) -> dict[Any, Data]:
    """From each line's count and ballot. An item that a line names again keeps its best place."""
    offsets, entries, levels, weights = [0], list[int](), list[int](), []
    for weight, ballot in counted:
        places = {item: level for level, tie in reversed(list(enumerate(ballot))) for item in tie}
        tally.met(
            weight * (sum(map(len, ballot)) - len(places)),
            "repeated name",
            "left out: an item keeps its best place",
        )
        tally.met(weight * (not places), "blank ballot", "left out")
        if places:
            entries += sorted(places, key=places.__getitem__)
            levels += sorted(places.values())
            offsets.append(len(entries))
            weights.append(weight)
    if not any(weights):
        return {}
    lists = Lists(np.array(offsets), np.array(entries, dtype=np.uint32), np.array(levels, dtype=np.uint32))
    votes = build_rankings(lists, len(entries), check_items(items), weights, options.unranked)
    tally.voters = votes.n_voters
    return {None: votes}


def whole_weights(votes: Rankings, name: str) -> None:
    if votes.weights.dtype.kind == "f":
        raise InputError(f"{name} holds whole numbers of voters; write CSV to keep fractional weights")


def merged(votes: Rankings) -> dict[Ballot, int]:
    """Each different ballot, with its count."""
    offsets, items, levels = (part.tolist() for part in ballots_of(votes).lists)
    counts: dict[Ballot, int] = {}
    for start, end, weight in zip(offsets, offsets[1:], votes.weights.tolist(), strict=False):
        ties: dict[int, list[int]] = {}
        for item, level in zip(items[start:end], levels[start:end], strict=True):
            ties.setdefault(level, []).append(item)
        ballot = tuple(tuple(sorted(tie)) for tie in ties.values())
        counts[ballot] = counts.get(ballot, 0) + weight
    return counts


def one_line_names(votes: Rankings) -> tuple[str, ...]:
    """The items for a format that gives each a line."""
    return check_items([" ".join(str(item).splitlines()).strip() for item in votes.items])
