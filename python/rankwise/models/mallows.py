"""The Mallows model with Kendall's distance (thesis, 5.14)."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

import numpy as np

from rankwise._core import models as core
from rankwise._job import Job, threads
from rankwise._options import real
from rankwise._types import Array, Floats, Ints, Label, OrderLike
from rankwise.consensus.kemeny import kemeny
from rankwise.data.counts import check_pair_count
from rankwise.data.inputs import as_rankings
from rankwise.data.labels import frozen, order_of, positions, ranks_of
from rankwise.data.rankings import Rankings, ballots_of
from rankwise.models import geometric
from rankwise.models.base import Model, draw_ballots, items_of, located

MAX_SAMPLED_ITEMS = 100_000
"""One draw takes time up to the square of the items: a few tenths of a second here."""


class Centered(Model):
    """A model in which each item of a centre falls behind a geometric number of the later ones."""

    _stages: Floats
    """The dispersion of each item of the centre but the last."""
    _optimal: bool | None = None
    _tie_broken = False

    def _set_center(self, center: OrderLike, items: Iterable[Label] | None) -> None:
        labels = order_of(center, "center")
        self._items = items_of(labels, items, "center")
        self._order = positions(labels, self._items, "center")

    @property
    def center(self) -> tuple[Label, ...]:
        """The most likely order, best first."""
        return tuple(self._items[position] for position in self._order)

    @property
    def order(self) -> tuple[Label, ...]:
        """The same as `center`."""
        return self.center

    @property
    def ranks(self) -> Ints:
        """The place of each of `items` in `order`, from 1."""
        return ranks_of(self._order)

    def _value(self) -> tuple[Any, ...]:
        return self._items, self._order, self._stages

    @property
    def optimal(self) -> bool | None:
        """Whether `fit` proved that no centre is more likely; None if the centre was given."""
        return self._optimal

    @property
    def tie_broken(self) -> bool:
        """Whether `fit` found another centre that is just as likely."""
        return self._tie_broken

    def _choices(self) -> Floats:
        return np.arange(self.n_items, 1, -1, dtype=np.float64)

    def _by_item(self, by_place: Floats) -> Floats:
        """A matrix over the places of the centre, as one over `items`."""
        places = ranks_of(self._order) - 1
        return frozen(by_place[np.ix_(places, places)])

    def _sample(self, size: int, seed: int) -> Rankings:
        if self.n_items > MAX_SAMPLED_ITEMS:
            raise ValueError(
                f"{self.n_items:,} items are past the limit of {MAX_SAMPLED_ITEMS:,} for sampling; "
                "use fewer items, or PlackettLuce"
            )
        random = np.random.default_rng(seed)

        def places(count: int) -> Array:
            out = np.empty((count, self.n_items), dtype=np.uint32)
            core.sample_mallows(self._order, self._stages, int(random.integers(2**63)), out, Job(threads()))
            return out

        return draw_ballots(size, self._items, places)

    def _center_note(self) -> list[str]:
        if self._tie_broken:
            return ["a tie was broken: another centre is just as likely"]
        return ["the centre is not proved to be the most likely one"] if self._optimal is False else []


def _without_unknowns(votes: Rankings) -> Rankings:
    if ballots_of(votes).has_unknowns:
        raise ValueError(
            'the Mallows likelihood of a ballot over a subset (unranked="unknown") is intractable; '
            "use complete or top-k ballots, or PlackettLuce"
        )
    return votes


def _distances(votes: Rankings, center: list[int]) -> Floats:
    """The pairs that each ballot puts strictly against the centre."""
    lists, sizes = ballots_of(votes).lists, ballots_of(votes).sizes
    swaps = core.setbacks(lists, center, Job(threads())).astype(np.int64)
    # A listed item also passes the unlisted ones that are earlier in the centre.
    swaps += (ranks_of(center) - 1)[lists.items]
    totals = np.diff(np.concatenate([[0], np.cumsum(swaps)])[lists.offsets])
    return np.asarray(totals - sizes * (sizes - 1) // 2, dtype=np.float64)


class Mallows(Centered):
    """A ranking's probability is proportional to ``phi ** d``, at Kendall distance ``d`` from a centre.

    A ballot with ties, or a top-k ballot, has the probability of all the orders that agree with it.

    Parameters
    ----------
    center : list
        The items, best first.
    phi : float
        From 0 (always the centre) to 1 (uniform).
    items : list, optional
        The order of the columns of samples; by default the labels sorted.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.models.Mallows(["b", "a", "c"], 0.3).sample(5000, random_state=0)
    >>> fitted = rw.models.Mallows.fit(votes)
    >>> fitted.center, round(fitted.phi, 1)
    (('b', 'a', 'c'), 0.3)
    """

    def __init__(self, center: OrderLike, phi: float, *, items: Iterable[Label] | None = None) -> None:
        self._set_center(center, items)
        self._phi = real(phi, "phi", most=1)
        self._stages = np.full(self.n_items - 1, self._phi)

    @property
    def phi(self) -> float:
        """The dispersion."""
        return self._phi

    @classmethod
    def fit(
        cls,
        votes: Rankings,
        *,
        center: OrderLike | None = None,
        time_limit: float | None = None,
        n_jobs: int | None = None,
    ) -> Self:
        """The maximum-likelihood model: the Kemeny consensus, and the dispersion that matches its cost.

        Parameters
        ----------
        votes : Rankings
            Complete or top-k ballots, with or without ties.
        center : list, optional
            Fit only ``phi``, around this order.
        time_limit : float, optional
            Seconds for the search; `optimal` says whether it proved its centre.
        n_jobs : int, optional
        """
        votes = _without_unknowns(as_rankings(votes, "Mallows.fit"))
        optimal, tie_broken = None, False
        if center is None:
            best = kemeny(votes, time_limit=time_limit, n_jobs=n_jobs)
            center, optimal, tie_broken = best.order, best.optimal, best.unique is False
        order = order_of(center, "center")
        weights, n = votes.weights / votes.n_voters, votes.n_items
        observed = _distances(votes, positions(order, votes.items, "center")) @ weights
        # The swaps inside a tie, or among the unlisted items, are not seen: their stages do not count.
        ballot, size = ballots_of(votes).tie_sizes()
        groups = np.bincount(size, weights[ballot], n + 1) + np.bincount(
            n - ballots_of(votes).sizes, weights, n + 1
        )
        seen = 1 - np.cumsum(groups[::-1])[: n - 1]
        choices = np.arange(n, 1, -1, dtype=np.float64)
        phi = geometric.matching_phi(lambda rate: geometric.mean(rate, choices) @ seen, np.array([observed]))
        silent = (ballots_of(votes).sizes[weights > 0] == 0).sum() + (size[weights[ballot] > 0] == n).sum()
        model = cls(order, 1.0 if silent == (weights > 0).sum() else float(phi[0]), items=votes.items)
        model._optimal, model._tie_broken = optimal, tie_broken
        return model

    def _log_prob(self, votes: Rankings) -> Floats:
        center, n = located(self.center, _without_unknowns(votes)), self.n_items
        # The log of the sum of phi**d over the orders of 0, 1, ... n items.
        sums = np.cumsum([0.0, *geometric.log_normalizer(self._phi, np.arange(1, n + 1))])
        ballot, size = ballots_of(votes).tie_sizes()
        free = np.bincount(ballot, sums[size], len(votes)) + sums[n - ballots_of(votes).sizes]
        return np.asarray(geometric.log_power(self._phi, _distances(votes, center)) + free - sums[n])

    @cached_property
    def probabilities(self) -> Floats:
        """The chance that the row's item comes before the column's, of shape (n_items, n_items)."""
        check_pair_count(n := self.n_items)
        powers = self._phi ** np.arange(n)
        sums = np.cumsum(powers)
        kept = np.cumsum(np.arange(1, n) * powers[:-1]) / (sums[:-1] * sums[1:])
        by_gap = np.concatenate([1 - kept[::-1], [0.5], kept])
        return self._by_item(np.lib.stride_tricks.sliding_window_view(by_gap, n)[::-1])

    def to_dict(self) -> dict[str, list[Any]]:
        return {"rank": list(range(1, self.n_items + 1)), "item": list(self.center)}

    def summary(self) -> list[str]:
        return [f"Mallows model, phi {self._phi:.4g}", *self._center_note()]
