"""The flags that say how to read a file, which every command takes."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from click import UsageError

from rankwise._display import count
from rankwise.cli.declare import Flag, Operand
from rankwise.cli.flags import as_flags, flag
from rankwise.data.inputs import Data
from rankwise.io import Account, Loaded, load
from rankwise.io.account import listing

Files = Annotated[
    tuple[str, ...],
    Operand(
        "CSV, TSV, a workbook, Parquet, PrefLib or LOLIB; - for standard input; or TREC runs, as "
        "several files or a folder.",
        metavar="FILE",
    ),
]


def _reading(text: str, *names: str, metavar: str | None = None) -> Flag:
    return Flag(text, *names, metavar=metavar, section="What the data mean")


def _choosing(text: str, *names: str, metavar: str = "COLUMN") -> Flag:
    panel = "Columns (by name, pattern with *, or position from 1) and rows"
    return Flag(text, *names, metavar=metavar, section=panel)


def _parsing(text: str, metavar: str) -> Flag:
    return Flag(text, metavar=metavar, section="File details (found by default)")


@dataclass(frozen=True)
class Reading:
    """The options of `rankwise.read`, and the choice of the example or of one group."""

    example: Annotated[
        bool, _reading("Use generated data, 100 made-up models on 25 benchmarks, and no file.", "--example")
    ] = False
    layout: Annotated[
        Literal["ranks", "orders", "scores", "battles", "matrix", "trec", "preflib", "lolib"] | None,
        _reading(
            "ranks (a column per item), orders (a column per choice), scores, battles, matrix, trec, preflib "
            "or lolib. Inferred where the file allows one reading.",
            metavar="NAME",
        ),
    ] = None
    unranked: Annotated[
        Literal["last", "unknown"] | None,
        _reading("An item that a ballot leaves out is last (a top-k ballot) or unknown.", metavar="MEANING"),
    ] = None
    higher_is_better: Annotated[
        bool | None, _reading("The direction of scores.", "--higher-is-better/--lower-is-better")
    ] = None
    higher_is_better_for: Annotated[
        tuple[str, ...],
        _reading("The direction of one benchmark, or a pattern; may repeat.", metavar="NAME"),
    ] = ()
    lower_is_better_for: Annotated[tuple[str, ...], _reading("Likewise.", metavar="NAME")] = ()
    items_in: Annotated[
        Literal["rows", "columns"] | None,
        _reading("Whether a wide table has its items in rows or columns.", metavar="SIDE"),
    ] = None
    repeats: Annotated[
        Literal["mean", "median", "min", "max"] | None,
        _reading("Repeated runs count as their mean (default), median, min or max.", metavar="HOW"),
    ] = None
    overvote: Annotated[
        Literal["skip", "stop"] | None,
        _reading("At an overvote, skip to the next choice (default) or stop.", metavar="HOW"),
    ] = None
    outcomes: Annotated[
        str | None, _reading("The values for a left win, a right win and a draw, as A,B,C.", metavar="LIST")
    ] = None
    names: Annotated[
        Literal["exact", "lower"] | None,
        _reading("Names such as Cy and cy are different items (exact) or one (lower).", metavar="HOW"),
    ] = None
    pairwise: Annotated[
        bool, _reading("Keep only pair counts, so that a table of any length fits in memory.", "--pairwise")
    ] = False
    columns: Annotated[
        tuple[str, ...], _choosing("The columns to read, such as a,b or 10-15; may repeat.", metavar="LIST")
    ] = ()
    ignore: Annotated[tuple[str, ...], _choosing("Columns to leave out; may repeat.", metavar="LIST")] = ()
    weight: Annotated[str | None, _choosing("How many voters each row stands for.")] = None
    item: Annotated[str | None, _choosing("In a table with one score or rank per row: the item.")] = None
    voter: Annotated[str | None, _choosing("Likewise, the voter or benchmark.")] = None
    value: Annotated[str | None, _choosing("Likewise, the score or rank.")] = None
    where: Annotated[
        tuple[str, ...],
        _choosing("Keep rows with COLUMN=VALUE or COLUMN!=VALUE; may repeat.", metavar="TEST"),
    ] = ()
    group_by: Annotated[str | None, _choosing("Give each value of this column its own result.")] = None
    group: Annotated[str | None, _choosing("Keep only this group or TREC topic.", metavar="NAME")] = None
    sheet: Annotated[str | None, _parsing("The sheet of a workbook, by name or position.", "NAME")] = None
    separator: Annotated[str | None, _parsing("One character, or tab.", "MARK")] = None
    decimal: Annotated[Literal[".", ","] | None, _parsing("The decimal point or comma.", "MARK")] = None
    encoding: Annotated[str | None, _parsing("Such as utf-8 or cp1252.", "NAME")] = None
    header_rows: Annotated[int | None, _parsing("How many rows the header has.", "N")] = None
    skip_rows: Annotated[int | None, _parsing("How many rows lie above the header.", "N")] = None

    def _keywords(self) -> dict[str, Any]:
        keywords = {name: value for name, value in vars(self).items() if value not in (None, ())}
        for own in ("example", "group", *["pairwise"] * (not self.pairwise)):
            keywords.pop(own, None)
        higher, lower = keywords.pop("higher_is_better_for", []), keywords.pop("lower_is_better_for", [])
        if both := [name for name in higher if name in lower]:
            raise UsageError(f"{listing(both)} cannot have both directions")
        if higher or lower:
            others = {} if self.higher_is_better is None else {"*": self.higher_is_better}
            keywords["higher_is_better"] = others | dict.fromkeys(higher, True) | dict.fromkeys(lower, False)
        return keywords

    def load(self, files: Sequence[str]) -> Loaded:
        """The data, with an account that speaks of flags."""
        keywords = self._keywords()
        if self.example:
            if files or keywords:
                raise UsageError(f"--example takes no {'FILE' if files else flag(next(iter(keywords)))}")
            loaded = _example()
        elif files:
            loaded = load(list(files), **keywords)
        else:
            raise UsageError("give a FILE, - for standard input, or --example")
        groups, notes = loaded.groups, tuple(map(as_flags, loaded.account.notes))
        if self.group is not None:
            if None in groups:
                raise ValueError("--group needs groups; name their column with --group-by")
            if self.group not in groups:
                raise ValueError(f"there is no group {listing([self.group])}; give one of {listing(groups)}")
            groups = {self.group: groups[self.group]}
            notes = (
                *notes,
                f"only {listing(groups)} is used, with {count(groups[self.group].n_items, 'item')}",
            )
        return Loaded(groups, replace(loaded.account, notes=notes))


def _example() -> Loaded:
    from rankwise.datasets import generated_leaderboard

    votes = generated_leaderboard()
    note = "generated data: the models and their scores are made up"
    account = Account("the generated example", "scores", votes.n_voters, votes.n_items, None, 0, (), (note,))
    return Loaded({None: votes}, account)


def only_group(loaded: Loaded, user: str) -> Data:
    """The data, for a command that takes one group."""
    if len(groups := loaded.groups) > 1:
        raise ValueError(
            f"{user} takes one group, and there are {len(groups):,} ({listing(groups)}); choose with --group"
        )
    return loaded.data


def _stats(inputs: Sequence[str]) -> Iterator[os.stat_result]:
    for name in inputs:
        with suppress(OSError, ValueError):
            if name == "-":
                yield os.fstat(sys.stdin.fileno())
            elif os.path.isdir(name):
                yield from [entry.stat() for entry in os.scandir(name) if entry.is_file()]
            else:
                yield os.stat(name)


def check_targets(targets: Sequence[str | None], inputs: Sequence[str]) -> None:
    """Before any work, refuse to write over an input, under any of its names, or where no file can be."""
    paths = [target for target in targets if target is not None and target != "-"]
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise ValueError(f"{paths[0]} is named for two outputs; give each its own file")
    for path in paths:
        folder = os.path.dirname(os.path.realpath(path))
        if os.path.isdir(path) or not os.path.basename(path):
            raise ValueError(f"{listing([path])} names no file; give the name of the file to write")
        if not os.path.exists(path):
            if not os.path.isdir(folder):
                raise ValueError(f"cannot write {path}: its folder does not exist")
        elif stat.S_ISREG((own := os.stat(path)).st_mode) and any(
            os.path.samestat(own, other) for other in _stats(inputs)
        ):
            raise ValueError(f"{path} is an input, and is never overwritten; write to another file")
        if not os.access(path if os.path.exists(path) else folder, os.W_OK):
            raise ValueError(f"cannot write {path}: permission denied")
