"""Pair counting beside a parallel Numba loop, and the time and memory of small and mid-sized solves."""

import subprocess
import sys
import tracemalloc

import numba
import numpy as np

import rankwise as rw
from harness import duration, race, seconds


@numba.njit(parallel=True)
def numba_wins(ranks, parts):
    voters, n = ranks.shape
    wins = np.zeros((parts, n, n), dtype=np.int64)
    for part in numba.prange(parts):
        for voter in range(part * voters // parts, (part + 1) * voters // parts):
            for i in range(n):
                own = ranks[voter, i]
                for j in range(n):
                    wins[part, i, j] += own < ranks[voter, j]
    return wins.sum(axis=0)


def counting(voters, n):
    ranks = np.random.default_rng(n).permuted(np.tile(np.arange(n), (voters, 1)), axis=1)

    def ours():
        return rw.Rankings.from_ranks(ranks).pairwise().wins

    def peer():
        return numba_wins(ranks, numba.get_num_threads())

    np.testing.assert_array_equal(ours(), peer())
    tracemalloc.start()
    ours()
    share = tracemalloc.get_traced_memory()[1] / ranks.nbytes
    tracemalloc.stop()
    race(f"count {voters:,} x {n} (arrays: {share:.0%} of the input)", ours, "Numba", peer)


MEMORY = """
import numpy as np, rankwise as rw
scores = np.arange(500) + 25 * np.random.default_rng(0).normal(size=(11, 500))
best = rw.kemeny(rw.Rankings.from_scores(scores, higher_is_better=True), time_limit=10)
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(f"500 items: {best.status} after {best.seconds:.2f} s, whole process {int(peak) / 1024:.0f} MB")
"""

if __name__ == "__main__":
    for shape in [(1_000_000, 10), (200_000, 50), (10_000, 500)]:
        counting(*shape)
    tens = [rw.Pairwise(wins) for wins in np.random.default_rng(0).integers(0, 100, (200, 10, 10))]
    each = seconds(lambda: [rw.kemeny(pairs) for pairs in tens]) / len(tens)
    print(f"10 items of pure noise: {duration(each)} a solve", flush=True)
    subprocess.run([sys.executable, "-c", MEMORY], check=True)
