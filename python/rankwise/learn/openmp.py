"""Keeps scikit-learn's OpenMP code from hanging in a forked child."""

import os
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from threadpoolctl import threadpool_limits

_IMPORTED_IN = os.getpid()


def fork_safe() -> AbstractContextManager[Any]:
    """A fork inherits OpenMP's pool without its threads, and would wait for them, so it uses only its own."""
    return nullcontext() if os.getpid() == _IMPORTED_IN else threadpool_limits(1, "openmp")
