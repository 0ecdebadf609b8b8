"""Chooses a table's layout: the one asked for, or else the one with evidence for it. None is a fallback."""

from rankwise._errors import Cure, InputError
from rankwise.io import words
from rankwise.io.layouts.base import FOR_ANY_TABLE, Layout
from rankwise.io.layouts.battles import Battles
from rankwise.io.layouts.best_worst import BestWorst, best_worst_columns
from rankwise.io.layouts.boxes import Boxes, contests
from rankwise.io.layouts.chains import Chains, chain_columns
from rankwise.io.layouts.choices import is_mark
from rankwise.io.layouts.directions import stated
from rankwise.io.layouts.lists import ListsInColumns
from rankwise.io.layouts.long import LongScores, long_cures, long_roles, place_column
from rankwise.io.layouts.matrix import Matrix, label_column
from rankwise.io.layouts.meetings import used_columns
from rankwise.io.layouts.offer import Offer
from rankwise.io.layouts.orders import Orders, choice_columns
from rankwise.io.layouts.places import are_rankings
from rankwise.io.layouts.rank_columns import could_be_choices, rank_columns, ranked_parts
from rankwise.io.layouts.ranks import Ranks
from rankwise.io.layouts.sides import battle_columns, battle_cures
from rankwise.io.layouts.unclear import by_cells_alone
from rankwise.io.layouts.wide import WideScores
from rankwise.io.layouts.wins import Wins
from rankwise.io.table.cells import TEXT
from rankwise.io.table.columns import split_name

CODES_FROM = 100
"""Under choices, numbers this many times their count are the codes of candidates and no places."""


def _places_or_items(offer: Offer, columns: list[int]) -> InputError:
    chosen = (
        {} if offer.chosen or len(columns) == len(offer.columns) else {"columns": offer.selection(columns)}
    )
    return InputError(
        "its numbers could be places or items",
        Cure("if each column is an item and each cell its place", layout="ranks"),
        Cure("if each row lists items, best first", layout="orders", **chosen),
    )


def judges_in_columns(offer: Offer) -> bool:
    """Whether the rows have names of their own, and each column of numbers ranks them."""
    if len(offer.table) > 50 * len(offer.sample) or not (offer.given("item") or offer.labels()):
        return False
    aside = offer.named(f"{words.RECORD}|{words.SUMMARY}|{words.STATISTIC}") if any(offer.names) else []
    judges = [column for column in offer.numeric() if column not in aside]
    return bool(judges) and are_rankings(offer.table.rough(judges).T)


def _rows_are_items(offer: Offer) -> bool:
    return bool(offer.named(words.ITEM, offer.textual(offer.free)))


def _only_ranks(offer: Offer) -> bool:
    """Whether each row is a ranking of all the columns, which are then items whatever they are called."""
    return not offer.textual() and offer.once(rank_columns) == (offer.numeric(), True)


def _hold_names(offer: Offer, columns: list[int]) -> bool:
    """Whether columns of choices hold what cannot be places: names, or the long codes of candidates."""
    if offer.textual(columns) or (offer.values(columns) > CODES_FROM * len(columns)).mean() > 0.2:
        return True
    codes = offer.sample.of(columns)[offer.kinds[:, columns] == TEXT]
    return not all(map(is_mark, offer.sample.cells.shown(codes)))


def _ballots(offer: Offer) -> str | None:
    """Ranks or orders, if the table shows one of them."""
    readings: dict[str, list[int]] = {}
    (ranks, shown), choices = offer.once(rank_columns), offer.once(choice_columns)
    if ranks and split_name(offer.names[ranks[0]])[0] == words.RANK:
        return "ranks"
    if len(choices) > 1 and _hold_names(offer, choices):
        readings["orders"] = choices
    elif cells := offer.once(chain_columns):
        readings["orders"] = cells
    if not readings and (not shown or _rows_are_items(offer)) and offer.once(judges_in_columns):
        return "ranks" if len(offer.numeric()) > 1 else None
    if shown and not set(ranks) <= set(readings.get("orders", ())):
        labels = [split_name(offer.names[column])[1] for column in ranks]
        if could_be_choices(labels) or 2 * len(set(choices) & set(ranks)) > len(ranks):
            raise _places_or_items(offer, ranks)
        readings["ranks"] = ranks
    elif not readings and len(choices) > 1 and offer.numeric(choices) == choices:
        raise _places_or_items(offer, choices)
    if len(readings) > 1:
        found = " and ".join(
            f"{name} in {offer.sample.titles(columns)}" for name, columns in readings.items()
        )
        raise InputError(f"it holds {found}", *(Cure(layout=name) for name in readings))
    return next(iter(readings), None)


def _infer(offer: Offer) -> str:
    options = offer.options
    if offer.names[0] == words.WINS:
        return "matrix"
    if options.outcomes is not None or offer.once(battle_columns):
        return "battles"
    if options.higher_is_better is not None:
        return "scores"
    if offer.once(contests):
        return "boxes"
    if offer.once(_only_ranks) and offer.once(label_column) is None:
        return _ballots(offer) or "ranks"
    if offer.once(best_worst_columns):
        return "best-worst"
    if offer.numeric() and offer.once(label_column) is not None:
        return "matrix"
    if place_column(offer) and all(offer.once(long_roles)):
        return "ranks"
    if name := _ballots(offer):
        return name
    if any(stated(offer.names[column]) >= 0 for column in offer.numeric()):
        return "scores"
    if not _rows_are_items(offer) and ranked_parts(offer, offer.once(rank_columns)[0]):
        return "ranks"
    return by_cells_alone(offer)


def _ranks(offer: Offer) -> Layout:
    options = offer.options
    if options.layout is not None and offer.once(contests):
        raise InputError("its columns are boxes for each candidate and rank", Cure(layout="boxes"))
    if options.value is not None:
        return LongScores(offer, "ranks")
    named = not offer.once(_only_ranks) and all(offer.once(long_roles))
    if named and (place_column(offer) or not offer.once(rank_columns)[1]):
        return LongScores(offer, "ranks")
    items_in = options.items_in or ("rows" if options.item is not None else None)
    if items_in is None and not offer.given("voter"):
        across, down = offer.once(rank_columns)[1], offer.once(judges_in_columns)
        voters = offer.named(f"{words.VOTER}|{words.PERSON}|{words.RECORD}", offer.labels())
        if down and not across:
            items_in = "rows"
        elif _rows_are_items(offer) or (
            down and not [c for c in voters if offer.names[c]] and len(offer.table) > 2
        ):
            raise InputError(
                "its numbers could rank its rows or its columns",
                Cure("to rank the rows", layout="ranks", items_in="rows"),
                Cure("to rank the columns", layout="ranks", items_in="columns"),
                *[Cure("if they are points", layout="scores", higher_is_better=True)]
                * (options.layout is None),
            )
        elif not across and not offer.labels() and place_column(offer) and (cures := long_cures(offer)):
            raise InputError("it looks like a table with one rank per row", *cures)
    return WideScores(offer, "ranks", "rows") if items_in == "rows" else Ranks(offer)


def _orders(offer: Offer) -> Layout:
    if len(offer.columns) > 1 and (offer.chosen or len(offer.once(choice_columns)) > 1):
        return Orders(offer)
    alone = offer.textual() if len(offer.textual()) == 1 else offer.columns if len(offer.columns) == 1 else []
    columns = offer.once(chain_columns) or alone
    return Chains(offer, columns) if columns else Orders(offer)


def _scores(offer: Offer) -> Layout:
    options = offer.options
    if options.items_in is None and (options.value is not None or all(offer.once(long_roles))):
        return LongScores(offer, "scores")
    unsaid = options.layout is None and options.items_in is None and len(offer.numeric()) > 1
    if unsaid and not offer.labels() and len(offer.textual()) > 1 and (cures := battle_cures(offer)):
        raise InputError("it looks like a log of battles", *cures)
    return WideScores(offer, "scores", options.items_in)


def _battles(offer: Offer) -> Layout:
    counts = used_columns(offer)[2:4]
    return (
        Wins(offer) if len(counts) == 2 and offer.named(words.SIDE_WINS, counts) == counts else Battles(offer)
    )


_MAKERS = {
    "ranks": _ranks,
    "orders": _orders,
    "lists": ListsInColumns,
    "boxes": Boxes,
    "scores": _scores,
    "battles": _battles,
    "wins": Wins,
    "best-worst": BestWorst,
    "matrix": Matrix,
}


def choose(offer: Offer) -> Layout:
    layout: Layout = _MAKERS[offer.options.layout or _infer(offer)](offer)
    offer.options.refuse_unused(layout.name, (*FOR_ANY_TABLE, *layout.takes))
    return layout
