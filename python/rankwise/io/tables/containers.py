"""Tables from delimited text, workbooks, Parquet files and data frames."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from rankwise._core import formats
from rankwise._job import Job
from rankwise._options import whole
from rankwise.io.account import Tally, listing
from rankwise.io.request import Column, Request
from rankwise.io.spreadsheet import SEPARATORS
from rankwise.io.tables.table import Table, Words, tidy

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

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
    sample = "\n".join(lines[:-1] if len(lines) > 2 else lines)
    # Only the separator is wanted, so other marks must not pass for quotes and escapes.
    sample = re.sub(r"[^\w\s,;|\".%-]", "x", sample)
    dialect = clevercsv.Detector().detect(sample, delimiters=list(SEPARATORS))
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
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def _sheet_name(book: "CalamineWorkbook", sheet: Column | None) -> str:
    """The sheet asked for, or else the only one with a table rather than nothing or a column of remarks."""
    from python_calamine import SheetVisibleEnum

    names = book.sheet_names
    if sheet is None:
        shown = [meta.name for meta in book.sheets_metadata if meta.visible == SheetVisibleEnum.Visible]
        widths = [
            min(2, book.get_sheet_by_name(name, load_merged_cells=False).width) if len(shown) > 1 else 2
            for name in shown
        ]
        if widths.count(widest := max(widths, default=0)) != 1:
            raise ValueError(f"choose one of its sheets with sheet=: {listing(names)}")
        return shown[widths.index(widest)]
    if sheet in names:
        return str(sheet)
    if isinstance(sheet, str) and not sheet.isdecimal():
        raise ValueError(f"it has no sheet {listing([sheet])}; choose one with sheet=: {listing(names)}")
    return names[
        whole(int(sheet) if isinstance(sheet, str) else sheet, "sheet", least=1, most=len(names)) - 1
    ]


def workbook(content: IO[bytes], request: Request, tally: Tally) -> Table:
    """One sheet of an Excel or OpenDocument file."""
    from python_calamine import CalamineError, CalamineWorkbook, CellError

    try:
        book = CalamineWorkbook.from_filelike(content)
        sheet = _sheet_name(book, request.sheet)
        grid = book.get_sheet_by_name(sheet, load_merged_cells=False)
        rows = grid.to_python(skip_empty_area=False, preserve_errors=True)
    except CalamineError as error:
        raise ValueError(f"it is no readable workbook ({error}); save it again as xlsx or CSV") from None
    if len(book.sheet_names) > 1:
        tally.notes.append(f"from the sheet {listing([sheet])}")
    known, typed = {"": 0}, set()

    @lru_cache(maxsize=None, typed=True)
    def code(cell: object) -> int:
        text = _cell_text(cell)
        if isinstance(cell, str):
            typed.add(text)
        elif isinstance(cell, float) and request.decimal:
            text = text.replace(".", request.decimal)
        return known.setdefault(text, len(known))

    codes = [[code(cell.value if isinstance(cell, CellError) else cell) for cell in row] for row in rows]
    cells = np.array(codes, dtype=np.uint32, ndmin=2)
    points_group = any(re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) for text in typed)
    return Table(Words(list(known), request.decimal, points_group), cells, np.arange(1, len(cells) + 1))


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
        if decimal and (pa.types.is_floating(column.type) or pa.types.is_decimal(column.type)):
            texts = [text.replace(".", decimal) for text in texts]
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
