"""Signals, forks, threads, progress and vector paths."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import rankwise as rw
from oracles import uniform


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_keeps_the_best_order(n_jobs):
    """The timer's thread can run only because the search releases the GIL."""
    pairs = uniform(5, 300).pairwise()
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        rw.kemeny(pairs, n_jobs=n_jobs, time_limit=60)
    best = caught.value.result
    assert best.status == "interrupted" and best.lower_bound < best.cost == pairs.cost(best.order)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_a_child_process_solves_after_its_parent(method):
    votes = uniform(11, 60)
    best = rw.kemeny(votes, n_jobs=2)
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert pool.submit(rw.kemeny, votes, n_jobs=2).result(120) == best


def test_many_threads_share_the_data():
    votes = uniform(11, 50)
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(rw.kemeny, [votes] * 16))) == 1


def test_progress_goes_to_standard_error_only_when_wanted(capsys):
    votes = uniform(5, 200)
    rw.kemeny(votes, time_limit=0.2)
    assert capsys.readouterr() == ("", "")
    rw.kemeny(votes, time_limit=0.5, progress=True)
    out, err = capsys.readouterr()
    assert not out and all(word in err for word in ("cost", "lower bound", "gap"))


SCRIPT = """
import hashlib, numpy as np, rankwise as rw
random = np.random.default_rng(0)
for shape in [(5000, 9), (300, 300)]:
    ranks = np.where(random.random(shape) < 0.9, random.integers(0, 200, shape), np.nan)
    for weights in (None, random.integers(1, 9, shape[0])):
        pairs = rw.Rankings.from_ranks(ranks, weights=weights, unranked="unknown").pairwise()
        print(hashlib.sha256(pairs.wins.tobytes() + pairs.ties.tobytes()).hexdigest())
best = rw.kemeny(rw.Pairwise(random.integers(0, 50, (34, 34))))
print(best.order, best.effort)
print(rw._core.SIMD)
"""


def test_every_vector_path_agrees_with_the_plain_one():
    def run(level):
        environment = os.environ | {"RANKWISE_SIMD": level}
        return subprocess.check_output(
            [sys.executable, "-c", SCRIPT], env=environment, text=True
        ).splitlines()

    *plain, used = run("plain")
    assert used == "plain"
    assert run("avx2")[:-1] == run("avx512")[:-1] == plain


def test_import_loads_only_numpy():
    script = "import sys, rankwise; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "numpy" in loaded and not loaded & {
        "scipy",
        "sklearn",
        "rich",
        "polars",
        "pandas",
        "narwhals",
        "click",
    }
