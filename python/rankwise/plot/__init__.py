"""Plots of results, drawn with Matplotlib (the extra ``rankwise[plot]``). Each returns its axes."""

from typing import TYPE_CHECKING

from rankwise._lazy import lazy_names

if TYPE_CHECKING:
    from rankwise.plot.buckets import dimension_distortion, merge_tree, pairwise_heatmap
    from rankwise.plot.intervals import rank_intervals
    from rankwise.plot.places import place_costs
    from rankwise.plot.tree import ranking_tree

__all__ = [
    "dimension_distortion",
    "merge_tree",
    "pairwise_heatmap",
    "place_costs",
    "rank_intervals",
    "ranking_tree",
]

__getattr__, __dir__ = lazy_names(
    globals(),
    {
        "dimension_distortion": "rankwise.plot.buckets",
        "merge_tree": "rankwise.plot.buckets",
        "pairwise_heatmap": "rankwise.plot.buckets",
        "place_costs": "rankwise.plot.places",
        "rank_intervals": "rankwise.plot.intervals",
        "ranking_tree": "rankwise.plot.tree",
    },
)
