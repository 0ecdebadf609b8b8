"""CSV whose text stays text in a spreadsheet, and reads back as it was."""

import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rankwise._options import one_of

SEPARATORS = (",", ";", "\t", "|")
"""Those that are looked for in a file, and that a written cell is quoted for."""

# A spreadsheet may also split a cell at a semicolon, so what follows one must not start a formula either.
_FORMULA = r"(^|;)(?='*[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])"


def escape(text: str) -> str:
    """The text with an apostrophe before whatever a spreadsheet would take for a formula."""
    return re.sub(_FORMULA, r"\1'", text)


def unescape(text: str) -> str:
    return re.sub(_FORMULA.replace("(?=", "'(?="), r"\1", text) if "'" in text else text


def csv_cell(value: Any) -> str:
    """None and NaN are blank. Text with any usual separator is quoted, lest that be taken for the file's."""
    if value is None or isinstance(value, numbers.Number):
        return "" if value is None or value != value else str(value)
    text = escape(str(value))
    return '"' + text.replace('"', '""') + '"' if re.search('[,;|\t\r\n"]', text) else text


def csv_rows(rows: Iterable[Iterable[Any]], separator: str = ",") -> str:
    return "".join(separator.join(map(csv_cell, row)) + "\n" for row in rows)


def csv_text(columns: Mapping[str, Sequence[Any]], *, separator: str = ",") -> str:
    """A table, given column by column, as CSV that is safe to open in a spreadsheet.

    Text that starts like a formula gets an apostrophe in front, which `read` takes off again.

    Examples
    --------
    >>> import rankwise as rw
    >>> print(rw.io.csv_text({"item": ["=1+1", "b"], "score": [-1, 2]}), end="")
    item,score
    '=1+1,-1
    b,2
    """
    one_of(separator, "separator", SEPARATORS)
    if not isinstance(columns, Mapping):
        raise TypeError(f"columns must be a dict from names to cells, not a {type(columns).__name__}")
    return csv_rows([list(columns), *zip(*columns.values(), strict=True)], separator)
