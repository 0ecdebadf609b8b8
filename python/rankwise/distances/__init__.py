"""Distances and correlations between rankings. They take ranks, never orders."""

from rankwise.distances.metrics import (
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
