"""`write`: from ballots, counts or results to a file."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from io import StringIO
from typing import Any, Literal

import numpy as np

from rankwise._display import Tabular
from rankwise._options import one_of
from rankwise._types import Array
from rankwise.data.labels import check_items
from rankwise.data.pairwise import Pairwise
from rankwise.data.rankings import Rankings, ballots_of
from rankwise.io.output import FilePath, write_text
from rankwise.io.preflib import preflib_text
from rankwise.io.reading import read
from rankwise.io.sources import PREFLIB_TYPES
from rankwise.io.spreadsheet import csv_cell, csv_rows, csv_text
from rankwise.io.tables.columns import RANK, TIES, WEIGHT, WINS

_LAYOUT_OF = {**dict.fromkeys(PREFLIB_TYPES, "preflib"), "run": "trec", "trec": "trec"}


def _names(items: Sequence[Any]) -> tuple[str, ...]:
    from rankwise.io.tables.table import tidy

    names = [re.sub("\r\n?", "\n", str(item)).strip() for item in items]
    if "" in names:
        raise ValueError("an item's name is blank; name every item")
    check_items([tidy(name) if not name.isascii() else name for name in names])
    return tuple(names)


def _body(cells: Array, texts: Sequence[str], votes: Rankings, separator: str) -> str:
    """A line for each ballot: the texts that its cells stand for, and its weight if there are weights."""
    columns = np.array(texts, dtype=object)[cells.T].tolist()
    if _weighted(votes):
        columns.append(list(map(repr, votes.weights.tolist())))
    return "\n".join(map(separator.join, zip(*columns, strict=True))) + "\n"


def _weighted(votes: Rankings) -> bool:
    return bool((votes.weights != 1).any())


def _ranks_text(votes: Rankings, separator: str) -> str:

    places = np.nan_to_num(votes.ranks).astype(np.int64, copy=False)
    body = _body(places, ["", *map(str, range(1, votes.n_items + 1))], votes, separator)
    names, weight = _names(votes.items), [WEIGHT] * _weighted(votes)
    plain = csv_rows([[*names, *weight]], separator)
    # Some names, such as numbers or "id", would not be taken for items; those say what they are.
    try:
        opening = plain + body[: body.find("\n", 1 << 12) + 1 or None]
        clear = read(StringIO(opening), unranked="last").items == names
    except ValueError:
        clear = False
    return (
        plain if clear else csv_rows([[*(f"{RANK} [{name}]" for name in names), *weight]], separator)
    ) + body


def _orders_text(votes: Rankings, separator: str) -> str:
    from rankwise.io.layouts.orders import is_mark

    if votes.has_ties:
        raise ValueError('a column for each choice cannot hold ties; write layout="ranks"')
    names, (offsets, items, _) = _names(votes.items), ballots_of(votes).lists
    if marks := [name for name in names if is_mark(name)]:
        raise ValueError(f'the item "{marks[0]}" would be read as a skipped choice; write layout="ranks"')
    sizes = np.diff(offsets)
    cells = np.zeros((len(votes), max(2, sizes.max())), dtype=np.uint32)
    cells[np.arange(cells.shape[1]) < sizes[:, None]] = items + 1
    header = [*(f"choice {place + 1}" for place in range(cells.shape[1])), *[WEIGHT] * _weighted(votes)]
    texts = ["", *(map(csv_cell, names))]
    return csv_rows([header], separator) + _body(cells, texts, votes, separator)


def _matrix_text(pairs: Pairwise, separator: str) -> str:

    names, tied = _names(pairs.items), pairs.ties.any()
    header = [WINS, *names, *(f"{TIES} [{name}]" for name in names if tied)]
    counts = (np.hstack([pairs.wins, pairs.ties]) if tied else pairs.wins).tolist()
    return csv_rows([header, *([name, *row] for name, row in zip(names, counts, strict=True))], separator)


def _text(data: Any, name: str, layout: str | None, tag: str) -> str:
    suffix = os.path.splitext(name)[1][1:].lower()
    if suffix in ("xlsx", "xls", "ods", "parquet", "gz"):
        raise ValueError(f".{suffix} files are read but not written; write .csv")
    if layout is None and suffix not in ("csv", "tsv", "", *_LAYOUT_OF):
        raise ValueError(
            f"the ending .{suffix} names no format; use .csv, .tsv, .soc, .soi, .toc, .toi or .run, "
            "or pass layout="
        )
    layout, separator = layout or _LAYOUT_OF.get(suffix), "\t" if suffix == "tsv" else ","
    if isinstance(data, Mapping) and layout in (None, "trec") and suffix not in ("csv", "tsv"):
        from rankwise.io.trec import run_text

        return run_text(data, tag)
    if isinstance(data, Tabular) and layout is None:
        return csv_text(data.to_dict(), separator=separator)
    if isinstance(data, Rankings) and layout in (None, "ranks", "orders", "preflib"):
        if layout == "preflib":
            return preflib_text(data, name, suffix if suffix in PREFLIB_TYPES else None)
        return (_orders_text if layout == "orders" else _ranks_text)(data, separator)
    if isinstance(data, Rankings | Pairwise) and layout in (None, "matrix"):
        return _matrix_text(data.pairwise(), separator)
    if isinstance(data, Pairwise) and layout != "trec":
        raise ValueError(
            f'{layout} needs the ballots, and these are only pair counts; write CSV with layout="matrix"'
        )
    if layout == "trec":
        raise ValueError("a run is written from a dict that gives each topic's order")
    raise TypeError(
        f"a {type(data).__name__} cannot be written as {layout or 'CSV'}; give Rankings, Pairwise or a result"
    )


def write(
    data: Rankings | Pairwise | Tabular | Mapping[Any, Any],
    path: FilePath,
    *,
    layout: Literal["ranks", "orders", "matrix", "preflib", "trec"] | None = None,
    tag: str = "rankwise",
) -> None:
    """Write data or a result, whole or not at all.

    Parameters
    ----------
    data : Rankings, Pairwise, a result, or a dict from topic to order or result
    path : path
        Its ending gives the format: .csv, .tsv, PrefLib's .soc, .soi, .toc and .toi, or .run for a TREC
        run. ``"-"`` is standard output.
    layout : {"ranks", "orders", "matrix", "preflib", "trec"}, optional
        By default, CSV holds ballots as ranks and counts as a matrix.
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
        one_of(layout, "layout", ("ranks", "orders", "matrix", "preflib", "trec"))
    if not isinstance(tag, str):
        raise TypeError(f"tag must be text, not {tag!r}")
    if os.fspath(path) == "-":
        sys.stdout.write(_text(data, "", layout, tag))
    else:
        write_text(path, _text(data, os.path.basename(path), layout, tag))
