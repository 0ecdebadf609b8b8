"""Reading files, beside preflibtools and pandas."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from preflibtools.instances import OrdinalInstance

import rankwise as rw
from harness import data_dir, race

ROWS, ITEMS = 1_000_000, 10
PEAK = """
import re, sys, rankwise as rw
wins = rw.read(sys.argv[1], pairwise=True).wins
print(wins.sum(), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def require(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"the two sides disagree on {what}")


def preflib() -> None:
    paths = sorted(data_dir().glob("preflib/*.[st]o[ci]"), key=lambda path: path.stat().st_size)
    for name, chosen in (
        (f"all {len(paths)} PrefLib files", paths),
        ("the PrefLib file of median size", [paths[len(paths) // 2]]),
        ("the largest PrefLib file", paths[-1:]),
    ):
        files = list(map(str, chosen))
        ours, theirs = rw.read(files[-1], unranked="last"), OrdinalInstance(files[-1])
        require(ours.n_voters == sum(theirs.multiplicity.values()), name)
        require(ours.orders[0][0] == theirs.alternatives_name[theirs.orders[0][0][0]], name)
        race(
            f"read {name}",
            lambda files=files: [rw.read(file, unranked="last").n_items for file in files],
            "preflibtools",
            lambda files=files: [OrdinalInstance(file).num_alternatives for file in files],
        )


def ranks(path: Path) -> None:
    random = np.random.default_rng(0)
    places = (random.normal(size=(ROWS, ITEMS)) + np.arange(ITEMS) / 10).argsort(axis=1).argsort(axis=1) + 1
    rw.write(rw.Rankings.from_ranks(places, items=list("ABCDEFGHIJ")), path)
    require(rw.read(path).pairwise() == rw.Rankings.from_ranks(pd.read_csv(path)).pairwise(), "the ranks")
    for how, pairwise in ("read", False), ("count in parts", True):
        race(
            f"{how} and solve a CSV of {ROWS:,} x {ITEMS} ranks",
            lambda pairwise=pairwise: rw.kemeny(rw.read(path, pairwise=pairwise)),
            "pandas.read_csv alone",
            lambda: pd.read_csv(path),
        )


def real_tables() -> None:
    for name in "minneapolis-2013.csv", "llmfao-battles.csv":
        path = data_dir() / "tables" / name
        account = rw.io.load(path, unranked="last").account
        require(account.n_voters + account.blank_rows == len(pd.read_csv(path)), name)
        race(
            f"read {name}",
            lambda path=path: rw.read(path, unranked="last"),
            "pandas.read_csv alone",
            lambda path=path: pd.read_csv(path),
        )


def frames() -> None:
    scores = pd.DataFrame(np.random.default_rng(0).random((50_000, ITEMS)), columns=list("ABCDEFGHIJ"))
    ours, theirs = (
        partial(call, scores, higher_is_better=True) for call in (rw.read, rw.Rankings.from_scores)
    )
    require(ours() == theirs(), "the frame")
    race(f"read a frame of {len(scores):,} x {ITEMS} scores", ours, "Rankings.from_scores", theirs)


def write_runs(folder: Path) -> None:
    """Ten TREC runs of 50 topics, each with 1,000 of 8,000 documents."""
    random = np.random.default_rng(0)
    folder.mkdir()
    for run in range(10):
        orders = {topic: [f"D{topic}-{d:07}" for d in random.permutation(8000)[:1000]] for topic in range(50)}
        rw.write(orders, folder / f"{run}.run", tag=f"run{run}")


def runs(folder: Path) -> None:
    write_runs(folder)
    require(rw.io.load(folder, unranked="last").account.n_voters == 500, "the runs")
    race(
        "read 10 TREC runs of 50 topics x 1,000",
        lambda: rw.io.load(folder, unranked="last"),
        "pandas.read_csv alone",
        lambda: [pd.read_csv(path, sep=" ", header=None) for path in folder.iterdir()],
    )


def memory(path: Path, times: int) -> None:
    """Peak memory of a fresh process, which Linux reports."""
    header, body = path.read_text().split("\n", 1)
    with open(longer := path.with_name("longer.csv"), "w") as file:
        file.writelines([header, "\n", *[body] * times])
    outputs = (subprocess.check_output([sys.executable, "-c", PEAK, file]) for file in (path, longer))
    (wins, peak), (more_wins, later_peak) = (map(int, output.split()) for output in outputs)
    require(more_wins == times * wins, "the longer file")
    print(
        f"| peak memory, counting {times * ROWS:,} rows | {later_peak / 1024:.0f} MB | {ROWS:,} rows "
        f"| {peak / 1024:.0f} MB | {peak / later_peak:.1f}x |"
    )


if __name__ == "__main__":
    preflib()
    real_tables()
    frames()
    with tempfile.TemporaryDirectory() as folder:
        runs(Path(folder, "runs"))
        ranks(table := Path(folder, "ranks.csv"))
        if sys.platform == "linux":
            memory(table, 10)
