"""Rules that an order must meet. Pass any mix as ``constraints=`` to `rank`, `kemeny` or `kemeny_all`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from rankwise._display import names, plain
from rankwise._options import real, whole
from rankwise._types import Label
from rankwise.data.labels import as_list, sort_labels

__all__ = ["Before", "Constraint", "Parity", "Quota", "Within"]


def _members(group: Any) -> tuple[Label, ...]:
    listed = list(group) if isinstance(group, set | frozenset) else as_list(group, "a group")
    if not listed:
        raise ValueError("a group is empty; name at least one item")
    return sort_labels(set(listed))


@dataclass(frozen=True)
class Before:
    """``first`` comes before ``second``.

    Examples
    --------
    >>> import rankwise as rw
    >>> from rankwise.constraints import Before
    >>> best = rw.kemeny(rw.Rankings.from_orders([["a", "b", "c"]]), constraints=[Before("b", "a")])
    >>> best.order, best.price
    (('b', 'a', 'c'), 1)
    """

    first: Label
    second: Label

    def __post_init__(self) -> None:
        if self.first == self.second:
            raise ValueError(f"{self.first!r} cannot come before itself; name two items")

    def __str__(self) -> str:
        return f"{plain(self.first)} before {plain(self.second)}"


@dataclass(frozen=True, init=False)
class Within:
    """``item`` has a place from ``best`` to ``worst``, counting from 1."""

    item: Label
    best: int
    worst: int | None

    def __init__(self, item: Label, best: int = 1, worst: int | None = None) -> None:
        best = whole(best, "the best place", least=1)
        vars(self).update(
            item=item,
            best=best,
            worst=worst if worst is None else whole(worst, "the worst place", least=best),
        )

    def __str__(self) -> str:
        if self.worst is None or self.worst == self.best:
            return f"{plain(self.item)} in place {self.best}{' or lower' * (self.worst is None)}"
        return f"{plain(self.item)} in places {self.best} to {self.worst}"


@dataclass(frozen=True, init=False)
class Quota:
    """The first ``top`` places hold at least ``at_least`` and at most ``at_most`` items of ``group``."""

    group: tuple[Label, ...]
    top: int
    at_least: int | None
    at_most: int | None

    def __init__(
        self, group: Iterable[Label], top: int, at_least: int | None = None, at_most: int | None = None
    ) -> None:
        members, top = _members(group), whole(top, "top", least=1)
        if at_least is None and at_most is None:
            raise ValueError("a quota needs at_least, at_most or both")
        least = at_least if at_least is None else whole(at_least, "at_least", most=min(top, len(members)))
        most = at_most if at_most is None else whole(at_most, "at_most", least=least or 0)
        vars(self).update(group=members, top=top, at_least=least, at_most=most)

    def __str__(self) -> str:
        limits = {"at least": self.at_least, "at most": self.at_most}
        amount = " and ".join(f"{words} {limit}" for words, limit in limits.items() if limit is not None)
        return f"{amount} of {names(self.group)} in the top {self.top}"


@dataclass(frozen=True, init=False)
class Parity:
    """Of its pairs with other items, ``group`` wins a share within ``tolerance`` of a half."""

    group: tuple[Label, ...]
    tolerance: float

    def __init__(self, group: Iterable[Label], tolerance: float = 0.1) -> None:
        vars(self).update(group=_members(group), tolerance=real(tolerance, "a parity's tolerance", most=0.5))

    def __str__(self) -> str:
        return f"parity within {self.tolerance:g} for {names(self.group)}"


Constraint: TypeAlias = Before | Within | Quota | Parity


class Infeasible(ValueError):
    """No order meets the constraints. `constraints` cannot all hold, though they could without any one."""

    def __init__(self, constraints: Sequence[Constraint], context: str = "") -> None:
        super().__init__(tuple(constraints), context)
        self.constraints = tuple(constraints)

    def __str__(self) -> str:
        rules = "this rule cannot" if len(self.constraints) == 1 else "these rules cannot all"
        cure = "loosen it" if len(self.constraints) == 1 else "drop or loosen one"
        return f"{rules} hold{self.args[1]}: {'; '.join(map(str, self.constraints))}; {cure}"
