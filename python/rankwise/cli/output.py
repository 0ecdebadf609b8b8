"""What a command prints: a table for people, or JSON, CSV or a TREC run for scripts."""

import io
import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Any, Literal

from click import UsageError

from rankwise._display import cell, plain, text_table
from rankwise.cli.declare import Flag
from rankwise.cli.signals import undisturbed
from rankwise.io import Account, formats, write_text
from rankwise.io.formats.trec import run_text

Format = Literal["table", "json", "csv", "tsv", "md", "tex", "run"]

_ENDINGS: dict[str, Format] = {
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".md": "md",
    ".markdown": "md",
    ".tex": "tex",
    ".run": "run",
    ".trec": "run",
}
_UNWRITTEN = (".gz", ".pdf", ".png", ".svg", ".docx", ".xml")
"""Endings that promise another format than plain text, beside those that `rankwise.io` knows."""


class Status(IntEnum):
    """The exit statuses."""

    DONE = 0
    BAD_INPUT = 1
    USAGE = 2
    NOT_PROVED = 3
    REJECTED = 4
    INTERRUPTED = 130


@dataclass(frozen=True)
class Answer:
    """The result for one group, in each form that can be printed."""

    table: dict[str, list[Any]]
    notes: list[str]
    fields: dict[str, Any]
    """What JSON holds."""
    status: Status = Status.DONE
    rows: dict[str, list[Any]] | None = None
    """What CSV holds, if more than the table."""
    failure: OSError | None = None
    """Why a file that goes with the result was not written. It is raised once the result is out."""


def save(path: str, text: str) -> OSError | None:
    """Write a file. An error is returned, so that the result can be printed before it is raised."""
    try:
        with undisturbed():
            write_text(path, text)
    except OSError as error:
        return error
    return None


def tell(lines: Iterable[str]) -> None:
    """Say something on standard error."""
    for line in lines:
        print(plain(line), file=sys.stderr, flush=True)


def spelled_out(text: str) -> str:
    """A file's text with its control codes spelled out, but for those that end its cells and lines."""
    return "\n".join("\t".join(map(plain, line.split("\t"))) for line in text.split("\n"))


def print_data(text: str) -> None:
    """Print a file's text: to a pipe as UTF-8, and to a terminal with its control codes spelled out."""
    if sys.stdout.isatty():
        text = spelled_out(text)
    elif isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    sys.stdout.write(text)


def _table_text(answers: Mapping[Any, Answer], noun: str) -> str:
    blocks = [
        [
            *[f"{noun} {plain(group)}"] * (group is not None),
            text_table(answer.table),
            "",
            *map(plain, answer.notes),
        ]
        for group, answer in answers.items()
    ]
    return "\n".join("\n".join(block) + "\n" for block in blocks)


def _json_text(answers: Mapping[Any, Answer], account: Account) -> str:
    import json

    results = {
        None if group is None else str(group): {**answer.fields, "notes": answer.notes}
        for group, answer in answers.items()
    }
    return json.dumps({**results.get(None, {"groups": results}), "read": account.to_dict()}) + "\n"


def _rounded(value: Any) -> Any:
    return float(cell(value).replace(",", "")) if isinstance(value, float) else value


def _grid_text(answers: Mapping[Any, Answer], noun: str, form: Format) -> str:
    """All groups in one table: in full for scripts, and as it is printed for a page."""
    columns: dict[str, list[Any]] = {}
    for group, answer in answers.items():
        shown = {
            name: values if name == "item" else list(map(_rounded, values))
            for name, values in answer.table.items()
        }
        rows = shown if form in ("md", "tex") else answer.rows or answer.table
        if group is not None:
            rows = {noun: [group] * max(map(len, rows.values())), **rows}
        for name, values in rows.items():
            columns.setdefault(name, []).extend(plain(v) if isinstance(v, str) else v for v in values)
    write = formats.by_ending()[form].write_table
    assert write is not None
    return write(list(columns), list(columns.values()))


def _output(text: str, *names: str, metavar: str | None = None) -> Flag:
    return Flag(text, *names, metavar=metavar, section="Output")


@dataclass(frozen=True)
class Output:
    """The flags that say where a result goes, and in which form."""

    json: Annotated[bool, _output("One JSON object.", "--json")] = False
    csv: Annotated[bool, _output("CSV, safe to open in a spreadsheet.", "--csv")] = False
    table: Annotated[bool, _output("A table: the default, but for a consensus of TREC runs.", "--table")] = (
        False
    )
    output: Annotated[
        str | None,
        _output(
            "Write to this file. The endings .json, .csv, .tsv, .md, .tex and .run set the format.",
            "--output",
            "-o",
            metavar="PATH",
        ),
    ] = None

    def __post_init__(self) -> None:
        if self.json + self.csv + self.table > 1:
            raise UsageError("give only one of --json, --csv and --table")
        ending = self._ending
        if ending and ending not in _ENDINGS and (ending in _UNWRITTEN or ending[1:] in formats.by_ending()):
            raise UsageError(
                f"this command writes no {self._ending} files; use .csv, .tsv, .json, .md, .tex or .txt"
            )

    @property
    def path(self) -> str | None:
        """The file to write, or None for standard output."""
        return None if self.output == "-" else self.output

    @property
    def _ending(self) -> str:
        return os.path.splitext(self.output or "")[1].lower()

    def begin(self, account: Account, *, orders: bool = False) -> Format:
        """Choose the format, and say what was read. Only results that are ``orders`` can be a run."""
        form: Format = _ENDINGS.get(self._ending, "run" if orders and account.layout == "trec" else "table")
        if self.json or self.table or (self.csv and form != "tsv"):
            form = "json" if self.json else "csv" if self.csv else "table"
        if form == "run" and not (orders and account.n_groups):
            raise UsageError("a run holds the consensus of each TREC topic or --group-by group; write .csv")
        if form == "table" and self.path is None:
            print(account, end="\n\n", flush=True)
        else:
            tell(repr(account).split("\n"))
        return form

    def finish(self, form: Format, answers: Mapping[Any, Answer], account: Account) -> None:
        """Print or write the answers. The notes go to standard error where the output does not show them."""
        noun = "topic" if account.layout == "trec" else "group"
        if form == "table":
            text = _table_text(answers, noun)
        elif form == "json":
            text = _json_text(answers, account)
        elif form == "run":
            text = run_text({group: answer.fields["order"] for group, answer in answers.items()}, "rankwise")
        else:
            text = _grid_text(answers, noun, form)
        failure = None if self.path is None else save(self.path, text)
        if self.path is None or failure is not None:
            (sys.stdout.write if form == "table" else print_data)(text)
        sys.stdout.flush()
        if self.path is not None or form not in ("table", "json"):
            for group, answer in answers.items():
                tell(note if group is None else f"{noun} {group}: {note}" for note in answer.notes)
        if self.path is not None and failure is None:
            tell([f"wrote {self.path}"])
        for error in filter(None, [failure, *(answer.failure for answer in answers.values())]):
            raise error
