"""A row for each voter, with the whole order in one cell: ``A > B = C``, ``A;B;C``, or a list."""

import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import numpy as np

from rankwise._errors import Cure, InputError, Option
from rankwise._job import Job
from rankwise._types import Array
from rankwise.data.frames import coded
from rankwise.data.rankings import Rankings
from rankwise.data.storage import Lists
from rankwise.io import words
from rankwise.io.account import Tally, listing
from rankwise.io.layouts.choices import Choices, Written, from_objects
from rankwise.io.layouts.offer import Offer
from rankwise.io.table.cells import Cells
from rankwise.io.table.table import Table

Marks = tuple[str, str | None]
"""What separates and what ties the names in a cell."""

LISTS: Marks = ("[", None)
"""The cells are lists, or lists as Python or JSON print them."""


def _printed_list(text: str) -> Any:
    if re.match(r"""[\[(]\s*[\[{'"\d\]]""", text):
        import ast

        with suppress(ValueError, SyntaxError, RecursionError, TypeError):
            # NumPy prints no commas, and Python would join its strings.
            value = ast.literal_eval(re.sub(r"""(?<=['"])\s+(?=['"])""", ", ", text))
            return coded([value]).values[0] if isinstance(value, list | tuple) else None
    return None


def marks_of(texts: Collection[str], sure: bool) -> Marks | None:
    """How these cells are written, if they are orders.

    A list such as ``A;B`` may be the ticked boxes of another question. Unless the user or the header is
    ``sure``, it counts only if the rows hold the same names in different orders.
    """
    if not re.search(r"[>=;|,\[ \n]", joined := "\0".join(texts)):
        return None
    if joined[0] in "[(" and all(_printed_list(text) is not None for text in texts):
        return LISTS
    if ">" in joined and re.search(r"[^\s>\0]\s*>\s*[^\s\0]", joined):
        marked = sum(text.count(">") > text.count("<") or " > " in text or " = " in text for text in texts)
        if sure or 2 * marked > len(texts):
            if all("->" in text for text in texts if ">" in text):
                return "->", "="
            return (
                (" > ", " = ")
                if all(" > " in text for text in texts if re.search(r"^[^<]*>", text))
                else (">", "=")
            )
    for mark in filter(joined.__contains__, ";|\n, "):
        if sure and mark != " ":
            return mark, None
        if len(texts) > 1 and len({len(text.strip(mark)) for text in texts}) <= 2 + 4 * (mark != " "):
            lists = {tuple(filter(None, map(str.strip, text.split(mark)))) for text in texts}
            if len(Counter(map(frozenset, lists))) == 1 and len(lists) > 1:
                return mark, None
    return (" > ", " = ") if sure and " = " in joined else None


def _holds_lists(offer: Offer, column: int) -> bool:
    objects = offer.sample.cells.objects
    return bool(objects) and any(
        isinstance(objects.get(code), tuple) for code in offer.sample.codes[:, column].tolist()
    )


def varies_in_order(offer: Offer, column: int) -> bool:
    """Whether a column holds lists in which a name that comes first also comes later."""
    if not (marks := marks_of(offer.held(column), sure=True)):
        return False
    lists = [[name.strip() for name in text.split(marks[0])] for text in offer.held(column)]
    return bool({names[0] for names in lists} & {name for names in lists for name in names[1:]})


def chain_columns(offer: Offer) -> list[int]:
    """The columns whose cells hold whole orders. Among several, those that are called so count."""
    said = offer.named(words.RANKING, offer.textual())
    found = [
        column
        for column in offer.textual()
        if _holds_lists(offer, column)
        or marks_of(offer.held(column), sure=False)
        or (column in said and varies_in_order(offer, column))
    ]
    return [column for column in found if column in said] or found


class Chains(Choices):
    name = "orders"
    in_columns = False

    def __init__(self, offer: Offer, columns: list[int]) -> None:
        super().__init__(offer)
        if len(columns) > 1:
            cures = (Cure(columns=offer.selection([column])) for column in columns)
            raise InputError(f"it holds several rankings, {offer.sample.titles(columns)}", *cures)
        self.used = columns
        offer.refuse_unclaimed_weight(columns)
        lists = _holds_lists(offer, columns[0])
        self.marks = LISTS if lists else marks_of(offer.held(columns[0]), sure=True)
        if not any(offer.names) and not offer.chosen and (counts := offer.numeric()) and offer.weight is None:
            raise InputError(
                f"{offer.sample.titles(counts[:1])} may hold weights",
                offer.weighing(counts[0]),
                offer.ignoring(counts, "if not"),
            )
        if self.marks and offer.options.header_rows is None and not offer.sample.header.labels:
            self._refuse_ballot_as_header(offer, self.marks)
        if not (self.marks or offer.chosen or offer.options.pairwise or self._marks_in(offer.table)):
            raise InputError(
                f"no cell of {offer.sample.titles(columns)} names two items; write orders as A > "
                "B > C, or check ",
                Option("separator"),
            )
        self.find_voter(offer)

    def _marks_in(self, table: Table) -> Marks | None:
        """A sample, or an early part of a table, may hold only ballots of one name."""
        present, _ = table.cells.counts(table.codes[:, self.used[0]])
        return marks_of(table.cells.shown(present[present > 0]), sure=True)

    def _refuse_remarks(self, table: Table, lists: Lists, present: Array) -> None:
        """A title or a footnote in a table of one column would be a ballot for an item of its own."""
        rows = np.flatnonzero(codes := table.codes[:, self.used[0]])
        for row in *rows[:1], *rows[-1:]:
            start, end = lists.offsets[np.searchsorted(present, codes[row]) :][:2]
            text = table.text(row, self.used[0])
            remark = np.count_nonzero(table.codes[row]) == 1 and (
                ":" in text or words.says(text, f"{words.TITLE}|{words.SUMMARY}")
            )
            if remark and end - start == 1 and np.count_nonzero(lists.items == lists.items[start]) == 1:
                raise InputError(
                    f"{table.line(row)}, {listing([text])}, looks like a remark and no ballot; remove it"
                )

    def _refuse_ballot_as_header(self, offer: Offer, marks: Marks) -> None:
        own, *below = (
            {str(name).strip() for name in self._ballot(text, (marks[0], None))} - {""}
            for text in (offer.names[self.used[0]], *offer.held(self.used[0]))
        )
        if own and own <= set().union(*below):
            raise InputError(
                "its first row names items, as the others do", Cure("if it has no header", header_rows=0)
            )

    def _written(self, table: Table, present: Array) -> Written:
        cells = table.cells
        marks = self.marks or self._marks_in(table)
        if marks == LISTS or not marks or present[-1] >= len(cells.texts):
            ballots = [self._ballot(value, marks) for value in cells.values(present)]
            self._refuse_numbers(ballots, table)
            return from_objects(ballots, cells)
        lists, names = cells.texts.orders(present.tolist(), *marks, Job(1))
        if ">" not in marks[0] and all(names[code].isdecimal() for code in range(1, len(names))):
            self._refuse_numbers(
                [tuple(map(int, re.findall(r"\d+", text))) for text in cells.shown(present[:100])], table
            )
        return Written(Lists(*lists), Cells(names, gap_marks=cells.gap_marks))

    def _ballot(self, value: Any, marks: Marks | None) -> tuple[object, ...]:
        if isinstance(value, str) and marks and marks != LISTS:
            return tuple(tuple(part.split(marks[1])) if marks[1] else part for part in value.split(marks[0]))
        value = (
            _printed_list(value)
            if isinstance(value, str) and marks and value.startswith(("[", "("))
            else value
        )
        return value if isinstance(value, tuple) else (value,)

    def _refuse_numbers(self, ballots: list[tuple[Any, ...]], table: Table) -> None:
        """A list such as [2, 3, 1] gives other results as places than as items."""
        places = [set(ballot) for ballot in ballots if ballot != ("",)]
        if self.options.layout is None and all(
            own <= set(range(max(map(len, ballots)) + 1)) for own in places[:100]
        ):
            raise InputError(
                f"the lists in {table.titles(self.used)} could hold places or items; for places, "
                "give each item a column",
                Cure("if each lists items, best first", layout="orders"),
            )

    def read(self, table: Table, tally: Tally) -> Rankings | None:
        present, _ = table.cells.counts(codes := table.codes[:, self.used[0]])
        lists, cells = self._written(table, present)
        self._refuse_remarks(table, lists, present)
        ballots = table.cells.spread(present, range(len(present)), codes)
        return self.rankings(Written(lists.take(ballots), cells), table, tally)
