"""How long each public call can keep Ctrl-C waiting, on many voters and on many items. POSIX only.

    python benches/ctrl_c.py [PATTERN]

A timer signal arrives every 10 ms. Python handles it exactly where it would handle Ctrl-C, so the longest
stretch between two handlings is the longest wait. It is counted in the main thread's processor time.
"""

import re
import signal
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import matplotlib

from harness import duration

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from stress.calls import CALLS, run
from stress.inputs import Inputs

SIZES = (200_000, 12), (20, 1_000)
WATCHED, SHOWN = 0.4, 0.15
"""Seconds after which a call is interrupted, and the shortest wait that is printed."""


def longest_wait(call: partial[object]) -> tuple[float, str]:
    """The wait, and the line that ended it. The time to unwind after the interruption counts too."""
    start = last = time.thread_time()
    worst, sent = (0.0, ""), False

    def handle(_, frame):
        nonlocal last, worst, sent
        if not sent:
            now = time.thread_time()
            worst, last = (
                max(worst, (now - last, f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}")),
                now,
            )
            if sent := now - start > WATCHED:
                raise KeyboardInterrupt

    signal.signal(signal.SIGALRM, handle)
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    try:
        call()
    except (KeyboardInterrupt, ValueError):
        pass
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return max(worst, (time.thread_time() - last, "the end"))


if __name__ == "__main__":
    matplotlib.use("agg")
    # The arguments of these are results of exact searches, which do not end at every size.
    skipped = "verify|Certificate|rank_intervals"
    names = [name for name in CALLS if re.search(sys.argv[1] if sys.argv[1:] else "", name)]
    with tempfile.TemporaryDirectory() as folder:
        small, *large = (Inputs(*size, Path(folder)) for size in [(20, 4), *SIZES])
        print("| call | voters x items | longest wait | ends at |\n|---|---|---|---|")
        for name in (name for name in names if not re.search(skipped, name)):
            run(name, CALLS[name](small))
            for inputs in large:
                wait, place = longest_wait(partial(run, name, CALLS[name](inputs)))
                if wait > SHOWN:
                    size = f"{inputs.n_voters:,} x {inputs.n_items:,}"
                    print(f"| {name} | {size} | {duration(wait)} | {place} |", flush=True)
