"""The options of `read` and `load`, declared once."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, ParamSpec, TypeAlias, TypeVar

import numpy as np

from rankwise._options import one_of, whole
from rankwise._types import Label, Unranked
from rankwise.data.rankings import check_unranked

Column: TypeAlias = str | int
Selection: TypeAlias = Column | re.Pattern[str] | Sequence[Column]

LAYOUTS = ("ranks", "orders", "scores", "battles", "matrix", "trec", "preflib", "lolib")
CHOICES = {
    "layout": LAYOUTS,
    "items_in": ("rows", "columns"),
    "repeats": ("mean", "median", "min", "max"),
    "overvote": ("skip", "stop"),
    "names": ("exact", "lower"),
    "decimal": (".", ","),
}

_ANY_SOURCE = {"source", "layout", "unranked", "pairwise", "encoding"}
_ANY_TABLE = {
    *_ANY_SOURCE,
    *("columns", "ignore", "where", "group_by", "sheet", "separator", "decimal", "header_rows", "skip_rows"),
}
_LONG = {"item", "voter", "value", "repeats", "items_in", "names"}
_TAKES = {
    "ranks": {*_ANY_TABLE, *_LONG, "weight"},
    "orders": {*_ANY_TABLE, "weight", "overvote", "names"},
    "scores": {*_ANY_TABLE, *_LONG, "weight", "higher_is_better"},
    "battles": {*_ANY_TABLE, "weight", "outcomes", "names", "higher_is_better"},
    "matrix": _ANY_TABLE,
    "array": {"source", "layout", "unranked", "pairwise", "items", "higher_is_better"},
}


@dataclass(repr=False, eq=False)
class Request:
    """What to read, and how. The docstring of `read` describes each field."""

    source: Any
    _: KW_ONLY
    layout: Literal["ranks", "orders", "scores", "battles", "matrix", "trec", "preflib", "lolib"] | None = (
        None
    )
    unranked: Unranked | None = None
    columns: Selection | None = None
    ignore: Selection | None = None
    weight: Column | None = None
    group_by: Column | None = None
    where: str | Sequence[str] | Mapping[Column, Any] | None = None
    higher_is_better: bool | Mapping[str, bool] | None = None
    items_in: Literal["rows", "columns"] | None = None
    item: Column | None = None
    voter: Column | None = None
    value: Column | None = None
    repeats: Literal["mean", "median", "min", "max"] | None = None
    overvote: Literal["skip", "stop"] | None = None
    outcomes: str | Sequence[Any] | None = None
    names: Literal["exact", "lower"] | None = None
    pairwise: bool = False
    items: Sequence[Label] | None = None
    sheet: Column | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    header_rows: int | None = None
    skip_rows: int | None = None

    def __post_init__(self) -> None:
        self.given = [name for name, value in vars(self).items() if value is not None]
        for name in self.given:
            if name in CHOICES:
                one_of(getattr(self, name), name, CHOICES[name])
            elif name in ("header_rows", "skip_rows"):
                whole(getattr(self, name), name)
        check_unranked(self.unranked)
        if not isinstance(self.encoding, str | None):
            raise TypeError(f'encoding must be a name such as "cp1252", not {self.encoding!r}')
        if not isinstance(self.pairwise, bool):
            raise TypeError(f"pairwise must be True or False, not {self.pairwise!r}")
        if (flags := self.higher_is_better) is not None and not all(
            isinstance(flag, bool | np.bool_)
            for flag in (flags.values() if isinstance(flags, Mapping) else [flags])
        ):
            raise TypeError(f"higher_is_better must be True, False or a dict of them, not {flags!r}")
        if self.separator is not None:
            if isinstance(self.separator, str) and self.separator in ("tab", "\\t"):
                self.separator = "\t"
            if not (isinstance(self.separator, str) and re.fullmatch(r"[\t !#-~]", self.separator)):
                raise ValueError(f'separator must be one character or "tab", not {self.separator!r}')

    def refuse_unused(self, layout: str) -> None:
        """Refuse an option that would have no effect, since its user expects one."""
        takes = _TAKES.get(layout, _ANY_SOURCE)
        for name in self.given:
            if name not in takes:
                raise ValueError(f"{name}= does not apply to {layout} input; leave it out")


_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


def with_signature(
    make: Callable[_Parameters, Request],
) -> Callable[[Callable[[Request], _Result]], Callable[_Parameters, _Result]]:
    """Lets a function of one `Request` take the request's fields as its own arguments."""

    def decorate(function: Callable[[Request], _Result]) -> Callable[_Parameters, _Result]:
        def call(*source: _Parameters.args, **options: _Parameters.kwargs) -> _Result:
            return function(make(*source, **options))

        for name in ("__module__", "__name__", "__qualname__", "__doc__"):
            setattr(call, name, getattr(function, name))
        returns = function.__annotations__["return"]
        call.__dict__["__signature__"] = inspect.signature(make).replace(return_annotation=returns)
        return call

    return decorate
