"""Scores in a long table: a row for each item, voter and run."""

from rankwise.data.rankings import Rankings
from rankwise.io.account import Tally
from rankwise.io.layouts import scores
from rankwise.io.layouts.base import Offer
from rankwise.io.layouts.scores import ITEM_WORDS, RUN_WORDS, VOTER_WORDS, Scores
from rankwise.io.tables.columns import RECORD_WORDS, select_one
from rankwise.io.tables.table import Table


def long_roles(offer: Offer) -> tuple[int | None, int | None]:
    """The columns that name each row's item and its voter."""
    names, request = offer.sample.names, offer.request
    given = select_one(names, request.item, "item"), select_one(names, request.voter, "voter")
    free = [
        column for column in (range(len(names)) if offer.chosen else offer.columns) if column not in given
    ]
    items, voters = (
        offer.named(words, free) if column is None else [column]
        for column, words in zip(given, (ITEM_WORDS, VOTER_WORDS), strict=True)
    )
    for role, columns in ("item", items), ("voter", voters):
        if items and voters and len(columns) > 1:
            raise ValueError(f"choose which of {offer.sample.titles(columns)} names the {role} with {role}=")
    return next(iter(items), None), next(iter(voters), None)


class LongScores(Scores):
    names_in_cells = True

    def __init__(self, offer: Offer, name: str) -> None:
        super().__init__(offer, name)
        sample, (item, voter) = offer.sample, long_roles(offer)
        if item is None or voter is None:
            raise ValueError(
                "name the columns of a table with one score per row with item=, voter= and value="
            )
        value = select_one(sample.names, offer.request.value, "value")
        if value is None:
            aside = {item, voter, *offer.named(f"{RUN_WORDS}|{RECORD_WORDS}|weights?")}
            candidates = [column for column in offer.census()[0] if column not in aside]
            if len(candidates) != 1:
                among = f" among {sample.titles(candidates)}" if candidates else ""
                raise ValueError(f"choose the column of {name}{among} with value=")
            value = candidates[0]
        self.used = [item, voter, value]
        if len(set(self.used)) < 3:
            raise ValueError("item=, voter= and value= must be three different columns")
        if offer.named("weights?"):
            offer.refuse_unclaimed_weight(self.used)
        roles = (sample.titles([column]) for column in self.used)
        offer.tally.notes.append("items from {}, voters from {}, values from {}".format(*roles))

    def read(self, table: Table, tally: Tally) -> Rankings | None:
        item, voter, value = self.used
        filled = table.cells(self.used).any(axis=1)
        tally.blank_rows += int((~filled).sum())
        if not len(table := table.rows(filled)):
            return None
        items_at, items = scores.row_names(table, item, "item", self.fold)
        voters_at, voters = scores.row_names(table, voter, "voter", self.fold)
        values = self._numbers(table, [value])
        scores.refuse_mixed_units(table, [value], values, voters_at[:, None])
        cells, shape = voters_at * len(items) + items_at, (len(voters), len(items))
        combined = scores.combine_runs(cells, values[:, 0], shape, self.request.repeats, tally)
        amounts = scores.voter_weights(table, self.weight, voters_at, len(voters))
        return self._rankings(combined, items, scores.directions(self.request, voters), amounts, tally)
