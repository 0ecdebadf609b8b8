"""A table from a pandas, Polars or Arrow frame."""

from typing import Any

import numpy as np

from rankwise._types import Array, Label
from rankwise.data.frames import Coded, columns_of, typed
from rankwise.data.named import index_of, voter_names
from rankwise.io.table.table import Header, Table
from rankwise.io.table.typed import cells_of

Columns = list[tuple[Label, Array | Coded]]


def with_index(columns: Columns, levels: Columns, n_rows: int, before: int = 0) -> Table:
    """An index counts as columns of labels: before the others, or after them if it holds numbers."""
    first = len(columns) if len(levels) == 1 and isinstance(levels[0][1], np.ndarray) else 0
    labels, values = zip(*columns[:first], *levels, *columns[first:], strict=True) if columns else ((), ())
    aliases = [""] * first + [
        f"level_{number}" if len(levels) > 1 else "index" for number in range(len(levels))
    ]
    header = Header.of(labels, range(first, first + len(levels)))._replace(aliases=tuple(aliases))
    return Table(*cells_of(values, n_rows), np.arange(before + 1, before + n_rows + 1), header=header)


def from_frame(frame: Any, *, keep_index: bool = False) -> Table:
    """An index that only numbers the rows from 0 says nothing, and is left out unless it is asked for."""
    columns, index = columns_of(frame, "the source"), index_of(frame)
    if index is None or not (
        keep_index or index.name is not None or voter_names(frame, None, len(frame)) is not None
    ):
        levels = []
    else:
        levels = [(name, typed(index.get_level_values(level))) for level, name in enumerate(index.names)]
    return with_index([(label, typed(column)) for label, column in columns], levels, len(frame))
