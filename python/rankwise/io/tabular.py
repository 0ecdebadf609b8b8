"""Reads a table from any container, whole or in parts."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from rankwise.data.inputs import Data
from rankwise.io.account import Tally
from rankwise.io.counting import Counts
from rankwise.io.plan import Plan
from rankwise.io.request import Request
from rankwise.io.sources import Opened, joined
from rankwise.io.tables import containers
from rankwise.io.tables.header import find_header
from rankwise.io.tables.table import Table


def file_tables(file: Opened, texts: Iterator[str], request: Request, tally: Tally) -> Iterator[Table]:
    """The file's table: in parts if only its pairs are wanted, else in one."""
    if request.sheet is not None and file.container != "workbook":
        raise ValueError("sheet= applies only to a workbook; leave it out")
    if file.container == "workbook":
        return iter([containers.workbook(file.seekable(), request, tally)])
    if file.container == "parquet":
        return containers.parquet(file.seekable(), request, in_parts=request.pairwise)
    opening = next(texts)
    if not opening.strip():
        raise ValueError("it is empty")
    separator = request.separator or ("\t" if file.suffix == "tsv" else containers.find_separator(opening))
    parts = chain([opening], texts)
    return containers.delimited(
        parts if request.pairwise else iter([joined(parts)]), separator, request.decimal
    )


def read_tables(tables: Iterator[Table], request: Request, tally: Tally) -> tuple[str, dict[Any, Data]]:
    """The layout's name, and the data of each group."""
    if (table := next(tables, None)) is None:
        raise ValueError("it is empty")
    header, table = find_header(table, request, tally)
    plan = Plan(header, table, request, tally)
    if not (request.pairwise and plan.layout.by_row):
        return plan.layout.name, plan.check_spellings(
            plan.apply(Table.stack([table, *map(header.over, tables)]), tally)
        )
    counts = Counts({}, Tally())
    while table is not None:
        counts += Counts.of(plan.apply(table, part := Tally()), part, plan.layout.items_vary)
        table = next(tables, None)
    tally.add(counts.tally)
    return plan.layout.name, plan.check_spellings(counts.finish(plan.layout.arrange))
