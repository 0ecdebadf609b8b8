"""What the data count as evidence: which comparisons are independent, and how many each item has."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from rankwise._core import models as core
from rankwise._errors import Cure, InputError, InputTypeError
from rankwise._job import Job
from rankwise._options import one_of
from rankwise._types import Array, Floats, Ints
from rankwise.data.battles import Battles
from rankwise.data.counts import Counts, Edges
from rankwise.data.inputs import Data
from rankwise.data.pairwise import Pairwise, battles_of, counts_of, is_independent
from rankwise.data.rankings import Rankings, ballots_of, has_named_voters
from rankwise.models import graph, newton

Unit = Literal["voter", "ballot", "judge", "comparison"]

FEW_VOTERS, FEW_COMPARISONS = 3, 10
"""Less evidence than this is thin. The two are about as informative."""

THIN_SHARE, MOST_THIN = 0.1, 3
"""So is less than this share of the median item's evidence, up to this many times the amounts above."""

LEAD = 3
"""Evidence is thin only beside evidence this many times as large: in tiny data, no item stands out."""

UNKNOWN_VOTERS = "pairwise counts do not say which comparisons came from one voter, as the ballots would"


def independence_cure() -> Cure:
    return Cure("if each comparison was made independently, as in a log of battles", resample="comparisons")


def _unit_of_ballots(votes: Rankings, resample: str | None) -> Unit:
    if resample == "comparisons":
        raise ValueError(
            "the pairs of one ballot are not independent, so ballots are drawn whole; leave resample unset"
        )
    whole = votes.weights.dtype.kind == "i"
    if resample == "voters" and not whole:
        raise InputError("weights that are not whole count no voters", Cure(resample="ballots"))
    if not ballots_of(votes).weighted or resample == "voters":
        return "voter"
    # The weight of a task or a judge that has a name is its importance, not a number of voters.
    return "voter" if whole and resample is None and not has_named_voters(votes) else "ballot"


def unit_of(data: Data, resample: str | None) -> Unit | None:
    """What one independent draw is; None for counts that do not say."""
    if resample is not None:
        one_of(resample, "resample", ("voters", "ballots", "comparisons"))
    if isinstance(data, Rankings):
        return _unit_of_ballots(data, resample)
    if resample == "comparisons":
        if battles_of(data) is None and not counts_of(data).whole:
            raise ValueError(
                "only whole counts can be resampled as comparisons; give weighted battles to "
                "Pairwise.from_comparisons, with weights="
            )
        return "comparison"
    if data.voters is not None:
        return "judge"
    if resample is not None:
        raise InputTypeError(UNKNOWN_VOTERS, independence_cure())
    return "comparison" if is_independent(data) or battles_of(data) is not None else None


@dataclass(frozen=True, repr=False, eq=False)
class Evidence:
    """Counts whose comparisons are independent, or whose voters are not known. Subclasses know the voters."""

    counts: Counts
    unit: Unit | None

    @property
    def n(self) -> int:
        return self.counts.n

    @property
    def clustered(self) -> bool:
        """Whether one draw holds several comparisons."""
        return False

    @cached_property
    def scale(self) -> float:
        """Makes weights count draws, whatever unit they were given in."""
        return 1.0 if self.counts.whole else 1 / min(1.0, float(self.counts.edges.met.mean()))

    @property
    def amounts(self) -> Array:
        """For each item, the weight of the voters who rank it or of the comparisons that it is in."""
        return np.rint(self.counts.met).astype(np.int64) if self.counts.whole else self.counts.met

    @property
    def draws(self) -> Floats:
        """For each item, the number of equal, independent draws that its evidence is worth."""
        return self.counts.met * self.scale

    @property
    def most_draws(self) -> float:
        """No pair is in more independent draws."""
        return float(self.counts.met.max()) if self.counts.whole else 0.0

    @cached_property
    def edges(self) -> Edges:
        first, second, *outcomes = self.counts.edges
        return Edges(first, second, *(part * self.scale for part in outcomes))

    @property
    def discounted(self) -> Edges:
        """The same pairs, as the independent comparisons that would say as much about strengths."""
        return self.edges

    @cached_property
    def groups(self) -> Ints:
        """A number for each set of items that comparisons connect."""
        return (
            np.zeros(self.n, dtype=np.int64)
            if self.counts.balanced
            else graph.groups(self.n, self.counts.edges)
        )

    def _backing(self) -> tuple[Floats, float, float]:
        """Each item's evidence, the amount that is little, and the most that an item has or could have."""
        amounts = self.counts.met * self.scale
        return amounts, FEW_COMPARISONS, float(amounts.max())

    @cached_property
    def thin(self) -> Array:
        """Flags the items with little evidence, and those of small groups that never met the largest."""
        if self.counts.balanced:
            return np.zeros(self.n, dtype=bool)
        amounts, few, most = self._backing()
        least = min(np.clip(THIN_SHARE * np.median(amounts), few, MOST_THIN * few), most / LEAD)
        totals = np.bincount(self.groups, amounts)
        return np.asarray((amounts < least * (1 - 1e-9)) | (totals[self.groups] * LEAD < totals.max()))

    def _squares(self) -> Floats | None:
        """For each pair, the sum over draws of the square of their decisive weight; None if each weighs 1."""
        return None

    def records(self) -> tuple[Floats, Floats]:
        """Each pair's wins and losses, as the tosses of a coin that would be as precise (Kish)."""
        won, lost = (np.asarray(part, dtype=np.float64) for part in self.counts.edges[2:4])
        if (squares := self._squares()) is None:
            return won, lost
        factor = np.divide(won + lost, squares, out=np.zeros(len(won)), where=squares > 0)
        return won * factor, lost * factor

    def gradients(self, scores: Floats) -> Any:
        """A sparse row per draw, whose outer products sum to the variance of the likelihood's gradient."""
        return None

    def _pair(self, first: Array, second: Array) -> Ints:
        """The position in `edges` of pairs that met."""
        edges, n = self.counts.edges, np.int64(self.n)
        keys = np.minimum(first, second) * n + np.maximum(first, second)
        return np.asarray(np.searchsorted(edges.first * n + edges.second, keys))


@dataclass(frozen=True, repr=False, eq=False)
class BallotEvidence(Evidence):
    votes: Rankings

    @property
    def clustered(self) -> bool:
        return bool(ballots_of(self.votes).sizes.max() > 2)

    @cached_property
    def scale(self) -> float:
        shares = self.votes.weights / self.votes.n_voters
        return 1.0 if self.unit == "voter" else 1 / float(shares @ shares * self.votes.n_voters)

    @cached_property
    def weights(self) -> Floats:
        return self.votes.weights * self.scale

    @property
    def _variances(self) -> Floats:
        """What each ballot adds to the variance of a sum to which one draw of it adds 1."""
        return self.weights if self.unit == "voter" else self.weights**2

    @property
    def amounts(self) -> Array:
        ballots, weights = ballots_of(self.votes), self.votes.weights
        if ballots.complete:
            return np.full(self.n, self.votes.n_voters)
        return (
            replace(ballots, unranked="unknown")
            .support(weights, least=1 + ballots.has_unknowns)
            .astype(weights.dtype)
        )

    @cached_property
    def draws(self) -> Floats:
        sums, squares = (ballots_of(self.votes).support(part) for part in (self.weights, self._variances))
        return np.asarray(sums**2 / np.where(squares > 0, squares, 1))

    @property
    def most_draws(self) -> float:
        return float(self.votes.n_voters if self.unit == "voter" else len(self.votes))

    def _backing(self) -> tuple[Floats, float, float]:
        if not self.clustered:
            return super()._backing()
        return np.rint(self.draws), FEW_VOTERS, float(self.weights.sum())

    @cached_property
    def discounts(self) -> Floats:
        """In a random order of ``k`` items, one's wins vary ``(k + 1) / 3`` times as independent ones do."""
        return 3 / (ballots_of(self.votes).sizes + 1.0)

    def _recounted(self, weights: Floats) -> Edges:
        own = self.counts.edges
        other = counts_of(self.votes.with_weights(weights).pairwise()).edges
        outcomes = np.zeros((3, len(own.first)))
        outcomes[:, self._pair(other.first, other.second)] = other[2:]
        return Edges(own.first, own.second, *outcomes)

    @cached_property
    def discounted(self) -> Edges:
        return self._recounted(self.weights * self.discounts) if self.clustered else self.edges

    def _squares(self) -> Floats | None:
        if self.unit == "voter":
            return None
        squared = self._recounted(self._variances)
        return np.asarray((squared.won + squared.lost) / self.scale**2)

    def table(self, entries: Floats) -> Any:
        """The sparse table of ballots by items that has a value for each entry of each ballot."""
        from scipy.sparse import csr_array

        offsets, items, _ = ballots_of(self.votes).lists
        return csr_array((entries, items.astype(np.int64), offsets), shape=(len(self.votes), self.n))

    def per_entry(self, values: Floats) -> Floats:
        return np.repeat(values, ballots_of(self.votes).sizes)

    def surprises(self, scores: Floats) -> tuple[Floats, Floats]:
        """For each entry, its discounted wins beyond those that the scores expect, and their variance."""
        worths = np.exp((scores - scores.mean()).clip(-300, 300))
        found = core.surprises(ballots_of(self.votes).profile, worths, Job(1)).reshape(-1, 2)
        surprise, variance = found.T * self.per_entry(self.discounts)
        return surprise, variance

    def gradients(self, scores: Floats) -> Any:
        return self.table(self.surprises(scores)[0] * self.per_entry(np.sqrt(self._variances)))


@dataclass(frozen=True, repr=False, eq=False)
class BattleEvidence(Evidence):
    """A log with judges, or one whose rows have weights that count no comparisons."""

    battles: Battles

    @property
    def clustered(self) -> bool:
        return self.unit == "judge"

    @cached_property
    def _draw(self) -> Ints:
        """The draw that each comparison belongs to."""
        judges = self.battles.judges
        return (
            judges.astype(np.int64)
            if judges is not None and self.clustered
            else np.arange(len(self.battles.drawn))
        )

    @cached_property
    def scale(self) -> float:
        weights = self.battles.each
        shares = weights / weights.sum()
        return 1.0 if weights.dtype.kind == "i" else 1 / float(shares @ shares * weights.sum())

    def _table(self, columns: list[Array], values: list[Array], width: int) -> Any:
        from scipy.sparse import csr_array

        cells = np.tile(self._draw, len(columns)), np.concatenate(columns).astype(np.int64)
        return csr_array((np.concatenate(values) * self.scale, cells), shape=(self._draw.max() + 1, width))

    @cached_property
    def draws(self) -> Floats:
        log = self.battles
        table = self._table([log.winners, log.losers], [log.each] * 2, self.n)
        return np.asarray(table.sum(axis=0) ** 2 / table.power(2).sum(axis=0).clip(np.finfo(float).tiny))

    @property
    def most_draws(self) -> float:
        return float(self._draw.max() + 1)

    def _squares(self) -> Floats:
        log, size = self.battles, len(self.counts.edges.first)
        pairs = self._pair(log.winners, log.losers).clip(max=size - 1)
        table = self._table([pairs], [log.each * ~log.drawn], size)
        return np.asarray(table.power(2).sum(axis=0) / self.scale**2)

    def gradients(self, scores: Floats, link: newton.Link = newton.logistic) -> Any:
        log = self.battles
        gaps = scores[log.winners] - scores[log.losers]
        slopes = np.where(log.drawn, (link(gaps)[1] - link(-gaps)[1]) / 2, link(gaps)[1]) * log.each
        return self._table([log.winners, log.losers], [slopes, -slopes], self.n)


def evidence_of(data: Data, resample: str | None = None) -> Evidence:
    unit, counts = unit_of(data, resample), counts_of(data.pairwise())
    if not isinstance(data, Pairwise):
        return BallotEvidence(counts, unit, data)
    if (
        (battles := battles_of(data)) is not None
        and len(battles.drawn)
        and (unit == "judge" or not counts.whole)
    ):
        return BattleEvidence(counts, unit, battles)
    return Evidence(counts, unit)
