"""The flags that say how to read a file, which every command takes."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from inspect import Parameter, Signature
from typing import Annotated, Any, Literal, get_origin

from click import UsageError

from rankwise._display import count
from rankwise.cli.declare import Flag, Operand
from rankwise.cli.flags import flag
from rankwise.data.inputs import Data
from rankwise.io import Account, Loaded, load
from rankwise.io.account import listing
from rankwise.io.options import CHOOSING, DECLARED, MEANING, About, split_list

Files = Annotated[
    tuple[str, ...],
    Operand(
        "A table (CSV, a workbook, Parquet, JSON, Markdown) or ballots (PrefLib, ABIF, BLT); - "
        "for standard input; "
        "or TREC runs or Parquet parts, as several files or a folder.",
        metavar="FILE",
    ),
]

_OWN = {
    "example": (bool, About("Use generated data, 100 made-up models on 25 benchmarks, and no file.")),
    "higher_is_better_for": (
        str,
        About("The direction of one benchmark, or of a pattern.", "NAME", MEANING, True),
    ),
    "lower_is_better_for": (str, About("Likewise.", "NAME", MEANING, True)),
    "weight_for": (
        str,
        About("The weight of one voter, or of a pattern; others have 1.", "NAME=X", MEANING, True),
    ),
    "group": (str, About("Keep only this group or TREC topic.", "NAME", CHOOSING)),
}
"""The flags that have no keyword of their own."""


def _parameter(name: str, kind: Any, about: About) -> Parameter:
    default: Any = None
    text, spellings = about.text, []
    if about.repeats:
        kind, text, default = tuple[str, ...], f"{text} May repeat.", ()
    elif name == "higher_is_better":
        text, spellings = "The direction of scores.", ["--higher-is-better/--lower-is-better"]
    elif kind is bool:
        default = False
    elif kind is not int and get_origin(kind) is not Literal:
        kind = str
    mark = Flag(text, *spellings, metavar=about.value, section=about.section or "")
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, mark])


def _weights(given: Sequence[str]) -> dict[str, float]:
    weights = {"*": 1.0}
    for text in given:
        name, sign, number = text.rpartition("=")
        try:
            weights[name.strip()] = float(number if name and sign else "")
        except ValueError:
            raise UsageError(f'--weight-for takes NAME=NUMBER, such as maths=2, not "{text}"') from None
    return weights


class Reading:
    """The options of `rankwise.read`, and the choice of the example or of one group."""

    __signature__ = Signature(
        [_parameter(name, *rest) for name, rest in (DECLARED | _OWN).items() if rest[1].section]
    )

    def __init__(self, *, example: bool = False, group: str | None = None, **flags: Any) -> None:
        self.example, self.group = example, group
        self._flags = {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in flags.items()
            if value != self.__signature__.parameters[name].default
        }

    def _keywords(self) -> dict[str, Any]:
        keywords = dict(self._flags)
        higher, lower = keywords.pop("higher_is_better_for", []), keywords.pop("lower_is_better_for", [])
        if both := [name for name in higher if name in lower]:
            raise UsageError(f"{listing(both)} cannot have both directions")
        if higher or lower:
            others = {"*": keywords["higher_is_better"]} if "higher_is_better" in keywords else {}
            keywords["higher_is_better"] = others | dict.fromkeys(higher, True) | dict.fromkeys(lower, False)
        if "weight_for" in keywords:
            keywords["weights"] = _weights(keywords.pop("weight_for"))
        for name in {"gap_marks", "overvote_marks"} & keywords.keys():
            keywords[name] = [mark for text in keywords[name] for mark in split_list(text)]
        return keywords

    def load(self, files: Sequence[str]) -> Loaded:
        """The data, with an account of them."""
        keywords = self._keywords()
        if self.example:
            if files or keywords:
                raise UsageError(f"--example takes no {'FILE' if files else flag(next(iter(self._flags)))}")
            loaded = _example()
        elif files:
            loaded = load(list(files), **keywords)
        else:
            raise UsageError("give a FILE, - for standard input, or --example")
        if self.group is None:
            return loaded
        if None in loaded.groups:
            raise ValueError("--group needs groups; name their column with --group-by")
        if not (groups := {name: data for name, data in loaded.groups.items() if str(name) == self.group}):
            raise ValueError(
                f"there is no group {listing([self.group])}; give one of {listing(loaded.groups)}"
            )
        data = next(iter(groups.values()))
        note = f"only {listing(groups)} is used, with {count(data.n_items, 'item')}"
        return Loaded(groups, replace(loaded.account.showing(data), notes=(*loaded.account.notes, note)))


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
