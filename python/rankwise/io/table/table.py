"""A table: a code for each cell, the cells that the codes stand for, and a header."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from rankwise._core import formats
from rankwise._errors import Cure, InputError, Option
from rankwise._types import Array, Floats, Label
from rankwise.io.account import listing
from rankwise.io.table.cells import Cells, as_text
from rankwise.io.table.spelling import tidy

SAMPLE_ROWS = 400
"""Rows, evenly spread, from which a table's layout is inferred: more is surer, fewer is faster."""


class Header(NamedTuple):
    names: tuple[str, ...] = ()
    """With "" for a column that has none. Two levels are joined as ``Question [item]``."""
    labels: tuple[Label, ...] = ()
    """The names with their types, where they came with any."""
    aliases: tuple[str, ...] = ()
    """Other names by which the columns can be chosen."""
    levels: tuple[int, ...] = ()
    """The columns that hold a frame's index, and so labels and never data."""

    @classmethod
    def of(cls, labels: Sequence[Label], levels: Sequence[int] = ()) -> Self:
        """From the labels of a frame's columns."""
        return cls(tuple(map(_name, labels)), tuple(labels), levels=tuple(levels))


def _name(label: Label) -> str:
    if not isinstance(label, tuple):
        return "" if label is None else tidy(as_text(label).strip())
    *upper, last = [name for name in map(_name, label) if name] or [""]
    return f"{' '.join(upper)} [{last}]" if upper else last


@dataclass(frozen=True, repr=False, eq=False)
class Table:
    cells: Cells
    codes: Array
    lines: Array
    """Where each row is in its file, from 1."""
    unit: str = "row"
    sizes: Array | None = None
    """How many cells each row had, where rows can differ."""
    starts: Array | None = None
    """Where each column lies in the cells' numbers, or -1, for as long as no row is taken out or moved."""
    header: Header = Header()  # noqa: RUF009

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Self:
        """The rows of tables with one header, as one table."""
        if len(parts) == 1:
            return parts[0]
        texts: list[str] = []
        objects: dict[int, Any] = {}
        codes, number = [], sum(len(part.cells.texts) for part in parts)
        for part in parts:
            own = part.cells
            moved = np.append(len(texts) + np.arange(len(own.texts)), number + np.arange(len(own.numbers)))
            moved[0], number = 0, number + len(own.numbers)
            texts += own.texts.take(list(range(len(own.texts))))
            codes.append(moved.astype(np.uint32)[part.codes[:, : parts[0].width]])
            objects |= {int(moved[code]): value for code, value in own.objects.items()}
        numbers = np.concatenate([part.cells.numbers for part in parts])
        sizes = [part.sizes for part in parts if part.sizes is not None]
        return replace(
            parts[0],
            cells=replace(parts[0].cells, texts=formats.Texts(texts), numbers=numbers, objects=objects),
            codes=np.concatenate(codes),
            lines=np.concatenate([part.lines for part in parts]),
            sizes=np.concatenate(sizes) if sizes else None,
            starts=None,
        )

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def width(self) -> int:
        return int(self.codes.shape[1])

    @property
    def names(self) -> tuple[str, ...]:
        return self.header.names

    def rows(self, index: Any) -> Self:
        sizes = None if self.sizes is None else self.sizes[index]
        return type(self)(
            self.cells, self.codes[index], self.lines[index], self.unit, sizes, header=self.header
        )

    def sample(self) -> Self:
        """Rows from all over the table. An irrational step keeps clear of any period in their order."""
        if len(self) <= SAMPLE_ROWS:
            return self
        steps = np.arange(SAMPLE_ROWS)
        return self.rows(((steps + steps * 2**0.5 % 1) * (len(self) / SAMPLE_ROWS)).astype(np.int64))

    def of(self, columns: Sequence[int]) -> Array:
        """The codes of some columns."""
        if len(columns) and list(columns) == list(range(columns[0], columns[0] + len(columns))):
            return self.codes[:, columns[0] : columns[0] + len(columns)]
        return self.codes[:, list(columns)]

    def filled(self, columns: Sequence[int]) -> Array:
        """For each row, whether any of a few columns holds something."""
        return np.asarray(np.logical_or.reduce([self.codes[:, column] != 0 for column in columns]))

    def kinds(self) -> Array:
        return np.asarray(self.cells.kinds.take(self.codes))

    def rough(self, columns: Sequence[int]) -> Floats:
        return self.cells.rough(self.of(columns))

    def text(self, row: int, column: int) -> str:
        return self.cells.shown(self.codes[row, column : column + 1])[0]

    def texts(self, column: int) -> list[str]:
        """Every cell of a column: for samples, not for whole tables."""
        return self.cells.shown(self.codes[:, column])

    def label(self, column: int) -> Label:
        """What a column is called as an item or a voter."""
        label = self.header.labels[column] if self.header.labels else None
        return self.names[column] or str(column + 1) if isinstance(label, str | None) else label

    def title(self, column: int) -> str:
        return self.names[column] or f"column {column + 1}"

    def titles(self, columns: Sequence[int]) -> str:
        return listing(map(self.title, columns))

    def line(self, row: Any) -> str:
        return f"{self.unit} {self.lines[row]:,}"

    def fault(self, faulty: Array, columns: Sequence[int], *advice: str | Option | Cure) -> InputError:
        """The error for the first flagged cell of these columns."""
        row, index = divmod(int(faulty.argmax()), len(columns))
        column = columns[index]
        held = listing([text]) if (text := self.text(row, column)) else "blank"
        name = listing([self.names[column]]) if self.names[column] else column + 1
        return InputError(f"{self.line(row)}, column {name} is {held}; ", *advice)
