"""The options of `read` and `load`. Their signatures, manual and the command's flags come from here."""

import inspect
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import Annotated, Any, Literal, NamedTuple, ParamSpec, TypeAlias, TypeVar, get_args, get_origin

import numpy as np

from rankwise._errors import Cure, InputError, InputTypeError, Option
from rankwise._options import one_of, real, whole
from rankwise._types import Label
from rankwise.data.rankings import check_unranked

Column: TypeAlias = str | int
Selection: TypeAlias = Column | re.Pattern[str] | Sequence[Column]
Marks: TypeAlias = str | float | Sequence[str | float]
LayoutName: TypeAlias = Literal[
    "ranks", "orders", "lists", "boxes", "scores", "battles", "wins", "best-worst", "matrix",
    "trec", "preflib", "lolib", "abif", "blt",
]  # fmt: skip

MEANING, CHOOSING, FILE = (
    "What the data mean",
    "Columns (by name, pattern with *, or position from 1) and rows",
    "File details (found by default)",
)


class About(NamedTuple):
    """What an option does, and how the command's help shows it. One with no ``section`` is no flag."""

    text: str
    value: str | None = None
    section: str | None = MEANING
    repeats: bool = False


@dataclass(repr=False, eq=False)
class Options:
    source: Any
    _: KW_ONLY
    layout: Annotated[
        LayoutName | None,
        About(
            "ranks (a column per item), orders (a column per choice), lists (a column per voter), boxes (a "
            "column per candidate and rank), scores, battles, wins, best-worst, matrix, trec, "
            "preflib, lolib, "
            "abif or blt. Inferred where the file shows it.",
            "NAME",
        ),
    ] = None
    unranked: Annotated[
        Literal["last", "unknown"] | None,
        About("An item that a ballot leaves out is last (a top-k ballot) or unknown.", "MEANING"),
    ] = None
    higher_is_better: Annotated[
        bool | Mapping[Any, bool] | None, About("The direction of scores, for all benchmarks or by name.")
    ] = None
    weights: Annotated[
        Mapping[Any, float] | None,
        About("The weight of each voter by name, with * for others.", section=None),
    ] = None
    items_in: Annotated[
        Literal["rows", "columns"] | None,
        About("Whether a wide table has its items in rows or columns.", "SIDE"),
    ] = None
    repeats: Annotated[
        Literal["mean", "median", "min", "max"] | None,
        About("Repeated runs count as their mean (default), median, min or max.", "HOW"),
    ] = None
    gap_marks: Annotated[
        Marks | None,
        About("What this file writes for no rank, score or choice: 0, or NC,DQ.", "LIST", repeats=True),
    ] = None
    overvote_marks: Annotated[
        Marks | None, About("What this file writes for an overvote.", "LIST", repeats=True)
    ] = None
    overvote: Annotated[
        Literal["skip", "stop"] | None,
        About("At an overvote, skip to the next choice (default) or stop.", "HOW"),
    ] = None
    outcomes: Annotated[
        str | Sequence[Any] | None,
        About("The values for a left win, a right win and a draw, as A,B,C.", "LIST"),
    ] = None
    names: Annotated[
        Literal["exact", "lower"] | None,
        About("Every name is an item just as it is written (exact), or Cy and cy are one (lower).", "HOW"),
    ] = None
    pairwise: Annotated[
        bool, About("Keep only pair counts, so that a table of any length fits in memory.")
    ] = False
    items: Annotated[Sequence[Label] | None, About("The items of a Dask array.", section=None)] = None
    columns: Annotated[
        Selection | None, About("The columns to read, such as a,b or 10-15.", "LIST", CHOOSING, repeats=True)
    ] = None
    ignore: Annotated[Selection | None, About("Columns to leave out.", "LIST", CHOOSING, repeats=True)] = None
    weight: Annotated[Column | None, About("How many voters each row stands for.", "COLUMN", CHOOSING)] = None
    item: Annotated[
        Selection | None, About("What names the item of a row: one column or several.", "COLUMN", CHOOSING)
    ] = None
    voter: Annotated[
        Selection | None, About("Likewise, its voter, benchmark or judge.", "COLUMN", CHOOSING)
    ] = None
    value: Annotated[
        Column | None, About("The score or rank, in a table with one in each row.", "COLUMN", CHOOSING)
    ] = None
    where: Annotated[
        str | Sequence[str] | Mapping[Column, Any] | None,
        About("Keep the rows with COLUMN=VALUE; or with !=, <, <=, > or >=.", "TEST", CHOOSING, repeats=True),
    ] = None
    group_by: Annotated[
        Column | None, About("Each value of this column gets data of its own.", "COLUMN", CHOOSING)
    ] = None
    sheet: Annotated[
        Column | None, About("The sheet of a workbook or the table of a Markdown page.", "NAME", FILE)
    ] = None
    separator: Annotated[str | None, About("One character, or tab.", "MARK", FILE)] = None
    decimal: Annotated[Literal[".", ","] | None, About("The decimal point or comma.", "MARK", FILE)] = None
    encoding: Annotated[str | None, About("Such as utf-8 or cp1252.", "NAME", FILE)] = None
    header_rows: Annotated[int | None, About("How many rows the header has.", "N", FILE)] = None
    skip_rows: Annotated[int | None, About("How many rows lie above the header.", "N", FILE)] = None

    def __post_init__(self) -> None:
        self.given = [name for name, value in vars(self).items() if value is not None and name in DECLARED]
        check_unranked(self.unranked)
        for name in self.given:
            kind, value = DECLARED[name][0], getattr(self, name)
            if get_origin(kind) is Literal:
                one_of(value, name, get_args(kind))
            elif kind is int:
                whole(value, name)
            elif name in _CHECKS:
                setattr(self, name, _CHECKS[name](value, name))

    def refuse_unused(self, layout: str, takes: Collection[str] = ()) -> None:
        """Refuse an option that would have no effect, since its user expects one."""
        if unused := [name for name in self.given if name not in takes and name not in _FOR_ANY_SOURCE]:
            raise InputError(
                Option(unused[0]), f" does not apply to {layout} input", Cure(**dict.fromkeys(unused))
            )


def _declared(annotation: Any) -> tuple[Any, About]:
    kind, about = get_args(annotation)
    return (get_args(kind) or [kind])[0], about


DECLARED = {field.name: _declared(field.type) for field in fields(Options)[1:]}
"""The first type that each option takes, and what is said about it."""

_FOR_ANY_SOURCE = ("layout", "unranked", "pairwise", "encoding")


def _wrong(name: str, wanted: str, value: object) -> InputTypeError:
    return InputTypeError(Option(name, bare=True), f" must be {wanted}, not {value!r}")


def _flag(value: object, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise _wrong(name, "True or False", value)
    return bool(value)


def _directions(value: Any, name: str) -> bool | dict[Any, bool]:
    if hasattr(value, "items"):
        return {voter: _flag(flag, name) for voter, flag in value.items()}
    return _flag(value, name)


def _weights(value: Any, name: str) -> dict[Any, float]:
    if not hasattr(value, "items"):
        raise _wrong(name, "a dict or Series from voter to weight", value)
    return {voter: real(weight, name, most=2**53) for voter, weight in value.items()}


def _marks(value: Any, name: str) -> list[str]:
    if isinstance(value, str):
        return split_list(value)
    marks = list(value) if isinstance(value, list | tuple | set | np.ndarray) else [value]
    if not all(isinstance(mark, str | int | float | np.number) and mark == mark for mark in marks):
        raise _wrong(name, "texts or numbers", value)
    return [str(mark).strip() for mark in marks]


def _encoding(value: Any, name: str) -> str:
    try:
        "".encode(value)
    except TypeError:
        raise _wrong(name, 'a name such as "cp1252"', value) from None
    except LookupError:
        raise InputError(
            f"{value!r} is no text encoding; give one such as ", Option(name, "cp1252")
        ) from None
    return str(value)


def _separator(value: object, name: str) -> str:
    if not (isinstance(value, str) and re.fullmatch(r"[\t !#-~]|tab|\\t", value)):
        raise InputError(Option(name, bare=True), f' must be one character or "tab", not {value!r}')
    return value if len(value) == 1 else "\t"


_CHECKS: dict[str, Callable[[Any, str], Any]] = {
    "pairwise": _flag,
    "higher_is_better": _directions,
    "weights": _weights,
    "gap_marks": _marks,
    "overvote_marks": _marks,
    "encoding": _encoding,
    "separator": _separator,
}


def split_list(text: str) -> list[str]:
    """The parts of ``a,b``. One that holds a comma is quoted, as in CSV."""
    import csv

    return [part.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for part in row]


_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


def with_options(
    make: Callable[_Parameters, Options],
) -> Callable[[Callable[[Options], _Result]], Callable[_Parameters, _Result]]:
    """Lets a function of `Options` take their fields as arguments, listed at {options} in its manual."""
    manual = "\n".join(f"{name}\n    {about.text}" for name, (_, about) in DECLARED.items())
    plain = [
        parameter.replace(annotation=(get_args(parameter.annotation) or [Any])[0])
        for parameter in inspect.signature(make).parameters.values()
    ]

    def decorate(function: Callable[[Options], _Result]) -> Callable[_Parameters, _Result]:
        def call(*source: _Parameters.args, **options: _Parameters.kwargs) -> _Result:
            return function(make(*source, **options))

        for name in ("__module__", "__name__", "__qualname__"):
            setattr(call, name, getattr(function, name))
        call.__doc__ = inspect.cleandoc(function.__doc__ or "").replace("{options}", manual)
        returns = function.__annotations__["return"]
        call.__dict__["__signature__"] = inspect.Signature(plain, return_annotation=returns)
        return call

    return decorate
