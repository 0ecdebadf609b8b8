"""Each kind of result that orders the items, as an answer that a command can print."""

import math
from typing import TYPE_CHECKING, Any

from rankwise.cli.output import Answer
from rankwise.cli.search import status_of
from rankwise.consensus.optima import Optima
from rankwise.consensus.result import Consensus

if TYPE_CHECKING:
    from rankwise.rules.result import Aggregate
    from rankwise.standings.result import Standings


def proof_fields(best: Consensus) -> dict[str, Any]:
    """What JSON says about a consensus."""
    names = ("order", "cost", "lower_bound", "optimal", "status", "gap", "tolerance")
    return {name: getattr(best, name) for name in names}


def consensus_answer(best: Consensus, ties: Optima | None, interrupted: bool, notes: list[str]) -> Answer:
    table, blank = best.to_dict(), [None] * len(best.order)
    unique, settled = (None, False) if ties is None else (ties.unique, ties.settled)
    spans = {} if ties is None or unique is None else ties.to_dict()
    places = list(zip(spans.get("best", ()), spans.get("worst", ()), strict=True))
    rows = {**table, **{name: spans[name] if settled else blank for name in ("best", "worst")}}
    if unique is False:
        moving = ["" if first == last else f"{first}-{last}" for first, last in places]
        table = {"rank": table["rank"], "places": moving, "item": table["item"]}
    fields = {
        "method": "kemeny",
        **proof_fields(best),
        "lower_bound_in_ball": best.lower_bound_in_ball,
        "unique": unique,
        "places": places or None,
        "places_settled": settled,
        "seconds": best.seconds,
    }
    if best.constraints:
        binding = None if best.binding is None else list(map(str, best.binding))
        fields |= {"constraints": list(map(str, best.constraints)), "price": best.price, "binding": binding}
    lines = [best.verdict, *([] if ties is None else ties.tie_notes()), *best.rule_notes(), *notes]
    return Answer(table, lines, fields, status_of(best.optimal, interrupted), rows)


def standings_answer(found: "Standings", ties: Optima | None, interrupted: bool, notes: list[str]) -> Answer:
    """What `consensus_answer` gives for an exact order, and the places, the tiers and the evidence."""
    own, blank = found.to_dict(), [None] * len(found.order)
    if found.method == "kemeny" and found.consensus is not None:
        remarks = [note for note in found.notes if note not in found.consensus.summary()]
        base = consensus_answer(found.consensus, ties, interrupted, [*remarks, *notes])
    else:
        names = ("method", "order", "cost", "lower_bound", "optimal", "status", "gap", "seconds")
        fields = {name: getattr(found, name) for name in names}
        fields |= {"unique": None, "places": None, "places_settled": False}
        rows = {"rank": own["rank"], "item": own["item"], "best": blank, "worst": blank}
        base = Answer(own, [*found.notes, *notes], fields, status_of(found.finished, interrupted), rows)
    more = {
        "low": own["low"],
        "high": own["high"],
        "evidence": found.evidence[found.ranks.argsort()].tolist(),
        **{name: getattr(found, name) for name in ("confidence", "tiers", "provisional", "no_data")},
        "connected_groups": found.groups,
    }
    if found.constraints:
        more["constraints"] = list(map(str, found.constraints))
    return Answer(base.table | own, base.notes, base.fields | more, base.status, (base.rows or {}) | own)


def rule_answer(result: "Aggregate") -> Answer:
    table = result.to_dict()
    fields = {
        "method": result.method,
        "order": result.order,
        "cost": result.cost,
        "lower_bound": None,
        "optimal": False,
        "scores": [score if math.isfinite(score) else None for score in table["score"]],
        "tie_broken": result.tie_broken,
        "ties": result.ties,
    }
    return Answer(table, result.summary(), fields)
