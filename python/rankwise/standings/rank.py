"""`rank`: the front door."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple, cast

import numpy as np

from rankwise._display import count, names
from rankwise._errors import InputError, Option
from rankwise._job import Run
from rankwise._options import check_confidence, seed_of, whole
from rankwise._results import CUT_SHORT, Status, deliver, so_far
from rankwise._types import Array, Ints, RandomState, Resample
from rankwise.consensus.kemeny import kemeny
from rankwise.consensus.limits import all_hold, as_constraints, limits_of
from rankwise.consensus.result import Consensus
from rankwise.constraints import Constraint
from rankwise.data.counts import Counts
from rankwise.data.inputs import Data, as_data, as_pairwise, split_idle
from rankwise.data.labels import frozen, label_order, positions, ranks_of
from rankwise.data.pairwise import Pairwise
from rankwise.data.rankings import Rankings
from rankwise.models.evidence import Evidence, evidence_of
from rankwise.rules.methods import BY_MAJORITY, aggregate, method_name, no_data_notes, rule_options
from rankwise.rules.result import Aggregate
from rankwise.standings import ruled
from rankwise.standings.result import Labels, Standings
from rankwise.stats.estimate import filled_wins, strengths
from rankwise.stats.intervals import INDEPENDENT
from rankwise.stats.places import Claims, Places, Tests
from rankwise.stats.resampling import bootstrap
from rankwise.stats.significance import can_reject, majority_tests

MAX_FILLED_ITEMS = 1_000
"""Beyond this many items one pair's record moves little, and the estimate is the strengths' order."""

ESTIMATE = "estimate"


class _Found(NamedTuple):
    """What one method makes of the items that have data."""

    order: Ints
    tests: Tests
    status: Status
    notes: list[str]
    consensus: Consensus | None = None
    rule: Aggregate | None = None
    raised: BaseException | None = None


def _unevenness(counts: Counts) -> str:
    n_pairs = counts.n * (counts.n - 1) // 2
    unmet = n_pairs - len(counts.edges.first)
    return f"{unmet:,} of the {n_pairs:,} pairs never met" if unmet else "pairs met unequally often"


def uneven_note(counts: Counts) -> str:
    """What to say beside the Kemeny consensus of counts that are not balanced."""
    return f"{_unevenness(counts)}; this order takes the counts as they are, and estimates nothing"


def _among(order: Labels, compared: Data) -> Ints:
    """An order as positions in the items that have data, without the others."""
    position = {label: index for index, label in enumerate(compared.items)}
    return np.array([position[label] for label in order if label in position], dtype=np.int64)


def _exact(
    data: Data, compared: Data, counts: Counts, tests: Tests, run: Run, options: dict[str, Any]
) -> _Found:
    best, raised = so_far(lambda: kemeny(data, time_limit=run.left(), **options))
    notes = best.summary() + ([] if counts.balanced else [uneven_note(counts)])
    return _Found(_among(best.order, compared), tests, best.status, notes, best, raised=raised)


def _search_notes(best: Consensus) -> list[str]:
    if not best.optimal:
        return [f"the search for the estimate ended at a gap of {best.gap:.3%} ({CUT_SHORT[best.status]})"]
    return ["a tie was broken: the estimate allows other orders too"] * bool(best.has_rival)


def _estimate(data: Data, evidence: Evidence, run: Run, options: dict[str, Any]) -> _Found:
    n, scores = evidence.n, strengths(evidence)
    tests, cause = majority_tests(evidence, scores), _unevenness(evidence.counts)
    if n > MAX_FILLED_ITEMS:
        by_label = np.array(label_order(data.items))
        order = by_label[np.argsort(-scores[by_label].round(8), kind="stable")]
        return _Found(
            order, tests, "estimated", [f"an estimate: {cause}, so the items go by fitted strength"]
        )
    filled = Pairwise(filled_wins(evidence, scores), items=data.items)
    best, raised = so_far(lambda: kemeny(filled, time_limit=run.left(), **options))
    notes = [f"an estimate: {cause}, so the missing comparisons were filled in from the others"]
    notes += _search_notes(best)
    order = np.array(positions(best, data.items))
    return _Found(order, tests, "estimated" if best.optimal else best.status, notes, best, raised=raised)


def _by_rule(
    data: Data,
    compared: Data,
    evidence: Evidence,
    run: Run,
    options: dict[str, Any],
    method: str,
    more: dict[str, Any],
) -> _Found:
    status: Status = "complete"
    tests: Tests = Claims.none()
    notes, raised = [], None
    if (
        method in BY_MAJORITY
        or evidence.unit is None
        or not can_reject(evidence)
        or not evidence.counts.total
    ):
        rule = aggregate(data, method, **more["method_options"], **options)
        if method in BY_MAJORITY:
            tests = majority_tests(evidence)
    else:
        more = more | {"resample": "comparisons"} if evidence.unit == "comparison" else more
        drawn, raised = so_far(
            lambda: bootstrap(data, method=method, time_limit=run.left(), **more, **options)
        )
        rule, tests, status = cast(Aggregate, drawn.consensus), drawn.tests, drawn.status
        if status != "complete":
            notes = [f"the places rest on {count(drawn.n_resamples, 'resample')} ({CUT_SHORT[status]})"]
    own = [line for line in rule.summary() if line not in no_data_notes(rule.order[evidence.n :])]
    return _Found(_among(rule.order, compared), tests, status, own + notes, None, rule, raised)


def _under_rules(
    found: _Found,
    free: Labels,
    provisional: Labels,
    rules: tuple[Constraint, ...],
    run: Run,
    options: dict[str, Any],
) -> tuple[Labels, _Found]:
    """The whole order of an estimate that meets the rules, and how it was found."""
    if all_hold(limits_of(rules, free), np.arange(len(free))):
        return free, found._replace(notes=found.notes + ruled.rule_notes(None, rules, free))
    if found.consensus is None:
        raise ValueError(
            f"constraints on an estimate take at most {MAX_FILLED_ITEMS:,} items; "
            "keep fewer, or ask for the method kemeny"
        )
    filled = ruled.with_idle_last(found.consensus._pairs, free[len(found.order) :])
    best, raised = so_far(lambda: ruled.estimate_under(filled, rules, free, provisional, run, options))
    notes = [found.notes[0], *_search_notes(best), *ruled.rule_notes(best, rules, free)]
    status: Status = "interrupted" if found.raised else "estimated" if best.optimal else best.status
    return best.order, found._replace(
        status=status, notes=notes, consensus=best, raised=raised or found.raised
    )


def _established_first(order: Ints, thin: Array, places: Places) -> Ints:
    """The order with its best established item ahead of the thin ones that do not significantly beat it."""
    leader = int((~thin[order]).argmax())
    proven = np.flatnonzero(places.first_beaten[order[:leader]] <= leader + 1)
    place = proven[-1] + 1 if len(proven) else 0
    return np.insert(np.delete(order, leader), place, order[leader])


def _tiers(whole: Labels, idle: Labels, order: Ints, places: Places) -> tuple[Labels, ...]:
    """Items without data make the last tier, unless a constraint lifts them."""
    ends = [0]
    while ends[-1] < len(order):
        ends.append(int(places.first_beaten[order[ends[-1]]]) - 1)
    if idle:
        without = set(idle)
        reach = [0, *(place for place, label in enumerate(whole, 1) if label not in without)]
        ends = list(dict.fromkeys([*(reach[end] for end in ends), len(whole)]))
    return tuple(whole[start:end] for start, end in pairwise(ends))


def legend(confidence: float) -> str:
    return f"low to high: the places that are plausible at {100 * confidence:g}% confidence"


def _remarks(
    evidence: Evidence, confidence: float, provisional: Labels, groups: tuple[Labels, ...]
) -> list[str]:
    notes = [legend(confidence)]
    if evidence.unit == "comparison":
        notes.append(INDEPENDENT)
    elif evidence.unit is None and not evidence.counts.whole:
        notes.append(
            "counts that are not whole do not say how many voters there were, so no place is ruled out"
        )
    elif evidence.unit is None and not evidence.counts.balanced:
        notes.append("the counts do not say which comparisons are independent, so each pair is tested alone")
    if provisional:
        notes.append(f"provisional, with too little evidence to place: {names(provisional)}")
    if len(groups) > 1:
        leaders = names([group[0] for group in groups])
        notes.append(
            f"{len(groups):,} groups never met, so the order between them is a guess; led by {leaders}"
        )
    return notes


def rank(
    data: Data,
    *,
    method: str | None = None,
    method_options: Mapping[str, Any] | None = None,
    confidence: float = 0.95,
    resample: Resample | None = None,
    n_resamples: int = 200,
    time_limit: float | None = 60,
    constraints: Iterable[Constraint] = (),
    n_jobs: int | None = None,
    progress: bool | None = None,
    random_state: RandomState = 0,
) -> Standings:
    """Order the items, and say how sure each place is.

    Where every voter judged every pair, the order is the exact Kemeny consensus. Otherwise the missing
    comparisons are estimated, and the order is the consensus of that estimate.

    Parameters
    ----------
    data : Rankings or Pairwise
    method : str, optional
        One of `rankwise.rules.METHODS` in place of the default. ``"kemeny"`` takes the counts as they are.
    method_options : dict, optional
        The rule's own options, as `rankwise.aggregate` takes them.
    confidence : float
        The chance that an item's place among all voters lies within its plausible places.
    resample : {"voters", "ballots", "comparisons"}, optional
        What one independent draw is, as in `rankwise.stats.bootstrap`; by default what the data show.
    n_resamples : int
        For the places of a rule that does not go by majorities.
    time_limit : float or None
        Seconds after which to return the best order so far, with its bound.
    constraints : list, optional
        Rules that the order must meet, as in `rankwise.kemeny`. The plausible places still come from the data
        alone, and are widened to hold each item's place.
    n_jobs, progress, random_state
        As in `rankwise.kemeny`.

    Raises
    ------
    Interrupted
        On Ctrl-C during the search; its ``result`` holds the best order so far.

    Examples
    --------
    >>> import rankwise as rw
    >>> found = rw.rank(rw.Rankings.from_orders([["a", "b", "c"], ["a", "c", "b"]], weights=[11, 9]))
    >>> found.order, found.low.tolist(), found.high.tolist(), found.tiers, found.optimal
    (('a', 'b', 'c'), [1, 2, 2], [1, 3, 3], (('a',), ('b', 'c')), True)
    """
    run = Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress)
    options = {"n_jobs": n_jobs, "progress": progress, "random_state": seed_of(random_state)}
    confidence, own = check_confidence(confidence), rule_options(method_options)
    whole(n_resamples, "n_resamples", least=1)
    if (method := None if method is None else method_name(method)) in (None, "kemeny") and own:
        raise ValueError(
            f"method_options has {next(iter(own))}, which is for another rule; name it with method="
        )
    if (rules := as_constraints(constraints)) and method not in (None, "kemeny"):
        raise InputError(Option("constraints"), f" do not apply to {method}; leave out ", Option("method"))
    compared, kept, idle = split_idle(data := as_data(data))
    limits_of(rules, data.items)
    as_pairwise(compared, n_jobs)
    evidence = evidence_of(compared, resample)
    if method is None:
        method = "kemeny" if evidence.counts.balanced or not evidence.counts.met.any() else ESTIMATE
    # The plausible places are those around the order without rules, so that is found first.
    first = Run(time_limit=run.left(1 / 2)) if rules else run
    if method == "kemeny":
        found = _exact(data, compared, evidence.counts, majority_tests(evidence), first, options)
    elif method == ESTIMATE:
        found = _estimate(compared, evidence, first, options)
    else:
        more = {"method_options": own, "resample": resample, "n_resamples": n_resamples}
        found = _by_rule(data, compared, evidence, run, options, method, more)

    order, places = found.order, found.tests.places(ranks_of(found.order), confidence)
    thin, group = evidence.thin, evidence.groups
    if method == ESTIMATE and thin[order[0]] and not thin.all():
        order = _established_first(order, thin, places)
        places = found.tests.places(ranks_of(order), confidence)

    def labels(some: Ints) -> Labels:
        return tuple(map(compared.items.__getitem__, some.tolist()))

    everyone, plausible = labels(order) + idle, places
    if rules:
        if found.raised is not None:
            run.stop()
        if method == ESTIMATE:
            everyone, found = _under_rules(found, everyone, labels(order[thin[order]]), rules, run, options)
        else:
            own_rules = _exact(
                data, compared, evidence.counts, found.tests, run, options | {"constraints": rules}
            )
            found = own_rules._replace(raised=own_rules.raised or found.raised)
            everyone = cast(Consensus, found.consensus).order
        places = found.tests.places(ranks_of(order := _among(everyone, compared)), confidence)

    sizes = np.bincount(group)
    members = np.split(order[np.argsort(group[order], kind="stable")], np.cumsum(sizes)[:-1])
    ranks = ranks_of(order)
    groups = tuple(map(labels, sorted(members, key=lambda part: (-len(part), ranks[part[0]]))))
    n, amounts, provisional = data.n_items, evidence.amounts, labels(order[thin[order]])
    low, high, backing = np.ones(n, dtype=np.int64), np.full(n, n), np.zeros(n, dtype=amounts.dtype)
    low[kept], high[kept], backing[kept] = plausible.low, plausible.high, amounts
    if rules:
        place = ranks_of(positions(everyone, data.items))
        low, high = np.minimum(low, place), np.maximum(high, place)
    counts, best = evidence.counts, found.consensus if method == "kemeny" else None
    standings = Standings(
        items=data.items,
        order=everyone,
        cost=counts.value(counts.cost(order.tolist())) if best is None else best.cost,
        lower_bound=counts.value(counts.unavoidable) if best is None else best.lower_bound,
        status=found.status,
        method=method,
        low=frozen(low),
        high=frozen(high),
        confidence=confidence,
        tiers=_tiers(everyone, idle, order, places),
        evidence=frozen(backing),
        evidence_unit="voter" if isinstance(data, Rankings) else "comparison",
        provisional=provisional,
        no_data=idle,
        groups=groups,
        notes=(*found.notes, *_remarks(evidence, confidence, provisional, groups), *no_data_notes(idle)),
        constraints=rules,
        consensus=found.consensus,
        rule=found.rule,
        seconds=run.elapsed,
    )
    return deliver(standings, found.raised)
