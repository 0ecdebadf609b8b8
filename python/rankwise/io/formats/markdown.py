"""A Markdown table, alone or on a page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rankwise._display import plain
from rankwise._errors import Cure, InputError
from rankwise.io.account import Tally, listing
from rankwise.io.formats.base import Format
from rankwise.io.options import Options
from rankwise.io.sources import Source
from rankwise.io.table.table import Header, Table
from rankwise.io.table.typed import from_rows

_RULE = r"(?m)^(?=.*\|)[ \t|]*:?-+:?[-:| \t]*$"
_PUNCTUATION = r"[!-/:-@\[-`{-~]"


def _text(cell: str) -> str:
    """A cell without its links, emphasis and tags."""
    if not re.search(r"[\\\[*_`<&~]", cell):
        return cell.strip()
    from html import unescape

    # Escaped marks wait as character references, out of the way of the patterns.
    cell = re.sub(rf"\\({_PUNCTUATION})", lambda found: f"&#{ord(found[1])};", cell)
    cell = re.sub(r"!?\[([^\]]*)\]\([^)]*\)", r"\1", re.sub(r"<sup>.*?</sup>|\[\^\w+\]", "", cell))
    cell = re.sub(
        r"</?(b|i|u|em|strong|ins|span|a|sub|code|br)\b[^>]*>", lambda tag: " " * (tag[1] == "br"), cell
    )
    for mark in r"\*\*", "__", r"\*", "_", "`", "~~":
        cell = re.sub(rf"(?<![^\W_]){mark}(\S(?:.*?\S)?){mark}(?![^\W_])", r"\1", cell)
    return re.sub(r"&#?\w+;", lambda found: unescape(found[0]), cell).strip()


def _cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.replace("\\\\", "&#92;").strip())
    return list(map(_text, cells[not cells[0] : len(cells) - (not cells[-1])]))


def _tables(source: Source, options: Options, tally: Tally) -> Iterator[Table]:
    lines = [*source.text().split("\n"), ""]
    rules = [at for at, line in enumerate(lines) if at and "|" in lines[at - 1] and re.match(_RULE, line)]
    rules = [at for at in rules if at < 2 or "|" not in lines[at - 2] or at == rules[0]]
    if not rules:
        raise InputError("it holds no Markdown table; put a line such as |---|---| under the header")
    number = str(options.sheet or (len(rules) == 1 and 1))
    if not (number.isdecimal() and 1 <= int(number) <= len(rules)):
        cures = (
            Cure(f"for {listing(_cells(lines[at - 1])[:3])}", sheet=n) for n, at in enumerate(rules[:12], 1)
        )
        raise InputError(f"it holds {len(rules)} tables" if len(rules) > 1 else "it holds one table", *cures)
    rule = rules[int(number) - 1]
    end = next(at for at in range(rule, len(lines)) if "|" not in lines[at])
    header = Header.of(_cells(lines[rule - 1]))
    body = [at for at in range(rule + 1, end) if not re.match(_RULE, lines[at])]
    rows = [_cells(lines[at]) for at in body]
    # A short row is allowed by Markdown, and ends in blanks.
    table = from_rows([row + [""] * (len(header.names) - len(row)) for row in rows])
    table = replace(table, lines=np.array(body, dtype=np.int64) + 1, unit="line")
    yield replace(table, header=header) if any(header.names) else table


def _cell(value: Any) -> str:
    if value is None or value != value:
        return ""
    text = plain(value)
    return text if isinstance(value, int | float) else re.sub(r"[\\`*_\[\]<>|~&$#!]", r"\\\g<0>", text)


def _table_text(header: Sequence[str], columns: Sequence[Sequence[Any]]) -> str:
    rule = [
        "---:" if all(isinstance(value, int | float | None) for value in column) else "---"
        for column in columns
    ]
    rows = [map(_cell, header), rule, *zip(*(map(_cell, column) for column in columns), strict=True)]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _opens(text: str) -> object:
    return (
        "|" in text
        and "--" in text
        and re.search(r"\|.*\n" + _RULE.removeprefix("(?m)^"), text, re.MULTILINE)
    )


FORMATS = [
    Format(
        "Markdown",
        ("md", "markdown"),
        opening=_opens,
        even_as_csv=True,
        takes=("sheet",),
        tables=_tables,
        write_table=_table_text,
    )
]
