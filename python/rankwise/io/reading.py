"""`read` and `load`: from a file, a stream or a frame to `Rankings` or `Pairwise`."""

import os
from collections.abc import Iterator
from itertools import chain
from typing import Any

from rankwise.data.inputs import Data
from rankwise.data.rankings import CONSTRUCTORS
from rankwise.io import sources
from rankwise.io.account import Account, Loaded, Tally
from rankwise.io.preflib import parse_lolib, parse_preflib
from rankwise.io.request import Request, with_signature

# The modules for tables and runs are imported where they are needed, so that a PrefLib file opens at once.
Found = tuple[str, dict[Any, Data]]


def _read_runs(paths: list[Any], request: Request, tally: Tally) -> Found:
    from rankwise.io.trec import Runs

    if request.layout not in (None, "trec"):
        raise ValueError("only TREC runs are read together; give one file")
    request.refuse_unused("trec")
    runs = Runs()
    for path in paths:
        try:
            with sources.opened(path, request.encoding) as file:
                runs.add(sources.joined(file.parts(tally)), tally)
        except ValueError as error:
            raise ValueError(
                f"in {sources.name_of(path)}, {error} (files read together must be TREC runs)"
            ) from None
    return "trec", runs.topics(request.unranked, tally)


def _read_text(layout: str, text: str, request: Request, tally: Tally) -> Found:
    request.refuse_unused(layout)
    if layout == "lolib":
        return layout, {None: parse_lolib(text)}
    if layout == "preflib":
        votes = parse_preflib(text, request.unranked, tally.notes)
        tally.voters = votes.n_voters
        return layout, {None: votes}
    from rankwise.io.trec import Runs

    (runs := Runs()).add(text, tally)
    return layout, runs.topics(request.unranked, tally)


def _read_file(source: Any, request: Request, tally: Tally) -> Found:
    with sources.opened(source, request.encoding, in_parts=request.pairwise) as file:
        texts: Iterator[str] = iter([])
        layout: str | None = request.layout
        if file.container == "text":
            texts = file.parts(tally)
            if not (opening := next(texts, "")) or opening.isspace():
                raise ValueError("it is empty")
            texts, layout = chain([opening], texts), layout or sources.text_layout(opening, file.suffix)
        if layout in ("preflib", "lolib", "trec"):
            if file.container != "text":
                raise ValueError(f"{layout} is a layout of text files, and this is none; check layout=")
            return _read_text(layout, sources.joined(texts), request, tally)
        from rankwise.io.tabular import file_tables, read_tables

        return read_tables(file_tables(file, texts, request, tally), request, tally)


def _read_any(request: Request, tally: Tally) -> Found:
    source = request.source
    if isinstance(source, list | tuple) and source and all(map(sources.is_path, source)):
        if len(source) > 1:
            return _read_runs(list(source), request, tally)
        source = source[0]
    if sources.is_path(source) and os.path.isdir(source):
        if not (paths := sorted(e.path for e in os.scandir(source) if e.is_file() and e.name[0] != ".")):
            raise ValueError("it is a folder with no files; give a file, or a folder of TREC runs")
        return _read_runs(paths, request, tally)
    if sources.is_path(source) or hasattr(type(source), "read"):
        return _read_file(source, request, tally)
    if request.layout in ("preflib", "lolib", "trec"):
        raise ValueError(f"{request.layout} is a layout of text files; check layout=")
    if hasattr(source, "to_delayed"):
        from rankwise.io.cluster import count_array, count_frame

        return (count_frame if hasattr(source, "columns") else count_array)(request, tally)
    if not hasattr(source, "__arrow_c_stream__") or not hasattr(source, "columns"):
        raise TypeError(
            f"a {type(source).__name__} cannot be read; give a path, an open file, a data frame or a Dask "
            f"collection, or say what the data mean with {CONSTRUCTORS}"
        )
    from rankwise.io.tables.containers import from_frame
    from rankwise.io.tabular import read_tables

    return read_tables(iter([from_frame(source, request.decimal)]), request, tally)


def _load(request: Request) -> Loaded:
    name, tally = sources.name_of(request.source), Tally()
    try:
        layout, groups = _read_any(request, tally)
        if not groups:
            raise ValueError(f"no row holds a vote{'' if request.where is None else '; check where='}")
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    if request.pairwise:
        groups = {group: data.pairwise() for group, data in groups.items()}
    all_items = [data.items for data in groups.values()]
    account = Account(
        source=name,
        layout=layout,
        n_voters=None if layout in ("matrix", "lolib") else tally.voters,
        n_items=len(all_items[0] if len(groups) == 1 else set().union(*all_items)),
        n_groups=None if None in groups else len(groups),
        blank_rows=tally.blank_rows,
        ignored_columns=tuple(name for name in tally.ignored if name not in tally.late),
        notes=tally.sentences(),
    )
    return Loaded(groups, account)


@with_signature(Request)
def load(request: Request) -> Loaded:
    """Like `read`, with the same arguments, but returns every group and an account of what was read.

    Examples
    --------
    >>> import io, rankwise as rw
    >>> survey = io.StringIO("town,tea,coffee\\nOslo,2,1\\nYork,1,2\\nYork,,\\n")
    >>> loaded = rw.io.load(survey, group_by="town")
    >>> loaded.groups["York"].orders
    [('tea', 'coffee')]
    >>> loaded.account
    read the StringIO as ranks: 2 voters, 2 items, 2 groups
      1 blank row left out
    """
    return _load(request)


@with_signature(Request)
def read(request: Request) -> Data:
    """Read ballots, scores or comparisons.

    The layout is inferred only where the file allows one reading; otherwise the error says which option
    settles it. Items are named by text. A column is given by its name, by a pattern with ``*``, or by its
    position from 1; several may be a list, ``"a,b"`` or a range such as ``"10-15"``.

    Parameters
    ----------
    source : path, open file, data frame or Dask collection
        CSV, TSV, Excel, OpenDocument, Parquet, PrefLib, LOLIB or TREC, gzipped or not; ``"-"`` is standard
        input. A folder or a list of paths holds TREC runs. A Dask array or frame is counted on its workers.
    layout : {"ranks", "orders", "scores", "battles", "matrix", "trec", "preflib", "lolib"}, optional
    unranked : {"last", "unknown"}, optional
        What it means that a ballot leaves an item out. Needed only if one does; a missing score is unknown.
    columns, ignore : columns, optional
        The columns to read, or to leave out. For battles: winner and loser; left, right and outcome; or
        left, right and their two scores.
    weight : column, optional
        How many voters each row stands for.
    group_by : column, optional
        Each of its values gets data of its own; use `load` to receive them all.
    where : str, list of str or dict, optional
        Keeps only some rows: ``"column=value"``, ``"column!=value"`` or ``{"column": values}``.
    higher_is_better : bool or dict, optional
        The direction of scores, for all or by benchmark, as in ``{"*": True, "latency*": False}``.
    items_in : {"rows", "columns"}, optional
        Where a wide table has its items.
    item, voter, value : column, optional
        The columns of a long table, which has one score or rank per row.
    repeats : {"mean", "median", "min", "max"}, default "mean"
        How the repeated runs of an item on a benchmark become one score.
    overvote : {"skip", "stop"}, default "skip"
        Whether the choices after an overvote move up, or the ballot ends there.
    outcomes : list or str, optional
        The values that mean a left win, a right win and, after those, a draw.
    names : {"exact", "lower"}, optional
        Whether names such as ``Cy``, ``cy`` and ``Cy.`` are different items, or one, in lower case.
        Needed only if the cells hold such names.
    pairwise : bool, default False
        Return only the pair counts. A table with a voter in each row is then counted in parts,
        in flat memory.
    items : list, optional
        The items of a Dask array.
    sheet : str or int, optional
        The sheet of a workbook, by name or position from 1.
    separator, decimal, encoding : str, optional
        Found from the file by default.
    header_rows, skip_rows : int, optional
        How many rows the header has, and how many lie above it. Found from the file by default.

    Returns
    -------
    Rankings or Pairwise
        `Pairwise` for battles, matrices and Dask collections, and with ``pairwise=True``.

    Examples
    --------
    >>> import io, rankwise as rw
    >>> table = io.StringIO("model,maths,code\\nsmall,61%,N/A\\nlarge,85.2%,70%\\n")
    >>> rw.read(table, higher_is_better=True).orders
    [('large', 'small'), ('large',)]
    """
    return _load(request).data
