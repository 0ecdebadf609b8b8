"""Dask may deliver an array at any offset into a message, and the core reads only aligned ones."""

from typing import Any

import numpy as np


def aligned(value: Any) -> Any:
    """The same, with a copy of each array that needs one, in named tuples too."""
    if isinstance(value, np.ndarray) and not value.flags.aligned:
        (copy := value.copy(order="K")).setflags(write=value.flags.writeable)
        return copy
    return value._make(map(aligned, value)) if isinstance(value, tuple) and hasattr(value, "_make") else value


class Shipped:
    """Aligns its arrays as it is unpickled."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({name: aligned(value) for name, value in state.items()})
