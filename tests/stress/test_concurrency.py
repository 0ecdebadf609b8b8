"""Every call from many threads and from child processes, and Ctrl-C in the long ones."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import rankwise as rw
from oracles import uniform
from stress.answers import COMPARABLE, all_answers, answer
from stress.calls import CALLS


@pytest.fixture(scope="module")
def expected(inputs):
    return all_answers(inputs)


def test_threads_that_share_their_arguments_agree(inputs, expected):
    with ThreadPoolExecutor(6) as pool:
        for name in COMPARABLE:
            shared = [CALLS[name](inputs)] * 6
            assert list(pool.map(partial(answer, name), shared)) == [expected[name]] * 6, name


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_a_child_process_agrees_with_its_parent(method, inputs, expected):
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert pool.submit(all_answers, inputs).result(120) == expected


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


def ranks(rows, items):
    return noise(rows, items).argsort(axis=1) + 1


# Left alone, each would run for many seconds at least.
ENDLESS = {
    "kemeny": lambda hard: partial(rw.kemeny, hard),
    "kemeny_all": lambda hard: partial(rw.kemeny_all, hard),
    "aggregate": lambda hard: partial(rw.aggregate, hard, "kemeny"),
    "compare": lambda hard: partial(rw.compare, hard),
    "report": lambda hard: partial(rw.report.build_report, hard, time_limit=None),
    "bootstrap": lambda hard: partial(rw.stats.bootstrap, uniform(9, 30), n_resamples=10**6),
    "dispersion": lambda hard: partial(rw.stats.dispersion, hard),
    "Mallows": lambda hard: partial(rw.models.Mallows.fit, hard),
    "GeneralizedMallows": lambda hard: partial(rw.models.GeneralizedMallows.fit, hard),
    "tiers": lambda hard: partial(rw.buckets.tiers, hard, tie_cost=1),
    "best": lambda hard: partial(rw.buckets.best, hard, shape=[10] * 30),
    "frontier": lambda hard: partial(rw.buckets.frontier, hard),
    "agglomerate": lambda hard: partial(rw.buckets.agglomerate, hard),
    "select": lambda hard: partial(rw.buckets.select, hard, shapes=[[100] * 3], n_draws=10**5),
    "rademacher": lambda hard: partial(rw.buckets.rademacher, hard, [100] * 3, n_draws=10**5),
    "batch_tiers": lambda hard: partial(
        rw.buckets.batch_tiers, np.stack([hard.pairwise().probabilities[:100, :100]] * 200)
    ),
    "kemeny_decode": lambda hard: partial(rw.embeddings.kemeny_decode, noise(4, 150 * 149 // 2)),
    "matrix": lambda hard: partial(rw.distances.matrix, ranks(3000, 1000), metric="ulam"),
    "predict": lambda hard: partial(
        rw.learn.KNeighborsRanker().fit(noise(5, 2), ranks(5, 300)).predict, noise(4, 2)
    ),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_ends_a_long_call(name):
    """The timer's thread can run only because the call releases the GIL."""
    call = ENDLESS[name](uniform(5, 300))
    timer = threading.Timer(0.15, signal.raise_signal, [signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        timer.cancel()


FORK_AFTER_OPENMP = """
import multiprocessing
from rankwise import learn

def predict():
    X, y = learn.make_piecewise_mallows(2000, random_state=0)
    rankers = learn.KMeansRanker(), learn.KNeighborsRanker(algorithm="brute")
    return [ranker.fit(X, y).predict(X).tolist() for ranker in rankers]

expected = predict()
with multiprocessing.get_context("fork").Pool(1) as pool:
    assert pool.apply_async(predict).get(60) == expected
"""


@pytest.mark.skipif(sys.platform != "linux", reason="fork is safe only on Linux")
def test_a_fork_does_not_wait_for_its_parents_openmp_threads():
    subprocess.run(
        [sys.executable, "-c", FORK_AFTER_OPENMP], env=os.environ | {"OMP_NUM_THREADS": "2"}, check=True
    )
