"""A row for each voter that names the items, best first, with a column for each choice."""

import re
from collections import Counter, defaultdict

import numpy as np

from rankwise._core import formats
from rankwise._errors import Cure, InputError, Option
from rankwise._types import Array
from rankwise.data.rankings import Rankings
from rankwise.io import words
from rankwise.io.account import Tally, listing
from rankwise.io.layouts.choices import Choices, from_grid, is_mark
from rankwise.io.layouts.offer import Offer
from rankwise.io.table.cells import parse
from rankwise.io.table.columns import split_name
from rankwise.io.table.table import Table


def _place_names(offer: Offer) -> dict[str, list[tuple[float, int]]]:
    """For each question, the columns named as its first, second and later choices, after those places."""
    keys = [
        re.sub(r"(?<=\d) (st|nd|rd|th)\b", r"\1", words.key(offer.names[column])) for column in offer.columns
    ]
    phrases = [(re.findall(words.CHOICE_PHRASE, key) or [""])[-1] for key in keys]
    phrases = [
        phrase or words.key(split_name(offer.names[column])[1]).replace(" ", "")
        for phrase, column in zip(phrases, offer.columns, strict=True)
    ]
    questions = defaultdict(list)
    places = parse(formats.Texts(phrases))[1].tolist()
    for place, column, key, phrase in zip(places, offer.columns, keys, phrases, strict=True):
        if place >= 0:
            question = key.replace(phrase, "") if phrase in key else split_name(offer.names[column])[0]
            questions[question].append((place, column))
    return questions


def choice_columns(offer: Offer) -> list[int]:
    """The columns named as the first, second and later choices, in that order."""
    questions = _place_names(offer)
    found = sorted(entry for entries in questions.values() for entry in entries)
    if len({place for place, _ in found}) == len(found):
        return [column for _, column in found]
    rankings = [[column for _, column in sorted(entries)] for entries in questions.values()]
    rankings = [columns for columns in rankings if len(columns) > 1 and offer.textual(columns)]
    if len(rankings) == 1 and len(questions) > 1:
        return rankings[0]
    if offer.textual(columns := sorted(column for _, column in found)):
        cures = [Cure(columns=offer.selection(part)) for part in rankings if len(rankings) > 1]
        raise InputError(
            f"it holds the choices of several rankings, {offer.sample.titles(columns)}",
            *(cures or ["; choose one with ", Option("columns")]),  # type: ignore[list-item]
        )
    return []


def sharing_names(offer: Offer) -> tuple[list[int], list[int]]:
    """But for the bookkeeping: the columns that hold names which another holds too, and the other columns."""
    columns = [c for c in offer.columns if not (offer.names[c] and words.says(offer.names[c], words.RECORD))]
    uses = Counter(name for column in columns for name in offer.held(column))
    # Numbers beside names are ids or counts, though two such columns may well share some.
    numbers = offer.numeric(columns) if 2 * len(offer.textual(columns)) >= len(offer.numeric(columns)) else []
    apart = [
        column
        for column in columns
        if offer.held(column)
        and (column in numbers or all(uses[name] == 1 or is_mark(name) for name in offer.held(column)))
    ]
    return [column for column in columns if column not in apart], apart


def repeated_share(table: Table, codes: Array) -> float:
    """The share of the rows of these codes that hold a name twice."""
    present, _ = table.cells.counts(codes)
    names = [
        code * (not is_mark(text))
        for code, text in zip(present.tolist(), table.cells.shown(present), strict=True)
    ]
    kept = np.where(np.isin(present, table.cells.declared_gaps), 0, names)
    rows = np.sort(table.cells.spread(present, kept, codes), axis=1)
    return float(((rows[:, 1:] == rows[:, :-1]) & (rows[:, 1:] > 0)).any(axis=1).mean())


def _run_down(offer: Offer, columns: list[int]) -> bool:
    """Whether the lists run down the columns, and not along the rows."""
    across = len(offer.table) > 2 and repeated_share(offer.sample, offer.sample.of(columns))
    return bool(across and not repeated_share(offer.table, offer.table.of(columns).T))


def _unnamed_choices(offer: Offer) -> list[int]:
    """The choices of a table whose header does not tell them."""
    offer.refuse_unclaimed_weight([])
    shared, apart = sharing_names(offer)
    filled = np.count_nonzero(offer.sample.codes, axis=0)
    if not any(offer.names):
        # With no header there are seldom other columns, and a late choice may well hold a name of its own.
        numbers, n_rows = offer.numeric() if offer.textual() else [], len(offer.sample)
        late = [
            c
            for c in apart
            if c not in numbers and c > min(shared, default=-1) and (filled[c] <= 3 or 2 * filled[c] < n_rows)
        ]
        shared, apart = sorted(shared + late), [column for column in apart if column not in late]
    if not apart:
        return shared
    kept = [column for column in shared if filled[column]]
    names = {name for column in kept for name in offer.held(column)}
    for column in offer.textual(apart):
        # Leaving out such a column would lose a choice.
        if hiding := [
            text
            for text in offer.held(column)
            if re.sub(r"^\W*\d+\W+|\W+\d+\W*$", "", text) in names - {text}
        ]:
            raise InputError(
                f"cells such as {listing([min(hiding)])} hold a number beside a name; give "
                "counts a column of their own"
            )
    cures = [Cure("if not", columns=offer.selection(kept))] if len(kept) > 1 else []
    if cures and len(apart) == 1 and offer.numeric(apart) and offer.weight is None:
        cures.append(offer.weighing(apart[0]))
    elif not any(offer.names) and all(len(offer.held(column)) == 1 for column in apart):
        cures.append(Cure("if so", columns=offer.selection(sorted(kept + apart))))
    advice = cures or ("; give the choice columns, best first, with ", Option("columns"))
    raise InputError(f"{offer.sample.titles(apart)} may or may not hold choices", *advice)


class Orders(Choices):
    name = "orders"

    def __init__(self, offer: Offer) -> None:
        super().__init__(offer)
        choices = offer.once(choice_columns)
        self.named = len(choices) == len(offer.columns) if offer.chosen else len(choices) > 1
        self.used = choices if self.named else offer.columns if offer.chosen else _unnamed_choices(offer)
        offer.refuse_unclaimed_weight(self.used)
        if not self.used:
            raise InputError(
                "no column holds choices; check ",
                Option("layout"),
                ", or choose them with ",
                Option("columns"),
            )
        if not self.named and _run_down(offer, self.used):
            lists = Cure("if each column lists items, best first", layout="lists")
            raise InputError("its rows repeat names and its columns do not", lists)
        written = [f"{words.CHOICE} {place + 1}" for place in range(len(self.used))]
        self.trusted = [name for name in offer.names if name != words.WEIGHT] == written and _as_written(
            offer, self.used
        )
        self.doubted_from = 50 if self.named else 2
        self.open_ended = not (offer.chosen or any(offer.names))
        self.first_width = offer.sample.width
        self.find_voter(offer)

    def _refuse_footnotes(self, table: Table) -> None:
        """A ballot may stop early, but a lone cell that names nothing known is more likely a remark."""
        if table.sizes is not None and len(self.used) > 1 and any(table.names) and (table.sizes == 1).any():
            positions, _ = table.cells.labels(table.of([0, *self.used]))
            uses = np.bincount(positions[:, 1:].ravel() + 1, minlength=positions.max() + 2)
            lone = (table.sizes == 1) & (table.codes[:, 0] != 0) & (uses[positions[:, 0] + 1] <= 1)
            if lone.any():
                raise table.fault(
                    lone, [0], "if that is a vote, give its row a cell for every column, else remove it"
                )

    def read(self, table: Table, tally: Tally) -> Rankings | None:
        self._refuse_footnotes(table)
        columns = [*self.used, *range(self.first_width, table.width if self.open_ended else 0)]
        return self.rankings(from_grid(table.of(columns), table.cells), table, tally)


def _as_written(offer: Offer, columns: list[int]) -> bool:
    """Whether the ballots are as tidy as `write` makes them: no repeat, and no choice after a blank."""
    codes = offer.sample.of(columns)
    return not ((codes[:, :-1] == 0) & (codes[:, 1:] != 0)).any() and not repeated_share(offer.sample, codes)
