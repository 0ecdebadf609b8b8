"""The account of what was read, which goes with the data."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np

from rankwise._display import count, plain
from rankwise._types import Array
from rankwise.data.inputs import Data
from rankwise.data.rankings import Rankings, ballots_of, has_named_voters
from rankwise.data.storage import Lists, unranked_level

LISTED = 6
"""Names in a message before the rest are only counted."""


def _short(name: object) -> str:
    text = plain(name)
    return text if len(text) <= 60 else f"{text[:57]}..."


def first_ballot(votes: Rankings) -> str:
    """The start of the first ballot, as in ``tea > coffee = cocoa``."""
    stored, items = ballots_of(votes).stored, votes.items
    named: Array
    if isinstance(stored, Lists):
        named, levels = stored.items[: stored.offsets[1]], stored.levels
    else:
        named = np.argsort(stored[0], kind="stable")[: np.count_nonzero(stored[0] != unranked_level(stored))]
        levels = stored[0][named]
    signs = ["", *(" = " if tied else " > " for tied in (np.diff(levels[: LISTED + 1]) == 0).tolist())]
    names = [*(_short(items[item]) for item in named[:LISTED].tolist()), *["..."] * (len(named) > LISTED)]
    return "".join(sign + name for sign, name in zip(signs, names, strict=False))


def listing(names: Iterable[object]) -> str:
    """The first few names, quoted and on one line."""
    texts = list(names)
    shown = ", ".join(f'"{_short(name)}"' for name in texts[:LISTED])
    return shown if len(texts) <= LISTED else f"{shown} and {len(texts) - LISTED:,} more"


@dataclass(repr=False, eq=False)
class Tally:
    """What reading has met so far. The tallies of a file's parts add up."""

    voters: int | float = 0
    blank_rows: int = 0
    ignored: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    late: set[str] = field(default_factory=set)
    """Ignored columns that were read after all, since numbers turned up in them."""
    events: Counter[tuple[str, str]] = field(default_factory=Counter)
    rows: int = 0
    mentions: int = 0
    """How often cells named an item."""
    first: str = ""
    """The first ballot or comparison in words, where the data will not hold it."""
    matched: set[tuple[str, Any]] = field(default_factory=set)
    """Each option that is given by voter, with each of its names that fitted one."""
    voter_names: list[str] = field(default_factory=list)

    def say(self, note: str) -> None:
        """Note something that several groups or parts may each find."""
        if note not in self.notes:
            self.notes.append(note)

    def met(self, times: Any, noun: str, treatment: str) -> None:
        if times:
            self.events[noun, treatment] += int(times)

    def add(self, other: Self) -> None:
        self.voters += other.voters
        self.blank_rows += other.blank_rows
        self.rows += other.rows
        self.mentions += other.mentions
        self.late |= other.late
        self.matched |= other.matched
        self.first, self.voter_names = self.first or other.first, self.voter_names or other.voter_names
        for note in other.notes:
            self.say(note)
        self.events.update(other.events)

    def sentences(self) -> tuple[str, ...]:
        events = (f"{count(times, noun)} {treatment}" for (noun, treatment), times in self.events.items())
        return (*self.notes, *events)


@dataclass(frozen=True, repr=False)
class Account:
    """What was read, what was left out and how each irregular cell was treated. It prints as a few lines."""

    source: str
    layout: str
    n_voters: int | float | None
    """The total weight of the ballots or battles, over all groups; None for a matrix, which does not say."""
    n_items: int
    n_groups: int | None
    blank_rows: int
    ignored_columns: tuple[str, ...]
    notes: tuple[str, ...]
    items: str = ""
    """The first few items, voters and choices of the first ballot, as they were understood."""
    voters: str = ""
    first: str = ""

    def lines(self) -> list[str]:
        """The sentences, with control codes spelled out."""
        voter = {"battles": "comparison", "best-worst": "trial", "trec": "ranking"}.get(self.layout, "voter")
        group = "topic" if self.layout == "trec" else "group"
        sizes = [(self.n_voters, voter), (self.n_items, "item"), (self.n_groups, group)]
        found = ", ".join(count(size, noun) for size, noun in sizes if size is not None)
        lines = [f"read {self.source} as {self.layout}: {found}"]
        if self.blank_rows:
            lines.append(f"{count(self.blank_rows, 'blank row')} left out")
        if ignored := self.ignored_columns:
            lines.append(f"{count(len(ignored), 'column')} ignored: {listing(ignored)}")
        used = {
            "items": self.items,
            "voters": self.voters,
            f"first {voter.replace('voter', 'ballot')}": self.first,
        }
        shown = (f"{what}: {text}" for what, text in used.items() if text)
        return [plain(line) for line in (*lines, *self.notes, *shown)]

    def showing(self, data: Data, first: str = "") -> Self:
        """The account with the items, voters and first ballot of these data. Counts know no ``first``."""
        if isinstance(data, Rankings):
            voters, first = data.voters if has_named_voters(data) else (), first_ballot(data)
        else:
            voters = data.voters or () if self.layout == "battles" else ()
        return replace(self, items=listing(data.items), voters=listing(voters), first=first)

    def to_dict(self) -> dict[str, Any]:
        """The fields, ready for JSON."""
        return asdict(self)

    def __repr__(self) -> str:
        return "\n  ".join(self.lines())


@dataclass(frozen=True, repr=False)
class Loaded:
    """The data of a file, and the account of how they were read."""

    groups: dict[Any, Data]
    """The data of each group or TREC topic by name, in the file's order; without groups, under None."""
    account: Account

    @property
    def data(self) -> Data:
        """The data of a file that has no groups, or only one."""
        if len(self.groups) > 1:
            raise ValueError(
                f"{self.account.source} holds {len(self.groups):,} groups ({listing(self.groups)}); "
                "get each from rankwise.io.load(...).groups"
            )
        return next(iter(self.groups.values()))

    def __repr__(self) -> str:
        return repr(self.account)
