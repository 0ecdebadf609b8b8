"""Reduces a Dask array or frame to pair counts on its workers, so that only counts travel."""

import operator
from collections.abc import Sequence
from copy import copy
from functools import reduce
from typing import Any

import numpy as np

from rankwise._types import Array, Label
from rankwise.data.inputs import Data
from rankwise.data.labels import check_items, is_blank, sort_labels
from rankwise.data.rankings import Rankings
from rankwise.io.account import Tally
from rankwise.io.counting import Counts
from rankwise.io.layouts.scores import DIRECTION
from rankwise.io.plan import NO_ROWS, Plan
from rankwise.io.request import Request
from rankwise.io.tables.containers import from_frame
from rankwise.io.tables.header import Header
from rankwise.io.tables.table import SAMPLE_ROWS

FAN_IN = 8
"""Counts added in one task: more makes fewer tasks, fewer hold less at once."""


def _total(parts: list[Counts]) -> Counts:
    return reduce(operator.add, parts)


def _reduce(tasks: list[Any]) -> Counts:
    from dask.delayed import delayed

    while len(tasks) > 1:
        tasks = [delayed(_total)(tasks[start : start + FAN_IN]) for start in range(0, len(tasks), FAN_IN)]
    return tasks[0].compute()  # type: ignore[no-any-return]


def _count_partition(frame: Any, plan: Plan, decimal: str | None, number: int) -> Counts:
    try:
        groups = plan.apply(from_frame(frame, decimal), tally := Tally())
    except ValueError as error:
        raise ValueError(f"in partition {number}, {error}") from None
    return Counts.of(groups, tally, plan.layout.items_vary, n_jobs=1)


def _sample(frame: Any) -> Any:
    return frame.iloc[:: max(1, len(frame) // SAMPLE_ROWS)]


def count_frame(request: Request, tally: Tally) -> tuple[str, dict[Any, Data]]:
    from dask.delayed import delayed

    partitions = request.source.to_delayed()
    samples = (delayed(_sample)(partition).compute() for partition in partitions)
    if (sample := next((frame for frame in samples if len(frame)), None)) is None:
        raise ValueError(NO_ROWS)
    table = from_frame(sample, request.decimal)
    plan = Plan(Header(table.names), table, request, tally)
    if not plan.layout.by_row:
        raise ValueError(
            "its rows are not one voter each, so its parts cannot be counted apart; compute it first"
        )
    count = delayed(_count_partition)
    shared = delayed(plan, traverse=False)
    counts = _reduce([count(part, shared, request.decimal, number) for number, part in enumerate(partitions)])
    tally.add(counts.tally)
    return plan.layout.name, plan.check_spellings(counts.finish(plan.layout.arrange))


def _count_block(block: Array, request: Request, number: int) -> Counts:
    items, unranked = request.items, request.unranked
    if not len(block):
        return Counts({}, Tally())
    try:
        if request.layout == "orders":
            if items is None and all(map(is_blank, block.flat)):
                return Counts({}, Tally(blank_rows=len(block)))
            votes = Rankings.from_orders(block, items=items, unranked=unranked)
        elif request.layout == "ranks":
            votes = Rankings.from_ranks(block, items=items, unranked=unranked)
        else:
            values = -np.asarray(block, dtype=np.float64) if request.higher_is_better else block
            votes = Rankings.from_ranks(values, items=items, unranked=unranked or "unknown")
    except ValueError as error:
        raise ValueError(f"in block {number}, {error}") from None
    return Counts.of({None: votes}, Tally(len(votes)), request.layout == "orders" and items is None, n_jobs=1)


def count_array(request: Request, tally: Tally) -> tuple[str, dict[Any, Data]]:
    from dask.delayed import delayed

    array, options = request.source, copy(request)
    request.refuse_unused("array")
    if request.layout not in ("ranks", "orders", "scores") or array.ndim != 2:
        raise ValueError(
            'give it a row for each voter, and pass layout="ranks", layout="orders" or layout="scores"'
        )
    if (request.layout == "scores") != isinstance(request.higher_is_better, bool | np.bool_):
        raise ValueError(f"for scores, and only for them, {DIRECTION}")
    options.source, options.items = None, None if request.items is None else check_items(request.items)
    blocks, shared = array.rechunk({1: -1}).to_delayed().ravel(), delayed(options, traverse=False)
    counts = _reduce([delayed(_count_block)(block, shared, number) for number, block in enumerate(blocks)])
    tally.add(counts.tally)

    def arrange(items: Sequence[Label]) -> Sequence[Label]:
        return sort_labels(items) if request.layout == "orders" and request.items is None else items

    return request.layout, counts.finish(arrange)
