"""Every public function, estimator and command at four sizes, with peak memory. Linux only.

    python benches/width.py [PATTERN]

times the names that match a regular expression. The calls are those of tests/stress/calls.py. The commands
run in this process, so without Python's start. Most jobs are at most linear in the voters and quadratic in
the items; a row is flagged where time or memory grows over twice as fast as that. The names that start with
"large" are sparse jobs of one size each.
"""

import contextlib
import io
import multiprocessing
import re
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import matplotlib

import rankwise as rw
from files import write_runs
from harness import duration
from ranking import league
from rankwise.cli.main import run as command

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from stress.calls import CALLS, run
from stress.inputs import Inputs

SIZES = (20, 4), (1_000, 6), (10_000, 6), (1_000, 60)
"""Voters and items: small, usual, ten times the voters, ten times the items."""

PATIENCE = 8.0
"""Seconds after which a call is given up."""

NOISE = 1e-3, 1 << 20
"""The least seconds and bytes that growth is measured from."""

COMMANDS = {
    "consensus": [],
    "compare": [],
    "explain": ["--for", "0", "--reach", "1"],
    "tiers": [],
    "convert": ["converted.csv"],
    "report": ["--output", "report.html", "--n-resamples", "20"],
}


def prepare(name: str, inputs: Inputs) -> partial[object]:
    if name in CALLS:
        return partial(run, name, CALLS[name](inputs))
    word = name.removeprefix("rankwise ")
    if word == "verify":
        Path("proof.json").write_text(inputs.certificate.to_json())
        return partial(succeed, [word, str(inputs.file), "proof.json"])
    return partial(succeed, [word, str(inputs.file), *COMMANDS[word]])


def succeed(arguments: list[str]) -> None:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(errors := io.StringIO()):
        if command(arguments) != 0:
            raise RuntimeError(errors.getvalue())


def peak() -> int:
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def measure(prepared: Callable[[], Callable[[], object]]) -> tuple[float, int]:
    """The best of up to five times, and how far the first call raised resident memory."""
    times, added = [], 0
    while len(times) < 5 and sum(times) < 0.02:
        call = prepared()
        Path("/proc/self/clear_refs").write_text("5")
        before, start = peak(), time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
        added = added if len(times) > 1 else peak() - before
    return min(times), added


def measure_size(name: str, size: int) -> tuple[float, int]:
    return measure(partial(prepare, name, INPUTS[size]))


def on_league(function, n_players, n_battles, **options):
    sides = league(n_players, n_battles)
    return lambda: function(rw.Pairwise.from_comparisons(*sides), **options)


def fusion():
    write_runs(Path("runs"))
    return partial(succeed, ["consensus", "runs", "--unranked", "last", "--method", "reciprocal_rank"])


LARGE = {
    "large: rank, 100,000 players and 2,000,000 battles": partial(on_league, rw.rank, 100_000, 2_000_000),
    "large: kemeny for 5 s, the same": partial(on_league, rw.kemeny, 100_000, 2_000_000, time_limit=5),
    "large: Bradley-Terry, 7,500 and 200,000": partial(on_league, rw.models.BradleyTerry.fit, 7500, 200_000),
    "large: fusion of 10 runs x 50 topics x 1,000": fusion,
}


def large_row(name: str) -> str:
    with multiprocessing.get_context("fork").Pool(1) as pool:
        seconds, added = pool.apply(measure, (LARGE[name],))
    return f"| {name} | {duration(seconds)}, {added / 1e6:.0f} MB |"


def row(name: str) -> str:
    prepare(name, INPUTS[0])()  # Imports happen here, once, and not in each child.
    found, cells, flags = [], [], []
    with multiprocessing.get_context("fork").Pool(1) as pool:
        for size in range(len(SIZES)):
            try:
                found.append(pool.apply_async(measure_size, (name, size)).get(PATIENCE))
            except multiprocessing.TimeoutError:
                flags.append(f"over {PATIENCE:g} s")
                break
            except ValueError as error:
                flags.append(f"refused: {error}")
                break
            cells.append(f"{duration(found[-1][0])}, {found[-1][1] / 1e6:.0f} MB")
    for larger, what, allowed in zip(found[2:], ("voters", "items"), (20, 200), strict=False):
        for usual, grown, noise, unit in zip(found[1], larger, NOISE, ("time", "memory"), strict=True):
            if grown > allowed * max(usual, noise):
                flags.append(f"{unit} outgrows the {what}")
    return f"| {name} | {' | '.join(cells + [''] * (len(SIZES) - len(cells)))} | {'; '.join(flags)} |"


if __name__ == "__main__":
    matplotlib.use("agg")
    pattern = sys.argv[1] if len(sys.argv) > 1 else ""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        INPUTS = [Inputs(*size, Path(folder)) for size in SIZES]
        print(f"| voters x items | {' | '.join(f'{v:,} x {n}' for v, n in SIZES)} | flags |\n{'|---' * 6}|")
        for name in [*CALLS, *(f"rankwise {word}" for word in [*COMMANDS, "verify"]), *LARGE]:
            if re.search(pattern, name):
                print(large_row(name) if name in LARGE else row(name), flush=True)
