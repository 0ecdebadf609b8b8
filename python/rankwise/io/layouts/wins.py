"""A row for each pair of items, with how often either side won, and perhaps how often they drew."""

import numpy as np

from rankwise._errors import Cure, InputError, Option
from rankwise.data.pairwise import Pairwise
from rankwise.io.account import Tally
from rankwise.io.layouts.base import FOR_VOTERS
from rankwise.io.layouts.meetings import Meetings
from rankwise.io.layouts.offer import Offer
from rankwise.io.layouts.outcomes import DRAW, LEFT, RIGHT
from rankwise.io.table.numbers import numbers
from rankwise.io.table.table import Table


class Wins(Meetings):
    takes = (*FOR_VOTERS, "names", "higher_is_better")

    def __init__(self, offer: Offer) -> None:
        super().__init__(offer)
        if len(self.used) < 4:
            raise InputError("give its columns as ", Option("columns", "LEFT,RIGHT,LEFT_WINS,RIGHT_WINS"))
        if offer.options.higher_is_better not in (None, True):
            raise InputError("it counts wins, which have no other direction", Cure(higher_is_better=None))
        titles = offer.sample.titles
        offer.tally.notes.append(
            f"sides from {titles(self.used[:2])}, their wins from {titles(self.used[2:])}"
        )

    def read(self, table: Table, tally: Tally) -> Pairwise | None:
        if not len(table := self.rows(table, tally)):
            return None
        times = np.nan_to_num(numbers(table, self.used[2:], "count"))
        if (times < 0).any():
            raise table.fault(times < 0, self.used[2:], "give a count of 0 or more")
        outcomes = np.tile([LEFT, RIGHT, DRAW][: times.shape[1]], len(table))
        return self.count(
            table.rows(np.repeat(np.arange(len(table)), times.shape[1])), outcomes, times.ravel(), tally
        )
