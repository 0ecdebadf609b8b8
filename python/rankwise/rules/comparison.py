"""`compare`: how far each voting rule lands from the Kemeny consensus (thesis, Table 4.1)."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from rankwise._display import plain
from rankwise._job import Run, steps
from rankwise._options import seed_of
from rankwise._results import (
    Result,
    deliver,
    result,
    so_far,
)
from rankwise._types import Ints, Label, OrderLike, RandomState
from rankwise.consensus.bound import distance_bound
from rankwise.consensus.kemeny import kemeny
from rankwise.consensus.result import Consensus, as_consensus
from rankwise.data.inputs import Data, as_pairwise
from rankwise.data.labels import as_list, positions
from rankwise.data.pairwise import Pairwise, counts_of
from rankwise.distances import kendall
from rankwise.rules.methods import METHODS, RULES, aggregate, from_consensus, method_name
from rankwise.rules.result import Aggregate, NotApplicable

SHOWN_ITEMS, SHOWN_CHARACTERS = 10, 48
"""How much of each order the table shows."""


@dataclass(frozen=True)
class RuleRow:
    """One rule beside the consensus."""

    method: str
    order: tuple[Label, ...]
    cost: int | float
    excess: int | float
    """The cost above that of the consensus."""
    cosine: float
    k_min: int
    """Every Kemeny consensus is within this many swaps of the order, as is known without solving."""
    radius: int
    """A tighter such bound."""
    distance: int
    """The true number of swaps to the consensus."""
    tie_broken: bool
    result: Aggregate = field(compare=False, repr=False)

    @property
    def items(self) -> tuple[Label, ...]:
        return self.result.items

    @property
    def ranks(self) -> Ints:
        return self.result.ranks


def _beginning(order: tuple[Label, ...]) -> str:
    names = [plain(label) for label in order[:SHOWN_ITEMS]]
    while len(names) > 1 and len(" > ".join(names)) > SHOWN_CHARACTERS:
        names.pop()
    return " > ".join(names if len(names) == len(order) else [*names, "..."])


@result
class Comparison(Result):
    """Voting rules beside the Kemeny consensus. ``comparison["borda"]`` is one row."""

    consensus: Consensus
    rows: tuple[RuleRow, ...]
    """By increasing cost."""
    skipped: Mapping[str, str]
    """The rules that were left out, and why."""
    _several: bool
    """Whether the consensus is known to be one of several."""

    def __getitem__(self, method: str) -> RuleRow:
        name = method_name(method)
        for row in self.rows:
            if row.method == name:
                return row
        raise KeyError(f"{name} was left out: {self.skipped.get(name, 'it was not asked for')}")

    def __contains__(self, method: object) -> bool:
        return any(row.method == method for row in self.rows)

    def __iter__(self) -> Iterator[RuleRow]:
        return iter(self.rows)

    def to_dict(self) -> dict[str, list[Any]]:
        """The table, with the beginning of each order as text; `rows` has them whole."""
        names = ("method", "cost", "excess", "cosine", "k_min", "radius", "distance", "tie_broken")
        columns = {name: [getattr(row, name) for row in self.rows] for name in names}
        return {**columns, "order": [_beginning(row.order) for row in self.rows]}

    def summary(self) -> list[str]:
        lines = [f"Kemeny consensus: {self.consensus.verdict}"]
        if not self.consensus.optimal:
            lines.append(
                "excess and distance are measured from the best order found, which may not be optimal"
            )
        elif any(row.excess == 0 and row.distance for row in self.rows) or self._several:
            lines.append("there are several optima; distances are to one of them")
        for reason in dict.fromkeys(self.skipped.values()):
            names = ", ".join(name for name, own in self.skipped.items() if own == reason)
            lines.append(f"left out ({names}): {reason}")
        return lines


def _row(result: Aggregate, pairs: Pairwise, best: Consensus) -> RuleRow:
    # The difference is taken in whole units, so that decimal weights leave no rounding in it.
    counts = counts_of(pairs)
    own, least = (counts.cost(positions(order, pairs.items)) for order in (result, best))
    value, bound = counts.value, distance_bound(pairs, result)
    return RuleRow(
        result.method,
        result.order,
        value(own),
        value(own - least),
        bound.cosine,
        bound.k_min,
        bound.radius,
        int(kendall(result.ranks, best.ranks)),
        result.tie_broken,
        result,
    )


def compare(
    data: Data,
    methods: Iterable[str] | None = None,
    *,
    consensus: OrderLike | None = None,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    random_state: RandomState = 0,
) -> Comparison:
    """Tabulate each rule's order, its cost above the optimum, ``k_min`` and distance to the consensus.

    Parameters
    ----------
    data : Rankings or Pairwise
    methods : list of str, optional
        Names from `rankwise.rules.METHODS`, each run with its defaults; by default all but ``"positional"``,
        which has none. A rule that does not apply to the data is left out, with the reason.
    consensus : result or list, optional
        The result of `rankwise.kemeny` on the same data, if it is at hand; or any order, to measure from.
    time_limit : float, optional
        Seconds for the search for the consensus. The other rules always run to their end.
    n_jobs, progress, random_state : optional
        As in `rankwise.kemeny`.

    Raises
    ------
    Interrupted
        On Ctrl-C; its ``result`` holds the rows so far.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([["a", "b", "c"], ["b", "c", "a"]], weights=[3, 2])
    >>> row = rw.compare(votes)["borda"]
    >>> row.order, row.excess, row.k_min, row.distance
    (('b', 'a', 'c'), 1, 2, 1)
    """
    asked = [name for name in METHODS if name != "positional"] if methods is None else methods
    names = list(dict.fromkeys(map(method_name, as_list(asked, "methods"))))
    pairs, seed = as_pairwise(data, n_jobs), seed_of(random_state)
    run = Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress)
    best, raised = so_far(
        lambda: (
            as_consensus(consensus, pairs)
            if consensus is not None
            else kemeny(pairs, time_limit=time_limit, n_jobs=n_jobs, progress=progress, random_state=seed)
        )
    )
    rows: dict[str, RuleRow] = {}
    skipped, several = dict.fromkeys(names, "interrupted"), False
    try:
        with run:
            for done, name in enumerate(names * (raised is None)):
                run.show(steps("rules")(done, len(names)))
                try:
                    rows[name] = _row(_apply(name, data, best, n_jobs, seed), pairs, best)
                    del skipped[name]
                except NotApplicable as reason:
                    skipped[name] = str(reason)
            several = raised is None and consensus is None and best.unique is False
    except KeyboardInterrupt as stop:
        raised = stop
    ranked = tuple(sorted(rows.values(), key=lambda row: row.excess))
    return deliver(Comparison(best, ranked, skipped, several or best.has_rival), raised)


def _apply(name: str, data: Data, best: Consensus, n_jobs: int | None, seed: int) -> Aggregate:
    if name == "positional":
        raise NotApplicable("it has no default points; call aggregate with yours")
    if RULES[name].needs_ballots and isinstance(data, Pairwise):
        raise NotApplicable("only pairwise counts were given, not the ballots themselves")
    if name == "kemeny" and best.status != "given":
        return from_consensus(data, best)
    return aggregate(data, name, n_jobs=n_jobs, random_state=seed)
