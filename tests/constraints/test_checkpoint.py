"""A search that is saved and resumed, or shared out, ends where one that runs through does."""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import joblib
import numpy as np
import pytest

import rankwise as rw
from oracles import uniform
from rankwise.consensus import cluster, ruled, searcher
from rankwise.constraints import Before, Within

RULES = [Within(3, 1, 5), Before(1, 0), Before(4, 5)]
STORED = Path(__file__).with_name("checkpoint-1.json")


@pytest.fixture(autouse=True)
def short_steps(monkeypatch):
    monkeypatch.setattr(ruled, "FIRST_TRY", 0.01)
    monkeypatch.setattr(searcher, "PAUSE", 0.02)
    monkeypatch.setattr(cluster, "SHORTEST_ROUND", 0.05)


@pytest.fixture(scope="module")
def votes():
    """It takes a tree of some size."""
    return uniform(25, 100, seed=1)


@pytest.mark.parametrize("rules", [[], RULES])
def test_a_search_in_many_sittings_proves_the_same_cost(votes, rules, tmp_path):
    path, best, sittings = tmp_path / "state", rw.kemeny(votes, constraints=rules), []
    while not (sittings and sittings[-1].optimal):
        limit = 0.02 * 1.3 ** len(sittings)
        sittings.append(rw.kemeny(votes, constraints=rules, checkpoint=path, time_limit=limit))
    costs = [found.cost for found in sittings]
    assert costs == sorted(costs, reverse=True)
    assert max(found.lower_bound for found in sittings) == costs[-1] == best.cost
    again = rw.kemeny(votes, constraints=rules, checkpoint=path, time_limit=0)
    assert (again.optimal, again.cost) == (True, best.cost)
    assert [file.name for file in tmp_path.iterdir()] == ["state"]


def test_a_sparse_search_keeps_its_order_and_its_bound(tmp_path, monkeypatch):
    monkeypatch.setattr(ruled, "SAVE_EVERY", 0.01)
    winners, steps = np.random.default_rng(0).integers(1, 300, (2, 2500))
    pairs, path = rw.Pairwise.from_comparisons(winners, (winners + steps) % 300), tmp_path / "state"
    first = rw.kemeny(pairs, checkpoint=path, time_limit=0.3)
    again = rw.kemeny(pairs, checkpoint=path, time_limit=0)
    assert (again.order, again.lower_bound, again.optimal) == (first.order, first.lower_bound, False)


def test_a_checkpoint_of_version_1_resumes(votes, tmp_path):
    (path := tmp_path / "state").write_bytes(STORED.read_bytes())
    stored = json.loads(STORED.read_text())
    assert sum(len(part["open"]) for part in stored["parts"]) > 1
    found = rw.kemeny(votes, checkpoint=path)
    assert (found.optimal, found.cost) == (True, rw.kemeny(votes).cost)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda text: text[:-20], {}, "is damaged"),
        (lambda text: "my notes", {}, "is no checkpoint"),
        (lambda text: text.replace('"excess":', '"excess":1'), {}, "is damaged"),
        (lambda text: text.replace('"version":1', '"version":2'), {}, "upgrade rankwise"),
        (str, {"constraints": [Before(0, 1)]}, "other data or other constraints"),
        (str, {"data": uniform(25, 100, seed=2)}, "other data or other constraints"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_and_kept(votes, tmp_path, change, options, message):
    (path := tmp_path / "state").write_text(text := change(STORED.read_text()))
    with pytest.raises(ValueError, match=message):
        rw.kemeny(**{"data": votes, **options}, checkpoint=path)
    assert path.read_text() == text


def test_ctrl_c_saves_the_best_order(tmp_path):
    import _thread

    hard, path = uniform(25, 170), tmp_path / "state"
    threading.Timer(0.5, _thread.interrupt_main).start()
    with pytest.raises(rw.Interrupted) as stop:
        rw.kemeny(hard, checkpoint=path)
    assert rw.kemeny(hard, checkpoint=path, time_limit=0).cost <= stop.value.result.cost


@pytest.mark.skipif(sys.platform == "win32", reason="a process there cannot catch SIGTERM")
def test_sigterm_saves_and_then_ends_the_process(tmp_path):
    hard, path = uniform(25, 170), tmp_path / "state"
    rw.write(hard, data := tmp_path / "hard.soc")
    script = """if True:
        import os, sys, threading, rankwise as rw
        from rankwise.consensus import ruled
        ruled.FIRST_TRY, votes = 60, rw.read(sys.argv[1])
        threading.Timer(1, os.kill, [os.getpid(), 15]).start()
        rw.kemeny(votes, checkpoint=sys.argv[2])
    """
    assert (
        subprocess.run([sys.executable, "-c", script, data, path], check=False).returncode == -signal.SIGTERM
    )
    assert sum(len(part["order"]) for part in json.loads(path.read_text())["parts"]) == 170


@pytest.mark.parametrize("rules", [[], RULES])
def test_a_cluster_that_loses_a_worker_proves_the_same_cost(votes, rules, monkeypatch):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    real, killed = cluster.rounds, []
    with distributed.LocalCluster(**options) as local, distributed.Client(local) as client:

        def rounds(*arguments):
            if not killed:
                killed.append(threading.Timer(0.02, os.kill, [local.workers[0].pid, 9]))
                killed[0].start()
            yield from real(*arguments)

        monkeypatch.setattr(cluster, "rounds", rounds)
        with joblib.parallel_config(backend="dask"), distributed.get_task_stream(client) as stream:
            found = rw.kemeny(votes, constraints=rules)
        killed[0].join()
    assert stream.data
    assert (found.optimal, found.cost) == (True, rw.kemeny(votes, constraints=rules).cost)
