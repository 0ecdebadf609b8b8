"""Label ranking: scikit-learn estimators that predict a ranking from features.

``y`` is a table of ranks (samples x labels, lower is better, NaN for a missing label) or a `Rankings`.
Predictions are ranks from 1. Needs the extra ``rankwise[learn]``.
"""

# ruff: noqa: E402
from rankwise._options import optional_module

optional_module("sklearn", "learn")

from rankwise.learn.auto import AutoRanker
from rankwise.learn.bagging import BaggingRanker
from rankwise.learn.base import Ranker
from rankwise.learn.baseline import KMeansRanker
from rankwise.learn.embedding import EmbeddingRanker
from rankwise.learn.features import Standardizer
from rankwise.learn.forest import ExtraTreesRanker, RandomForestRanker
from rankwise.learn.logistic import PairwiseLogisticCV
from rankwise.learn.neighbors import KNeighborsRanker
from rankwise.learn.ridge import KernelRidgeCV
from rankwise.learn.scoring import (
    hamming_loss,
    hamming_scorer,
    kendall_loss,
    kendall_scorer,
    tau_score,
    tau_scorer,
    tau_x_score,
    tau_x_scorer,
)
from rankwise.learn.synthetic import make_piecewise_mallows
from rankwise.learn.tiers import TiersRanker
from rankwise.learn.tree import DecisionTreeRanker

__all__ = [
    "AutoRanker",
    "BaggingRanker",
    "DecisionTreeRanker",
    "EmbeddingRanker",
    "ExtraTreesRanker",
    "KMeansRanker",
    "KNeighborsRanker",
    "KernelRidgeCV",
    "PairwiseLogisticCV",
    "RandomForestRanker",
    "Ranker",
    "Standardizer",
    "TiersRanker",
    "hamming_loss",
    "hamming_scorer",
    "kendall_loss",
    "kendall_scorer",
    "make_piecewise_mallows",
    "tau_score",
    "tau_scorer",
    "tau_x_score",
    "tau_x_scorer",
]
