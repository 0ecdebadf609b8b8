"""The generalised Mallows model of Fligner and Verducci: one dispersion for each item of the centre."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

import numpy as np

from rankwise._core import models as core
from rankwise._job import Job, Run, threads
from rankwise._types import Array, Floats, Label, OrderLike
from rankwise.consensus.kemeny import kemeny
from rankwise.data.arrays import numeric
from rankwise.data.inputs import as_rankings
from rankwise.data.labels import frozen, positions, ranks_of
from rankwise.data.rankings import Rankings, ballots_of
from rankwise.models import geometric
from rankwise.models.base import located
from rankwise.models.mallows import Centered

MAX_EXACT_ITEMS = 18
"""The centre is found over all subsets of the items up to here; each item more doubles the time."""

MAX_PROBABILITY_ITEMS = 2_000
"""The pairwise probabilities take time cubic in the items."""

TIED = 1e-11
"""Mean log-likelihoods this close are equal but for rounding."""

CHUNK = 1 << 14
"""Dispersions fitted at a time, which keeps the arrays in cache."""


def _strict(votes: Rankings) -> Rankings:
    if not votes.is_complete or votes.has_ties:
        raise ValueError(
            "the generalised Mallows likelihood needs complete ballots without ties; "
            "Mallows takes ties and top-k ballots, and PlackettLuce subsets too"
        )
    return votes


def _best_phi(behind: Array, choices: Array) -> Floats:
    return geometric.matching_phi(lambda rate: geometric.mean(rate, choices), behind)


def _losses(behind: Array, choices: Array) -> Floats:
    """Minus the greatest mean log-likelihood of stages whose item falls behind this many on average."""
    phi = _best_phi(behind, choices)
    return geometric.log_normalizer(phi, choices) - geometric.log_power(phi, behind)


def _exact_center(wins: Array, total: float) -> tuple[list[int], bool]:
    """A stage's loss depends only on its item and the set of later ones, so build up the best such sets.

    Also says whether another centre is as likely.
    """
    n = len(wins)
    sets = np.arange(1 << n)
    sizes = np.bitwise_count(sets)
    least, first = np.zeros(1 << n), np.zeros(1 << n, dtype=np.int64)
    tied = np.zeros(1 << n, dtype=bool)
    for size in range(1, n + 1):
        own = sets[sizes == size]
        member = (own[:, None] >> np.arange(n) & 1).astype(bool)
        items = np.nonzero(member)[1].reshape(-1, size)
        values, which = np.unique((member @ wins)[member] / total, return_inverse=True)
        parts = np.split(values, range(CHUNK, len(values), CHUNK))
        losses = np.concatenate([_losses(part, np.array(float(size))) for part in parts])
        totals = losses[which].reshape(items.shape) + least[own[:, None] ^ 1 << items]
        least[own], first[own] = totals.min(axis=1), items[np.arange(len(own)), totals.argmin(axis=1)]
        tied[own] = (totals <= least[own, None] + TIED).sum(axis=1) > 1
    order, left, tie_broken = [], (1 << n) - 1, False
    while left:
        tie_broken |= bool(tied[left])
        order.append(int(first[left]))
        left ^= 1 << order[-1]
    return order, tie_broken


def _behind(shares: Floats, order: list[int]) -> Floats:
    """How many later items of the order each one falls behind, on average."""
    return np.asarray(np.tril(shares[np.ix_(order, order)], -1).sum(axis=0))


def _improved_center(shares: Floats, start: list[int], run: Run) -> list[int]:
    """Swap neighbours, every other pair at once, while that raises the likelihood."""
    order, behind = np.array(start), _behind(shares, start)
    choices = np.arange(len(order), 0, -1, dtype=np.float64)
    idle = parity = 0
    while idle < 2 and ((left := run.job().seconds) is None or left > 0):
        upper = np.arange(parity, len(order) - 1, 2)
        pair = np.stack([upper, upper + 1])
        a, b = order[pair]
        swapped = np.stack([behind[upper + 1] + shares[a, b], (behind[upper] - shares[b, a]).clip(0)])
        gain = (_losses(behind[pair], choices[pair]) - _losses(swapped, choices[pair])).sum(axis=0)
        chosen = pair[:, better := gain > TIED]
        order[chosen], behind[chosen] = order[chosen[::-1]], swapped[:, better]
        idle, parity = 0 if better.any() else idle + 1, 1 - parity
    return list(map(int, order))


class GeneralizedMallows(Centered):
    """A Mallows model in which voters agree more on some items than on others.

    Item ``j`` of the centre falls behind ``v`` of the items after it with a chance proportional to
    ``phi[j] ** v``, independently of the others.

    Parameters
    ----------
    center : list
        The items, best first.
    phi : list of shape (n_items - 1,)
        A dispersion from 0 to 1 for each item of the centre but the last.
    items : list, optional
        The order of the columns of samples; by default the labels sorted.

    Examples
    --------
    >>> import rankwise as rw
    >>> model = rw.models.GeneralizedMallows(["a", "b", "c"], [0, 1])
    >>> model.probabilities.tolist()
    [[0.5, 1.0, 1.0], [0.0, 0.5, 0.5], [0.0, 0.5, 0.5]]
    """

    def __init__(self, center: OrderLike, phi: Any, *, items: Iterable[Label] | None = None) -> None:
        self._set_center(center, items)
        self._stages = frozen(numeric(phi, "phi").astype(np.float64))
        if self._stages.shape != (self.n_items - 1,):
            raise ValueError(
                f"phi has shape {self._stages.shape} for {self.n_items:,} items; "
                "give one value for each item of the centre but the last"
            )
        if not (valid := (self._stages >= 0) & (self._stages <= 1)).all():
            raise ValueError(f"phi[{valid.argmin()}] is {self._stages[valid.argmin()]}; it must be in [0, 1]")

    @property
    def phi(self) -> Floats:
        """The dispersions, aligned with `center`, of shape (n_items - 1,)."""
        return self._stages

    @classmethod
    def fit(
        cls,
        votes: Rankings,
        *,
        center: OrderLike | None = None,
        time_limit: float | None = None,
        n_jobs: int | None = None,
    ) -> Self:
        """The maximum-likelihood model of complete ballots without ties.

        Up to 18 items the centre is exact. Beyond that it is the Kemeny consensus improved by swaps, found
        within ``time_limit``, and `optimal` is False. With ``center``, only ``phi`` is fitted.
        """
        votes = _strict(as_rankings(votes, "GeneralizedMallows.fit"))
        run, n = Run(n_jobs=n_jobs, time_limit=time_limit), votes.n_items
        wins = votes.pairwise(n_jobs=n_jobs).wins.astype(np.float64)
        shares, tie_broken = wins / votes.n_voters, False
        if center is not None:
            order = positions(center, votes.items, "center")
        elif n <= MAX_EXACT_ITEMS:
            order, tie_broken = _exact_center(wins, votes.n_voters)
        else:
            start = kemeny(votes, time_limit=None if time_limit is None else time_limit / 2, n_jobs=n_jobs)
            order = _improved_center(shares, positions(start.order, votes.items), run)
        behind = _behind(shares, order)[:-1]
        phi = _best_phi(behind, np.arange(n, 1, -1, dtype=np.float64))
        model = cls([votes.items[position] for position in order], phi, items=votes.items)
        model._optimal = None if center is not None else n <= MAX_EXACT_ITEMS or not behind.any()
        model._tie_broken = tie_broken
        return model

    def _log_prob(self, votes: Rankings) -> Floats:
        center, lists = located(self.center, _strict(votes)), ballots_of(votes).lists
        phi = np.append(self._stages, 1.0)[ranks_of(center) - 1]
        logs = geometric.log_power(phi[lists.items], core.setbacks(lists, center, Job(threads())))
        constant = geometric.log_normalizer(self._stages, self._choices()).sum()
        return np.asarray(logs.reshape(len(votes), -1).sum(axis=1) - constant)

    @cached_property
    def probabilities(self) -> Floats:
        """The chance that the row's item comes before the column's, of shape (n_items, n_items)."""
        if (n := self.n_items) > MAX_PROBABILITY_ITEMS:
            raise ValueError(
                f"{n:,} items are past the limit of {MAX_PROBABILITY_ITEMS:,} for exact probabilities; "
                "estimate them with sample(size).pairwise().probabilities"
            )
        # The items enter from the last. `places[j]` is the law of item j's place among those present.
        chances, places = np.full((n, n), 0.5), np.zeros((n, n))
        places[-1, 0] = 1
        for i in range(n - 2, -1, -1):
            entry = self._stages[i] ** np.arange(n - i)
            entry /= entry.sum()
            passed = places[i + 1 :, : n - i - 1] * np.cumsum(entry[:-1])
            chances[i, i + 1 :] = passed.sum(axis=1)
            chances[i + 1 :, i] = 1 - chances[i, i + 1 :]
            places[i + 1 :, : n - i - 1] -= passed
            places[i + 1 :, 1 : n - i] += passed
            places[i, : n - i] = entry
        return self._by_item(chances.clip(0, 1))

    def to_dict(self) -> dict[str, list[Any]]:
        ranks = list(range(1, self.n_items + 1))
        return {"rank": ranks, "item": list(self.center), "phi": [*self._stages.tolist(), None]}

    def summary(self) -> list[str]:
        return ["generalised Mallows model", *self._center_note()]
