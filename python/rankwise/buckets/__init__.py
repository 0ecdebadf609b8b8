"""Bucket orders: a ranking distribution summarised as ordered tiers (thesis, chapter 6)."""

from rankwise.buckets.bounds import excess_bound, fast_rate_bound, oracle_bound, rademacher_bound
from rankwise.buckets.complexity import Rademacher, rademacher
from rankwise.buckets.coupling import distortion, marginals, project
from rankwise.buckets.cuts import Cut, Frontier, frontier
from rankwise.buckets.hypotheses import MarginalTests, independence, uniformity
from rankwise.buckets.merging import Agglomeration, agglomerate
from rankwise.buckets.order import BucketOrder
from rankwise.buckets.search import Tiering, batch_tiers, best, tiers
from rankwise.buckets.selection import Selection, select
from rankwise.buckets.shape import all_shapes
from rankwise.buckets.transport import wasserstein, wasserstein_bound

__all__ = [
    "Agglomeration",
    "BucketOrder",
    "Cut",
    "Frontier",
    "MarginalTests",
    "Rademacher",
    "Selection",
    "Tiering",
    "agglomerate",
    "all_shapes",
    "batch_tiers",
    "best",
    "distortion",
    "excess_bound",
    "fast_rate_bound",
    "frontier",
    "independence",
    "marginals",
    "oracle_bound",
    "project",
    "rademacher",
    "rademacher_bound",
    "select",
    "tiers",
    "uniformity",
    "wasserstein",
    "wasserstein_bound",
]
