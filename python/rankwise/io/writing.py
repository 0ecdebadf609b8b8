"""`write`: from ballots, counts or results to a file of any format."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from io import StringIO
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from rankwise._display import Tabular
from rankwise._errors import Cure, InputError, InputTypeError, Option
from rankwise._files import FilePath, write_text
from rankwise._options import one_of
from rankwise.data.labels import check_items
from rankwise.data.pairwise import Pairwise
from rankwise.data.rankings import Rankings, ballots_of
from rankwise.io import formats, words
from rankwise.io.formats import delimited, trec
from rankwise.io.formats.base import Format
from rankwise.io.reading import read
from rankwise.io.sources import ending_of
from rankwise.io.table.spelling import tidy

WrittenLayout: TypeAlias = Literal["ranks", "orders", "matrix", "preflib", "abif", "blt", "trec"]
Grid: TypeAlias = tuple[list[str], list[list[Any]]]
"""A header and its columns."""

CHECKED_ROWS = 200
"""Rows that are read back, to see that a plain header shows its items."""


def _names(items: Sequence[Any]) -> tuple[str, ...]:
    names = [re.sub("\r\n?", "\n", str(item)).strip() for item in items]
    if "" in names:
        raise InputError("an item's name is blank; name every item")
    check_items([tidy(name) if not name.isascii() else name for name in names])
    return tuple(names)


def _with_weights(header: list[str], columns: list[list[Any]], votes: Rankings) -> Grid:
    if (votes.weights != 1).any():
        return [*header, words.WEIGHT], [*columns, votes.weights.tolist()]
    return header, columns


def _ranks(votes: Rankings) -> Grid:
    places = np.array([None, *range(1, votes.n_items + 1)])[np.nan_to_num(votes.ranks).astype(np.int64).T]
    header, columns = _with_weights(list(names := _names(votes.items)), places.tolist(), votes)
    # Some names, such as numbers or "id", would not be taken for items; those say what they are.
    ends = [
        column if len(column) <= CHECKED_ROWS else column[:CHECKED_ROWS] + column[-2:] for column in columns
    ]
    try:
        opening = read(StringIO(delimited.table_text(header, ends, ",")), unranked="last")
        clear = opening.items == names and isinstance(opening, Rankings)
    except ValueError:
        clear = False
    header[: len(names)] = names if clear else [f"{words.RANK} [{name}]" for name in names]
    return header, columns


def _orders(votes: Rankings) -> Grid:
    from rankwise.io.layouts.choices import is_mark

    if votes.has_ties:
        raise InputError("a column for each choice cannot hold ties", Cure(layout="ranks"))
    names, (offsets, items, _) = _names(votes.items), ballots_of(votes).lists
    if marks := [name for name in names if is_mark(name)]:
        raise InputError(f'the item "{marks[0]}" would be read as a skipped choice', Cure(layout="ranks"))
    sizes = np.diff(offsets)
    cells = np.zeros((len(votes), max(2, sizes.max())), dtype=np.uint32)
    cells[np.arange(cells.shape[1]) < sizes[:, None]] = items + 1
    header = [f"{words.CHOICE} {place + 1}" for place in range(cells.shape[1])]
    return _with_weights(header, np.array([None, *names])[cells.T].tolist(), votes)


def _matrix(pairs: Pairwise) -> Grid:
    names, tied = _names(pairs.items), pairs.ties.any()
    header = [words.WINS, *names, *(f"{words.TIES} [{name}]" for name in names if tied)]
    return header, [list(names), *(np.hstack([pairs.wins, pairs.ties]) if tied else pairs.wins).T.tolist()]


def _grid(data: Any, layout: str | None) -> Grid:
    if isinstance(data, Tabular) and layout is None:
        columns = data.to_dict()
        return list(columns), list(columns.values())
    if isinstance(data, Rankings) and layout != "matrix":
        return (_orders if layout == "orders" else _ranks)(data)
    return _matrix(data.pairwise())


def _format(name: str, layout: str | None) -> Format:
    ending, by_ending = ending_of(name), formats.by_ending()
    form = formats.by_name().get(layout or "") or by_ending.get(ending or "csv")
    if ending == "gz" or (
        ending in by_ending and by_ending[ending].tables and not by_ending[ending].write_table
    ):
        raise InputError(f".{ending} files are read but not written; write .csv")
    if form is None or not (form.write_table or form.write_ballots or form.name == "trec"):
        if layout is None:
            written = [f".{end}" for end, one in by_ending.items() if one.write_table or one.write_ballots]
            raise InputError(
                f"the ending .{ending} is not written; use {', '.join(written)}, or give ", Option("layout")
            )
        return by_ending["csv"]
    return form if form.write_table or layout in (None, form.name) else by_ending["csv"]


def text_of(data: Any, name: str, layout: str | None, tag: str = "rankwise") -> str:
    """What `write` puts in a file of this name."""
    form = _format(name, "trec" if isinstance(data, Mapping) and not ending_of(name) else layout)
    if form.name == "trec":
        if not isinstance(data, Mapping):
            raise InputError("a run is written from a dict that gives each topic's order")
        return trec.run_text(data, tag)
    if isinstance(data, Pairwise) and (form.write_ballots or layout not in (None, "matrix")):
        raise InputError(
            f"{layout or form.name} needs the ballots, and these are only pair counts; write CSV with ",
            Option("layout", "matrix"),
        )
    if form.write_ballots and isinstance(data, Rankings):
        return form.write_ballots(data, name)
    if form.write_table and (
        isinstance(data, Rankings | Pairwise) or (isinstance(data, Tabular) and layout is None)
    ):
        return form.write_table(*_grid(data, layout))
    raise InputTypeError(
        f"a {type(data).__name__} cannot be written as {layout or form.name}; give Rankings, "
        "Pairwise or a result"
    )


def write(
    data: Rankings | Pairwise | Tabular | Mapping[Any, Any],
    path: FilePath,
    *,
    layout: WrittenLayout | None = None,
    tag: str = "rankwise",
) -> None:
    """Write data or a result, whole or not at all.

    Parameters
    ----------
    data : Rankings, Pairwise, a result, or a dict from topic to order or result
    path : path
        Its ending gives the format: .csv, .tsv, .md or .tex for a table; PrefLib's .soc, .soi, .toc and
        .toi, .abif or .blt for ballots; or .run for a TREC run. ``"-"`` is standard output.
    layout : {"ranks", "orders", "matrix", "preflib", "abif", "blt", "trec"}, optional
        By default, a table holds ballots as ranks and counts as a matrix.
    tag : str
        The name of a TREC run.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.write(rw.Rankings.from_orders([["tea", "coffee"]], weights=[3]), "-")
    coffee,tea,(weight)
    2,1,3
    """
    if layout is not None:
        one_of(layout, "layout", get_args(WrittenLayout))
    if not isinstance(tag, str):
        raise TypeError(f"tag must be text, not {tag!r}")
    if os.fspath(path) == "-":
        sys.stdout.write(text_of(data, "", layout, tag))
    else:
        write_text(path, text_of(data, os.path.basename(path), layout, tag))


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
    one_of(separator, "separator", delimited.SEPARATORS)
    if not isinstance(columns, Mapping):
        raise TypeError(f"columns must be a dict from names to cells, not a {type(columns).__name__}")
    return delimited.table_text(list(columns), list(columns.values()), separator)
