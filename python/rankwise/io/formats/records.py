"""JSON and JSON lines: a list of records or of rows, or an object of columns or of named rows."""

import re
from collections.abc import Iterator
from typing import Any

from rankwise._errors import Cure, InputError
from rankwise.data.frames import coded
from rankwise.io.account import Tally
from rankwise.io.formats.base import Format
from rankwise.io.options import Options
from rankwise.io.sources import Source
from rankwise.io.table.frames import with_index
from rankwise.io.table.table import Table
from rankwise.io.table.typed import from_rows


def _parse(text: str) -> Any:
    """One value, or the list of those that follow each other, as in JSON lines."""
    import json

    decoder, space, values = json.JSONDecoder(), re.compile(r"\s*"), []
    at = space.match(text).end()  # type: ignore[union-attr]
    try:
        while at < len(text):
            value, end = decoder.raw_decode(text, at)
            values.append(value)
            at = space.match(text, end).end()  # type: ignore[union-attr]
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {error.lineno:,}, column {error.colno:,} is no JSON ({error.msg}); correct it"
        ) from None
    except RecursionError:
        raise InputError("it is nested too deeply to be a table") from None
    return values[0] if len(values) == 1 else values


def _columns(records: list[dict[str, Any]], depth: int = 2) -> dict[str, list[Any]]:
    """The fields as columns. Those of an inner object are named as in ``scores [maths]``."""
    columns: dict[str, list[Any]] = {}
    for name in dict.fromkeys(name for record in records for name in record):
        cells = [record.get(name) for record in records]
        if depth and dict in set(map(type, cells)):
            inner = _columns([cell if isinstance(cell, dict) else {} for cell in cells], depth - 1)
            columns |= {f"{name} [{part}]": values for part, values in inner.items()}
        else:
            columns[name] = cells
    return columns


def _of_columns(columns: dict[Any, list[Any]], index: list[Any] | None = None) -> Table:
    n_rows = max(map(len, columns.values()), default=0)
    padded = [(name, coded(cells + [None] * (n_rows - len(cells)))) for name, cells in columns.items()]
    return with_index(list(padded), [] if index is None else [(None, coded(index))], n_rows)


def _all(values: Any, kind: type) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def _of_object(value: dict[str, Any], options: Options) -> Table:
    rows = value.get("data")
    if isinstance(rows, list) and _all(rows, list) and isinstance(names := value.get("columns"), list):
        if any(len(row) != len(names) for row in rows):
            raise InputError('a row of "data" has not one value for each of the "columns"')
        index = value.get("index")
        named = isinstance(index, list) and len(index) == len(rows) and index != list(range(len(rows)))
        return _of_columns(
            {str(name): [row[at] for row in rows] for at, name in enumerate(names)}, index if named else None
        )
    inner = [name for name, part in value.items() if isinstance(part, list) and _all(part, dict)]
    if options.sheet in value or len(inner) == 1:
        return _table(value[str(options.sheet) if options.sheet in value else inner[0]], Options(None))
    if inner:
        raise InputError("it holds several tables", *(Cure(sheet=name) for name in inner[:12]))
    if _all(value.values(), list):
        return _of_columns(value)
    if _all(value.values(), dict):
        columns = _columns(list(value.values()))
        if all(map(str.isdecimal, columns)) and "0" in columns:
            return _of_columns({name: [part.get(row) for row in columns] for name, part in value.items()})
        return _of_columns(columns, list(value))
    if (
        len(inner := [name for name, part in value.items() if isinstance(part, list) and _all(part, list)])
        == 1
    ):
        return _table(value[inner[0]], options)
    return _of_columns(_columns([value]))


def _table(value: Any, options: Options) -> Table:
    if isinstance(value, dict) and value:
        return _of_object(value, options)
    if isinstance(value, list) and _all(value, dict):
        return _of_columns(_columns(value))
    if isinstance(value, list) and _all(value, list):
        if any(isinstance(cell, list) for row in value for cell in row):
            return _of_columns({"order": value})
        return from_rows(value)
    if isinstance(value, list) and _all(value, str):
        return _of_columns({"order": value})
    raise InputError(
        "it is JSON, but no table; give a list of records, a list of rows or an object of columns"
    )


def _tables(source: Source, options: Options, tally: Tally) -> Iterator[Table]:
    yield _table(_parse(source.text()), options)


def _opens(text: str) -> object:
    return re.match(r'\s*(\[\s*)?(\{\s*"[^"\n]*"\s*:|\[\s*\[|\[\s*"[^"\n]*"\s*[,\]])', text)


FORMATS = [Format("JSON", ("json", "jsonl", "ndjson"), opening=_opens, takes=("sheet",), tables=_tables)]
