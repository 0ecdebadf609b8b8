"""Models that are fitted to pairs: Bradley-Terry and Thurstone."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from rankwise._types import Array, Floats, Label
from rankwise.data.counts import Edges
from rankwise.data.inputs import Data, as_pairwise
from rankwise.data.labels import frozen
from rankwise.data.pairwise import counts_of
from rankwise.data.rankings import Rankings, ballots_of, build_rankings
from rankwise.data.storage import CHUNK_CELLS, Lists
from rankwise.models import graph, newton
from rankwise.models.base import check_sample
from rankwise.models.evidence import BallotEvidence, BattleEvidence, Evidence, evidence_of
from rankwise.models.newton import Link, Local
from rankwise.models.scored import LARGEST_SCORE, Scored, Worths, choose_prior, parameters

FEW_VOTERS = 10
"""The spread between fewer voters than this says too little about an error."""

BLOCK_CELLS = 1 << 15
"""Pairs evaluated at a time, which keeps the arrays in cache."""


class PairLikelihood:
    """Of independent comparisons, a draw being half a win for each side."""

    def __init__(self, n: int, edges: Edges, link: Link) -> None:
        self._n, self._edges, self._link = n, edges, link
        # One term for each side that won at all, which halves the work where pairs met once.
        wins = np.concatenate([edges.won + edges.tied / 2, edges.lost + edges.tied / 2])
        terms = np.flatnonzero(wins)
        self._wins, self._pairs = wins[terms], terms % max(len(edges.first), 1)
        self._winners = np.concatenate([edges.first, edges.second])[terms]
        self._losers = np.concatenate([edges.second, edges.first])[terms]

    def __call__(self, scores: Floats) -> Local:
        value, (slopes, curves) = 0.0, np.empty((2, len(self._wins)))
        for start in range(0, len(self._wins), BLOCK_CELLS):
            wins = self._wins[part := slice(start, start + BLOCK_CELLS)]
            log, slope, curve = self._link(scores[self._winners[part]] - scores[self._losers[part]])
            value += float((wins * log).sum())
            slopes[part], curves[part] = wins * slope, wins * curve
        n, edges = self._n, self._edges
        gradient = np.bincount(self._winners, slopes, n) - np.bincount(self._losers, slopes, n)
        information = graph.laplacian(
            n, edges, np.bincount(self._pairs, curves, len(edges.first)).astype(float)
        )
        return Local(value, gradient + 0.0, *information)


def _voter_variance(votes: Rankings, slopes: Floats) -> Floats:
    """The sum over voters of the outer product of their gradients; ``slopes[i, j]`` is that of one win."""
    lists, n = ballots_of(votes).lists, votes.n_items
    total = np.zeros((n, n))
    for size in np.unique(ballots_of(votes).sizes).tolist():
        alike = np.flatnonzero(ballots_of(votes).sizes == size)
        step = max(1, CHUNK_CELLS // max(size * size, n))
        for ballots in np.split(alike, range(step, len(alike), step)):
            entries = lists.offsets[ballots, None] + np.arange(size)
            items, levels = lists.items[entries], lists.levels[entries].astype(np.int64)
            won = (1 + np.sign(levels[:, None, :] - levels[:, :, None])) / 2
            won *= slopes[items[:, :, None], items[:, None, :]]
            gradients, listed = np.zeros((2, len(ballots), n))
            np.put_along_axis(gradients, items, won.sum(axis=2) - won.sum(axis=1), axis=1)
            if size < n and not ballots_of(votes).has_unknowns:
                np.put_along_axis(listed, items, 1, axis=1)
                gradients += listed * ((1 - listed) @ slopes.T) - (1 - listed) * (listed @ slopes)
            total += gradients.T @ (gradients * votes.weights[ballots, None])
    return total


class Paired(Scored):
    """A model whose likelihood is that of single comparisons."""

    _evidence: Evidence | None = None
    """The voters of the fit, if they made several comparisons each."""

    @classmethod
    def fit(cls, data: Data, *, prior: float | None = None, n_jobs: int | None = None) -> Self:
        """The model under which the comparisons are most likely. A draw is half a win for each side.

        Parameters
        ----------
        data : Pairwise or Rankings
            A `Pairwise` without judges is taken as independent comparisons. Ballots are broken into their
            pairs, and the standard errors allow for the pairs of one voter going together. Two items that
            a top-k ballot leaves out are not compared.
        prior : float, optional
            As in `PlackettLuce.fit`.
        n_jobs : int, optional
        """
        pairs = as_pairwise(data, n_jobs)
        edges = counts_of(pairs).edges
        if isinstance(data, Rankings) and not ballots_of(data).has_unknowns and not data.is_complete:
            ties = np.zeros_like(edges.tied)
            if data.has_ties:
                ties = replace(ballots_of(data), unranked="unknown").count(n_jobs).ties[edges[:2]]
            edges = edges._replace(tied=ties)
        weights = data.weights if isinstance(data, Rankings) else np.concatenate([edges.won, edges.lost])
        prior = choose_prior(prior, edges, weights, pairs.items)
        model = cls._fitted(pairs.items, PairLikelihood(pairs.n_items, edges, cls._link), prior)
        if isinstance(data, Rankings):
            if (ballots_of(data).sizes.max() if ballots_of(data).has_unknowns else data.n_items) > 2:
                model._evidence = BallotEvidence(counts_of(pairs), "voter", data)
        elif data.voters is not None:
            model._evidence = evidence_of(data)
        return model

    def _spread(self, inverse_information: Floats) -> Floats:
        link, scores, evidence = self._link, self._scores, self._evidence
        if isinstance(evidence, BallotEvidence):
            variance = _voter_variance(evidence.votes, link(scores[:, None] - scores)[1])
        elif isinstance(evidence, BattleEvidence):
            gradients = evidence.gradients(scores, link) / evidence.scale
            variance = (gradients.T @ gradients).toarray()
        else:
            return inverse_information
        variance += np.diag(self.prior * (link(scores)[2] + link(-scores)[2]))
        # The variance of Student's t, by which an error that is estimated from few voters is too small.
        draws = evidence.draws.clip(FEW_VOTERS)
        widened = inverse_information * np.sqrt(draws / (draws - 3))
        return np.asarray(widened @ variance @ widened.T)

    def _withheld(self) -> tuple[Array, str]:
        few = (
            np.zeros(self.n_items, dtype=bool)
            if self._evidence is None
            else self._evidence.draws < FEW_VOTERS
        )
        return few, f"that fewer than {FEW_VOTERS} voters compared"

    def _log_prob(self, votes: Rankings) -> Floats:
        scores = self._scores_for(votes)
        if (
            (ballots_of(votes).sizes != 2).any()
            or votes.has_ties
            or (votes.n_items > 2 and not ballots_of(votes).has_unknowns)
        ):
            raise ValueError(
                f'{self._name} log-probabilities need ballots of two untied items with unranked="unknown"; '
                "PlackettLuce gives them for longer ballots"
            )
        winners, losers = ballots_of(votes).lists.items.reshape(-1, 2).T
        return self._link(scores[winners] - scores[losers])[0]


class BradleyTerry(Paired, Worths):
    """Item ``i`` beats ``j`` with the chance ``worths[i] / (worths[i] + worths[j])``.

    A sample is a log of battles: each ballot ranks one pair, drawn uniformly. A log-probability is that of
    the outcome, given the pair.

    Parameters
    ----------
    worths : list of shape (n_items,), or dict
        Positive numbers; more is better, and only their ratios matter.
    items : list, optional
        The labels; by default a dict's keys, or ``0..n_items-1``.

    Examples
    --------
    >>> import rankwise as rw
    >>> pairs = rw.Pairwise([[0, 3], [1, 0]], items=["tea", "coffee"])
    >>> rw.models.BradleyTerry.fit(pairs).worths.round(6).tolist()
    [0.75, 0.25]
    """

    _name = "Bradley-Terry"

    def _sample(self, size: int, seed: int) -> Rankings:
        if (n := self.n_items) < 2:
            raise ValueError("a battle needs two items; give the model at least two")
        check_sample(size, 2)
        random = np.random.default_rng(seed)
        sides = np.empty((size, 2), dtype=np.uint32)
        for part in np.split(sides, range(CHUNK_CELLS, size, CHUNK_CELLS)):
            first = random.integers(n, size=len(part))
            second = (first + random.integers(1, n, size=len(part))) % n
            won = random.logistic(size=len(part)) < self._scores[first] - self._scores[second]
            part[:] = np.where(won, [first, second], [second, first]).T
        levels = np.tile(np.arange(2, dtype=np.uint32), size)
        lists = Lists(2 * np.arange(size + 1, dtype=np.int64), sides.ravel(), levels)
        return build_rankings(lists, 2 * size, self._items, None, "unknown")


class Thurstone(Paired):
    """A voter sees each item's mean plus independent normal noise of variance 1, and sorts (Case V).

    Samples are complete ballots. Log-probabilities have a closed form only for ballots of two items.

    Parameters
    ----------
    means : list of shape (n_items,), or dict
        More is better, and only their differences matter.
    items : list, optional
        The labels; by default a dict's keys, or ``0..n_items-1``.

    Examples
    --------
    >>> import rankwise as rw
    >>> votes = rw.models.Thurstone({"a": 1.0, "b": 0.2, "c": -1.2}).sample(20_000, random_state=0)
    >>> rw.models.Thurstone.fit(votes).means.round(1).tolist()
    [1.0, 0.2, -1.2]
    """

    _name = "Thurstone"
    _link = staticmethod(newton.probit)

    def __init__(self, means: Any, *, items: Iterable[Label] | None = None) -> None:
        self._scores, self._items = parameters(means, "means", items)
        if np.abs(self._scores).max() > LARGEST_SCORE:
            raise ValueError(f"means must lie within {LARGEST_SCORE:g} of 0; they are in units of the noise")

    @cached_property
    def means(self) -> Floats:
        """The means, centred on 0: the scores that `std_errors` is about."""
        return frozen(self._scores - self._scores.mean())

    def _sample(self, size: int, seed: int) -> Rankings:
        return self._noisy_ballots(size, np.random.default_rng(seed).standard_normal)

    def to_dict(self) -> dict[str, list[Any]]:
        return self._table(mean=self.means)
