"""A table whose cells are codes for its distinct texts, so that each text is interpreted once."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from rankwise._core import formats
from rankwise._job import Job, threads
from rankwise._types import Array, Floats, Ints
from rankwise.io.account import listing
from rankwise.io.spreadsheet import unescape

GAP, NUMBER, PERCENTAGE, PLACE, TEXT = range(5)
"""What a cell holds, as the core numbers it."""

POINT_ONLY, COMMA_ONLY, EITHER_POINT, EITHER_COMMA = range(1, 5)
"""What a number shows of its decimal mark, as in 1.5, 1,5, 1.234 and 1,234; 0 if nothing."""

SAMPLE_ROWS = 1000
"""Rows, evenly spread, from which a table's layout is inferred."""


def tidy(text: str) -> str:
    """A name in one spelling: composed accents, ordinary spaces, and no guard against spreadsheets."""
    if not text.isascii():
        text = re.sub("[\u00a0\u202f]", " ", unicodedata.normalize("NFC", text))
    return unescape(text)


def folded(name: str) -> str:
    """A name without what differs when people type it: case, width, extra spaces and a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).lower().rstrip(".").split()) or name


class Words:
    """The texts of a table, from the empty one. Equal texts share a code, except in long runs of new ones."""

    def __init__(
        self, texts: list[str] | formats.Texts, decimal: str | None = None, points_group: bool = False
    ) -> None:
        self.texts = formats.Texts(texts) if isinstance(texts, list) else texts
        self.readings: dict[tuple[bool, bool], Floats] = {}
        """The values of all texts under each way of reading them that was asked for."""
        self.decimal = decimal
        self.points_group = points_group
        """Whether 1.234 may be a thousand and more, as in a file separated by semicolons."""

    @cached_property
    def numbers(self) -> tuple[Array, Floats, Floats]:
        """Each text's kind, and its value with a decimal point and with a decimal comma."""
        return self.texts.numbers(Job(threads()))

    @cached_property
    def marks(self) -> Array:
        _, points, commas = self.numbers
        no_point, no_comma = np.isnan(points), np.isnan(commas)
        marks: Array = (no_comma > no_point) * np.uint8(POINT_ONLY) + (no_point > no_comma) * np.uint8(
            COMMA_ONLY
        )
        either = np.flatnonzero((points != commas) & ~(no_point | no_comma))
        marks[either] = np.where(abs(points[either]) < abs(commas[either]), EITHER_POINT, EITHER_COMMA)
        return marks

    def distinct(self, codes: Array) -> tuple[Array, Array]:
        """The codes that appear, and each cell's position among them."""
        if codes.size < len(self.texts) // 16:
            present, inverse = np.unique(codes, return_inverse=True)
            return present, inverse.reshape(codes.shape)
        seen = np.zeros(len(self.texts), dtype=bool)
        seen[codes] = True
        return np.flatnonzero(seen), (np.cumsum(seen) - 1).astype(np.uint32)[codes]

    def labels(self, codes: Array, fold: bool = False) -> tuple[Ints, tuple[str, ...]]:
        """Each cell's position among the sorted names that these cells hold; -1 for a blank."""
        present, inverse = self.distinct(codes)
        names = list(map(tidy, self.texts.take(present.tolist())))
        names = list(map(folded, names)) if fold else names
        labels = tuple(sorted(set(names) - {""}))
        position = {label: index for index, label in enumerate(labels)}
        return np.array([position.get(name, -1) for name in names], dtype=np.int64)[inverse], labels


@dataclass(frozen=True, repr=False, eq=False)
class Table:
    words: Words
    codes: Array
    lines: Array
    """Where each row is in its file, from 1."""
    unit: str = "row"
    sizes: Array | None = None
    """How many cells each row had, where rows can differ."""
    names: tuple[str, ...] = ()
    """The header, with "" for a column that it does not name."""

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Self:
        """The rows of tables with one header, as one table."""
        if len(parts) == 1:
            return parts[0]
        known, codes = {"": 0}, []
        for part in parts:
            texts = part.words.texts.take(list(range(len(part.words.texts))))
            numbering = [known.setdefault(text, len(known)) for text in texts]
            codes.append(np.array(numbering, dtype=np.uint32)[part.codes[:, : parts[0].width]])
        sizes = [part.sizes for part in parts if part.sizes is not None]
        return replace(
            parts[0],
            words=Words(list(known), parts[0].words.decimal, parts[0].words.points_group),
            codes=np.concatenate(codes),
            lines=np.concatenate([part.lines for part in parts]),
            sizes=np.concatenate(sizes) if sizes else None,
        )

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def width(self) -> int:
        return int(self.codes.shape[1])

    def rows(self, index: Any) -> Self:
        sizes = None if self.sizes is None else self.sizes[index]
        return replace(self, codes=self.codes[index], lines=self.lines[index], sizes=sizes)

    def sample(self) -> Self:
        return self.rows(slice(None, None, max(1, len(self) // SAMPLE_ROWS)))

    def cells(self, columns: Sequence[int]) -> Array:
        return self.codes if list(columns) == list(range(self.width)) else self.codes.take(columns, axis=1)

    def text(self, row: int, column: int) -> str:
        return self.words.texts[int(self.codes[row, column])]

    def texts(self, column: int) -> list[str]:
        """Every cell of a column: for samples, not for whole tables."""
        return self.words.texts.take(self.codes[:, column].tolist())

    def title(self, column: int) -> str:
        return self.names[column] or f"column {column + 1}"

    def titles(self, columns: Sequence[int]) -> str:
        return listing(map(self.title, columns))

    def line(self, row: Any) -> str:
        return f"{self.unit} {self.lines[row]:,}"

    def fault(self, faulty: Array, columns: Sequence[int], cure: str) -> ValueError:
        """The error for the first flagged cell of these columns."""
        row, index = divmod(int(faulty.argmax()), len(columns))
        column = columns[index]
        held = listing([text]) if (text := self.text(row, column)) else "blank"
        name = listing([self.names[column]]) if self.names[column] else column + 1
        return ValueError(f"{self.line(row)}, column {name} is {held}; {cure}")

    def kinds(self) -> Array:
        return np.asarray(self.words.numbers[0][self.codes])

    def census(self) -> tuple[list[int], list[int], list[int]]:
        """The columns that hold mostly numbers, those that hold mostly text, and the empty ones."""
        kinds = self.kinds()
        filled, texts = (kinds != GAP).sum(axis=0), (kinds == TEXT).sum(axis=0)
        masks = (filled > 0) & (2 * texts <= filled), 2 * texts > filled, filled == 0
        numeric, textual, empty = (np.flatnonzero(mask).tolist() for mask in masks)
        return numeric, textual, empty
