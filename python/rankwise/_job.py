"""How a call into the core runs: its threads, its time limit and its progress display."""

import math
import os
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from rankwise._errors import InputError, Option
from rankwise._options import real, whole

if TYPE_CHECKING:
    from rich.live import Live

QUIET_SECONDS = 1.0
"""A shorter run shows no progress unless asked to."""


class Job(NamedTuple):
    """The last argument of every long call into the core. ``Job(threads())`` uses all cores."""

    threads: int
    seconds: float | None = None
    show: Callable[[int, int], None] | None = None


def threads(n_jobs: int | None = None) -> int:
    """The threads to use, never more than the cores: ``None`` and -1 mean all, -2 all but one."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    if n_jobs is None:
        return cores
    if (count := whole(n_jobs, "n_jobs", least=None)) == 0:
        raise InputError(
            Option("n_jobs", bare=True), " must not be 0; give a number of threads, or -1 for all cores"
        )
    return min(count, cores) if count > 0 else max(1, cores + 1 + count)


def steps(name: str) -> Callable[[int, int], str]:
    """Describes progress through a known number of steps."""

    def describe(done: int, total: int) -> str:
        return f"{name} [{'#' * (24 * done // max(total, 1)):.<24}] {done:,} of {total:,}"

    return describe


class Run:
    """One user call. It starts the clock when made, and as a context manager clears its progress line.

    ``progress=None`` shows progress on standard error if that is a terminal and the call outlasts a second.
    """

    def __init__(
        self, *, n_jobs: int | None = None, time_limit: float | None = None, progress: bool | None = False
    ) -> None:
        if not isinstance(progress, bool | np.bool_ | None):
            raise TypeError(f"progress must be True, False or None, not {progress!r}")
        self.start = time.perf_counter()
        self.threads = threads(n_jobs)
        self._limit = math.inf if time_limit is None else real(time_limit, "time_limit")
        self._progress = None if progress is None else bool(progress)
        self._live: Live | None = None

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self.start

    def stop(self) -> None:
        """Leave no more time: what follows gives only its first answer."""
        self._limit = 0.0

    def left(self, share: float = 1.0) -> float | None:
        """A share of the time that is left, as a ``time_limit``."""
        return None if self._limit == math.inf else max(self._limit - self.elapsed, 0) * share

    def job(self, describe: Callable[[int, int], str] | None = None, *, reserve: float = 0.0) -> Job:
        """A job with the time left, less ``reserve``. ``describe`` words the two numbers that it reports."""
        seconds = None if self._limit == math.inf else self._limit - self.elapsed - reserve
        if describe is None or self._progress is False:
            return Job(self.threads, seconds)
        return Job(
            self.threads, seconds, lambda *numbers: self.show(describe(*numbers)) if self._shows() else None
        )

    def _shows(self) -> bool:
        if self._progress is None:
            return self.elapsed > QUIET_SECONDS and sys.stderr is not None and sys.stderr.isatty()
        return self._progress

    def show(self, line: str) -> None:
        """Replace the progress line."""
        if not self._shows():
            return
        if self._live is None:
            from rich.console import Console
            from rich.live import Live

            console = Console(stderr=True, markup=False, emoji=False, highlight=False)
            self._live = Live(
                console=console, auto_refresh=False, transient=console.is_terminal, redirect_stdout=False
            )
            self._live.start()
        self._live.update(f"{line}  {self.elapsed:.1f} s", refresh=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._live is not None:
            self._live.stop()
            if not self._live.console.is_terminal:
                self._live.console.line()
