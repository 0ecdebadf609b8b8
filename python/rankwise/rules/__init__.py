"""Voting rules behind one function, and their comparison with the Kemeny consensus."""

from rankwise.rules.comparison import Comparison, compare
from rankwise.rules.methods import METHODS, aggregate
from rankwise.rules.result import Aggregate, NotApplicable

__all__ = ["METHODS", "Aggregate", "Comparison", "NotApplicable", "aggregate", "compare"]
