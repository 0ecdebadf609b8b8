"""What the codes of a table stand for. Each text is interpreted once, and a typed value is never parsed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from rankwise._core import formats
from rankwise._job import Job, threads
from rankwise._types import Array, Floats, Ints, Label
from rankwise.data.labels import sort_labels
from rankwise.io import words
from rankwise.io.table.spelling import folded, tidy

GAP, NUMBER, PERCENTAGE, PLACE, TEXT, ERROR = range(6)
"""What a cell holds, as the core numbers it."""


def parse(texts: formats.Texts) -> tuple[Array, Floats, Floats]:
    """Each text's kind, and its value with a decimal point and with a decimal comma."""
    lexicon = words.GAPS, words.ERRORS, words.PLACE_NOUNS, words.ORDINALS, words.PLACE_ENDS
    return texts.numbers(lexicon, Job(threads()))


@dataclass(frozen=True, repr=False, eq=False)
class Cells:
    """Code 0 is a blank. Then come the texts, then the numbers. Equal cells need not share a code."""

    texts: formats.Texts
    numbers: Floats = field(default_factory=lambda: np.empty(0))
    objects: dict[int, Any] = field(default_factory=dict)
    """The values that a text or a number only approximates: lists, dates, flags and very large integers."""
    index: Any = None
    """A pandas index of distinct labels, for the codes from `index_start` on. Only what is shown is read."""
    index_start: int = 0
    points_group: bool = False
    """Whether the text 1.234 may be a thousand and more, as in a file separated by semicolons."""
    names_are_text: bool = False
    """Whether the number 7 names the item "7", as in a workbook, where typing it chose no type."""
    decimal: str | None = None
    gap_marks: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.texts) + len(self.numbers)

    def read_with(self, decimal: str | None, gap_marks: Any) -> Self:
        """The same cells under the user's options."""
        marks = tuple(gap_marks or ())
        same = (decimal, marks) == (self.decimal, self.gap_marks)
        return self if same else replace(self, decimal=decimal, gap_marks=marks)

    @cached_property
    def _memos(self) -> dict[Any, Array]:
        return {}

    def memo(self, work: Callable[..., Array], *arguments: Any) -> Array:
        """``work(self, *arguments)``, done once for all the groups of a table."""
        if (work, arguments) not in self._memos:
            self._memos[work, arguments] = work(self, *arguments)
        return self._memos[work, arguments]

    @cached_property
    def parsed(self) -> tuple[Array, Floats, Floats]:
        """`parse` of the texts, with no value for a list or a date."""
        kinds, points, commas = parse(self.texts)
        other = [code for code, value in self.objects.items() if not isinstance(value, int)]
        kinds[other], points[other], commas[other] = TEXT, np.nan, np.nan
        return kinds, points, commas

    def find(self, marks: Sequence[str]) -> Ints:
        """The codes of the cells that are one of these marks, in any case or, for a number, any spelling."""
        codes = np.array(self.texts.find(list(marks)), dtype=np.int64)
        kinds, values, _ = parse(formats.Texts(list(marks)))
        infinite = [float(mark) for mark in marks if mark in ("inf", "-inf")]
        if not len(values := np.append(values[kinds == NUMBER], infinite)):
            return codes
        equal = np.isin(np.append(np.fmin(*self.parsed[1:]), self.numbers), values)
        return np.union1d(codes, np.flatnonzero(equal))

    @cached_property
    def declared_gaps(self) -> Ints:
        return self.find(self.gap_marks) if self.gap_marks else np.empty(0, dtype=np.int64)

    @cached_property
    def kinds(self) -> Array:
        kinds = np.full(len(self), NUMBER, dtype=np.uint8)
        kinds[: len(self.texts)] = self.parsed[0]
        if self.index is not None and self.index.dtype.kind not in "iuf":
            kinds[self.index_start :][: len(self.index)] = TEXT
        kinds[self.declared_gaps] = GAP
        return kinds

    def rough(self, codes: Array) -> Floats:
        """The numbers in a few cells under whichever decimal mark fits, else NaN: for telling layouts."""
        _, points, commas = self.parsed
        texts = np.minimum(codes, len(points) - 1)
        values = np.fmin(points[texts], commas[texts])
        if len(self.numbers):
            typed = codes >= len(points)
            values[typed] = self.numbers[codes[typed] - len(points)]
        return np.where(self.kinds[codes] == GAP, np.nan, values) if self.gap_marks else values

    def values(self, codes: Array) -> list[Any]:
        """What these codes stand for. A whole number is an int."""
        if not len(self.numbers) and not self.objects:
            return self.texts.take(codes.tolist())
        typed = codes >= len(self.texts)
        values: list[Any] = self.texts.take(np.where(typed, 0, codes).tolist())
        numbers = self.numbers[codes[typed] - len(self.texts)].tolist()
        for index, number in zip(np.flatnonzero(typed).tolist(), numbers, strict=True):
            values[index] = int(number) if number.is_integer() else number
        if self.index is not None and len(rows := np.flatnonzero(self._in_index(codes))):
            for row, label in zip(rows.tolist(), self.index_at(codes[rows]).tolist(), strict=True):
                values[row] = label
        if self.objects:
            return [self.objects.get(code, value) for code, value in zip(codes.tolist(), values, strict=True)]
        return values

    def _in_index(self, codes: Array) -> Array:
        return np.asarray((codes >= self.index_start) & (codes < self.index_start + len(self.index)))

    def index_at(self, codes: Array) -> Any:
        """The part of `index` that these codes of one column stand for; None if they are other codes."""
        if self.index is None or not self._in_index(codes[:1]).any():
            return None
        return (
            self.index
            if len(codes) == len(self.index) and (np.diff(codes) == 1).all()
            else self.index[codes - self.index_start]
        )

    def shown(self, codes: Array) -> list[str]:
        """The same as text."""
        values = self.values(codes)
        return list(map(as_text, values)) if len(self.numbers) or self.objects else values

    def counts(self, codes: Array) -> tuple[Array, Ints]:
        """The codes that appear, and how often."""
        if codes.size < len(self) // 16:
            return np.unique(codes, return_counts=True)
        times = np.bincount(codes.ravel())
        return (present := np.flatnonzero(times)), times[present]

    def spread(self, present: Array, values: Any, codes: Array) -> Array:
        """For each cell, the value that goes with its code among those present."""
        values = np.asarray(values)
        lookup = np.empty(len(self), dtype=values.dtype)
        lookup[present] = values
        return np.asarray(lookup.take(codes))

    def names(self, codes: Array, fold: bool = False) -> list[Label]:
        """Each code's label; "" for a blank. Beside text a number is text, so 7 and "7" are one."""
        names = self.values(codes)
        if len(self.numbers) or self.objects:
            if not self.names_are_text and not any(isinstance(name, str) and name for name in names):
                return names
            names = list(map(as_text, names))
        if not (joined := "".join(names)).isascii() or "'" in joined:
            names = list(map(tidy, names))
        return list(map(folded, names)) if fold else names

    def labels(self, codes: Array, fold: bool = False) -> tuple[Ints, tuple[Label, ...]]:
        """Each cell's position among the sorted labels that these cells hold; -1 for a blank."""
        present, _ = self.counts(codes)
        positions, labels = numbered(self.names(present, fold))
        return self.spread(present, positions, codes), labels


def numbered(names: list[Label]) -> tuple[Ints, tuple[Label, ...]]:
    """Each name's position among the sorted names; -1 for a blank."""
    labels = sort_labels(set(names) - {""})
    position = {"": -1, **dict(zip(labels, range(len(labels)), strict=True))}
    return np.fromiter(map(position.__getitem__, names), np.int64, len(names)), labels


def as_text(value: object) -> str:
    """A cell as a file would hold it."""
    if isinstance(value, tuple):
        return " > ".join(as_text(frozenset(one) if isinstance(one, tuple) else one) for one in value)
    if isinstance(value, frozenset):
        return " = ".join(sorted(map(as_text, value)))
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
