"""The samples of an ensemble, and the score of the rows that they leave out."""

from typing import Any

import numpy as np

from rankwise._types import Floats
from rankwise.learn.base import Ranker
from rankwise.learn.growth import count_of
from rankwise.learn.scoring import tau_score
from rankwise.learn.targets import Targets

MAX_MEMBERS = 100_000

_ALL_SEEN = "oob_score needs rows that a sample leaves out; set bootstrap=True, or lower max_samples"


def flag(value: object, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def n_draws(ensemble: Any, n_rows: int) -> int:
    """The size of each member's sample."""
    share = 1.0 if ensemble.max_samples is None else ensemble.max_samples
    draws = count_of(share, "max_samples", n_rows, most=n_rows)
    if flag(ensemble.oob_score, "oob_score") and draws == n_rows and not ensemble.bootstrap:
        raise ValueError(_ALL_SEEN)
    return draws


def out_of_bag(ensemble: Ranker, margins: Floats, targets: Targets) -> tuple[Floats, float]:
    """The ranks and their mean tau, from margins that are NaN in the rows that every member saw."""
    left_out = np.flatnonzero(~np.isnan(margins).any(axis=1))
    if not np.isin(targets.counted, left_out).any():
        raise ValueError(_ALL_SEEN)
    ranks = np.full(targets.ranks.shape, np.nan)
    ranks[left_out] = ensemble._consensus(margins[left_out])
    return ranks, tau_score(targets.ranks[left_out], ranks[left_out], sample_weight=targets.weights[left_out])
