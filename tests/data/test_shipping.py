"""Data that Dask delivers at an odd offset."""

import pickle

import pytest

import rankwise as rw
from oracles import uniform
from rankwise.stats import resampling


def shipped(value):
    buffers = []
    message = pickle.dumps(value, 5, buffer_callback=buffers.append)
    return pickle.loads(message, buffers=[memoryview(b"-" + bytes(one.raw()))[1:] for one in buffers])


@pytest.mark.parametrize(
    "data",
    [
        uniform(25, 10),
        uniform(25, 10).pairwise(),
        rw.Rankings.from_orders(
            [[1, 2], [3, 1], [2, 4]], items=range(300), weights=[9, 8, 7], unranked="unknown"
        ),
        rw.Pairwise.from_comparisons(range(300), [*range(1, 300), 5]),
    ],
)
def test_it_gives_the_same_answers(data, monkeypatch):
    unit = "comparisons" if isinstance(data, rw.Pairwise) else None
    found, spread = rw.rank(data), rw.stats.bootstrap(data, n_resamples=3, resample=unit)
    assert rw.rank(shipped(data)) == found
    assert rw.kemeny(shipped(data)) == rw.kemeny(data)
    real = resampling._solve
    monkeypatch.setattr(resampling, "_solve", lambda urn, task: real(shipped(urn), task._replace(show=None)))
    assert rw.stats.bootstrap(data, n_resamples=3, resample=unit) == spread
