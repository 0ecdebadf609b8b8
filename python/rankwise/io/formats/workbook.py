"""One sheet of an Excel or OpenDocument file."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any

from rankwise._errors import Cure, InputError
from rankwise._options import whole
from rankwise.io import words
from rankwise.io.account import Tally, listing
from rankwise.io.formats.base import Format
from rankwise.io.options import Column, Options
from rankwise.io.sources import Source
from rankwise.io.table.table import Table
from rankwise.io.table.typed import from_rows

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

_ZIP = b"PK\x03\x04"
_UNSAVED = rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'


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
        tables = [name for name, width in zip(shown, widths, strict=True) if width == max(widths)]
        if len(tables) != 1:
            raise InputError("it has several sheets", *(Cure(sheet=name) for name in (tables or names)[:12]))
        return tables[0]
    if sheet in names:
        return str(sheet)
    if isinstance(sheet, str) and not sheet.isdecimal():
        raise InputError(f"it has no sheet {listing([sheet])}", *(Cure(sheet=name) for name in names[:12]))
    return names[
        whole(int(sheet) if isinstance(sheet, str) else sheet, "sheet", least=1, most=len(names)) - 1
    ]


def _unsaved_formulas(content: IO[bytes], sheet: str) -> list[tuple[int, int]]:
    """The cells of uncalculated formulas, which would pass for blanks. It also tests the checksums."""
    import zipfile
    import zlib
    from xml.etree.ElementTree import fromstring

    try:
        archive = zipfile.ZipFile(content)
        if (damaged := archive.testzip()) is not None:
            raise zipfile.BadZipFile(f"{damaged} fails its checksum")
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(f"it is no readable workbook ({error}); fetch it again") from None
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(members := archive.namelist()):
        return []
    own = next(
        node
        for node in fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        if node.get("name") == sheet
    )
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = [
        link.get("Target", "")
        for link in links
        if link.get("Id") in [v for k, v in own.items() if k.endswith("}id")]
    ]
    text = b"".join(
        archive.read(name) for name in members if targets and name.endswith(targets[0].lstrip("/"))
    )
    cells = re.findall(_UNSAVED, text) if b"<f" in text else []
    return [
        (int(row) - 1, sum((letter - 64) * 26**at for at, letter in enumerate(column[::-1])) - 1)
        for column, row in cells
    ]


def _value(cell: Any) -> Any:
    """A time of day stands for a duration, since a workbook does not tell them apart."""
    if isinstance(cell, datetime.time):
        return datetime.datetime.combine(datetime.date.min, cell) - datetime.datetime.min
    return cell if isinstance(cell, str | float) else getattr(cell, "value", cell)


def _tables(source: Source, options: Options, tally: Tally) -> Iterator[Table]:
    from python_calamine import CalamineError, CalamineWorkbook

    content = source.seekable()
    try:
        book = CalamineWorkbook.from_filelike(content)
        sheet = _sheet_name(book, options.sheet)
        unsaved = _unsaved_formulas(content, sheet) if source.head.startswith(_ZIP) else []
        grid = book.get_sheet_by_name(sheet, load_merged_cells=b"opendocument" not in source.head[:200])
        rows = [list(map(_value, row)) for row in grid.to_python(skip_empty_area=False, preserve_errors=True)]
    except CalamineError as error:
        raise InputError(
            f"it is no readable workbook ({error}); save it again as xlsx or CSV, or unpack it"
        ) from None
    if len(book.sheet_names) > 1:
        tally.notes.append(f"from the sheet {listing([sheet])}")
    for row, column in unsaved:
        rows += [[] for _ in range(row + 1 - len(rows))]
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = words.ERRORS[-1]
    # A merged cell belongs to all its rows. Across columns, text is a title or a question, and stays in the
    # first.
    for (top, left), (bottom, right) in grid.merged_cell_ranges or ():
        if top < len(rows) and left < len(rows[top]):
            value = rows[top][left]
            for cells in rows[top : bottom + 1]:
                span = slice(left, left + 1 if isinstance(value, str) else right + 1)
                cells[span] = [value] * len(cells[span])
    table = from_rows(rows)
    texts = table.cells.texts.take(list(range(len(table.cells.texts))))
    points_group = any(re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) for text in texts)
    yield replace(table, cells=replace(table.cells, points_group=points_group, names_are_text=True))


FORMATS = [
    Format(
        "a workbook", ("xlsx", "xls", "ods"), (_ZIP, b"\xd0\xcf\x11\xe0"), takes=("sheet",), tables=_tables
    )
]
