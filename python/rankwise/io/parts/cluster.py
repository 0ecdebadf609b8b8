"""Reduces a Dask array or frame to pair counts on its workers, so that only counts travel."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from rankwise._errors import Cure, InputError, Option, within
from rankwise._types import Array, Label
from rankwise.data.arrays import numeric
from rankwise.data.inputs import Data
from rankwise.data.labels import check_items, is_blank, sort_labels
from rankwise.data.rankings import Rankings
from rankwise.io.account import Tally
from rankwise.io.layouts.directions import direction_cures
from rankwise.io.options import Options
from rankwise.io.parts.counting import Counts
from rankwise.io.plan import NO_ROWS, Plan
from rankwise.io.table.frames import from_frame
from rankwise.io.table.table import SAMPLE_ROWS, Table

SAMPLED_PARTITIONS = 8
"""Partitions, evenly spread, whose rows show the layout."""

FAN_IN = 8
"""Counts added in one task: more makes fewer tasks, fewer hold less at once."""


def _total(parts: list[Counts]) -> Counts:
    return reduce(operator.add, parts)


def _reduce(tasks: list[Any]) -> Counts:
    from dask.delayed import delayed

    while len(tasks) > 1:
        tasks = [delayed(_total)(tasks[start : start + FAN_IN]) for start in range(0, len(tasks), FAN_IN)]
    return tasks[0].compute()  # type: ignore[no-any-return]


def _table(frame: Any) -> Table:
    """A partition. An index of integers with no name only numbers its rows."""
    numbered = frame.index.dtype.kind in "iu" and frame.index.name is None
    return from_frame(frame.reset_index(drop=True) if numbered else frame)


def _count_partition(frame: Any, plan: Plan, number: int) -> Counts:
    try:
        groups = plan.apply(_table(frame), tally := Tally()) if len(frame) else {}
    except ValueError as error:
        raise within(f"in partition {number}, ", error) from None
    return Counts.of(
        groups, tally if groups else Tally(blank_rows=len(frame)), plan.layout.items_vary, n_jobs=1
    )


def _sample(frame: Any) -> Any:
    return frame.iloc[:: max(1, len(frame) // SAMPLE_ROWS)]


def count_frame(frame: Any, options: Options, tally: Tally) -> tuple[str, dict[Any, Data]]:
    import pandas
    from dask.base import compute
    from dask.delayed import delayed

    partitions = frame.to_delayed()
    for step in max(1, len(partitions) // SAMPLED_PARTITIONS), 1:
        samples = compute(*(delayed(_sample)(partition) for partition in partitions[::step]))  # type: ignore[no-untyped-call]
        if len(sample := pandas.concat([part for part in samples if len(part)] or samples[:1])):
            break
    else:
        raise InputError(NO_ROWS)
    plan = Plan(_table(sample), replace(options, pairwise=True), tally)
    if not plan.layout.by_row:
        raise InputError(
            "its rows are not one voter each, so its parts cannot be counted apart; compute it first"
        )
    count, shared = delayed(_count_partition), delayed(plan, traverse=False)
    counts = _reduce([count(part, shared, number) for number, part in enumerate(partitions)])
    return plan.checked(counts.finish(plan.layout.arrange, tally), tally, in_parts=True)


def _count_block(block: Array, options: Options, number: int) -> Counts:
    items, unranked = options.items, options.unranked
    if not len(block):
        return Counts({}, Tally())
    try:
        if options.layout == "orders":
            if items is None and all(map(is_blank, block.ravel().tolist())):
                return Counts({}, Tally(blank_rows=len(block)))
            votes = Rankings.from_orders(block, items=items, unranked=unranked)
        elif options.layout == "ranks":
            votes = Rankings.from_ranks(block, items=items, unranked=unranked)
        else:
            values = -numeric(block, "scores").astype(np.float64) if options.higher_is_better else block
            votes = Rankings.from_ranks(values, items=items, unranked=unranked or "unknown")
    except ValueError as error:
        raise within(f"in block {number}, ", error) from None
    return Counts.of({None: votes}, Tally(len(votes)), options.layout == "orders" and items is None, n_jobs=1)


def count_array(options: Options, tally: Tally) -> tuple[str, dict[Any, Data]]:
    from dask.delayed import delayed

    array, layout = options.source, options.layout
    options.refuse_unused("array", ("items", "higher_is_better"))
    if array.ndim != 2:
        raise InputError("give it a row for each voter and a column for each item or choice")
    if layout not in ("ranks", "orders", "scores"):
        raise InputError(
            "say what its rows hold", *(Cure(layout=name) for name in ("ranks", "orders", "scores"))
        )
    if layout == "scores" and not isinstance(options.higher_is_better, bool):
        raise InputError("say which way the scores point", *direction_cures())
    if layout != "scores" and options.higher_is_better is not None:
        raise InputError(Option("higher_is_better"), " is only for scores", Cure(higher_is_better=None))
    items = None if options.items is None else check_items(options.items)
    shared = delayed(replace(options, source=None, items=items), traverse=False)
    blocks = array.rechunk({1: -1}).to_delayed().ravel()
    counts = _reduce([delayed(_count_block)(block, shared, number) for number, block in enumerate(blocks)])

    def arrange(found: Sequence[Label]) -> Sequence[Label]:
        return sort_labels(found) if layout == "orders" and items is None else found

    return layout, counts.finish(arrange, tally)
