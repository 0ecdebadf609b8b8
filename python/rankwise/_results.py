"""The contract of every result, and the one way in which a search that Ctrl-C ends hands its result over."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar, dataclass_transform

import numpy as np

from rankwise._display import Tabular, number
from rankwise._types import Ints, Label
from rankwise.data.labels import positions, ranks_of

Status = Literal[
    "optimal",
    "optimal_in_ball",
    "estimated",
    "given",
    "complete",
    "limit",
    "time_limit",
    "interrupted",
    "precision",
]
"""Why a computation ended."""

CUT_SHORT = {
    "time_limit": "time limit reached",
    "interrupted": "interrupted",
    "precision": "the weights have too many digits",
    "given": "the order was given",
}
"""In words, each status that leaves a search unfinished."""

_Result = TypeVar("_Result")
_Order = TypeVar("_Order", covariant=True)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search. `result` holds the best answer so far, with its bound."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result

    def __reduce__(self) -> tuple[type["Interrupted"], tuple[Any]]:
        return type(self), (self.result,)


def deliver(result: _Result, raised: BaseException | None) -> _Result:
    """The result, unless an exception ended its search. Ctrl-C is raised again with the result in it."""
    if isinstance(raised, KeyboardInterrupt):
        raise Interrupted(result) from None
    if raised is not None:
        raise raised
    return result


def so_far(search: Callable[[], _Result]) -> tuple[_Result, BaseException | None]:
    """The inverse of `deliver`: the result of a search, or its best so far; and the Ctrl-C that ended it."""
    try:
        return search(), None
    except Interrupted as stop:
        return stop.result, stop


def ended(finished: bool, status: Status, raised: BaseException | None) -> Status:
    """``status`` for a search that finished, or else why it did not."""
    return status if finished else "time_limit" if raised is None else "interrupted"


def describe_gap(bound: float, cost: float, name: str = "cost", show: Callable[[float], str] = number) -> str:
    return f"{name} {show(cost)}, lower bound {show(bound)}, gap {(cost - bound) / (cost or 1):.3%}"


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return np.array_equal(a, b, equal_nan=np.asarray(a).dtype.kind == "f")
    if isinstance(a, Mapping) and isinstance(b, Mapping):
        return a.keys() == b.keys() and all(_same(a[key], b[key]) for key in a)
    if isinstance(a, tuple | list) and isinstance(b, tuple | list):
        return len(a) == len(b) and all(map(_same, a, b))
    return bool(a == b or (a != a and b != b))


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def result(cls: type[_Result]) -> type[_Result]:
    """Declares a subclass of `Result`. A field made with ``compare=False`` is no part of its value."""
    return dataclass(frozen=True, repr=False, eq=False)(cls)


class Result(Tabular):
    """It compares by value, pickles, and prints without searching or counting pairs."""

    def _value(self) -> tuple[Any, ...]:
        if is_dataclass(self):
            return tuple(getattr(self, one.name) for one in fields(self) if one.compare)
        return self.to_dict(), self.summary()

    def __eq__(self, other: object) -> bool:
        return _same(self._value(), other._value()) if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash((type(self), getattr(self, "items", None)))


@result
class Ordered(Result, Generic[_Order]):
    """A result that orders items. Any parameter that takes an order takes one of these."""

    items: tuple[Label, ...]
    """The labels that `ranks`, and every other array over the items, is aligned with."""
    order: _Order
    """The items, best first."""

    @cached_property
    def ranks(self) -> Ints:
        """The place of each of `items`, from 1."""
        return ranks_of(positions(self, self.items))

    def _table(self, **columns: Any) -> dict[str, list[Any]]:
        """The places and the items, and arrays over the items, best first."""
        rows = positions(self, self.items)
        listed = {name: np.asarray(column)[rows].tolist() for name, column in columns.items()}
        return {"rank": list(range(1, len(rows) + 1)), "item": [self.items[row] for row in rows], **listed}


@result
class Search(Ordered[_Order]):
    """The best order that a search found, and what it proved."""

    cost: int | float
    """What the order costs: unless said otherwise, the weight of the comparisons that it goes against."""
    lower_bound: int | float
    """No order costs less."""
    status: Status
    """Why the search ended."""

    @property
    def optimal(self) -> bool:
        """Whether it is proved that no order costs less."""
        return self.status == "optimal"

    @property
    def gap(self) -> float:
        """The share of the cost that a better order might still save."""
        return (self.cost - self.lower_bound) / (self.cost or 1)
