"""What battles and counts of wins share: rows that start with two sides."""

import numpy as np

from rankwise._errors import InputError
from rankwise._types import Array, Floats, Label
from rankwise.data.amounts import to_weights
from rankwise.data.battles import Battles as Log
from rankwise.data.pairwise import Pairwise, pairwise_of_battles
from rankwise.io import words
from rankwise.io.account import Tally, listing
from rankwise.io.layouts.base import Layout, counted, refuse_errors, row_labels
from rankwise.io.layouts.names import refuse_spellings
from rankwise.io.layouts.offer import Offer
from rankwise.io.layouts.outcomes import (
    DRAW,
    RIGHT,
    UNDECIDED,
)
from rankwise.io.layouts.sides import HOW, battle_columns, battle_cures
from rankwise.io.table.cells import numbered
from rankwise.io.table.table import Table


def used_columns(offer: Offer) -> list[int]:
    """The user's columns, the sides first, or else those that the header shows."""
    if not offer.chosen:
        columns = offer.once(battle_columns)
    elif offer.named(words.LOSER, offer.columns[:1]):
        raise InputError("the winner's column comes first; ", *HOW)
    else:
        shown, columns = offer.once(battle_columns), offer.columns
        if shown and (set(shown[:2]) != set(columns[:2]) or len(columns) > 5):
            columns = shown
    if not 2 <= len(columns) <= 5:
        problem = f"among {offer.sample.titles(offer.columns)}, say who met and who won"
        raise InputError(problem, *(battle_cures(offer) or (": ", *HOW)))
    return columns


class Meetings(Layout):
    name = "battles"
    names_in_cells = True
    doubted_from = 15

    def __init__(self, offer: Offer) -> None:
        super().__init__(offer)
        self.used = used_columns(offer)
        offer.refuse_unclaimed_weight(self.used)
        if offer.options.weights is not None:
            self.find_voter(offer)

    def rows(self, table: Table, tally: Tally) -> Table:
        """The rows that are not blank."""
        if not (sides := table.of(self.used[:2])).all():
            tally.blank_rows += len(table) - len(table := table.rows(table.filled(self.used)))
            if not (sides := table.of(self.used[:2])).all():
                raise table.fault(sides == 0, self.used[:2], "name both sides, or remove the row")
        refuse_errors(table, self.used[:2])
        return table

    def count(self, table: Table, outcomes: Array, times: Floats | None, tally: Tally) -> Pairwise | None:
        """The comparisons of these rows, each made ``times`` over."""
        positions, items = table.cells.labels(table.of(self.used[:2]), self.fold)
        if self.options.names != "exact":
            for index, item in enumerate(items):
                if isinstance(item, str) and len(item) < 7 and words.says(item, words.PLAIN_DRAW):
                    cure = "that is an outcome and no side; name both sides, and flag draws in another column"
                    raise table.fault(positions == index, self.used[:2], cure)
        alone, undecided = positions[:, 0] == positions[:, 1], outcomes == UNDECIDED
        tally.met(alone.sum(), "comparison", "of an item with itself left out")
        tally.met((undecided & ~alone).sum(), "comparison", "with no outcome left out")
        if not (keep := ~alone & ~undecided).all():
            table, outcomes, times = table.rows(keep), outcomes[keep], None if times is None else times[keep]
            positions, items = table.cells.labels(table.of(self.used[:2]), self.fold)
        refuse_spellings(items, self.options)
        names = row_labels(table, self.voter) if self.voter else None
        weights = self.weights(table, names, tally)
        weights = times if weights is None else weights if times is None else weights * times
        if not len(table) or not counted(weights):
            return None
        weights = None if weights is None else to_weights(weights, len(table), "row")[0]
        drawn, swapped = outcomes == DRAW, outcomes == RIGHT
        winners, losers = (np.where(swapped, positions[:, 1 - side], positions[:, side]) for side in (0, 1))
        tally.met(drawn.sum() if times is None else times[drawn].sum(), "draw", "counted as tied")
        tally.voters += len(table) if weights is None else weights.sum().item()
        tally.mentions += 2 * len(table)
        first = 0 if weights is None else int((weights > 0).argmax())
        pair = (listing([items[side[first]]]) for side in (winners, losers))
        tally.first = tally.first or (" drew with " if drawn[first] else " beat ").join(pair)
        return pairwise_of_battles(items, Log(winners, losers, drawn, weights, *self._judges(table, names)))

    def _judges(
        self, table: Table, names: list[Label] | None
    ) -> tuple[Array | None, tuple[Label, ...] | None]:
        if names is None:
            return None, None
        judges, voters = numbered(names)
        if (judges < 0).any():
            raise table.fault(judges < 0, self.voter[:1], "name the voter, or remove the row")
        return judges, voters
