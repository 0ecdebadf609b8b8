"""How much voters agree, and how far a consensus can be trusted (thesis, chapter 5)."""

from rankwise.stats.bounds import excess_risk_bound, recovery_probability, voters_needed
from rankwise.stats.intervals import Bootstrap
from rankwise.stats.majorities import Transitivity, condorcet_winner, noise_margin, transitivity
from rankwise.stats.resampling import bootstrap
from rankwise.stats.risks import dispersion, gamma, per_pair, per_pair_risk, risk

__all__ = [
    "Bootstrap",
    "Transitivity",
    "bootstrap",
    "condorcet_winner",
    "dispersion",
    "excess_risk_bound",
    "gamma",
    "noise_margin",
    "per_pair",
    "per_pair_risk",
    "recovery_probability",
    "risk",
    "transitivity",
    "voters_needed",
]
