"""Type aliases that the whole package shares."""

from collections.abc import Iterable
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Label: TypeAlias = Any
"""An item's name: any hashable value."""


class HasOrder(Protocol):
    @property
    def order(self) -> Iterable[Label]: ...


Unranked: TypeAlias = Literal["last", "unknown"]
OrderLike: TypeAlias = Iterable[Label] | HasOrder
"""Items, best first, or a result that orders them."""

RandomState: TypeAlias = "int | np.random.Generator | np.random.RandomState | None"
Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Array: TypeAlias = NDArray[Any]
Resample: TypeAlias = Literal["voters", "ballots", "comparisons"]
