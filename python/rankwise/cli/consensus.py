"""``rankwise consensus``."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Any

from click import UsageError

import rankwise as rw
from rankwise._options import check_confidence, real
from rankwise._results import so_far
from rankwise.cli.constraints import Constraints
from rankwise.cli.declare import Flag
from rankwise.cli.flags import flag
from rankwise.cli.lists import numbers, order_of
from rankwise.cli.orders import consensus_answer, rule_answer, standings_answer
from rankwise.cli.output import Answer, Output, save, tell
from rankwise.cli.reading import Files, Reading, check_targets, only_group
from rankwise.cli.search import RandomState, Search, answer_groups, search_option
from rankwise.consensus.optima import COUNTED_OPTIMA, Optima, kemeny_all
from rankwise.consensus.result import Consensus
from rankwise.constraints import Constraint
from rankwise.data.counts import MAX_PAIRWISE_ITEMS
from rankwise.data.inputs import Data
from rankwise.data.pairwise import counts_of

TIME_LIMIT = 60.0
"""Seconds for all groups, unless a limit or a method is given."""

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
    checkpoint: Annotated[
        str | None,
        search_option("Save the search here every half minute, and resume from here.", metavar="PATH"),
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
        str | None,
        _rule(
            "kemeny for the raw counts and no time limit; or a rule such as borda, schulze or mc4.", "RULE"
        ),
    ] = None
    k: Annotated[
        int | None, _rule("The places of k_approval (2), or the offset of reciprocal_rank (60).", "N", "--k")
    ] = None
    points: Annotated[str | None, _rule("For positional: what each place earns, as 3,2,1.", "LIST")] = None
    start: Annotated[str | None, _rule("The order that local_kemeny improves, as for --center.", "ORDER")] = (
        None
    )
    damping: Annotated[float | None, _rule("For mc1 to mc4 (0.85).", "SHARE")] = None
    prior: Annotated[float | None, _rule("For plackett_luce and bradley_terry.", "WEIGHT")] = None

    def options(self, data: Data, n_jobs: int | None, seed: int) -> dict[str, Any]:
        """The rule's own keywords."""
        return {
            "k": self.k,
            "points": None if self.points is None else numbers(self.points, float, "--points"),
            "start": None if self.start is None else order_of(self.start, "--start", data, n_jobs, seed),
            "damping": self.damping,
            "prior": self.prior,
        }


Confidence = Annotated[float, search_option("Of each item's plausible places.", metavar="SHARE")]


def _other_optima(
    data: Data, best: Consensus, search: Search, exact: Exact, n_groups: int
) -> tuple[Optima | None, BaseException | None]:
    if not best.optimal or data.n_items > MAX_PAIRWISE_ITEMS:
        return None, None
    seconds = exact.ties_time_limit
    if seconds is None:
        left = math.inf if search.time_limit is None else max(search.time_limit - best.seconds, 0)
        seconds = min(max(TIES_SECONDS / n_groups, 0.1) + 2 * best.seconds, left)
    options = replace(search, time_limit=seconds).keywords()
    return so_far(
        lambda: kemeny_all(
            data, constraints=best.constraints, limit=COUNTED_OPTIMA, consensus=best, **options
        )
    )


def _exact_answer(
    data: Data, rules: list[Constraint], search: Search, exact: Exact, seed: int, n_groups: int
) -> Answer:
    center = None if exact.center is None else order_of(exact.center, "--center", data, search.n_jobs, seed)
    certify = exact.certify is not None
    best, raised = so_far(
        lambda: rw.kemeny(
            data,
            constraints=rules,
            center=center,
            radius=exact.radius,
            certify=certify,
            checkpoint=exact.checkpoint,
            random_state=seed,
            **search.keywords(),
        )
    )
    notes, ties, failure = [], None, None
    if not (counts := counts_of(data.pairwise())).balanced:
        from rankwise.standings.rank import uneven_note

        notes.append(uneven_note(counts))
    if exact.certify is not None and best.certificate is not None:
        failure = save(exact.certify, best.certificate.to_json())
        notes += [f"certificate written to {exact.certify}"] * (failure is None)
    elif certify:
        notes.append("no certificate was written: the proof is not complete")
    if raised is None:
        ties, raised = _other_optima(data, best, search, exact, n_groups)
    return replace(consensus_answer(best, ties, bool(raised), notes), failure=failure)


def _default_answer(
    data: Data,
    rules: list[Constraint],
    search: Search,
    exact: Exact,
    confidence: float,
    seed: int,
    n_groups: int,
) -> Answer:
    found, raised = so_far(
        lambda: rw.rank(
            data, constraints=rules, confidence=confidence, random_state=seed, **search.keywords()
        )
    )
    ties = None
    if found.optimal and found.consensus is not None and raised is None:
        ties, raised = _other_optima(data, found.consensus, search, exact, n_groups)
    return standings_answer(found, ties, bool(raised), [])


def _rule_answer(data: Data, search: Search, rule: Rule, method: str, seed: int) -> Answer:
    options = rule.options(data, search.n_jobs, seed)
    return rule_answer(rw.aggregate(data, method, **options, **search.keywords(), random_state=seed))


def _refuse_unused(rule: Rule, exact: Exact, search: Search, constraints: Constraints) -> None:
    others = {**vars(exact), **vars(constraints), "time_limit": search.time_limit}
    unused = vars(rule) if rule.method in (None, "kemeny") else others
    for name, value in unused.items():
        if value not in (None, ()) and name != "method":
            raise UsageError(f"{flag(name)} does not apply to --method {rule.method or 'kemeny'}")
    if exact.ties_time_limit is not None:
        real(exact.ties_time_limit, "--ties-time-limit")
    for name in ("certify", "checkpoint"):
        if others[name] == "-":
            raise UsageError(f"{flag(name)} takes the name of a file")


def consensus(
    *,
    files: Files = (),
    output: Output,
    search: Search,
    exact: Exact,
    confidence: Confidence = 0.95,
    random_state: RandomState = 0,
    constraints: Constraints,
    rule: Rule,
    reading: Reading,
) -> int:
    """Rank the items, and say how sure each place is.

    Where every voter judged every pair, this is the proved order of least disagreement.
    Otherwise the missing comparisons are estimated first. It stops after 60 seconds, or at Ctrl-C, with the
    best order so far.

    \b
    Examples:
      rankwise consensus --example
      rankwise consensus scores.csv --higher-is-better --json
      rankwise consensus ballots.csv --unranked last --method borda
      rankwise consensus election.soc --certify proof.json
      rankwise consensus panel.csv --constraint "at least 4 of region=North in the top 10"
      rankwise consensus runs/ --unranked last --time-limit 60 -o fused.run
    """
    _refuse_unused(rule, exact, search, constraints)
    check_confidence(confidence)
    check_targets(
        [output.path, exact.certify, exact.checkpoint],
        [*files, *constraints.files, *filter(None, [exact.center, rule.start])],
    )
    loaded = reading.load(files)
    if exact.certify is not None or exact.checkpoint is not None:
        only_group(loaded, "--checkpoint" if exact.certify is None else "--certify")
    largest = max(data.n_items for data in loaded.groups.values())
    method, n_groups = rule.method, len(loaded.groups)
    # A LOLIB matrix poses a problem of ordering; it is no sample of voters.
    if (exact.center, exact.radius, exact.certify, exact.checkpoint) != (
        None,
    ) * 4 or loaded.account.layout == "lolib":
        method = method or "kemeny"
    if method is None and search.time_limit is None:
        search = replace(search, time_limit=TIME_LIMIT)
    if method == "kemeny" and search.time_limit is None and largest > MANY_ITEMS:
        tell([f"{largest:,} items may take long to prove; --time-limit or Ctrl-C gives the best so far"])

    def solve(data: Data, share: Search) -> Answer:
        rules = constraints.on(data.items, files)
        if method is None:
            return _default_answer(data, rules, share, exact, confidence, random_state, n_groups)
        if method == "kemeny":
            return _exact_answer(data, rules, share, exact, random_state, n_groups)
        return _rule_answer(data, share, rule, method, random_state)

    return answer_groups(loaded, solve, search, output, orders=True)
