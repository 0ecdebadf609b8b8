"""What every benchmark shares: the data folder, the stopwatch and the table of ratios."""

import math
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path


def data_dir() -> Path:
    if not os.environ.get("RANKWISE_DATA"):
        sys.exit("set RANKWISE_DATA to the folder of public data sets")
    return Path(os.environ["RANKWISE_DATA"])


def seconds(call: Callable[[], object], budget: float = 0.3) -> float:
    """The best time of as many calls as fit in `budget` seconds, and of one at least."""
    best, end = math.inf, time.perf_counter() + budget
    while best == math.inf or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        best = min(best, time.perf_counter() - start)
    return best


def duration(value: float) -> str:
    unit, size = ("s", 1) if value >= 1 else ("ms", 1e-3) if value >= 1e-3 else ("µs", 1e-6)
    return f"{value / size:.3g} {unit}"


def race(work: str, ours: Callable[[], object], peer_name: str, peer: Callable[[], object]) -> None:
    """Time both sides, and print one row of a Markdown table."""
    own, other = seconds(ours), seconds(peer)
    print(f"| {work} | {duration(own)} | {peer_name} | {duration(other)} | {other / own:.1f}x |", flush=True)
