"""Type aliases that the whole package shares."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Label: TypeAlias = Any
"""An item's name: any hashable value."""

Unranked: TypeAlias = Literal["last", "unknown"]
RandomState: TypeAlias = "int | np.random.Generator | np.random.RandomState | None"
Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Array: TypeAlias = NDArray[Any]
