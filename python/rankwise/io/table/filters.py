"""Keeps the rows that meet the conditions of ``where``."""

import operator
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rankwise._errors import InputError, Option
from rankwise._types import Array
from rankwise.io.table.cells import GAP, TEXT
from rankwise.io.table.columns import select
from rankwise.io.table.numbers import numbers
from rankwise.io.table.spelling import tidy
from rankwise.io.table.table import Header, Table

ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ISO_DATE = r"\d{4}([-/]\d\d([-/]\d\d([ T][\d:.]+)?)?)?"


def comparable(value: object) -> str | float:
    """Text without its case; a number as such, so that 0 is 0.0, unless zeros lead it as in a code."""
    text = tidy("" if value is None else str(value).strip()).casefold()
    if re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?", text):
        return float(text)
    return {"true": 1.0, "false": 0.0}.get(text, text.removesuffix(" 00:00:00"))


class Among(NamedTuple):
    column: int
    values: frozenset[str | float]
    keep: bool

    def holds(self, table: Table) -> Array:
        present, _ = table.cells.counts(codes := table.codes[:, self.column])
        kept = [(comparable(text) in self.values) == self.keep for text in table.cells.shown(present)]
        return table.cells.spread(present, np.array(kept, dtype=bool), codes)


def _date(text: str, like: str) -> str | None:
    """A date as far as ``like`` goes, so that all of 2022 equals 2022. Dates not in ISO give their year."""
    if re.match(r"\d{4}[-/]\d\d\b", text):
        return text.replace("/", "-").replace("T", " ")[: len(like)]
    year = re.search(r"(?<=[-/. ])\d{4}\b", text)
    return year[0] if year and len(like) == 4 else None


class Bound(NamedTuple):
    """A column of numbers or dates against a limit. A gap meets no bound."""

    column: int
    order: str
    limit: str

    def holds(self, table: Table) -> Array:
        compare, cells, codes = ORDERS[self.order], table.cells, table.codes[:, self.column]
        present, _ = cells.counts(codes)
        dated = re.fullmatch(_ISO_DATE, self.limit) and TEXT in cells.kinds[present]
        if not dated and isinstance(limit := comparable(self.limit), float):
            return np.asarray(compare(numbers(table, [self.column], "number")[:, 0], limit))
        like = self.limit.replace("/", "-").replace("T", " ")
        dates = [_date(text, like) for text in cells.shown(present)]
        unclear = np.array([date is None for date in dates], dtype=bool) & (cells.kinds[present] != GAP)
        if unclear.any():
            faulty = cells.spread(present, unclear, codes)
            raise table.fault(
                faulty, [self.column], f"only a date such as 2024-03-01 compares with {self.limit}"
            )
        return cells.spread(
            present, np.array([date is not None and compare(date, like) for date in dates], bool), codes
        )


def _parts(header: Header, text: object) -> tuple[str, str, str]:
    """The column, the test and the value. A column's name may itself hold a sign."""
    signs = list(re.finditer(r"(?<=.)(!=|[<>=]=?)", text)) if isinstance(text, str) else []
    if not signs:
        raise InputError(
            f"{text!r} is no condition; write ",
            Option("where", "column=value"),
            ", or use !=, <, <=, > or >=",
        )
    sign = next((sign for sign in signs if sign.string[: sign.start()].strip() in header.names), signs[0])
    return sign.string[: sign.start()], sign[0], sign.string[sign.end() :].strip()


def as_tests(where: Any) -> list[Any]:
    """The conditions as a list of texts."""
    if isinstance(where, Mapping):
        return [f"{column}={one}" for column, value in where.items() for one in _several(value)]
    return [] if where is None else _several(where)


def _several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | set) else [value]


def conditions(header: Header, where: Any) -> list[Among | Bound]:
    """A row needs one of a column's values given with ``=``, none with ``!=``, and to be in bounds."""
    if isinstance(where, Mapping):
        asked = [(column, "=", one) for column, value in where.items() for one in _several(value)]
    else:
        asked = [_parts(header, text) for text in as_tests(where)]
    bounds: list[Among | Bound] = []
    values: dict[tuple[int, bool], set[str | float]] = {}
    for choice, test, value in asked:
        for column in select(header, choice, "where"):
            if test not in ORDERS:
                values.setdefault((column, test != "!="), set()).add(comparable(value))
            elif isinstance(comparable(value), float) or re.fullmatch(_ISO_DATE, value):
                bounds.append(Bound(column, test, value))
            else:
                raise InputError(
                    Option("where"), f" takes a number or a date such as 2024-03-01 after {test}"
                )
    return [*(Among(column, frozenset(listed), keep) for (column, keep), listed in values.items()), *bounds]
