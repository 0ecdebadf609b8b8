"""What the layouts that list items share: from ballots as they were written, marks and all, to `Rankings`."""

from dataclasses import replace
from typing import ClassVar, NamedTuple

import numpy as np

from rankwise._core import formats
from rankwise._types import Array, Ints, Label
from rankwise.data.frames import Coded
from rankwise.data.rankings import Rankings, build_rankings
from rankwise.data.storage import Lists
from rankwise.io import words
from rankwise.io.account import Tally, listing
from rankwise.io.layouts import names as checks
from rankwise.io.layouts.base import FOR_VOTERS, Layout, counted, require_complete
from rankwise.io.table.cells import ERROR, Cells, as_text, numbered
from rankwise.io.table.table import Table
from rankwise.io.table.typed import cells_of

BLANK, SKIP, OVERVOTE = -1, -2, -3
"""What a cell stands for if not for an item, as the core numbers it."""


class Written(NamedTuple):
    """Ballots whose entries are codes of ``cells``."""

    lists: Lists
    cells: Cells


def is_mark(text: str) -> bool:
    """Whether a cell stands for no item. Only in capitals is NA a gap, since Na may be a name."""
    return text == "NA" or text.casefold() in (*words.OVERVOTES, *words.SKIPS)


def from_grid(codes: Array, cells: Cells) -> Written:
    """A row for each ballot and a column for each choice. A cell that holds a set or a list is a tie."""
    if any(isinstance(value, tuple | frozenset) for value in cells.objects.values()):
        values = dict(zip((present := np.unique(codes)).tolist(), cells.values(present), strict=True))
        if any(isinstance(value, tuple | frozenset) for value in values.values()):
            return from_objects([tuple(map(values.__getitem__, row)) for row in codes.tolist()], cells)
    n, width = codes.shape
    levels = np.tile(np.arange(width, dtype=np.uint32), n)
    return Written(
        Lists(np.arange(0, n * width + 1, width), np.ascontiguousarray(codes).ravel(), levels), cells
    )


def from_objects(ballots: list[tuple[object, ...]], like: Cells) -> Written:
    """Ballots that arrived as lists, with sets or inner lists for ties."""
    known: dict[object, int] = {}
    entries, levels, offsets = [], [], [0]
    for ballot in ballots:
        for level, entry in enumerate(ballot):
            for name in entry if isinstance(entry, tuple | frozenset) else [entry]:
                entries.append(known.setdefault(name, len(known)))
                levels.append(level)
        offsets.append(len(entries))
    cells, codes, _ = cells_of([Coded(list(known), np.array(entries, dtype=np.int64))], len(entries))
    lists = Lists(np.array(offsets), codes.ravel(), np.array(levels, dtype=np.uint32))
    return Written(lists, cells.read_with(None, like.gap_marks))


class Choices(Layout):
    """A layout in which each ballot names its items."""

    takes: ClassVar[tuple[str, ...]] = (*FOR_VOTERS, "overvote", "overvote_marks", "names")
    items_vary = names_in_cells = True
    allows_short_rows = True
    in_columns = True
    """Whether each choice has a cell of its own, where several names are an overvote."""
    trusted = False
    """Whether the names are known to be items."""

    def _marks(self, cells: Cells, present: Array, times: Ints, tally: Tally) -> Ints:
        """For each code that appears: 0 if it names an item, or else the kind of mark that it is."""
        texts, options = cells.shown(present), self.options
        over = np.array([text.casefold() in words.OVERVOTES for text in texts], dtype=bool)
        if options.overvote_marks:
            over |= np.isin(present, cells.find(options.overvote_marks))  # type: ignore[arg-type]
        if self.in_columns and not self.trusted and options.names != "exact":
            over |= checks.overvoted(texts)
        skip = np.array(list(map(is_mark, texts)), dtype=bool)
        if cells.gap_marks:
            skip |= np.isin(present, cells.declared_gaps)
        for mark in np.flatnonzero(skip & ~over).tolist():
            tally.met(
                times[mark], "skipped choice", f"marked {listing([texts[mark]])}: later choices move up"
            )
        treatment = (
            "ended the ballot there" if options.overvote == "stop" else "skipped: later choices move up"
        )
        tally.met(times[over].sum(), "overvote", treatment)
        return np.where(present == 0, BLANK, np.where(over, OVERVOTE, np.where(skip, SKIP, 0)))

    def clean(self, written: Written, table: Table, tally: Tally) -> tuple[Lists, tuple[Label, ...]]:
        """The ballots without marks and repeats, and their items."""
        present, times = (cells := written.cells).counts(written.lists.items)
        meanings = np.empty(len(cells), dtype=np.int64)
        meanings[present] = marks = self._marks(cells, present, times, tally)
        named = present[marks == 0]
        if not self.trusted and len(errors := named[cells.kinds[named] == ERROR]):
            raise self.error_at(written, int(errors[0]), table)
        meanings[named], items = numbered(cells.names(named, self.fold))
        stop = self.options.overvote == "stop"
        cleaned, uses, repeats, skipped = formats.clean_orders(written.lists, meanings, len(items), stop)
        lists = Lists(*cleaned)
        tally.met(skipped, "skipped choice", "left blank: later choices move up")
        tally.met(repeats.sum(), "repeated name", "left out: an item keeps its best place")
        tally.mentions += len(lists.items)
        if not self.trusted:
            self._check(lists, list(map(as_text, items)), uses, repeats)
        checks.refuse_spellings(items, self.options)
        if not uses.all():
            lists = lists._replace(items=(np.cumsum(uses > 0) - 1).astype(np.uint32)[lists.items])
            items = tuple(item for item, used in zip(items, uses.tolist(), strict=True) if used)
        return lists, items

    def error_at(self, written: Written, code: int, table: Table) -> ValueError:
        ballot = written.lists.ballot_of(int((written.lists.items == code).argmax()))
        shown = listing(written.cells.shown(np.array([code])))
        return ValueError(
            f"{table.line(ballot)} holds {shown}, a spreadsheet's error; correct it, or leave it blank"
        )

    def _check(self, lists: Lists, names: list[str], uses: Ints, repeats: Ints) -> None:
        last = set()
        if any(name.lstrip("-").isdigit() for name in names):
            ends = lists.offsets[1:][np.diff(lists.offsets) > 0] - 1
            at_end = np.bincount(lists.items[ends], minlength=len(names))
            last = {names[item] for item in np.flatnonzero((at_end == uses) & (uses > 1)).tolist()}
        counts = (dict(zip(names, times.tolist(), strict=True)) for times in (uses, repeats))
        checks.check_choices(next(counts), next(counts), last, self.options, self.in_columns)

    def rankings(self, written: Written, table: Table, tally: Tally) -> Rankings | None:
        """From a ballot for each row of the table."""
        lists, items = self.clean(written, table, tally)
        if not (voted := (sizes := np.diff(lists.offsets)) > 0).all():
            tally.blank_rows += int((~voted).sum())
            rows = np.flatnonzero(voted)
            # Copying the cells is the larger part of leaving rows out, and only voters and weights need them.
            table = (
                table if self.voter or self.weight is not None else replace(table, codes=table.codes[:, :0])
            )
            table, sizes = table.rows(rows), sizes[rows]
            lists = lists._replace(offsets=np.append(lists.offsets[rows], len(lists.items)))
        voters = self.voters(table)
        if not len(table) or not counted(weights := self.weights(table, voters, tally)):
            return None
        if self.unranked is None:
            require_complete(table, sizes, len(items))
        return build_rankings(lists, len(lists.items), items, weights, self.unranked, voters)
