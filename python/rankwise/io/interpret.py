"""From a table of any format, whole or in parts, to the data that it holds."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from rankwise._errors import InputError
from rankwise.data.inputs import Data
from rankwise.io.account import Tally
from rankwise.io.advice import rehearse
from rankwise.io.options import Options
from rankwise.io.parts.counting import Counts
from rankwise.io.plan import Plan
from rankwise.io.table.header import under, with_header
from rankwise.io.table.table import Table
from rankwise.io.voters import refuse_unknown_names

REHEARSED_CELLS = 1 << 22
"""The largest table on which the cures of an error are tried."""


def _read(tables: Iterator[Table], options: Options, tally: Tally) -> tuple[str, dict[Any, Data]]:
    first = with_header(next(tables), options, tally)
    plan = Plan(first, options, tally)
    if not (options.pairwise and plan.layout.by_row):
        whole = Table.stack([first, *(under(first.header, table) for table in tables)])
        return plan.checked(plan.apply(whole, tally), tally, in_parts=False)
    counts = Counts({}, Tally())
    for table in chain([first], tables):
        counts += Counts.of(plan.apply(table, part := Tally()), part, plan.layout.items_vary)
    return plan.checked(counts.finish(plan.layout.arrange, tally), tally, in_parts=True)


def interpret(tables: Iterator[Table], options: Options, tally: Tally) -> tuple[str, dict[Any, Data]]:
    """The layout's name, and the data of each group."""
    if not (first := list(islice(tables, 2))):
        raise InputError("it is empty")

    def attempt(more: dict[str, Any]) -> None:
        _read(iter(first), changed := replace(options, **more), trial := Tally())
        refuse_unknown_names(changed, trial)

    try:
        return _read(chain(first, tables), options, tally)
    except InputError as error:
        raise (
            rehearse(error, attempt) if len(first) == 1 and first[0].codes.size <= REHEARSED_CELLS else error
        ) from None
