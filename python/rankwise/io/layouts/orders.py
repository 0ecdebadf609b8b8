"""A row for each voter that names the items, best first: a column for each choice, or all in one cell."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from rankwise._core import formats
from rankwise._job import Job
from rankwise.data.rankings import Rankings, build_rankings
from rankwise.data.storage import Lists
from rankwise.io.account import Tally, listing
from rankwise.io.layouts.base import Layout, Offer, counted, require_complete
from rankwise.io.tables.columns import RECORD_WORDS, key, split_name
from rankwise.io.tables.numbers import weights
from rankwise.io.tables.table import Table, Words

OVERVOTES = ("overvote", "over vote", "overvoted")
SKIPS = ("undervote", "under vote", "undervoted", "skipped", "-", "--", "n/a", "#n/a", "nan", "null")
_CHOICE = r"\b\w+ (?:choice|preference|place)\b|\b(?:choice|rank|ranking|preference|pref|place) ?\d+"


def is_mark(text: str) -> bool:
    """Whether a cell stands for no item. Only in capitals is NA a gap, since Na may be a name."""
    return text == "NA" or text.casefold() in (*OVERVOTES, *SKIPS)


def choice_columns(offer: Offer) -> list[int]:
    """The columns named as the first, second and later choices, in that order."""
    names = offer.sample.names
    phrases = [key(split_name(names[column])[1]) for column in offer.columns]
    phrases = [(re.findall(_CHOICE, phrase) or [phrase])[-1] for phrase in phrases]
    places = Words(phrases).numbers[1].tolist()
    found = sorted((place, column) for place, column in zip(places, offer.columns, strict=True) if place >= 0)
    if len({place for place, _ in found}) < len(found) and not offer.chosen:
        columns = sorted(column for _, column in found)
        if set(columns) & set(offer.census()[1]):
            raise ValueError(
                f"it holds the choices of several rankings, {offer.sample.titles(columns)}; "
                "choose one with columns="
            )
    return [column for _, column in found] if len({place for place, _ in found}) == len(found) else []


def separators(cells: Sequence[str], sure: bool) -> tuple[str, str | None] | None:
    """What separates and what ties the names in these cells, if they are orders.

    A list such as ``A;B`` may be the ticked boxes of another question. Unless the user is ``sure``, it counts
    only if the rows hold the same names in different orders.
    """
    cells = [cell for cell in cells if cell]
    with_marks = sum(cell.count(">") > cell.count("<") or " > " in cell or " = " in cell for cell in cells)
    ordered = sum(bool(re.search(r"[^\s>]\s*>\s*\S", cell)) for cell in cells)
    if ordered and (sure or 2 * with_marks > len(cells)):
        spaced = all(" > " in cell for cell in cells if re.search(r"^[^<]*>", cell))
        return (" > ", " = ") if spaced else (">", "=")
    for separator in ";|,":
        if sure and any(separator in cell for cell in cells):
            return separator, None
        lists = {tuple(filter(None, map(str.strip, cell.split(separator)))) for cell in cells}
        sets = Counter(frozenset(names) for names in lists)
        if len(sets) == 1 and len(lists) > 1:
            return separator, None
    return None


def cell_columns(offer: Offer, sure: bool = False) -> list[int]:
    """The columns whose cells hold whole orders."""
    return [column for column in offer.census()[1] if separators(offer.sample.texts(column), sure)]


def _sharing_names(offer: Offer) -> list[int]:
    """The columns of an unlabelled table that hold choices: all but the bookkeeping, if they share names."""
    sample = offer.sample
    columns = [c for c in offer.columns if not (sample.names[c] and offer.named(RECORD_WORDS, [c]))]
    numeric, textual, _ = offer.census()
    held = [set(sample.texts(column)) - {""} for column in columns]
    uses = Counter(name for names in held for name in names)
    apart = [
        c for c, names in zip(columns, held, strict=True) if names and all(uses[name] == 1 for name in names)
    ]
    if not any(sample.names):
        apart = [column for column in apart if textual and column in numeric]
    if apart and len(columns) > 1:
        raise ValueError(
            f"{sample.titles(apart)} may or may not hold choices; "
            "give the choice columns, best first, with columns="
        )
    return columns


class Orders(Layout):
    name = "orders"
    items_vary = names_in_cells = True
    allows_short_rows = True

    def __init__(self, offer: Offer) -> None:
        super().__init__(offer)
        self.stop_at_overvote = offer.request.overvote == "stop"
        choices = choice_columns(offer)
        if offer.chosen:
            self.used = choices if len(choices) == len(offer.columns) else offer.columns
        elif len(choices) > 1:
            self.used = choices
        elif cells := cell_columns(offer) or (len(offer.census()[1]) == 1 and cell_columns(offer, sure=True)):
            if len(cells) > 1:
                raise ValueError(
                    f"it holds several rankings, {offer.sample.titles(cells)}; choose one with columns="
                )
            self.used = cells
        else:
            offer.refuse_unclaimed_weight([])
            self.used = _sharing_names(offer)
        offer.refuse_unclaimed_weight(self.used)
        if not self.used:
            raise ValueError("no column holds choices; check layout=, or choose the columns with columns=")
        self.separators = (
            separators(offer.sample.texts(self.used[0]), sure=True) if len(self.used) == 1 else None
        )
        if len(self.used) == 1 and not self.separators and " = " in "".join(offer.sample.texts(self.used[0])):
            self.separators = " > ", " = "
        self.open_ended = not (offer.chosen or self.separators or any(offer.sample.names))
        self.first_width = offer.sample.width

    def _entries(self, table: Table) -> tuple[Lists, Words]:
        """The ballots as they were written, blanks and marks included."""
        if self.separators:
            present, inverse = table.words.distinct(table.codes[:, self.used[0]])
            lists, names = table.words.texts.orders(present.tolist(), *self.separators, Job(1))
            return Lists(*lists).take(inverse), Words(names)
        columns = [*self.used, *range(self.first_width, table.width if self.open_ended else 0)]
        levels = np.tile(np.arange(len(columns), dtype=np.uint32), len(table))
        return Lists(
            np.arange(len(table) + 1) * len(columns), table.cells(columns).ravel(), levels
        ), table.words

    def _without_marks(self, lists: Lists, words: Words, tally: Tally) -> Lists:
        present, inverse = words.distinct(lists.items)
        uses = np.bincount(inverse, minlength=len(present))
        texts = words.texts.take(present.tolist())
        dropped = np.array([not text or is_mark(text) for text in texts], dtype=bool)
        overvote = np.array([text.casefold() in OVERVOTES for text in texts], dtype=bool)
        for mark in np.flatnonzero(dropped & ~overvote & (present != 0)).tolist():
            tally.met(uses[mark], "skipped choice", f"marked {listing([texts[mark]])}: later choices move up")
        keep = ~dropped[inverse]
        if overvote.any():
            marks = overvote[inverse]
            treatment = (
                "ended the ballot there" if self.stop_at_overvote else "skipped: later choices move up"
            )
            tally.met(marks.sum(), "overvote", treatment)
            if self.stop_at_overvote:
                before = np.concatenate([[0], np.cumsum(marks)])
                keep &= before[1:] == np.repeat(before[lists.offsets[:-1]], np.diff(lists.offsets))
        if keep.all():
            return lists
        after_blank = keep[1:] & (lists.items[:-1] == 0) & (lists.levels[1:] > 0)
        tally.met(after_blank.sum(), "skipped choice", "left blank: later choices move up")
        return lists.keep(keep)

    def _refuse_footnotes(self, table: Table) -> None:
        """A ballot may stop early, but a lone cell that names nothing known is more likely a remark."""
        if table.sizes is not None and len(self.used) > 1 and any(table.names) and (table.sizes == 1).any():
            positions, _ = table.words.labels(table.cells([0, *self.used]))
            uses = np.bincount(positions[:, 1:].ravel() + 1, minlength=positions.max() + 2)
            if (
                lone := (table.sizes == 1) & (table.codes[:, 0] != 0) & (uses[positions[:, 0] + 1] <= 1)
            ).any():
                raise table.fault(
                    lone, [0], "if that is a vote, give its row a cell for every column, else remove it"
                )

    def read(self, table: Table, tally: Tally) -> Rankings | None:
        self._refuse_footnotes(table)
        lists, words = self._entries(table)
        lists = self._without_marks(lists, words, tally)
        positions, items = words.labels(lists.items, self.fold)
        lists = lists._replace(items=positions.astype(np.uint32))
        if not (first := formats.first_mentions(lists, len(items))).all():
            tally.met((~first).sum(), "repeated name", "left out: an item keeps its best place")
            lists = lists.keep(first)
        if not (voted := np.diff(lists.offsets) > 0).all():
            tally.blank_rows += int((~voted).sum())
            table, lists = table.rows(voted), lists._replace(offsets=lists.offsets[np.append(True, voted)])
        if not len(table) or not counted(amounts := weights(table, self.weight)):
            return None
        if self.unranked is None:
            require_complete(table, np.diff(lists.offsets), len(items))
        return build_rankings(lists, len(lists.items), items, amounts, self.unranked)
