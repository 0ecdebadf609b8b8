"""The account of what was read, which goes with the data."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from rankwise._display import count, plain
from rankwise.data.inputs import Data

LISTED = 6
"""Names in a message before the rest are only counted."""


def listing(names: Iterable[object]) -> str:
    """The first few names, quoted and on one line."""
    texts = [plain(name) for name in names]
    shown = ", ".join(f'"{text if len(text) <= 60 else text[:57] + "..."}"' for text in texts[:LISTED])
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

    def met(self, times: Any, noun: str, treatment: str) -> None:
        if times:
            self.events[noun, treatment] += int(times)

    def add(self, other: Self) -> None:
        self.voters += other.voters
        self.blank_rows += other.blank_rows
        self.late |= other.late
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

    def lines(self) -> list[str]:
        """The sentences, with control codes spelled out."""
        voter = {"battles": "comparison", "trec": "ranking"}.get(self.layout, "voter")
        group = "topic" if self.layout == "trec" else "group"
        sizes = [(self.n_voters, voter), (self.n_items, "item"), (self.n_groups, group)]
        found = ", ".join(count(size, noun) for size, noun in sizes if size is not None)
        lines = [f"read {self.source} as {self.layout}: {found}"]
        if self.blank_rows:
            lines.append(f"{count(self.blank_rows, 'blank row')} left out")
        if ignored := self.ignored_columns:
            lines.append(f"{count(len(ignored), 'column')} ignored: {listing(ignored)}")
        return [plain(line) for line in (*lines, *self.notes)]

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
