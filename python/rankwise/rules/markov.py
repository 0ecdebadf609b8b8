"""Rules that rank by where a random walk towards better items spends its time."""

from collections.abc import Callable

import numpy as np

from rankwise._core import rules as core
from rankwise._types import Floats
from rankwise.data.counts import is_sparse
from rankwise.data.pairwise import counts_of
from rankwise.data.rankings import ballots_of
from rankwise.models import graph
from rankwise.rules.majority import majorities
from rankwise.rules.result import MAX_TABLE_ITEMS, Call, NotApplicable, Outcome

DAMPING = 0.85
"""The default chance that a step follows the ballots; otherwise it goes to any item."""

LEAK = 0.01
"""Rank Centrality's rate of jumps to any item, used only where the walk would otherwise be trapped."""

ITERATE_FROM, ITERATIONS, SETTLED = 200, 200, 1e-13
"""From this many items, iterating is tried first: for this many steps, until shares change this little."""

SPARSE_ITERATIONS = 5_000
"""The steps allowed where there are too many items for the direct method."""

TIED = 1e-10
"""Shares that differ by less than this part are equal."""

PANEL = 96
"""States removed between matrix products: more make the products efficient, fewer the steps between."""


def _iterate(arriving: Callable[[Floats], Floats], leaving: Floats, steps: int) -> Floats | None:
    shares = np.full(len(leaving), 1 / len(leaving))
    for step in range(steps):
        balanced = arriving(shares) / leaving
        if (np.abs(balanced - shares) <= SETTLED * shares).all():
            return balanced if balanced.all() else None
        # Keeping a little of the old shares stops a walk from swinging between two sets of items.
        shares = balanced if step % 4 else (balanced + shares) / 2
    return None


def _eliminate(rates: Floats) -> Floats:
    """The Grassmann-Taksar-Heyman method. It never subtracts, so the smallest shares keep their digits."""
    n = len(rates)
    for end in range(n, 1, -PANEL):
        start = max(1, end - PANEL)
        for k in range(end - 1, start - 1, -1):
            done = slice(k + 1, end)
            rates[k, :k] += rates[k, done] @ rates[done, :k]
            rates[:k, k] += rates[:k, done] @ rates[done, k]
            rates[:k, k] /= rates[k, :k].sum()
        for top in range(0, start, 4 * PANEL):
            rows = slice(top, min(start, top + 4 * PANEL))
            rates[rows, :start] += rates[rows, start:end] @ rates[start:end, :start]
    logs = np.zeros(n)
    with np.errstate(divide="ignore"):
        for k in range(1, n):
            terms = logs[:k] + np.log(rates[:k, k])
            logs[k] = terms.max() + np.log(np.exp(terms - terms.max()).sum())
    return logs


def _of_logs(logs: Floats, notes: tuple[str, ...]) -> Outcome:
    shares = np.exp(logs - logs.max())
    return Outcome(shares / shares.sum(), tolerance=TIED, keys=logs, notes=notes)


def _stationary(rates: Floats, notes: tuple[str, ...] = ()) -> Outcome:
    """From the rates of an irreducible chain, which are overwritten. Staying put changes nothing."""
    np.fill_diagonal(rates, 0)
    shares = _iterate(rates.T.dot, rates.sum(axis=1), ITERATIONS) if len(rates) >= ITERATE_FROM else None
    return _of_logs(_eliminate(rates) if shares is None else np.log(shares), notes)


def _damped(call: Call, steps: Floats, choices: Floats | float) -> Outcome:
    """The walk that takes ``steps[i, j]`` of ``choices[i]`` from i to j. With no choice it goes anywhere."""
    n, damping = len(steps), DAMPING if call.damping is None else call.damping
    choices = np.broadcast_to(choices, n)[:, None]
    steps *= np.divide(damping, choices, out=np.zeros((n, 1)), where=choices > 0)
    steps += np.where(choices > 0, 1 - damping, 1) / n
    return _stationary(steps)


def _listed(call: Call) -> Floats:
    """The weight of the ballots that list each item."""
    votes = call.votes
    _, units = core.points(ballots_of(votes).profile, np.zeros(votes.n_items), False, call.run.job())
    return units.astype(np.float64) * ballots_of(votes).unit


def _placed(call: Call) -> Floats | float:
    """The weight of the ballots that give each item a place, if only the last."""
    return float(call.votes.n_voters) if ballots_of(call.votes).profile.last else _listed(call)


def mc1(call: Call) -> Outcome:
    """Step to a uniform draw from all that the ballots, taken together, rank at least as high."""
    steps = np.add(call.pairs.wins.T, call.pairs.ties, dtype=np.float64, order="C")
    return _damped(call, steps, steps.sum(axis=1) + _placed(call))


def mc2(call: Call) -> Outcome:
    """Draw a ballot that ranks the item, then one of the items that it ranks at least as high."""
    votes, n = call.votes, call.data.n_items
    core.table(profile := ballots_of(votes).profile, "mc2", steps := np.zeros((n, n)), call.run.job())
    steps *= ballots_of(votes).unit
    if profile.last:
        steps += (votes.n_voters - _listed(call)).clip(0)[:, None] / n
    return _damped(call, steps, _placed(call))


def mc3(call: Call) -> Outcome:
    """Draw a ballot that ranks the item, then one of its items, and move there if that is higher."""
    votes, n = call.votes, call.data.n_items
    if (profile := ballots_of(votes).profile).last:
        return _damped(call, np.divide(call.pairs.wins.T, n, order="C"), _placed(call))
    core.table(profile, "mc3", steps := np.zeros((n, n)), call.run.job())
    return _damped(call, steps * ballots_of(votes).unit, _placed(call))


def mc4(call: Call) -> Outcome:
    """Draw any item, and move there if a majority prefers it."""
    return _damped(call, (majorities(call.pairs) < 0).astype(np.float64), call.data.n_items)


def rank_centrality(call: Call) -> Outcome:
    """Move to another item at the rate at which it wins their comparisons (Negahban, Oh and Shah, 2017)."""
    n, edges = call.data.n_items, counts_of(call.pairs).edges
    leak = 0.0 if len(graph.unbeaten_group(n, edges)) == n else LEAK / n
    notes = ("regularised, as some items never lose to the rest",) * bool(leak)
    down, up = ((wins + edges.tied / 2) / edges.met for wins in (edges.lost, edges.won))
    rates = graph.pair_matrix(n, edges, down) + graph.pair_matrix(n, edges, up).T
    if n > MAX_TABLE_ITEMS or (n >= ITERATE_FROM and is_sparse(n, len(up))):
        arriving, leaving = rates.T.tocsr(), edges.per_item(n, down, up) + leak * (n - 1)
        steps = ITERATIONS if n <= MAX_TABLE_ITEMS else SPARSE_ITERATIONS
        shares = _iterate(lambda shares: arriving @ shares + leak * (shares.sum() - shares), leaving, steps)
        if shares is not None:
            return _of_logs(np.log(shares), notes)
        if n > MAX_TABLE_ITEMS:
            raise NotApplicable("the walk mixes too slowly to settle on so many items; use bradley_terry")
    return _stationary(rates.toarray(order="C") + leak, notes)
