"""The Plackett-Luce model."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rankwise._core import models as core
from rankwise._job import Job, threads
from rankwise._types import Array, Floats, Ints
from rankwise.data.inputs import as_rankings
from rankwise.data.pairwise import counts_of
from rankwise.data.rankings import Rankings, ballots_of
from rankwise.models.newton import Local
from rankwise.models.scored import Worths, choose_prior


@dataclass(frozen=True)
class _Likelihood:
    votes: Rankings
    job: Job

    def __call__(self, scores: Floats) -> Local:
        profile, unit = ballots_of(self.votes).profile, ballots_of(self.votes).unit
        logs, sums = core.luce_pass(profile, scores, None, self.job)
        return Local(
            float((logs * self.votes.weights).sum()),
            unit * sums[::2],
            unit * sums[1::2],
            lambda vector: unit * core.luce_pass(profile, scores, vector, self.job)[1][::2],
        )


def _tied_above(votes: Rankings) -> Ints:
    """The ballot of each tie above other items. One at the very bottom says nothing, and does no harm."""
    ballots = ballots_of(votes)
    (ballot, size), lists = ballots.tie_sizes(), ballots.lists
    ends = lists.offsets[ballot + 1]
    bottom = lists.levels[ends - size] == lists.levels[ends - 1]
    bottom[:-1] &= ballot[1:] != ballot[:-1]
    if not ballots.has_unknowns:
        bottom &= ballots.sizes[ballot] == votes.n_items
    return np.asarray(ballot[~bottom])


class PlackettLuce(Worths):
    """A voter picks the best of the remaining items again and again, each in proportion to its worth.

    Parameters
    ----------
    worths : list of shape (n_items,), or dict
        Positive numbers; more is better, and only their ratios matter.
    items : list, optional
        The labels; by default a dict's keys, or ``0..n_items-1``.

    Examples
    --------
    >>> import math
    >>> import rankwise as rw
    >>> model = rw.models.PlackettLuce({"a": 0.5, "b": 0.3, "c": 0.2})
    >>> round(math.exp(model.log_likelihood(rw.Rankings.from_orders([["a", "b", "c"]]))), 6)
    0.3
    >>> rw.models.PlackettLuce.fit(model.sample(20_000, random_state=0)).worths.round(1).tolist()
    [0.5, 0.3, 0.2]
    """

    _name = "Plackett-Luce"
    _tied = False

    @classmethod
    def fit(cls, votes: Rankings, *, prior: float | None = None, n_jobs: int | None = None) -> Self:
        """The maximum-likelihood model.

        Parameters
        ----------
        votes : Rankings
            Complete, top-k or subset ballots. Each of several tied items counts as preferred to all that
            are strictly lower, which approximates their likelihood.
        prior : float, optional
            Gives each item this many wins and losses against a reference item. By default there are none,
            unless some items never lose to the rest: the estimate is then infinite, and 0.5 is used.
            With 0, that case is an error.
        n_jobs : int, optional
        """
        votes = as_rankings(votes, "PlackettLuce.fit")
        edges = counts_of(votes.pairwise(n_jobs=n_jobs)).edges
        prior = choose_prior(
            prior, edges._replace(tied=np.zeros_like(edges.tied)), votes.weights, votes.items
        )
        model = cls._fitted(votes.items, _Likelihood(votes, Job(threads(n_jobs))), prior)
        model._tied = len(_tied_above(votes)) > 0
        return model

    def _withheld(self) -> tuple[Array, str]:
        return np.full(self.n_items, self._tied), "on ballots with ties, whose likelihood is only approximate"

    def _sample(self, size: int, seed: int) -> Rankings:
        random = np.random.default_rng(seed)
        return self._noisy_ballots(size, lambda shape: random.gumbel(size=shape))

    def _log_prob(self, votes: Rankings) -> Floats:
        scores = self._scores_for(votes)
        if len(tied := _tied_above(votes)):
            raise ValueError(
                f"ballot {tied[0] + 1} has a tie above other items, whose Plackett-Luce "
                "probability is intractable; drop such ballots, or use Mallows"
            )
        return core.luce_pass(ballots_of(votes).profile, scores, None, Job(threads()))[0]
