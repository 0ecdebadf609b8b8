"""What a layout is shown, to see whether it fits and to take its columns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from rankwise._errors import Cure, InputError
from rankwise._types import Array, Floats
from rankwise.io import words
from rankwise.io.account import Tally
from rankwise.io.options import Column, Options
from rankwise.io.table.cells import GAP, TEXT
from rankwise.io.table.columns import as_choices, select, selection_of
from rankwise.io.table.table import Table

_Found = TypeVar("_Found")


@dataclass(frozen=True, repr=False, eq=False)
class Offer:
    table: Table
    """The first part of the table, which is usually all of it."""
    sample: Table
    options: Options
    columns: list[int]
    """Those that the user chose, or else all that have no other role."""
    free: list[int]
    """All that have no other role, chosen or not: those that may name the rows."""
    weight: int | None
    tally: Tally

    @property
    def chosen(self) -> bool:
        return self.options.columns is not None

    @property
    def names(self) -> tuple[str, ...]:
        return self.sample.names

    @cached_property
    def kinds(self) -> Array:
        return self.sample.kinds()

    @cached_property
    def _census(self) -> list[int]:
        """What each column holds most of: `TEXT`, `GAP` if nothing, or -1 for numbers. An index is text."""
        is_text, codes = self.kinds == TEXT, self.sample.codes
        filled, texts = (self.kinds != GAP).sum(axis=0), is_text.sum(axis=0)
        census = np.where(filled == 0, GAP, np.where(2 * texts > filled, TEXT, -1))
        # One word among numbers is a mark for a gap, however often it stands.
        for column in np.flatnonzero((census == TEXT) & (texts < filled)).tolist():
            if len(set(codes[is_text[:, column], column].tolist())) == 1:
                census[column] = -1
        census[list(self.sample.header.levels)] = TEXT
        return list(census.tolist())

    def _holding(self, kind: int, among: Iterable[int] | None) -> list[int]:
        census = self._census
        return [column for column in (self.columns if among is None else among) if census[column] == kind]

    def numeric(self, among: Iterable[int] | None = None) -> list[int]:
        return self._holding(-1, among)

    def textual(self, among: Iterable[int] | None = None) -> list[int]:
        return self._holding(TEXT, among)

    def empty(self, among: Iterable[int] | None = None) -> list[int]:
        return self._holding(GAP, among)

    def named(self, vocabulary: str, among: Iterable[int] | None = None) -> list[int]:
        """The columns whose names are among some `words`."""
        names = self.names
        return [c for c in (self.columns if among is None else among) if words.says(names[c], vocabulary)]

    @cached_property
    def _values(self) -> Floats:
        return self.sample.cells.rough(self.sample.codes)

    def values(self, columns: Sequence[int]) -> Floats:
        """The sample's numbers in these columns; NaN for anything else."""
        return self._values[:, list(columns)]

    @cached_property
    def _known(self) -> dict[Any, Any]:
        return {}

    def once(self, look: "Callable[[Offer], _Found]") -> _Found:
        """``look(self)``, which both recognising a layout and making it need."""
        if look not in self._known:
            self._known[look] = look(self)
        return cast(_Found, self._known[look])

    def held(self, column: int) -> frozenset[str]:
        """The different things that a column of the sample holds, as text."""
        if column not in self._known:
            codes = np.array(list(set(self.sample.codes[:, column].tolist()) - {0}), dtype=np.int64)
            self._known[column] = frozenset(self.sample.cells.shown(codes))
        return cast(frozenset[str], self._known[column])

    def given(self, option: str) -> list[int]:
        """The columns that an option names."""
        return select(self.sample.header, getattr(self.options, option), option)

    def labels(self) -> list[int]:
        """The columns of text that give each row a name of its own."""
        rows = np.count_nonzero(self.sample.codes.any(axis=1))
        return [column for column in self.textual(self.free) if len(self.held(column)) == rows]

    def selection(self, columns: Sequence[int]) -> Column | list[Column]:
        return selection_of(self.sample.header, columns)

    def ignoring(self, columns: Sequence[int], when: str) -> Cure:
        """The cure of leaving out these columns too."""
        more = as_choices(self.options.ignore) + as_choices(self.selection(columns))
        return Cure(when, ignore=more if len(more) > 1 else more[0])

    def weighing(self, column: int) -> Cure:
        return Cure("if each row stands for that many voters", weight=self.selection([column]))

    def refuse_unclaimed_weight(self, used: Sequence[int], vocabulary: str = words.WEIGHTS) -> None:
        """A column of counts that nobody asked about changes the result if it is ignored."""
        if self.weight is None and not self.chosen:
            for column in self.numeric(set(self.named(vocabulary)).difference(used)):
                raise InputError(
                    f"the column {self.sample.titles([column])} may hold weights",
                    self.weighing(column),
                    self.ignoring([column], "if not"),
                )
