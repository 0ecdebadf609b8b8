"""A table from a pandas, Polars or Arrow frame."""

from dataclasses import replace
from typing import Any

import numpy as np

from rankwise._types import Array, Label
from rankwise.data.frames import Coded, columns_of, typed
from rankwise.data.named import index_of, voter_names
from rankwise.io.table.table import SAMPLE_ROWS, Header, Table
from rankwise.io.table.typed import cells_of

Columns = list[tuple[Label, Array | Coded]]


def with_index(
    columns: Columns, levels: Columns, n_rows: int, before: int = 0, index_first: bool = False
) -> Table:
    """An index counts as columns of labels: before the others, or after them if it holds numbers."""
    first = (
        len(columns) if not index_first and len(levels) == 1 and isinstance(levels[0][1], np.ndarray) else 0
    )
    labels, values = zip(*columns[:first], *levels, *columns[first:], strict=True) if columns else ((), ())
    aliases = [""] * first + [
        f"level_{number}" if len(levels) > 1 else "index" for number in range(len(levels))
    ]
    header = Header.of(labels, range(first, first + len(levels)))._replace(aliases=tuple(aliases))
    cells, codes, starts = cells_of(values, n_rows)
    return Table(cells, codes, np.arange(before + 1, before + n_rows + 1), starts=starts, header=header)


def from_frame(frame: Any, *, keep_index: bool = False) -> Table:
    """An index that only numbers the rows from 0 says nothing, and is left out unless it is asked for."""
    columns: Columns = [(label, typed(column)) for label, column in columns_of(frame, "the source")]
    n_rows, index = len(frame), index_of(frame)
    if index is None or not (
        keep_index or index.name is not None or voter_names(frame, None, n_rows) is not None
    ):
        return with_index(columns, [], n_rows)
    if n_rows <= SAMPLE_ROWS or index.nlevels > 1 or not columns or not index.is_unique or index.hasnans:
        levels = [(name, typed(index.get_level_values(level))) for level, name in enumerate(index.names)]
        return with_index(columns, levels, n_rows)
    # A long index of distinct labels is passed on as it is, so its column only holds their places.
    numbered = index.dtype.kind in "iuf"
    places = index.to_numpy(np.float64) if numbered else np.zeros(n_rows)
    table = with_index(columns, [(index.name, places)], n_rows, index_first=not numbered)
    start = int(table.codes[0, table.header.levels[0]])
    if not numbered:
        table.cells.numbers[start - len(table.cells.texts) :][:n_rows] = np.nan
    return replace(table, cells=replace(table.cells, index=index, index_start=start))
