"""Rules that fit something to the data: the Kemeny consensus, a model, or a least-squares flow."""

from typing import Any

import numpy as np

from rankwise.consensus.kemeny import kemeny
from rankwise.consensus.result import Consensus
from rankwise.data.pairwise import counts_of
from rankwise.models import graph
from rankwise.models.luce import PlackettLuce
from rankwise.models.paired import BradleyTerry
from rankwise.rules.result import Call, Outcome

TIED = 1e-8
"""Fitted scores this close are equal, to the accuracy of the fit."""


def of_consensus(best: Consensus) -> Outcome:
    scores = (len(best.order) - best.ranks).astype(np.float64)
    return Outcome(
        scores, tie_broken=best.unique is False, notes=tuple(best.summary()), details={"consensus": best}
    )


def kemeny_rule(call: Call) -> Outcome:
    options: dict[str, Any] = {
        "n_jobs": call.run.threads,
        "progress": call.progress,
        "random_state": call.seed,
    }
    return of_consensus(kemeny(call.pairs, time_limit=call.run.left(), **options))


def _of_model(model: PlackettLuce | BradleyTerry) -> Outcome:
    return Outcome(
        model.log_worths,
        TIED,
        notes=tuple(model.summary()[1 : 1 + bool(model.prior)]),
        details={"model": model},
    )


def plackett_luce(call: Call) -> Outcome:
    return _of_model(PlackettLuce.fit(call.votes, prior=call.prior, n_jobs=call.run.threads))


def bradley_terry(call: Call) -> Outcome:
    return _of_model(BradleyTerry.fit(call.data, prior=call.prior, n_jobs=call.run.threads))


def hodge_rank(call: Call) -> Outcome:
    """The scores whose differences are nearest the mean margins, each pair weighted by its comparisons."""
    n, edges = call.data.n_items, counts_of(call.pairs).edges
    scale = float(edges.met.max(initial=0)) or 1.0
    met, margins = edges.met / scale, (edges.won - edges.lost) / scale
    net, flow = edges.per_item(n, margins, -margins), float((margins / met) @ margins)
    groups, (degrees, product) = graph.groups(n, edges), graph.laplacian(n, edges, met)
    # Only differences within a group are determined: pin the level of each group, then centre it.
    pin = np.where(degrees > 0, degrees, 1.0)
    totals = np.bincount(groups, pin)
    scores = graph.solve(
        lambda v: product(v) + pin * (np.bincount(groups, pin * v) / totals)[groups],
        pin,
        net,
        1e-13,
    )
    scores -= (np.bincount(groups, scores) / np.bincount(groups))[groups]
    share = float(np.clip(1 - scores @ net / flow, 0, 1)) if flow else 0.0
    notes = [f"{share:.1%} of the squared margins is cyclic, which no scores can explain"]
    if groups.max() > 0:
        notes.append(f"the items form {groups.max() + 1:,} groups that never met; each is centred on 0")
    return Outcome(scores, TIED / 100, notes=tuple(notes), details={"cyclic_share": share})
