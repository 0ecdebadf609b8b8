"""``rankwise consensus``."""

import math
from dataclasses import dataclass
from typing import Annotated, Any

from click import UsageError

import rankwise as rw
from rankwise._options import real
from rankwise.cli.declare import Flag
from rankwise.cli.flags import flag
from rankwise.cli.lists import numbers, order_of
from rankwise.cli.output import Answer, Output, tell
from rankwise.cli.reading import Files, Reading, check_targets, only_group
from rankwise.cli.search import RandomState, Search, answer_groups, search_option, so_far, status_of
from rankwise.consensus.result import Consensus
from rankwise.data.counts import MAX_PAIRWISE_ITEMS
from rankwise.data.inputs import Data
from rankwise.io import write_text
from rankwise.report.figures import unmet_pairs
from rankwise.report.ties import Ties, find_ties

TIES_SECONDS = 2.0
"""The time for other optima, over all groups, beyond what it takes to find the first one again."""

MANY_ITEMS = 500
"""Beyond this, a search with no time limit says how to end it."""


def _rule(text: str, metavar: str, *names: str) -> Flag:
    return Flag(text, *names, metavar=metavar, section="Other rules")


@dataclass(frozen=True)
class Exact:
    """The options of the exact search."""

    center: Annotated[
        str | None,
        search_option(
            "Start from this order: a rule such as borda, items as A,B,C, or a file with one on each line.",
            metavar="ORDER",
        ),
    ] = None
    radius: Annotated[
        int | None, search_option("Search only within this many swaps of --center.", metavar="N")
    ] = None
    certify: Annotated[
        str | None, search_option("Write a proof that `rankwise verify` checks.", metavar="PATH")
    ] = None
    ties_time_limit: Annotated[
        float | None,
        search_option(
            "The time for finding other optima; by default 2 s more than twice the search took.",
            metavar="SECONDS",
        ),
    ] = None


@dataclass(frozen=True)
class Rule:
    """The options of `rankwise.aggregate`."""

    method: Annotated[
        str,
        _rule("A rule, such as borda, copeland, schulze or mc4; `rankwise compare` runs them all.", "RULE"),
    ] = "kemeny"
    k: Annotated[
        int | None, _rule("The places of k_approval (2), or the offset of reciprocal_rank (60).", "N", "--k")
    ] = None
    points: Annotated[str | None, _rule("For positional: what each place earns, as 3,2,1.", "LIST")] = None
    start: Annotated[str | None, _rule("The order that local_kemeny improves, as for --center.", "ORDER")] = (
        None
    )
    damping: Annotated[float | None, _rule("For mc1 to mc4 (0.85).", "SHARE")] = None
    prior: Annotated[float | None, _rule("For plackett_luce and bradley_terry.", "WEIGHT")] = None


def proof_fields(best: Consensus) -> dict[str, Any]:
    """What JSON says about a consensus."""
    names = ("order", "cost", "lower_bound", "optimal", "status", "gap", "tolerance")
    return {name: getattr(best, name) for name in names}


def consensus_answer(best: Consensus, ties: Ties, interrupted: bool, notes: list[str]) -> Answer:
    table, blank = best.to_dict(), [None] * len(best.order)
    highest, lowest = zip(*ties.places, strict=True) if ties.settled else (blank, blank)
    rows = {**table, "best": list(highest), "worst": list(lowest)}
    if ties.unique is False:
        places = ["" if first == last else f"{first}-{last}" for first, last in ties.places]
        table = {"rank": table["rank"], "places": places, "item": table["item"]}
    fields = {
        "method": "kemeny",
        **proof_fields(best),
        "lower_bound_in_ball": best.lower_bound_in_ball,
        "unique": ties.unique,
        "places": ties.places or None,
        "places_settled": ties.settled,
        "seconds": best.seconds,
    }
    lines = [best.verdict, *ties.lines(), *notes]
    return Answer(table, lines, fields, status_of(best.optimal, interrupted), rows)


def _exact_answer(data: Data, search: Search, exact: Exact, seed: int, n_groups: int) -> Answer:
    center = None if exact.center is None else order_of(exact.center, "--center", data, search.n_jobs, seed)
    certify = exact.certify is not None
    best, interrupted = so_far(
        lambda: rw.kemeny(
            data, center=center, radius=exact.radius, certify=certify, random_state=seed, **search.keywords()
        )
    )
    notes = unmet_pairs(data)
    if exact.certify is not None and best.certificate is not None:
        write_text(exact.certify, best.certificate.to_json())
        notes.append(f"certificate written to {exact.certify}")
    elif certify:
        notes.append("no certificate was written: the proof is not complete")
    ties = Ties()
    if best.optimal and not interrupted:
        seconds = exact.ties_time_limit
        if seconds is None:
            left = math.inf if search.time_limit is None else max(search.time_limit - best.seconds, 0)
            seconds = min(max(TIES_SECONDS / n_groups, 0.1) + 2 * best.seconds, left)
        ties, interrupted = so_far(lambda: find_ties(data, best, seconds, search.n_jobs, search.progress))
    return consensus_answer(best, ties, interrupted, notes)


def _rule_answer(data: Data, search: Search, rule: Rule, seed: int) -> Answer:
    result = rw.aggregate(
        data,
        rule.method,
        k=rule.k,
        points=None if rule.points is None else numbers(rule.points, float, "--points"),
        start=None if rule.start is None else order_of(rule.start, "--start", data, search.n_jobs, seed),
        damping=rule.damping,
        prior=rule.prior,
        n_jobs=search.n_jobs,
        progress=search.progress,
        random_state=seed,
    )
    table = result.to_dict()
    fields = {
        "method": result.method,
        "order": result.order,
        "cost": result.cost if data.n_items <= MAX_PAIRWISE_ITEMS else None,
        "lower_bound": None,
        "optimal": False,
        "scores": [score if math.isfinite(score) else None for score in table["score"]],
        "tie_broken": result.tie_broken,
        "ties": result.ties,
    }
    return Answer(table, result.summary(), fields)


def _refuse_unused(rule: Rule, exact: Exact, search: Search) -> None:
    unused = vars(rule) if rule.method == "kemeny" else {**vars(exact), "time_limit": search.time_limit}
    for name, value in unused.items():
        if value is not None and name != "method":
            raise UsageError(f"{flag(name)} does not apply to --method {rule.method}")
    if exact.ties_time_limit is not None:
        real(exact.ties_time_limit, "--ties-time-limit")
    if exact.certify == "-":
        raise UsageError("--certify takes the name of a file")


def consensus(
    *,
    files: Files = (),
    output: Output,
    search: Search,
    exact: Exact,
    random_state: RandomState = 0,
    rule: Rule,
    reading: Reading,
) -> int:
    """Find the best order of the items, and prove it.

    The best order has the least cost: the number of pairwise preferences that it goes against.
    Ctrl-C prints the best order so far.

    \b
    Examples:
      rankwise consensus --example
      rankwise consensus scores.csv --higher-is-better --json
      rankwise consensus ballots.csv --unranked last --method borda
      rankwise consensus election.soc --certify proof.json
      rankwise consensus runs/ --unranked last --time-limit 60 -o fused.run
    """
    _refuse_unused(rule, exact, search)
    check_targets([output.path, exact.certify], [*files, *filter(None, [exact.center, rule.start])])
    loaded = reading.load(files)
    if exact.certify is not None:
        only_group(loaded, "--certify")
    largest = max(data.n_items for data in loaded.groups.values())
    if rule.method == "kemeny" and search.time_limit is None and largest > MANY_ITEMS:
        tell([f"{largest:,} items may take long to prove; --time-limit or Ctrl-C gives the best so far"])

    def solve(data: Data, share: Search) -> Answer:
        if rule.method == "kemeny":
            return _exact_answer(data, share, exact, random_state, len(loaded.groups))
        return _rule_answer(data, share, rule, random_state)

    return answer_groups(loaded, solve, search, output, orders=True)
