"""Results as tables: on a terminal, in a notebook and as data frames."""

import numbers
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rankwise._options import optional_module

if TYPE_CHECKING:
    import pandas
    import polars

Columns = Mapping[str, Sequence[Any]]

PREVIEW_ROWS = 30
"""Rows that ``repr`` and notebooks show; ``print`` shows all."""

# Control codes, line separators, the marks that reorder text, and lone surrogates.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(value: object) -> str:
    """The value as one line of text, with its control codes spelled out."""
    return _INVISIBLE.sub(lambda found: found[0].encode("unicode_escape").decode(), str(value))


def number(value: float) -> str:
    """A cost or a weight, with all the digits that mean something."""
    return f"{value:,}" if isinstance(value, numbers.Integral) else f"{value:,.15g}"


def count(amount: float, noun: str) -> str:
    """``1 item``, ``2 items``."""
    return f"{number(amount)} {noun}{'' if amount == 1 else 's'}"


def names(labels: Sequence[object], most: int = 6) -> str:
    """The first few names, on one line."""
    shown = ", ".join(map(plain, labels[:most]))
    return shown if len(labels) <= most else f"{shown} and {len(labels) - most:,} more"


def cell(value: object) -> str:
    """One cell of a table."""
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:,.1f}"
    return "" if value is None else plain(value)


def text_table(columns: Columns, rows: int | None = None) -> str:
    """Aligned columns, numbers to the right. Lines are never wrapped or cut."""
    from rich.cells import cell_len

    aligned = []
    for name, values in columns.items():
        # An item is a name even when it is a number: it keeps every digit.
        texts = [plain(name), *map(plain if name == "item" else cell, values[:rows])]
        sizes = [cell_len(text) for text in texts]
        width = max(sizes)
        right = name != "item" and all(isinstance(value, numbers.Real | None) for value in values[:rows])
        padded = zip(texts, (" " * (width - size) for size in sizes), strict=True)
        aligned.append([pad + text if right else text + pad for text, pad in padded])
    return "\n".join("  ".join(line).rstrip() for line in zip(*aligned, strict=True))


class Tabular(ABC):
    """A result that is one table and a few lines about it."""

    @abstractmethod
    def to_dict(self) -> dict[str, list[Any]]:
        """The table, column by column."""

    @abstractmethod
    def summary(self) -> list[str]:
        """The lines printed under the table."""

    def to_pandas(self) -> "pandas.DataFrame":
        """The table as a pandas frame."""
        return optional_module("pandas").DataFrame(self.to_dict())

    def to_polars(self) -> "polars.DataFrame":
        """The table as a Polars frame."""
        frame: polars.DataFrame = optional_module("polars").DataFrame(self.to_dict(), strict=False)
        return frame

    def _notes(self, columns: Columns, rows: int | None) -> list[str]:
        hidden = 0 if rows is None else max(map(len, columns.values()), default=0) - rows
        more = [f"... and {hidden:,} more; print() shows all"] if hidden > 0 else []
        return [*more, *map(plain, self.summary())]

    def _text(self, rows: int | None) -> str:
        columns = self.to_dict()
        return "\n".join([text_table(columns, rows), "", *self._notes(columns, rows)]).rstrip()

    def __str__(self) -> str:
        return self._text(None)

    def __repr__(self) -> str:
        return self._text(PREVIEW_ROWS)

    def _repr_html_(self) -> str:
        from html import escape

        columns = self.to_dict()
        head = "".join(f"<th>{escape(plain(name))}</th>" for name in columns)
        rows = zip(*(values[:PREVIEW_ROWS] for values in columns.values()), strict=True)
        body = "".join(f"<tr>{''.join(f'<td>{escape(cell(v))}</td>' for v in row)}</tr>" for row in rows)
        notes = "<br>".join(map(escape, self._notes(columns, PREVIEW_ROWS)))
        # The classes keep MathJax from reading a name such as $x$ as a formula.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table><p>{notes}</p></div>"
        )
