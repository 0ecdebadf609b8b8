"""Tables from delimited text, workbooks, Parquet files and data frames."""

from collections.abc import Iterator
from typing import IO, Any

import numpy as np

from rankwise._core import formats
from rankwise._job import Job
from rankwise._options import whole
from rankwise.io.account import Tally, listing
from rankwise.io.request import Request
from rankwise.io.tables.table import Table, Words, tidy

SNIFFED_LINES, SNIFFED_CHARACTERS = 30, 1 << 12
"""The sample for finding the separator: more is surer, less is faster."""

MAX_ROW_CHARACTERS = 1 << 26
"""A longer row is taken for a quote that was never closed."""

PART_CELLS = 1 << 21
"""Cells of a Parquet file counted at a time."""

MAX_CELLS = 1 << 30
"""The most cells of a Parquet file that are held whole."""


def find_separator(opening: str) -> str:
    import clevercsv

    lines = opening[:SNIFFED_CHARACTERS].split("\n", SNIFFED_LINES)
    sample = "\n".join(lines[:-1] if len(lines) > 2 else lines).replace("\0", " ")
    dialect = clevercsv.Detector().detect(sample, delimiters=[",", ";", "\t", "|"])
    if dialect is None:
        raise ValueError('its separator is unclear; name it, as in separator=";"')
    # A table of one column has no separator, and a tab is least likely to be inside its cells.
    return dialect.delimiter or "\t"


def split(text: str, separator: str | None, decimal: str | None = None, before: int = 0) -> tuple[Table, str]:
    """The complete rows of the text, and what is left. Without a separator, cells end at white space."""
    byte = None if separator is None else ord(separator)
    texts, codes, width, sizes, lines, rest = formats.split_cells(text, byte, before, Job(1))
    words = Words(texts, decimal, points_group=separator == ";")
    return Table(words, codes.reshape(len(sizes), width), lines + np.int64(before), "line", sizes), rest


def delimited(parts: Iterator[str], separator: str, decimal: str | None) -> Iterator[Table]:
    """A table for each part of a text that ends in a line feed."""
    rest, line = "", 0
    for part in parts:
        table, rest = split(rest + part, separator, decimal, line)
        if len(table):
            line = int(table.lines[-1])
            yield table
        if len(rest) > MAX_ROW_CHARACTERS:
            break
    if unclosed := rest.lstrip("\n"):
        raise ValueError(f"line {line + 1 + len(rest) - len(unclosed):,} opens a quote that never closes")


def _cell_text(cell: object) -> str:
    cell = getattr(cell, "value", cell) if type(cell).__name__ == "CellError" else cell
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def workbook(content: IO[bytes], request: Request, tally: Tally) -> Table:
    """One sheet of an Excel or OpenDocument file."""
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(content)
        names, sheet = book.sheet_names, request.sheet
        if sheet is None:
            shown = [
                meta.name
                for meta in book.sheets_metadata
                if meta.visible == calamine.SheetVisibleEnum.Visible
            ]
            filled = [name for name in shown if len(shown) == 1 or book.get_sheet_by_name(name).height]
            if len(filled) != 1:
                raise ValueError(f"choose one of its sheets with sheet=: {listing(names)}")
            sheet = filled[0]
        elif sheet not in names:
            if isinstance(sheet, str) and not sheet.isdecimal():
                raise ValueError(f'it has no sheet "{sheet}"; choose one with sheet=: {listing(names)}')
            number = int(sheet) if isinstance(sheet, str) else sheet
            sheet = names[whole(number, "sheet", least=1, most=len(names)) - 1]
        rows = book.get_sheet_by_name(str(sheet)).to_python(skip_empty_area=False, preserve_errors=True)
    except calamine.CalamineError as error:
        raise ValueError(f"it is no readable workbook ({error}); save it again as xlsx or CSV") from None
    if len(names) > 1:
        tally.notes.append(f"from the sheet {listing([sheet])}")
    known = {"": 0}
    codes = [[known.setdefault(_cell_text(cell), len(known)) for cell in row] for row in rows]
    cells = np.array(codes, dtype=np.uint32, ndmin=2)
    return Table(Words(list(known), request.decimal), cells, np.arange(1, len(cells) + 1))


def from_arrow(data: Any, decimal: str | None, before: int = 0) -> Table:
    """An Arrow table or batch. A column of lists holds orders, and becomes ``A > B`` cells."""
    import pyarrow as pa
    import pyarrow.compute as pc

    known = {"": 0}
    codes = np.zeros((data.num_rows, data.num_columns), dtype=np.uint32)
    for index, column in enumerate(data.columns):
        column = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
        try:
            if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
                column = pc.binary_join(column.cast(pa.list_(pa.string())), " > ")
            encoded = column.dictionary_encode()
            texts = encoded.dictionary.cast(pa.large_string()).to_pylist()
        except pa.ArrowException:
            continue  # Nested or binary values can be no ballots; the column reads as blank.
        numbering = np.array([*(known.setdefault((text or "").strip(), len(known)) for text in texts), 0])
        codes[:, index] = numbering[encoded.indices.cast(pa.int64()).fill_null(len(texts)).to_numpy()]
    names = tuple(
        "" if name.startswith("__index_level_") else tidy(name.strip()) for name in data.schema.names
    )
    return Table(Words(list(known), decimal), codes, before + np.arange(1, len(codes) + 1), names=names)


def parquet(content: IO[bytes], request: Request, *, in_parts: bool) -> Iterator[Table]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(content)
        width, before = max(1, file.metadata.num_columns), 0
        if not in_parts and file.metadata.num_rows * width > MAX_CELLS:
            raise ValueError(f"it has over {MAX_CELLS:,} cells; pass pairwise=True to count it in parts")
        for batch in file.iter_batches(max(1, PART_CELLS // width)) if in_parts else [file.read()]:
            yield from_arrow(batch, request.decimal, before)
            before += batch.num_rows
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"it is no readable Parquet file ({str(error).strip()})") from None


def from_frame(frame: Any, decimal: str | None) -> Table:
    """A pandas, Polars or Arrow table. An index of labels counts as a column."""
    import pyarrow as pa

    if not hasattr(frame, "index"):
        return from_arrow(pa.table(frame), decimal)
    columns = [(str(name), column) for name, column in frame.items()]
    if frame.index.dtype.kind not in "iu":
        columns.insert(0, (str(frame.index.name or ""), frame.index.to_series()))
    # A column of objects may mix numbers with marks such as "-", which Arrow refuses.
    arrays = [
        pa.array(
            column.map(_object_text, na_action="ignore") if column.dtype == object else column,
            from_pandas=True,
        )
        for _, column in columns
    ]
    return from_arrow(pa.table(arrays, names=[name for name, _ in columns]), decimal)


def _object_text(cell: object) -> str:
    return (
        " > ".join(map(_cell_text, cell)) if isinstance(cell, list | tuple | np.ndarray) else _cell_text(cell)
    )
