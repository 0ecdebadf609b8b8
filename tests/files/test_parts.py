"""Counting in parts, here or on workers, equals reading whole."""

import io

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from dask.distributed import Client

import rankwise as rw
from rankwise.io import sources
from rankwise.io.formats import parquet

ROWS = 300
PLACES = np.random.default_rng(0).random((ROWS, 4)).argsort(axis=1)
LETTERS = np.array(list("ABCD"))[PLACES]
# In each table one item appears only near the end, and another only near the start.
RANKS = pd.DataFrame(PLACES + 1.0, columns=list("BCDE")).assign(A=[np.nan] * (ROWS - 5) + [5] * 5)[
    list("ABCDE")
]
ORDERS = pd.DataFrame(LETTERS[:, :3], columns=["rank1", "rank2", "rank3"])
ORDERS.iloc[0, 0], ORDERS.iloc[-1, :2] = "early", ['late,\n"é"', "later"]
EXTRA = {"n": np.arange(ROWS) % 7 / 10, "town": ["York", "Oslo"] * (ROWS // 2)}
TABLES = {
    "ranks": (RANKS, {"unranked": "last"}),
    "subsets": (RANKS, {"unranked": "unknown"}),
    "orders": (ORDERS, {"unranked": "last"}),
    "groups": (ORDERS.assign(**EXTRA), {"unranked": "last", "weight": "n", "group_by": "town"}),
    "battles": (ORDERS.iloc[:, :2].set_axis(["winner", "loser"], axis=1).assign(**EXTRA), {"weight": "n"}),
    "scores": (RANKS / 7, {"higher_is_better": True}),
}


def assert_counts_equal(parts, frame, options):
    whole = rw.io.load(frame, **options)
    assert parts.groups == {name: data.pairwise() for name, data in whole.groups.items()}
    assert parts.account.n_voters == pytest.approx(whole.account.n_voters)
    assert parts.account.ignored_columns == whole.account.ignored_columns


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(sources, "PART_BYTES", 397)
    monkeypatch.setattr(parquet, "PART_CELLS", 200)


@pytest.mark.parametrize("name", TABLES)
def test_files_in_parts(small_parts, name):
    frame, options = TABLES[name]
    text = frame.to_csv(index=False).replace("\n", "\r\n").encode()
    for content in text, frame.to_parquet():
        assert_counts_equal(rw.io.load(io.BytesIO(content), pairwise=True, **options), frame, options)


def test_a_long_table_is_joined_before_it_is_counted(small_parts):
    frame = pd.DataFrame({"model": LETTERS[:, 0], "task": LETTERS[:, 1], "score": np.arange(ROWS)})
    parts = rw.io.load(io.StringIO(frame.to_csv(index=False)), pairwise=True, higher_is_better=True)
    assert_counts_equal(parts, frame, {"higher_is_better": True})


def test_names_that_repeat_only_after_many_new_ones():
    lines = [f"{model},task {task},{score}.5" for score, model in enumerate("AB") for task in range(6000)]
    votes = rw.read(io.StringIO("\n".join(["model,task,score", *lines])), higher_is_better=True)
    assert votes.pairwise().wins.tolist() == [[0, 0], [6000, 0]]


def test_a_fault_in_a_late_part_names_its_line(small_parts):
    with pytest.raises(ValueError, match='line 903, column "B"'):
        rw.read(io.StringIO("A,B\n" + "1,2\n\n" * 450 + "2,1\n1,x\n"), pairwise=True)


def test_parts_that_are_each_complete_still_need_unranked():
    frame = pd.DataFrame({"rank1": ["A", "A"], "rank2": ["B", "C"]})
    with pytest.raises(ValueError, match=r'leave out "B", "C".*unranked='):
        rw.read(dd.from_pandas(frame, npartitions=2))


@pytest.fixture(scope="module")
def cluster():
    with Client(
        n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None
    ) as client:
        yield client


@pytest.mark.parametrize("name", TABLES)
def test_a_frame_on_workers(cluster, name):
    frame, options = TABLES[name]
    assert_counts_equal(rw.io.load(dd.from_pandas(frame, npartitions=10), **options), frame, options)


def test_arrays_on_workers(cluster):
    ranks, items = RANKS.to_numpy(), list("vwxyz")
    votes = rw.Rankings.from_ranks(ranks, items=items, unranked="last")
    executed = sum(cluster.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert (
        rw.read(da.from_array(ranks, (70, 2)), layout="ranks", items=items, unranked="last")
        == votes.pairwise()
    )
    assert sum(cluster.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= executed + 5
    scores = rw.Rankings.from_scores(ranks, higher_is_better=True)
    assert rw.read(da.from_array(ranks, (70, 5)), layout="scores", higher_is_better=True) == scores.pairwise()
    orders = PLACES[:, :2] + np.arange(ROWS)[:, None] // 100
    votes = rw.Rankings.from_orders(orders, unranked="last")
    assert rw.read(da.from_array(orders, (70, 2)), layout="orders", unranked="last") == votes.pairwise()
    with pytest.raises(ValueError, match="layout="):
        rw.read(da.from_array(ranks))
