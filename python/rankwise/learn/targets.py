"""Reads ``y``, and moves between ranks, margins and probabilities.

A *margin* is ``P(i before j) - P(j before i)``. A row of margins lists the pairs ``i < j`` row by row.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from rankwise._types import Array, Floats, Label
from rankwise.data import arrays
from rankwise.data.amounts import check_amounts
from rankwise.data.labels import frozen, positions
from rankwise.data.rankings import Rankings, ballots_of, rankings_of_table

MAX_LABELS = 1_000
"""Models hold a number for each pair of labels."""

MAX_CELLS = 1 << 31
"""The most rows times pairs of labels that a model is fitted on."""

BATCH_CELLS = 1 << 20
"""Rows times pairs handled at a time: more makes fewer calls, fewer need less memory."""


def n_pairs(n_labels: int) -> int:
    return n_labels * (n_labels - 1) // 2


@lru_cache(maxsize=4)
def pair_indices(n_labels: int) -> tuple[Array, Array]:
    first, second = np.triu_indices(n_labels, 1)
    return frozen(first), frozen(second)


def batches(n_rows: int, row_cells: int) -> list[slice]:
    step = max(1, BATCH_CELLS // max(1, row_cells))
    return [slice(start, start + step) for start in range(0, n_rows, step)]


def differences(ranks: Array) -> Array:
    """For each pair, by how many places its first label leads."""
    first, second = pair_indices(ranks.shape[-1])
    return np.asarray(ranks.take(second, axis=-1) - ranks.take(first, axis=-1))


def signs(ranks: Array) -> Floats:
    """The Kemeny embedding, with NaN for a pair that lacks a label."""
    return np.asarray(np.sign(differences(ranks)), dtype=np.float64)


def square(margins: Floats, n_labels: int) -> Floats:
    """Rows of margins as antisymmetric matrices."""
    first, second = pair_indices(n_labels)
    matrices = np.zeros((len(margins), n_labels, n_labels))
    matrices[:, first, second], matrices[:, second, first] = margins, -margins
    return matrices


@dataclass(frozen=True)
class Targets:
    """Rankings to learn or to score against."""

    ranks: Floats
    """Places from 1; tied labels share the best of theirs, and NaN is missing."""
    weights: Floats
    labels: tuple[Label, ...]
    weighted: bool
    """Whether the user gave weights."""
    ballots: Rankings | None = None
    """The same rankings, if they are at hand in this form."""

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.ranks).any())

    @cached_property
    def counted(self) -> Array:
        """The rows that teach something: they have weight and compare two labels, if there are two."""
        known = len(self.labels) - (np.isnan(self.ranks).sum(axis=1) if self.has_gaps else 0)
        return np.flatnonzero((known >= min(2, len(self.labels))) & (self.weights > 0))

    @cached_property
    def pair_sums(self) -> tuple[Floats, Floats]:
        """For each pair, the summed signs and the rows that know it, as shares of the counted weight."""
        votes = self.ballots or Rankings.from_ranks(self.ranks, unranked="unknown")
        pairs = (votes.with_weights(self.weights) if self.weighted else votes).pairwise(n_jobs=1)
        first, second = pair_indices(len(self.labels))
        won, lost, total = (
            pairs.wins[first, second],
            pairs.wins[second, first],
            self.weights[self.counted].sum(),
        )
        return (won - lost) / total, (won + lost + pairs.ties[first, second]) / total

    @property
    def mean_margins(self) -> Floats:
        """Each pair's margin among the rows that know it; 0 if none does."""
        signed, known = self.pair_sums
        return np.asarray(np.divide(signed, known, out=np.zeros_like(signed), where=known > 0))

    def take(self, rows: Array) -> "Targets":
        return Targets(self.ranks[rows], self.weights[rows], self.labels, self.weighted)


def _ballots(y: Any) -> Rankings:
    if isinstance(y, Rankings):
        return y
    # Cross-validation hands a `Rankings` on as a list of its single ballots.
    if isinstance(y, list) and y and all(isinstance(row, Rankings) and row.items == y[0].items for row in y):
        ranks, weights = (
            np.concatenate([_ranks(row) for row in y]),
            np.concatenate([row.weights for row in y]),
        )
        return Rankings.from_ranks(ranks, items=y[0].items, weights=weights, unranked="unknown")
    values, labels = arrays.matrix(y, "y", None)
    return rankings_of_table(values, "y", labels, None, "unknown", None)


def _ranks(votes: Rankings) -> Floats:
    places = ballots_of(votes).places() if votes.unranked == "last" else votes.ranks
    return np.array(places, dtype=np.float64, order="C")


def read_targets(y: Any, sample_weight: Any = None, labels: tuple[Label, ...] | None = None) -> Targets:
    """``y`` and its weights. Given ``labels``, named columns are put in that order."""
    if y is None:
        raise ValueError("a ranker requires y to be passed, but the target y is None")
    votes = _ballots(y)
    if votes.n_items > MAX_LABELS:
        raise ValueError(f"y has {votes.n_items:,} labels, past the limit of {MAX_LABELS:,}; keep fewer")
    ranks, weights = _ranks(votes), votes.weights.astype(np.float64)
    weighted = sample_weight is not None or bool((weights != 1).any())
    if sample_weight is not None:
        weights *= read_weights(sample_weight, len(weights))
    if labels is None or labels == votes.items:
        return Targets(ranks, weights, votes.items, weighted, votes)
    if len(labels) != votes.n_items:
        raise ValueError(f"y has {votes.n_items} labels, but the model was fitted on {len(labels)}")
    if set(labels) == set(votes.items) and (arrays.is_frame(y) or votes.items != tuple(range(len(labels)))):
        ranks = ranks[:, positions(labels, votes.items)]
    elif tuple(range(len(labels))) not in (labels, votes.items):
        unknown = next(label for label in votes.items if label not in labels)
        raise ValueError(f"y has the label {unknown!r}, which the model was not fitted on; rename it")
    return Targets(ranks, weights, labels, weighted)


def read_weights(sample_weight: Any, n_rows: int) -> Floats:
    """One checked weight per row."""
    if sample_weight is None:
        return np.ones(n_rows)
    weights = arrays.numeric(sample_weight, "sample_weight").astype(np.float64)
    if weights.shape != (n_rows,):
        raise ValueError(
            f"sample_weight has shape {weights.shape} for {n_rows:,} rows; give one weight per row"
        )
    if not check_amounts(weights, "sample_weight"):
        raise ValueError("every sample_weight is zero; at least one row must count")
    return weights
