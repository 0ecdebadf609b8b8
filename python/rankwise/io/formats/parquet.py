"""Parquet files, and folders of their parts. They need PyArrow."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from rankwise._errors import Cure, InputError
from rankwise._options import optional_module
from rankwise.data.frames import typed
from rankwise.io.account import Tally
from rankwise.io.formats.base import Format
from rankwise.io.options import Options
from rankwise.io.sources import Source
from rankwise.io.table.frames import with_index
from rankwise.io.table.table import Table

PART_CELLS = 1 << 21
"""Cells counted at a time."""

MAX_CELLS = 1 << 30
"""The most cells that are held whole."""


@contextmanager
def _arrow(module: str) -> Iterator[Any]:
    arrow = optional_module("pyarrow", "parquet")
    try:
        yield optional_module(f"pyarrow.{module}", "parquet")
    except (arrow.ArrowException, OSError) as error:
        raise InputError(f"it is no readable Parquet file ({' '.join(str(error).split())})") from None


def _table(data: Any, before: int, n_rows: int, named_rows: bool) -> Table:
    """Some rows. What pandas saved of its index is an index again."""
    about = data.schema.pandas_metadata or {}
    columns = {name: typed(column) for name, column in zip(data.column_names, data.columns, strict=True)}
    names = {column["field_name"]: column["name"] for column in about.get("columns", [])}
    levels = []
    for level in about.get("index_columns", []):
        if isinstance(level, str):
            name = None if names.get(level) in (None, "__null_dask_index__") else names[level]
            if (
                level in columns
                and ((values := columns.pop(level)) is not None)
                and (name or named_rows or not isinstance(values, np.ndarray))
            ):
                levels.append((name, values))
        elif len(span := range(level["start"], level["stop"], level["step"])) == n_rows and (
            level["name"] or (named_rows and span != range(n_rows))
        ):
            levels.append((level["name"], np.array(span[before : before + data.num_rows])))
    numbered = [level["pandas_type"].startswith("int") for level in about.get("column_indexes", [])] == [True]
    labelled = [
        (int(name) if numbered and name in names else name, column) for name, column in columns.items()
    ]
    return with_index(labelled, levels, data.num_rows, before)


def _parts(
    n_rows: int, width: int, whole: Any, batches: Any, options: Options, named_rows: bool
) -> Iterator[Table]:
    if not options.pairwise and n_rows * width > MAX_CELLS:
        raise InputError(f"it has over {MAX_CELLS:,} cells", Cure("to count it in parts", pairwise=True))
    before = 0
    for batch in batches(batch_size=max(1, PART_CELLS // max(1, width))) if options.pairwise else [whole()]:
        if batch.num_rows or not n_rows:
            yield _table(batch, before, n_rows, named_rows)
        before += batch.num_rows


def _tables(source: Source, options: Options, tally: Tally) -> Iterator[Table]:
    with _arrow("parquet") as parquet:
        file = parquet.ParquetFile(source.seekable())
        yield from _parts(
            file.metadata.num_rows, file.metadata.num_columns, file.read, file.iter_batches, options, True
        )


def _tables_together(paths: list[Any], options: Options) -> Iterator[Table]:
    """Folders such as ``year=2024`` give a column. One that only some parts have is blank in the others."""
    with _arrow("dataset") as dataset:
        files = list(map(os.fspath, paths))
        schemas = [part.physical_schema for part in dataset.dataset(files).get_fragments()]
        own = dataset.dataset(files, partitioning="hive").schema
        schema = optional_module("pyarrow").unify_schemas([own, *schemas], promote_options="permissive")
        parts = dataset.dataset(files, schema=schema, partitioning="hive")
        yield from _parts(parts.count_rows(), len(schema), parts.to_table, parts.to_batches, options, False)


FORMATS = [Format("Parquet", ("parquet",), (b"PAR1",), tables=_tables, tables_together=_tables_together)]
