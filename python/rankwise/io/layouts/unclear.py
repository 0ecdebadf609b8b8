"""A table whose header shows no layout: the error offers the readings that its cells allow."""

from rankwise._errors import Cure, InputError, Option
from rankwise.io import words
from rankwise.io.account import listing
from rankwise.io.layouts.chains import varies_in_order
from rankwise.io.layouts.directions import direction_cures
from rankwise.io.layouts.long import long_cures, long_roles
from rankwise.io.layouts.offer import Offer
from rankwise.io.layouts.orders import repeated_share, sharing_names
from rankwise.io.layouts.sides import battle_cures

REPEATS = 0.2
"""The share of ballots that may name an item twice."""


def by_cells_alone(offer: Offer) -> str:
    """Orders if nothing else could look like this; otherwise an error that offers what the cells allow."""
    shared = [column for column in sharing_names(offer)[0] if offer.held(column)]
    names = len(shared) > 1 and bool(offer.textual(shared))
    rows = names and repeated_share(offer.sample, offer.sample.of(shared)) <= REPEATS
    columns = (
        names and len(offer.table) > 1 and repeated_share(offer.table, offer.table.of(shared).T) <= REPEATS
    )
    if rows and not columns and len(offer.textual()) > 2 and not any(offer.names):
        return "orders"
    cures = [] if columns and len(offer.table) > 3 else battle_cures(offer)
    if rows and all(cure.options["columns"] == offer.selection(shared) for cure in cures):
        cures.append(Cure("if each row lists items, best first", layout="orders"))
    if columns:
        cures.append(Cure("if each column lists items, best first", layout="lists"))
    cures = cures or _chain_cures(offer) or _number_cures(offer, shared)
    named = listing(filter(None, (offer.names[column] for column in offer.columns)))
    problem = (
        f"the columns {named} do not show its layout" if named else "it has no header to show its layout"
    )
    raise InputError(problem, *(cures or ("; give ", Option("layout"), " and ", Option("columns"))))


def _chain_cures(offer: Offer) -> list[Cure]:
    """Each column of lists in which a name that comes first also comes later."""
    return [
        Cure(
            f"if {offer.sample.titles([c])} lists items, best first",
            layout="orders",
            columns=offer.selection([c]),
        )
        for c in offer.textual()
        if varies_in_order(offer, c)
    ][:3]


def _number_cures(offer: Offer, shared: list[int]) -> list[Cure]:
    numeric = offer.numeric()
    if numeric and not offer.labels() and not all(offer.once(long_roles)) and (cures := long_cures(offer)):
        raise InputError("it looks like a table with one value per row", *cures)
    if numeric and offer.named(f"{words.ITEM}|{words.VOTER}", offer.textual(offer.free)):
        raise InputError("it looks like a table of scores", *direction_cures())
    if len(numeric) < 2 and not (numeric and offer.labels()):
        return []
    cures = [
        Cure("for scores where more is better", higher_is_better=True),
        Cure("for the reverse", higher_is_better=False),
    ]
    whole = len(shared) > 1 and not (offer.values(shared) % 1 > 0).any()
    if (
        whole
        and shared == offer.numeric(shared)
        and not repeated_share(offer.sample, offer.sample.of(shared))
    ):
        cures.append(Cure("if each row lists numbered items, best first", layout="orders"))
    return cures
