"""`aggregate`: every voting rule behind one function."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from rankwise._display import names
from rankwise._errors import InputTypeError, Option
from rankwise._job import Run
from rankwise._options import one_of, real, seed_of, whole
from rankwise._results import deliver, so_far
from rankwise._types import Label, OrderLike, RandomState
from rankwise.consensus.result import Consensus
from rankwise.data.counts import MAX_PAIRWISE_ITEMS
from rankwise.data.inputs import Data, as_pairwise, as_rankings, compared_items, select_items
from rankwise.data.labels import MAX_ITEMS, frozen, label_order, positions, ranks_of, sort_labels
from rankwise.data.pairwise import counts_of
from rankwise.data.rankings import Rankings, ballots_of
from rankwise.rules import fitted, majority, markov, medians, positional
from rankwise.rules.result import MAX_TABLE_ITEMS, Aggregate, Call, NotApplicable, Outcome

MAX_DAMPING = 0.999999
"""At 1 a walk can be trapped, and has no single stationary law."""


COSTED_ENTRIES = 1_000_000
"""Up to this many ranked cells or pairs, a result holds its cost from the start, and so prints it."""

BY_POSITION = ("footrule", "ranked_pairs", "quicksort", "local_kemeny", "pick_a_random")
"""The rules whose inner choices follow the positions of the items. They are given the items by label."""


BY_MAJORITY = ("kemeny", "copeland", "pseudo_median", "schulze", "ranked_pairs", "quicksort", "local_kemeny")
"""The rules that return the order of the majorities wherever there is one."""


class Rule(NamedTuple):
    run: Callable[[Call], Outcome]
    needs_ballots: bool
    max_items: int
    option: str | None = None


RULES = {
    "kemeny": Rule(fitted.kemeny_rule, False, MAX_PAIRWISE_ITEMS, "time_limit"),
    "borda": Rule(positional.borda, False, MAX_ITEMS),
    "copeland": Rule(majority.copeland, False, MAX_PAIRWISE_ITEMS),
    "plurality": Rule(positional.plurality, True, MAX_ITEMS),
    "k_approval": Rule(positional.k_approval, True, MAX_ITEMS, "k"),
    "positional": Rule(positional.positional, True, MAX_ITEMS, "points"),
    "reciprocal_rank": Rule(positional.reciprocal_rank, True, MAX_ITEMS, "k"),
    "median_rank": Rule(positional.median_rank, True, MAX_ITEMS),
    "footrule": Rule(medians.footrule, True, MAX_TABLE_ITEMS),
    "lehmer_mode": Rule(medians.lehmer_mode, True, MAX_TABLE_ITEMS),
    "lehmer_median": Rule(medians.lehmer_median, True, MAX_TABLE_ITEMS),
    "pseudo_median": Rule(majority.pseudo_median_rule, False, MAX_PAIRWISE_ITEMS),
    "schulze": Rule(majority.schulze, False, MAX_TABLE_ITEMS),
    "ranked_pairs": Rule(majority.ranked_pairs, False, MAX_TABLE_ITEMS),
    "quicksort": Rule(majority.quicksort, False, MAX_PAIRWISE_ITEMS),
    "local_kemeny": Rule(majority.local_kemeny, False, MAX_PAIRWISE_ITEMS, "start"),
    "mc1": Rule(markov.mc1, True, MAX_TABLE_ITEMS, "damping"),
    "mc2": Rule(markov.mc2, True, MAX_TABLE_ITEMS, "damping"),
    "mc3": Rule(markov.mc3, True, MAX_TABLE_ITEMS, "damping"),
    "mc4": Rule(markov.mc4, False, MAX_TABLE_ITEMS, "damping"),
    "rank_centrality": Rule(markov.rank_centrality, False, MAX_ITEMS),
    "hodge_rank": Rule(fitted.hodge_rank, False, MAX_ITEMS),
    "plackett_luce": Rule(fitted.plackett_luce, True, MAX_ITEMS, "prior"),
    "bradley_terry": Rule(fitted.bradley_terry, False, MAX_ITEMS, "prior"),
    "pick_a_perm": Rule(positional.pick_a_perm, True, MAX_ITEMS),
    "pick_a_random": Rule(positional.pick_a_random, False, MAX_ITEMS),
}

METHODS = tuple(RULES)
"""The names that `aggregate` takes."""


def method_name(method: object) -> str:
    """One of `METHODS`, which may be spelled with hyphens."""
    return one_of(method.replace("-", "_") if isinstance(method, str) else method, "method", METHODS)


def rule_options(options: Mapping[str, Any] | None) -> dict[str, Any]:
    """``method_options`` as keywords for `aggregate`."""
    if not isinstance(options, Mapping | None):
        raise TypeError(f"method_options must be a dict such as {{'k': 3}}, not {options!r}")
    for name in options or ():
        one_of(name, "each key of method_options", ("k", "points", "start", "damping", "prior"))
    return {name: value for name, value in (options or {}).items() if value is not None}


def _result(method: str, data: Data, call: Call, outcome: Outcome) -> Aggregate:
    """``call`` has those of the items that the rule ran on. The others come last."""
    ranked, levels = call.data, outcome.levels()
    keys = [levels]
    if levels.max() < ranked.n_items - 1:
        keys = [
            ranks_of(label_order(ranked.items)),
            *[positional.borda(call).levels()] * (method != "borda"),
            levels,
        ]
    order = tuple(map(ranked.items.__getitem__, np.lexsort(keys).tolist()))
    spans = pairwise([0, *np.cumsum(np.bincount(levels)).tolist()])
    ties = tuple(order[start:end] for start, end in spans if end - start > 1)
    scores, notes = outcome.scores, outcome.notes
    if ranked.items != data.items:
        idle = sort_labels(set(data.items).difference(order))
        scores = np.empty(data.n_items)
        scores[positions([*ranked.items, *idle], data.items)] = [*outcome.scores, *[-np.inf] * len(idle)]
        order, notes = order + idle, (*notes, *no_data_notes(idle))
    tie_broken = bool(ties or outcome.tie_broken)
    found = Aggregate(
        data.items, order, method, frozen(scores), ties, tie_broken, outcome.details, notes, data
    )
    if (
        ballots_of(data).listed if isinstance(data, Rankings) else counts_of(data).amounts.units.size
    ) <= COSTED_ENTRIES:
        _ = found.cost
    return found


def no_data_notes(idle: tuple[Label, ...]) -> list[str]:
    return [f"no data, so placed last: {names(idle)}"] * bool(idle)


def from_consensus(data: Data, best: Consensus) -> Aggregate:
    """The result of the rule ``"kemeny"``, from a search that has been run."""
    return _result("kemeny", data, Call(data, Run(), 0), fitted.of_consensus(best))


def aggregate(
    data: Data,
    method: str,
    *,
    k: int | None = None,
    points: Any = None,
    start: OrderLike | None = None,
    damping: float | None = None,
    prior: float | None = None,
    time_limit: float | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    random_state: RandomState = 0,
) -> Aggregate:
    """Order the items by a voting rule.

    Parameters
    ----------
    data : Rankings or Pairwise
        Rules that read places, such as ``"plurality"``, need a `Rankings`.
    method : str
        One of `rankwise.rules.METHODS`.
    k : int, optional
        The places that ``"k_approval"`` approves (default 2), or the offset in the ``1 / (k + rank)`` of
        ``"reciprocal_rank"`` (default 60).
    points : list, optional
        For ``"positional"``: what each place earns, from the first. Later places earn 0.
    start : list, optional
        The order that ``"local_kemeny"`` improves; by default Borda's.
    damping : float, optional
        For ``"mc1"`` to ``"mc4"``: the chance that a step follows the ballots, not a jump (default 0.85).
    prior : float, optional
        For ``"plackett_luce"`` and ``"bradley_terry"``, as in `rankwise.models.PlackettLuce.fit`.
    time_limit, progress : optional
        For ``"kemeny"``, as in `rankwise.kemeny`.
    n_jobs : int, optional
    random_state : int, Generator or None
        For the rules that draw at random.

    Returns
    -------
    Aggregate
        The order, its cost, the scores (higher is better), and whether a tie was broken.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.Rankings.from_orders([["a", "b", "c"], ["b", "c", "a"]], weights=[3, 2])
    >>> borda = rw.aggregate(votes, "borda")
    >>> borda.order, borda.scores.tolist(), borda.cost
    (('b', 'a', 'c'), [6.0, 7.0, 2.0], 5)
    >>> rw.aggregate(votes, "copeland").order
    ('a', 'b', 'c')
    """
    rule = RULES[method := method_name(method)]
    given = {"k": k, "points": points, "start": start, "damping": damping, "prior": prior}
    for name, value in {**given, "time_limit": time_limit}.items():
        if value is not None and name != rule.option:
            takers = ", ".join(other for other in METHODS if RULES[other].option == name)
            raise InputTypeError(
                f"{method} takes no ", Option(name, bare=True), f"; that option is for {takers}"
            )
    if not isinstance(data, Rankings):
        data = as_rankings(data, method) if rule.needs_ballots else as_pairwise(data)
    if data.n_items > rule.max_items:
        raise NotApplicable(
            f"{data.n_items:,} items are past the limit of {rule.max_items:,} for {method}; "
            "keep fewer items, or use a rule that reads places, such as borda"
        )
    kept = np.arange(data.n_items) if method == "kemeny" else compared_items(data)
    if method in BY_POSITION:
        kept = kept[label_order([data.items[at] for at in kept.tolist()])]
    ranked = select_items(data, kept)
    if start is not None:
        order = np.array(positions(start, data.items, "start"))
        start = [data.items[at] for at in order[np.isin(order, kept)].tolist()]
    call = Call(
        ranked,
        Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress),
        seed_of(random_state),
        progress,
        k=None if k is None else whole(k, "k", least=int(method == "k_approval"), most=10**9),
        points=points if points is None or ranked.n_items == data.n_items else points[: ranked.n_items],
        start=start,
        damping=None
        if damping is None
        else real(damping, "damping", least=1 - MAX_DAMPING, most=MAX_DAMPING),
        prior=prior,
    )
    outcome: Outcome | Consensus
    outcome, raised = so_far(lambda: rule.run(call))
    if isinstance(outcome, Consensus):
        outcome = fitted.of_consensus(outcome)
    return deliver(_result(method, data, call, outcome), raised)
