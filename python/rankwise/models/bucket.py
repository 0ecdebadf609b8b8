"""Bucket distributions (thesis, 6.1): the buckets never change places, and only their insides vary."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

import numpy as np

from rankwise._display import count
from rankwise._types import Array, Floats, Label
from rankwise.buckets import best, project
from rankwise.buckets.order import as_order
from rankwise.data import storage
from rankwise.data.counts import check_pair_count
from rankwise.data.inputs import as_rankings
from rankwise.data.labels import frozen
from rankwise.data.rankings import Rankings, ballots_of
from rankwise.models.base import Model, draw_ballots, items_of, located


def _strict(votes: Rankings) -> Rankings:
    if not votes.is_complete or votes.has_ties:
        raise ValueError("a bucket distribution needs complete ballots without ties; drop the other ballots")
    return votes


def _rows(places: Array) -> Array:
    """Each row as one value that can be sorted and compared."""
    narrow = np.ascontiguousarray(places, dtype=np.min_scalar_type(places.shape[1]))
    return narrow.view(f"V{narrow.shape[1] * narrow.itemsize}").ravel()


class BucketDistribution(Model):
    """Every item of a bucket comes before every item of the later buckets.

    Built directly, the model orders each bucket uniformly at random. From `fit`, it orders them as a
    voter drawn from the data does.

    Parameters
    ----------
    buckets : list of sets, or BucketOrder
        The buckets, best first.
    items : list, optional
        The order of the columns of samples; by default the labels sorted.

    Examples
    --------
    >>> import rankwise as rw
    >>> model = rw.models.BucketDistribution([{"b", "c"}, {"a"}])
    >>> sorted(set(model.sample(50, random_state=0).orders))
    [('b', 'c', 'a'), ('c', 'b', 'a')]
    """

    _voters: Rankings | None = None
    """The ballots of the fit, each sorted into the buckets."""

    def __init__(self, buckets: Any, *, items: Iterable[Label] | None = None) -> None:
        order = as_order(buckets)
        self._buckets, self._items = order.buckets, items_of(order.items, items, "buckets")
        self._tiers = order._levels(self._items)

    @property
    def buckets(self) -> tuple[tuple[Label, ...], ...]:
        """The buckets, best first."""
        return self._buckets

    @classmethod
    def fit(
        cls,
        votes: Rankings,
        buckets: Any = None,
        *,
        shape: Iterable[int] | None = None,
        n_buckets: int | None = None,
    ) -> Self:
        """The bucket distribution nearest to the ballots: each keeps its order inside every bucket.

        Parameters
        ----------
        votes : Rankings
            Complete ballots without ties.
        buckets : list of sets, or BucketOrder, optional
        shape, n_buckets : optional
            In place of ``buckets``: use those that `rankwise.buckets.best` finds.
        """
        votes = _strict(as_rankings(votes, "BucketDistribution.fit"))
        if sum(option is not None for option in (buckets, shape, n_buckets)) != 1:
            raise TypeError("give exactly one of buckets, shape and n_buckets")
        if buckets is None:
            buckets = best(votes, shape=shape, n_buckets=n_buckets).order
        model = cls(buckets, items=votes.items)
        model._voters = project(votes, model.buckets)
        return model

    def _sample(self, size: int, seed: int) -> Rankings:
        random, voters, n = np.random.default_rng(seed), self._voters, self.n_items

        def places(count: int) -> Array:
            if voters is not None:
                return ballots_of(voters).levels[
                    random.choice(len(voters), count, p=voters.weights / voters.n_voters)
                ]
            shuffled = random.permuted(np.broadcast_to(np.arange(n), (count, n)), axis=1)
            return storage.to_levels(np.ascontiguousarray(self._tiers * n + shuffled), "places")[0]

        return draw_ballots(size, self._items, places)

    def _log_prob(self, votes: Rankings) -> Floats:
        ranks = _strict(votes).ranks[:, located(self._items, votes)]
        if self._voters is None:
            inside = (np.sort(self._tiers)[ranks - 1] == self._tiers).all(axis=1)
            return np.where(inside, -sum(math.lgamma(len(bucket) + 1) for bucket in self._buckets), -np.inf)
        known, which = np.unique(_rows(self._voters.ranks), return_inverse=True)
        chances = np.bincount(which, self._voters.weights) / self._voters.n_voters
        found = np.searchsorted(known, asked := _rows(ranks)).clip(max=len(known) - 1)
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(chances[found] * (known[found] == asked)))

    @cached_property
    def probabilities(self) -> Floats:
        """The chance that the row's item comes before the column's, of shape (n_items, n_items)."""
        if self._voters is not None:
            return self._voters.pairwise().probabilities
        check_pair_count(self.n_items)
        return frozen((1 + np.sign(self._tiers - self._tiers[:, None])) / 2)

    def to_dict(self) -> dict[str, list[Any]]:
        labels = [label for bucket in self._buckets for label in bucket]
        return {"bucket": (np.sort(self._tiers) + 1).tolist(), "item": labels}

    def summary(self) -> list[str]:
        inside = "uniformly" if self._voters is None else f"as by {count(self._voters.n_voters, 'voter')}"
        return [f"{count(len(self._buckets), 'bucket')}, each ordered {inside}"]
