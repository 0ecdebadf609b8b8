"""A row for each trial in which a few items were shown, and the best and worst chosen (MaxDiff)."""

import numpy as np

from rankwise._errors import InputError, Option
from rankwise._types import Array
from rankwise.data.amounts import to_weights
from rankwise.data.battles import Battles
from rankwise.data.pairwise import Pairwise, pairwise_of_battles
from rankwise.io import words
from rankwise.io.account import Tally, listing
from rankwise.io.layouts.base import FOR_VOTERS, Layout, counted, refuse_errors, row_labels, row_names
from rankwise.io.layouts.names import refuse_spellings
from rankwise.io.layouts.offer import Offer
from rankwise.io.table.cells import numbered
from rankwise.io.table.table import Table


def best_worst_columns(offer: Offer) -> list[int]:
    """The columns of the best, of the worst and of the items shown; none if the header has no such."""
    best, worst = offer.named(words.BEST), offer.named(words.WORST)
    if len(best) != 1 or len(worst) != 1:
        return []
    shown = offer.named(words.SHOWN)
    chosen = offer.held(best[0]) | offer.held(worst[0])
    others = [c for c in offer.textual() if c not in (*best, *worst, *shown) and offer.held(c) & chosen]
    # Other columns that never hold the best may be the places between, which are orders.
    codes = offer.sample.codes
    between = others and (codes[:, others] == codes[:, best]).any(axis=1).mean() < 0.5
    if offer.options.layout is None and (between or not (shown or offer.textual(best))):
        return []
    return [*best, *worst, *shown, *others]


class BestWorst(Layout):
    """The best beats each other item shown, and each beats the worst. The others are not compared."""

    name = "best-worst"
    takes = (*FOR_VOTERS, "names")
    names_in_cells = True

    def __init__(self, offer: Offer) -> None:
        super().__init__(offer)
        self.used = offer.once(best_worst_columns) or (offer.columns if offer.chosen else [])
        if len(self.used) < 2:
            raise InputError("give its columns as ", Option("columns", "BEST,WORST,SHOWN,..."))
        offer.refuse_unclaimed_weight(self.used)
        self.find_voter(offer)
        picks, shown = offer.values(self.used[:2]), offer.sample.of(self.used[2:])
        positions, _ = offer.sample.cells.labels(offer.sample.of(self.used))
        among = (positions[:, :2, None] == positions[:, None, 2:]).any(axis=2)
        places = np.isin(picks, range(1, shown.shape[1] + 1)) | (offer.sample.of(self.used[:2]) == 0)
        self.by_position = bool(places.all() and not among[picks == picks].all())
        if self.by_position:
            offer.tally.notes.append("the best and the worst are given by their position among those shown")

    def _codes(self, table: Table) -> Array:
        codes = table.of(self.used).copy()
        if self.by_position:
            picks = table.rough(self.used[:2])
            if (odd := ~np.isin(picks, range(1, len(self.used) - 1))).any():
                raise table.fault(odd, self.used[:2], f"give a position from 1 to {len(self.used) - 2}")
            codes[:, :2] = np.take_along_axis(codes, picks.astype(np.int64) + 1, axis=1)
        return np.where(np.isin(codes, table.cells.declared_gaps), 0, codes)

    def read(self, table: Table, tally: Tally) -> Pairwise | None:
        tally.blank_rows += len(table) - len(table := table.rows(table.filled(self.used[:2])))
        if not len(table):
            return None
        refuse_errors(table, self.used)
        shown, items = table.cells.labels(self._codes(table), self.fold)
        refuse_spellings(items, self.options)
        best, worst, others = shown[:, :1], shown[:, 1:2], np.sort(shown[:, 2:], axis=1)
        if (odd := (shown[:, :2] < 0) | (best == worst)).any():
            raise table.fault(
                odd, self.used[:2], "name a best and another item as the worst, or remove the row"
            )
        unshown = ~(shown[:, :2, None] == others[:, None]).any(axis=2)
        if 0 < unshown.mean() < 0.5:
            raise table.fault(unshown, self.used[:2], "that is none of the items shown; correct it")
        middle = (
            (others >= 0) & (others != best) & (others != worst) & (np.diff(others, axis=1, prepend=-1) > 0)
        )
        rows, middles = np.nonzero(middle)[0], others[middle]
        trials = np.concatenate([np.arange(len(table)), rows, rows])
        winners = np.concatenate([best[:, 0], best[rows, 0], middles])
        losers = np.concatenate([worst[:, 0], middles, worst[rows, 0]])
        if not counted(weights := self.weights(table, self.voters(table), tally)):
            return None
        weights = None if weights is None else to_weights(weights, len(table), "row")[0]
        tally.voters += len(table) if weights is None else weights.sum().item()
        tally.mentions += len(trials) + len(table)
        tally.first = (
            tally.first or f"{listing([items[best[0, 0]]])} is best and {listing([items[worst[0, 0]]])} worst"
        )
        # The pairs of one trial go together, as do those of one voter.
        if self.voter:
            row_names(table, self.voter, "voter")
        judges, voters = numbered(row_labels(table, self.voter) if self.voter else table.lines.tolist())
        each = None if weights is None else weights[trials]
        log = Battles(winners, losers, np.zeros(len(trials), dtype=bool), each, judges[trials], voters)
        return pairwise_of_battles(items, log)
