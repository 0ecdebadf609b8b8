"""Learning from ranking data: exact Kemeny consensus, voting rules, models, tiers and label ranking."""

from typing import TYPE_CHECKING

from rankwise._core import VERSION as __version__
from rankwise._errors import InputError
from rankwise._lazy import lazy_names
from rankwise._results import Interrupted
from rankwise.consensus.bound import DistanceBound, ball_size, distance_bound
from rankwise.consensus.kemeny import kemeny
from rankwise.consensus.result import Consensus
from rankwise.constraints import Infeasible
from rankwise.data.pairwise import Pairwise
from rankwise.data.rankings import Rankings

if TYPE_CHECKING:
    from rankwise import (
        buckets,
        constraints,
        datasets,
        distances,
        embeddings,
        io,
        models,
        report,
        rules,
        stats,
    )
    from rankwise import learn as learn
    from rankwise import plot as plot
    from rankwise.consensus.certificate import Certificate, verify
    from rankwise.consensus.explain import Explanation, explain
    from rankwise.consensus.feedback import FeedbackArcs, feedback_arcs
    from rankwise.consensus.optima import Optima, kemeny_all
    from rankwise.io import read, write
    from rankwise.rules import aggregate, compare
    from rankwise.standings.rank import rank
    from rankwise.standings.result import Standings

__all__ = [
    "Certificate",
    "Consensus",
    "DistanceBound",
    "Explanation",
    "FeedbackArcs",
    "Infeasible",
    "InputError",
    "Interrupted",
    "Optima",
    "Pairwise",
    "Rankings",
    "Standings",
    "__version__",
    "aggregate",
    "ball_size",
    "buckets",
    "compare",
    "constraints",
    "datasets",
    "distance_bound",
    "distances",
    "embeddings",
    "explain",
    "feedback_arcs",
    "io",
    "kemeny",
    "kemeny_all",
    "models",
    "rank",
    "read",
    "report",
    "rules",
    "stats",
    "verify",
    "write",
]

# Loaded on first use: each name, and the module that defines it or is it.
__getattr__, __dir__ = lazy_names(
    globals(),
    {
        "Certificate": "rankwise.consensus.certificate",
        "FeedbackArcs": "rankwise.consensus.feedback",
        "Optima": "rankwise.consensus.optima",
        "Standings": "rankwise.standings.result",
        "aggregate": "rankwise.rules",
        "buckets": "rankwise.buckets",
        "compare": "rankwise.rules",
        "datasets": "rankwise.datasets",
        "distances": "rankwise.distances",
        "embeddings": "rankwise.embeddings",
        "feedback_arcs": "rankwise.consensus.feedback",
        "constraints": "rankwise.constraints",
        "explain": "rankwise.consensus.explain",
        "Explanation": "rankwise.consensus.explain",
        "io": "rankwise.io",
        "kemeny_all": "rankwise.consensus.optima",
        "learn": "rankwise.learn",
        "models": "rankwise.models",
        "plot": "rankwise.plot",
        "rank": "rankwise.standings.rank",
        "read": "rankwise.io",
        "report": "rankwise.report",
        "rules": "rankwise.rules",
        "stats": "rankwise.stats",
        "verify": "rankwise.consensus.certificate",
        "write": "rankwise.io",
    },
)
