"""Keeps the rows that meet the conditions of ``where``."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from rankwise._types import Array
from rankwise.io.tables.columns import select
from rankwise.io.tables.table import Table, tidy


class Condition(NamedTuple):
    column: int
    values: frozenset[str | float]
    keep: bool

    def holds(self, table: Table) -> Array:
        present, inverse = table.words.distinct(table.codes[:, self.column])
        listed = [comparable(table.words.texts[code]) in self.values for code in present.tolist()]
        return np.asarray(np.array(listed, dtype=bool)[inverse] == self.keep)


def comparable(value: object) -> str | float:
    """Text without its case; a number as such, so that 0 is 0.0, unless zeros lead it as in a code."""
    text = tidy("" if value is None else str(value).strip()).casefold()
    if re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?", text):
        with suppress(ValueError):
            return float(text)
    return {"true": 1.0, "false": 0.0}.get(text, text)


def conditions(names: Sequence[str], where: Any) -> list[Condition]:
    """A row must have one of the values given for a column with ``=``, and none given with ``!=``."""
    asked: list[tuple[Any, Any, bool]] = []
    if isinstance(where, Mapping):
        for column, value in where.items():
            asked += [
                (column, one, True) for one in (value if isinstance(value, list | tuple | set) else [value])
            ]
    elif where is not None:
        for text in where if isinstance(where, list | tuple) else [where]:
            if not isinstance(text, str) or not (parts := re.fullmatch(r"(?s)(.+?)(!=|==?)(.*)", text)):
                raise ValueError(
                    f'{text!r} is no condition; write where="column=value" or where="column!=value"'
                )
            asked.append((parts[1], parts[3], parts[2] != "!="))
    values: dict[tuple[int, bool], set[str | float]] = {}
    for choice, value, keep in asked:
        for column in select(names, choice, "where"):
            values.setdefault((column, keep), set()).add(comparable(value))
    return [Condition(column, frozenset(listed), keep) for (column, keep), listed in values.items()]
