"""A LaTeX table, which needs no package. It is written and not read."""

import re
from collections.abc import Sequence
from typing import Any

from rankwise._display import plain
from rankwise.io.formats.base import Format

_ESCAPES = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        # After the end of a row, these would be taken for its arguments.
        **{mark: f"{{{mark}}}" for mark in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def _cell(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, int | float):
        return str(value).replace("-", "$-$", 1) if value < 0 else str(value)
    return re.sub(r"(?<=[-!?`'])(?=[-`'])", "{}", plain(value).translate(_ESCAPES))


def _table_text(header: Sequence[str], columns: Sequence[Sequence[Any]]) -> str:
    aligned = "".join(
        "r" if all(isinstance(value, int | float | None) for value in column) else "l" for column in columns
    )
    head, *body = (" & ".join(map(_cell, row)) + r" \\" for row in (header, *zip(*columns, strict=True)))
    return "\n".join(
        [
            rf"\begin{{tabular}}{{{aligned}}}",
            r"\hline",
            head,
            r"\hline",
            *body,
            r"\hline",
            r"\end{tabular}",
            "",
        ]
    )


FORMATS = [Format("LaTeX", ("tex",), opening=lambda text: r"\begin{tabular" in text, write_table=_table_text)]
