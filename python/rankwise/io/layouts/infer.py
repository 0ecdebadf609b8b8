"""Chooses a table's layout: the one asked for, or else the only one that the table allows."""

from rankwise.io.account import listing
from rankwise.io.layouts.base import Layout, Offer
from rankwise.io.layouts.battles import Battles, battle_columns
from rankwise.io.layouts.long import LongScores, long_roles
from rankwise.io.layouts.matrix import Matrix, label_column
from rankwise.io.layouts.orders import Orders, cell_columns, choice_columns
from rankwise.io.layouts.ranks import Ranks, are_rankings, could_be_choices, rank_columns
from rankwise.io.layouts.scores import DIRECTION, ITEM_WORDS, VOTER_WORDS
from rankwise.io.layouts.wide import WideScores
from rankwise.io.tables.columns import RANK, WINS, split_name

RANKS_OR_ORDERS = (
    'pass layout="ranks" if each column is an item and each cell its place, or layout="orders" if each row '
    "lists items, best first"
)


def _readings(offer: Offer) -> dict[str, list[int]]:
    """Each layout that the table fits, with the columns that show it."""
    sample, (numeric, textual, _) = offer.sample, offer.census()
    if sample.names[0] == WINS:
        return {"matrix": offer.columns}
    if battles := battle_columns(offer):
        return {"battles": battles}
    if len(textual) < len(offer.columns) and label_column(offer) is not None:
        return {"matrix": offer.columns}
    readings = {}
    choices, ranks = choice_columns(offer), rank_columns(offer)
    if len(choices) > 1 and set(choices) & set(textual):
        readings["orders"] = choices
    elif cells := cell_columns(offer):
        readings["orders"] = cells
    names = [sample.names[column] for column in ranks]
    declared = bool(names) and all(split_name(name)[0] == RANK for name in names)
    if declared or are_rankings(sample, ranks):
        labels = [split_name(name)[1] for name in names]
        if not declared and (could_be_choices(labels) or 2 * len(set(choices) & set(ranks)) > len(ranks)):
            raise ValueError(f"its numbers could be places or items; {RANKS_OR_ORDERS}")
        if offer.named(ITEM_WORDS, textual):
            raise ValueError(
                'its rows look like items and its columns like ranks; pass layout="ranks" '
                'with items_in="rows" '
                f'or items_in="columns", or {DIRECTION}'
            )
        readings["ranks"] = ranks
    elif len(choices) > 1 and set(choices) <= set(numeric):
        raise ValueError(f"its numbers could be places or items; {RANKS_OR_ORDERS}")
    return readings


def infer(offer: Offer) -> str:
    request = offer.request
    if request.higher_is_better is not None:
        return "scores"
    if request.outcomes is not None:
        return "battles"
    readings = _readings(offer)
    if len(readings) == 1:
        return next(iter(readings))
    if readings:
        found = " and ".join(
            f"{name} in {offer.sample.titles(columns)}" for name, columns in readings.items()
        )
        raise ValueError(f"it holds {found}; choose with layout= or columns=")
    if offer.named(f"{ITEM_WORDS}|{VOTER_WORDS}", offer.census()[1]) and offer.census()[0]:
        raise ValueError(f"it looks like a table of scores; {DIRECTION}, or else pass layout=")
    columns = listing(filter(None, (offer.sample.names[column] for column in offer.columns)))
    raise ValueError(
        f"{f'the columns {columns} do not' if columns else 'it has no header to'} show its layout; pass "
        'layout="ranks" (a column per item), layout="orders" (rows list items, best first), layout="battles" '
        '(a comparison per row) or layout="scores" with higher_is_better='
    )


def choose(offer: Offer) -> Layout:
    request = offer.request
    name = request.layout or infer(offer)
    request.refuse_unused(name)
    if name == "ranks":
        if request.items_in == "rows":
            return WideScores(offer, name)
        if request.value is not None or (request.layout and None not in long_roles(offer)):
            return LongScores(offer, name)
        if request.items_in is None and offer.named(ITEM_WORDS, offer.census()[1]):
            raise ValueError(
                'its rows look like items; pass items_in="rows" to rank them, or else items_in="columns"'
            )
        return Ranks(offer)
    if name == "scores":
        long = request.items_in is None and (request.value is not None or None not in long_roles(offer))
        return LongScores(offer, name) if long else WideScores(offer, name)
    return {"orders": Orders, "battles": Battles, "matrix": Matrix}[name](offer)
