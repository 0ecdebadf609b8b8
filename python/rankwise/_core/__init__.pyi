from . import ballots as ballots
from . import batch as batch
from . import bootstrap as bootstrap
from . import buckets as buckets
from . import codes as codes
from . import distances as distances
from . import formats as formats
from . import kemeny as kemeny
from . import models as models
from . import optima as optima
from . import rules as rules
from . import subtrees as subtrees
from . import trees as trees

__all__ = [
    "SIMD",
    "VERSION",
    "ballots",
    "batch",
    "bootstrap",
    "buckets",
    "codes",
    "distances",
    "formats",
    "kemeny",
    "models",
    "optima",
    "rules",
    "subtrees",
    "trees",
]

VERSION: str
SIMD: str
