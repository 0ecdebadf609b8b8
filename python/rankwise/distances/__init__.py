"""Distances and correlations between rankings. They take ranks, never orders."""

from rankwise.distances.metrics import (
    METRICS,
    cayley,
    footrule,
    hamming,
    kendall,
    matrix,
    max_difference,
    spearman,
    tau,
    tau_x,
    ulam,
)

__all__ = [
    "METRICS",
    "cayley",
    "footrule",
    "hamming",
    "kendall",
    "matrix",
    "max_difference",
    "spearman",
    "tau",
    "tau_x",
    "ulam",
]
