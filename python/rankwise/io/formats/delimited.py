"""CSV and TSV, with a comma, a semicolon, a tab or a bar between the cells."""

import numbers
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby
from typing import Any

import numpy as np

from rankwise._core import formats
from rankwise._errors import InputError
from rankwise._job import Job
from rankwise.io.account import Tally
from rankwise.io.formats.base import Format
from rankwise.io.options import Options
from rankwise.io.sources import Source
from rankwise.io.table.cells import Cells
from rankwise.io.table.spelling import guarded
from rankwise.io.table.table import Table

SEPARATORS = ("\t", ";", ",", "|")
"""Where several fit a file equally well, the first is least likely to be part of its cells."""

SNIFFED_LINES = 40
"""The sample for finding the separator: more is surer, less is faster."""

MAX_ROW_CHARACTERS = 1 << 26
"""A longer row is taken for a quote that was never closed."""


def split(text: str, separator: str, before: int = 0) -> tuple[Table, str]:
    """The complete rows of the text, and what is left."""
    texts, codes, width, sizes, lines, rest = formats.split_cells(text, ord(separator), before, Job(1))
    cells = Cells(texts, points_group=separator == ";")
    return Table(
        cells, codes.reshape(len(sizes), width), lines + np.int64(before) if before else lines, "line", sizes
    ), rest


def _inside_orders(mark: str, sample: str) -> bool:
    """Whether the lines are whole orders, and the mark is part of a name as in ``Ann > Lee, Bo > Cy``."""
    lines = sample.split("\n")
    orders = [line for line in lines if ">" in line]
    if (
        not orders
        or mark == "\t"
        or any(mark in line for line in lines[: lines.index(orders[0])])
        or '"' in sample
    ):
        return False
    if any(mark in line and not re.search(r"[^\W\d]", line) for line in lines):
        return False
    return any(mark not in line for line in orders) or any(
        line.find(">") < line.find(mark) < line.rfind(">") for line in orders
    )


def find_separator(opening: str) -> str:
    """The mark that gives the longest run of rows one width. One inside the cells misses the header."""
    sample = re.match(rf"(?:\n*.+\n){{0,{SNIFFED_LINES}}}", opening)[0] or f"{opening}\n"  # type: ignore[index]
    if stated := re.match(r'(?i)"?sep=([\t;,|])"?\n', sample):
        return stated[1]

    def fit(separator: str) -> tuple[int, int]:
        sizes = formats.split_cells(sample, ord(separator), 0, Job(1))[3].tolist()
        runs = [len(list(run)) for size, run in groupby(sizes) if size > 1]
        return max(runs, default=0), sum(runs)

    present = [mark for mark in SEPARATORS if mark in sample and not _inside_orders(mark, sample)]
    # A table of one column has no separator, and a tab is least likely to be inside its cells.
    return present[0] if len(present) == 1 else max(present, key=fit, default="\t")


def _tables(source: Source, options: Options, tally: Tally, separator: str | None) -> Iterator[Table]:
    separator = options.separator or separator or find_separator(source.opening)
    rest, line = "", 0
    for part in source.parts() if options.pairwise else [source.text()]:
        if source.opening.startswith("```"):
            part = re.sub(r"(?m)^```\w*$", "", part)
        table, rest = split(rest + part, separator, line)
        if len(table):
            line = int(table.lines[-1])
            yield table
        if len(rest) > MAX_ROW_CHARACTERS:
            break
    if unclosed := rest.lstrip("\n"):
        raise InputError(f"line {line + 1 + len(rest) - len(unclosed):,} opens a quote that never closes")


def _cell(value: Any) -> str:
    """None and NaN are blank. Text with any usual separator is quoted, lest that be taken for the file's."""
    if value is None or isinstance(value, numbers.Number):
        return "" if value is None or value != value else str(value)
    text = guarded(str(value))
    return '"' + text.replace('"', '""') + '"' if re.search('[,;|\t\r\n"]', text) else text


def table_text(header: Sequence[str], columns: Sequence[Sequence[Any]], separator: str) -> str:
    """Text that starts like a formula gets an apostrophe in front, which reading takes off again."""
    cell = lru_cache(maxsize=1 << 16, typed=True)(_cell)
    texts = (
        map(cell if all(getattr(v, "__hash__", None) for v in column[:1]) else _cell, column)
        for column in columns
    )
    return "\n".join([separator.join(map(_cell, header)), *map(separator.join, zip(*texts, strict=True)), ""])


FORMATS = [
    Format(
        ending.upper(),
        (ending,),
        takes=("separator",),
        tables=partial(_tables, separator=known),
        write_table=partial(table_text, separator=known or ","),
    )
    for ending, known in (("csv", None), ("tsv", "\t"))
]
