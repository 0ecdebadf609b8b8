"""Adds up the pair counts of a table's parts, which need not name the same items."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from rankwise._errors import InputError
from rankwise._types import Label
from rankwise.data.battles import Battles
from rankwise.data.counts import check_pair_count
from rankwise.data.inputs import Data
from rankwise.data.labels import sort_labels
from rankwise.data.pairwise import Pairwise, pairwise_of_battles
from rankwise.data.rankings import Rankings, ballots_of, build_rankings, unranked_cures
from rankwise.io.account import Tally, first_ballot, listing

UNSEEN = (("unseen", 1), ("unseen", 2))
"""Items that no ballot ranks. With ``unranked="last"``, one that a part never names counts as they do."""


def _over(pairs: Pairwise, items: Sequence[Label]) -> Pairwise:
    """The counts of these items, each one that ``pairs`` lacks standing where the unseen ones do."""
    if tuple(items) == pairs.items:
        return pairs
    if UNSEEN[0] not in pairs.items:
        # A sum has the order of its first term, and keeps what is known of battles and their judges.
        none = np.zeros(0, dtype=np.int64)
        log = Battles(none, none, none > 0, None, None if pairs.voters is None else none, pairs.voters)
        return pairwise_of_battles(tuple(items), log) + pairs
    check_pair_count(len(items))
    position = {label: index for index, label in enumerate(pairs.items)}
    ties, (first, second) = pairs.ties.copy(), (position[label] for label in UNSEEN)
    ties[first, first] = ties[first, second]
    rows = [position.get(label, first) for label in items]
    return Pairwise(pairs.wins[np.ix_(rows, rows)], ties=ties[np.ix_(rows, rows)], items=items)


@dataclass(repr=False, eq=False)
class Counts:
    """The counts of each group in some parts of a table, with their tally."""

    groups: dict[Any, Pairwise]
    tally: Tally
    complete: bool = False
    """Whether every ballot must rank every item, because ``unranked`` was not given."""

    @classmethod
    def of(
        cls, groups: Mapping[Any, Data], tally: Tally, items_vary: bool, n_jobs: int | None = None
    ) -> Self:
        counts = cls({}, tally)
        for name, data in groups.items():
            if isinstance(data, Rankings):
                counts.complete, tally.first = data.unranked is None, tally.first or first_ballot(data)
                if items_vary and data.unranked == "last":
                    own = ballots_of(data)
                    weights = data.weights if own.weighted else None
                    data = build_rankings(own.lists, own.listed, (*data.items, *UNSEEN), weights, "last")
                data = data.pairwise(n_jobs=n_jobs)
            counts.groups[name] = data
        return counts

    def __add__(self, other: Self) -> Self:
        tally, groups = Tally(), dict(self.groups)
        for part in self, other:
            tally.add(part.tally)
        for name, added in other.groups.items():
            if (own := groups.get(name)) is not None:
                if self.complete and (stray := set(own.items) ^ set(added.items)):
                    raise InputError(
                        f"some ballots leave out {listing(sort_labels(stray))}", *unranked_cures()
                    )
                if UNSEEN[0] in own.items:
                    items = list(dict.fromkeys(own.items + added.items))
                    own, added = _over(own, items), _over(added, items)
                added = own + added
            groups[name] = added
        return type(self)(groups, tally, self.complete or other.complete)

    def finish(self, arrange: Callable[[Sequence[Label]], Sequence[Label]], tally: Tally) -> dict[Any, Data]:
        """The counts of each group over its items in order. What the parts met is added to ``tally``."""
        tally.add(self.tally)
        groups: dict[Any, Data] = {}
        for name, pairs in self.groups.items():
            items = [item for item in pairs.items if item not in UNSEEN]
            if len(set(map(str, items))) < len(items):
                raise InputError(
                    "some parts name the items by numbers and others by text; give the columns one type"
                )
            groups[name] = _over(pairs, arrange(items))
        return groups
