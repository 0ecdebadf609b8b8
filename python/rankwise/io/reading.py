"""`read` and `load`: from a file, a stream or a frame to `Rankings` or `Pairwise`."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rankwise._errors import Cure, InputError, InputTypeError, Option, within
from rankwise.data.inputs import Data
from rankwise.data.rankings import CONSTRUCTORS
from rankwise.io import formats, sources
from rankwise.io.account import Account, Loaded, Tally
from rankwise.io.options import Options, with_options
from rankwise.io.voters import refuse_unknown_names

if TYPE_CHECKING:
    from rankwise.io.table.table import Table

Found = tuple[str, dict[Any, Data]]


def _read_tables(tables: "Iterator[Table]", options: Options, tally: Tally) -> Found:
    # Imported here, so that a file that is no table opens at once.
    from rankwise.io.interpret import interpret

    return interpret(tables, options, tally)


def _read_file(path: Any, options: Options, tally: Tally) -> Found:
    with sources.opened(path, options.encoding, tally, in_parts=options.pairwise) as source:
        form = formats.recognise(source, options.layout)
        if form.tables is not None:
            if unused := [
                name for name in ("sheet", "separator") if name in options.given and name not in form.takes
            ]:
                raise InputError(
                    Option(unused[0]), f" does not apply to {form.name} input", Cure(**dict.fromkeys(unused))
                )
            return _read_tables(form.tables(source, options, tally), options, tally)
        if form.votes is None:
            raise InputError(f"it is {form.name}, which is not read; save its table as CSV")
        options.refuse_unused(form.name, form.takes)
        return form.name, form.votes(source, options, tally)


def _read_together(paths: list[Any], options: Options, tally: Tally) -> Found:
    with sources.opened(paths[0], options.encoding, Tally(), in_parts=True) as source:
        form = formats.recognise(source, options.layout)
    if form.tables_together is not None:
        return _read_tables(form.tables_together(paths, options), options, tally)
    if form.votes_together is None:
        raise InputError(
            f"files that are read together must be TREC runs or Parquet parts, and {source.name} "
            "is neither; give one file"
        )
    options.refuse_unused(form.name, form.takes)
    return form.name, form.votes_together(paths, options, tally)


def _read_collection(source: Any, options: Options, tally: Tally) -> Found:
    if options.layout in formats.by_name():
        raise InputError(f"{options.layout} is a layout of text files", Cure(layout=None))
    if hasattr(source, "to_frame") and len(source.shape) == 1:
        source = source.to_frame()
    if hasattr(source, "to_delayed"):
        from rankwise.io.parts.cluster import count_array, count_frame

        return (
            count_frame(source, options, tally) if hasattr(source, "columns") else count_array(options, tally)
        )
    if not hasattr(type(source), "columns"):
        raise InputTypeError(
            f"a {type(source).__name__} cannot be read; give a path, an open file, a data frame or a Dask "
            f"collection, or say what the data mean with {CONSTRUCTORS}"
        )
    from rankwise.io.table.frames import from_frame

    return _read_tables(iter([from_frame(source, keep_index=options.layout == "matrix")]), options, tally)


def _read_any(options: Options, tally: Tally) -> Found:
    source = options.source
    if isinstance(source, list | tuple) and source and all(map(sources.is_path, source)):
        if len(source) > 1:
            return _read_together(list(source), options, tally)
        source = source[0]
    if sources.is_path(source) and os.path.isdir(source):
        if not (paths := sources.files_in(source)):
            raise InputError(
                "it is a folder with no files; give a file, or a folder of TREC runs or Parquet parts"
            )
        return _read_together(paths, options, tally)
    if sources.is_path(source) or hasattr(type(source), "read"):
        return _read_file(source, options, tally)
    return _read_collection(source, options, tally)


def _read(options: Options, tally: Tally) -> Found:
    try:
        layout, groups = _read_any(options, tally)
        if not groups:
            raise InputError(
                "no row holds a vote", *(() if options.where is None else ("; check ", Option("where")))
            )
        refuse_unknown_names(options, tally)
    except ValueError as error:
        raise within(f"{sources.name_of(options.source)}: ", error) from None
    return layout, groups


def _account(layout: str, groups: dict[Any, Data], options: Options, tally: Tally) -> Account:
    all_items = [data.items for data in groups.values()]
    return Account(
        source=sources.name_of(options.source),
        layout=layout,
        n_voters=None if layout in ("matrix", "lolib") else tally.voters,
        n_items=len(all_items[0] if len(groups) == 1 else set().union(*all_items)),
        n_groups=None if None in groups else len(groups),
        blank_rows=tally.blank_rows,
        ignored_columns=tuple(name for name in tally.ignored if name not in tally.late),
        notes=tally.sentences(),
    ).showing(next(iter(groups.values())), tally.first)


def _as_asked(groups: dict[Any, Data], options: Options) -> dict[Any, Data]:
    return {name: data.pairwise() for name, data in groups.items()} if options.pairwise else groups


@with_options(Options)
def load(options: Options) -> Loaded:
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
      items: "tea", "coffee"
      first ballot: coffee > tea
    """
    layout, groups = _read(options, tally := Tally())
    return Loaded(_as_asked(groups, options), _account(layout, groups, options, tally))


@with_options(Options)
def read(options: Options) -> Data:
    """Read ballots, scores or comparisons.

    A layout is taken only on evidence for it. Otherwise the `InputError` says which options settle the
    matter, and its ``cures`` hold them as keywords. A column is given by its name, by a pattern with ``*``,
    or by its position from 1; several may be a list, ``"a,b"`` or a range such as ``"10-15"``.

    Parameters
    ----------
    source : path, open file, data frame or Dask collection
        CSV, TSV, a workbook, Parquet, JSON, Markdown, PrefLib, ABIF, BLT, LOLIB or TREC, gzipped or not;
        ``"-"`` is standard input. A folder or a list of paths holds TREC runs or Parquet parts.
    {options}

    Returns
    -------
    Rankings or Pairwise
        `Pairwise` for comparisons, matrices and Dask collections, and with ``pairwise=True``.

    Examples
    --------
    >>> import io, rankwise as rw
    >>> table = io.StringIO("model,maths,code\\nsmall,61%,N/A\\nlarge,85.2%,70%\\n")
    >>> rw.read(table, higher_is_better=True).orders
    [('large', 'small'), ('large',)]
    """
    layout, groups = _read(options, tally := Tally())
    if len(groups) > 1:
        return Loaded(groups, _account(layout, groups, options, tally)).data
    return next(iter(_as_asked(groups, options).values()))
