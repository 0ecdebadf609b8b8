"""Probability models of rankings. Each one samples, fits, and gives log-probabilities where it can."""

from rankwise.models.bucket import BucketDistribution
from rankwise.models.generalized import GeneralizedMallows
from rankwise.models.luce import PlackettLuce
from rankwise.models.mallows import Mallows
from rankwise.models.paired import BradleyTerry, Thurstone

__all__ = ["BradleyTerry", "BucketDistribution", "GeneralizedMallows", "Mallows", "PlackettLuce", "Thurstone"]
