"""A search of about a minute: killed and resumed, on Dask workers, and on many simulated ones.

python benches/long_search.py resume,workers,simulate [ITEMS SEED]
"""

import logging
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest.mock import patch

import joblib
import numpy as np

import rankwise as rw
from rankwise.consensus import cluster


def timed(votes, **options):
    start = time.perf_counter()
    best = rw.kemeny(votes, n_jobs=1, **options)
    assert best.optimal
    return best.cost, time.perf_counter() - start


def resume(votes, cost, alone):
    """The kill comes just before the second save, which is the worst moment."""
    with tempfile.TemporaryDirectory() as folder:
        rw.write(votes, data := Path(folder, "votes.soc"))
        state, patience = Path(folder, "state"), min(50.0, 0.9 * alone)
        script = (
            "import sys, rankwise as rw; rw.kemeny(rw.read(sys.argv[1]), n_jobs=1, checkpoint=sys.argv[2])"
        )
        with subprocess.Popen([sys.executable, "-c", script, data, state]) as first:
            time.sleep(patience)
            first.kill()
        lost = time.time() - state.stat().st_mtime
        resumed, rest = timed(rw.read(data), checkpoint=state)
    assert resumed == cost
    print(f"killed at {patience:.0f} s, {lost:.0f} s after a save; {rest:.0f} s more to finish")
    print(f"work repeated: {patience + rest - alone:.0f} s")


def workers(votes, cost, alone):
    from distributed import Client, LocalCluster

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=2, silence_logs=logging.ERROR, **options) as local,
        Client(local),
        joblib.parallel_config(backend="dask"),
    ):
        shared, seconds = timed(votes)
    assert shared == cost
    print(f"two workers: {seconds:.0f} s, {alone / seconds:.2f}x")


def simulate(votes, cost, alone):
    """The tasks run one after another, and a round counts for its longest. Transport counts for nothing."""
    overlap = []

    def execute(tasks):
        results = list(map(cluster.advance, tasks))
        seconds = [done.seconds for done in results]
        overlap.append(sum(seconds) - max(seconds))
        return results

    with (
        patch.object(cluster, "n_workers", lambda: 64),
        patch.object(cluster, "rounds", partial(cluster.rounds, execute=execute)),
    ):
        shared, seconds = timed(votes)
    assert shared == cost
    projected = seconds - sum(overlap)
    print(f"64 simulated workers: {projected:.1f} s in {len(overlap)} rounds, {alone / projected:.1f}x")


if __name__ == "__main__":
    n, seed = map(int, sys.argv[2:] or (130, 1))
    votes = rw.Rankings.from_ranks(np.random.default_rng(seed).random((25, n)))
    cost, alone = timed(votes)
    print(f"{n} items, one thread: {alone:.0f} s")
    for name in sys.argv[1].split(","):
        globals()[name](votes, cost, alone)
