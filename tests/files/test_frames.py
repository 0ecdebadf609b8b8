"""What arrives typed stays typed, in frames, Parquet files and workbooks."""

import datetime
import subprocess
import sys
import zipfile

import dask.array as da
import dask.dataframe as dd
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import rankwise as rw
from rankwise.learn import tau_score

HIGHER = {"higher_is_better": True}


@pytest.fixture(params=["memory", "parquet"])
def kept(request, tmp_path):
    """A pandas frame as it is, or saved."""

    def keep(frame):
        if request.param == "memory":
            return frame
        frame.to_parquet(path := tmp_path / "frame.parquet")
        return path

    return keep


@pytest.mark.parametrize("layout", [None, "matrix"])
def test_an_index_of_integers_holds_labels(kept, layout):
    wins = pd.DataFrame([[0, 9, 9], [1, 0, 1], [1, 8, 0]], index=[1, 2, 3], columns=[1, 2, 3])
    assert rw.kemeny(rw.read(kept(wins.loc[[2, 3, 1]]), layout=layout)).order == (1, 3, 2)


@pytest.mark.parametrize("n_rows", [3, 1000])
@pytest.mark.parametrize("label", [int, "v{}".format])
def test_a_named_index_is_the_voters_and_never_an_item(kept, n_rows, label):
    index = pd.Index([label(row + 1) for row in range(n_rows)], name="seat")
    frame = pd.DataFrame({"a": 1, "b": 2, "c": [3.0] * n_rows}, index=index)
    votes = rw.read(kept(frame), weights={"*": 1, label(2): 3})
    assert (votes.items, votes.voters, votes.n_voters) == (("a", "b", "c"), tuple(index), n_rows + 2)
    assert rw.read(kept(frame), where=f"seat={label(2)}").voters == (label(2),)
    assert rw.read(kept(frame), items_in="columns", **HIGHER).voters == tuple(index)
    assert rw.read(kept(frame), items_in="rows", **HIGHER).items == tuple(index)


def test_each_level_of_an_index_can_be_chosen(kept):
    index = pd.MultiIndex.from_product([["x", "y"], [7, 8]], names=["cfg", "env"])
    source = kept(pd.DataFrame({"reward": [1.0, 2, 3, 4]}, index=index))
    assert rw.read(source, item="cfg", voter="env", **HIGHER).orders == [("y", "x")] * 2
    assert rw.read(source, item="env", voter="cfg", **HIGHER).orders == [(8, 7)] * 2


def test_series_are_matched_by_label():
    scores = pd.DataFrame({"A": [0.9, 0.1], "B": [0.8, 0.2]}, index=["acc", "err"])
    votes = rw.read(
        scores,
        higher_is_better=pd.Series({"err": False, "acc": True}),
        weights=pd.Series({"err": 3, "acc": 1}),
    )
    assert (votes.orders, votes.weights.tolist()) == ([("A", "B")] * 2, [1, 3])
    truth = pd.DataFrame({"a": [1, 1], "b": [2, 3], "c": [3, 2]})
    assert tau_score(truth, truth[["c", "a", "b"]]) == 1


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_column_of_lists(make):
    frame = make({"order": [list("abc"), ["b", "a", None], ["b", "c", None]]})
    assert rw.read(frame, unranked="last").orders == [tuple("abc"), tuple("ba"), tuple("bc")]
    tied = make({"order": [[["a", "b"], ["c"]], [["c"], ["b"], ["a"]]]})
    assert rw.read(tied).orders == [(frozenset("ab"), "c"), tuple("cba")]


def test_sets_are_ties_and_names_in_lists_are_not_parsed(kept):
    assert rw.read(kept(pd.DataFrame({"order": [["a > b", "c"], ["c", "a > b"]]}))).items == ("a > b", "c")
    for frame in {"order": [[{"a", "b"}, "c"]]}, {"rank1": [{"a", "b"}], "rank2": ["c"]}:
        assert rw.read(pd.DataFrame(frame)).orders == [(frozenset("ab"), "c")]
    with pytest.raises(ValueError, match="places or items"):
        rw.read(pd.DataFrame({"order": [[2, 3, 1], [1, 2, 3]]}))


def test_ids_keep_their_identity(kept):
    mixed = pd.DataFrame({"winner": [12345678901, 5], "loser": [5.0, 12345678901.0]})
    assert rw.read(kept(mixed)).items == (5, 12345678901)
    large = pd.DataFrame({"rank1": [2**60 + 1, 2**60 + 2], "rank2": [2**60 + 2, None]}, dtype="Int64")
    assert rw.read(kept(large), unranked="last").items == (2**60 + 1, 2**60 + 2)
    assert rw.Rankings.from_orders(large, unranked="last").items == (2**60 + 1, 2**60 + 2)
    assert rw.read(pd.DataFrame({"winner": [7, 8], "loser": ["8", "x"]})).items == ("7", "8", "x")


def test_reading_and_constructing_agree():
    frame = pd.DataFrame([[1, 2, 3], [2, 1, 3]], columns=[1, 2, 3])
    assert rw.read(frame, layout="ranks") == rw.Rankings.from_ranks(frame)
    scores = pd.DataFrame(np.random.default_rng(0).random((900, 4))).mask(lambda values: values < 0.05)
    assert rw.read(scores, **HIGHER) == rw.Rankings.from_scores(scores, **HIGHER)


def test_a_typed_number_ignores_the_decimal_mark_of_text():
    frame = pd.DataFrame({"task": ["x", "y"], "A": [1.125, 0.75], "B": ["2", "0,5"]})
    assert rw.read(frame, **HIGHER).orders == [("B", "A"), ("A", "B")]


@pytest.mark.parametrize(
    "column",
    [
        pd.to_timedelta(["59s", "2min", None]),
        pd.array([False, True, None]),
        pd.arrays.SparseArray([0.0, 1.0, np.nan]),
        pd.array([1, 2, None], dtype="int64[pyarrow]"),
        np.array([1, 2, np.nan], dtype=">f8"),
        pd.Categorical([1.5, 2.5, None]),
    ],
    ids=lambda column: str(column.dtype),
)
def test_any_column_of_amounts_holds_scores(column):
    frame = pd.DataFrame({"model": ["A", "B", "C"], "x": column})
    assert rw.read(frame, **HIGHER).orders == [("B", "A")]
    assert rw.Rankings.from_scores(frame[["x"]], **HIGHER).orders == [("x",), ("x",), ()]


def test_dask_agrees_with_memory():
    masked = np.ma.masked_array([[1, 2, 3], [3, 2, 1]], mask=[[0, 0, 1], [0, 0, 0]])
    expected = rw.Rankings.from_scores(masked, **HIGHER).pairwise()
    assert rw.read(da.from_array(masked, (1, 3)), layout="scores", **HIGHER) == expected
    frame = pd.DataFrame({"ballot": ["a", "b"] * 30 + ["b > a > c"]})
    whole = rw.read(frame, layout="orders", unranked="last").pairwise()
    assert whole.items == ("a", "b", "c")
    for source in (parts := dd.from_pandas(frame, npartitions=30)), parts["ballot"]:
        assert rw.read(source, layout="orders", unranked="last") == whole


def test_a_folder_of_parquet_parts(tmp_path):
    log = pd.DataFrame({"winner": list("aabc"), "loser": list("bccb"), "year": [2023, 2023, 2024, 2024]})
    dd.from_pandas(log, npartitions=2).to_parquet(tmp_path / "parts", write_metadata_file=True)
    log.to_parquet(tmp_path / "years", partition_cols="year")
    for folder in "parts", "years":
        assert rw.read(tmp_path / folder) == rw.read(tmp_path / folder, pairwise=True) == rw.read(log)
        assert rw.read(tmp_path / folder, where="year<2024") == rw.read(log[:2])


def test_frames_need_no_pyarrow_and_parquet_says_what_it_needs(file):
    code = """
import sys; sys.modules["pyarrow"] = None
import pandas, polars, rankwise as rw
for make in pandas.DataFrame, polars.DataFrame:
    print(*rw.read(make({"winner": ["a"], "loser": ["b"], "id": [1]})).items)
rw.read(sys.argv[1])
"""
    done = subprocess.run(
        [sys.executable, "-c", code, file(b"PAR1", "t.parquet")], capture_output=True, text=True
    )
    assert done.stdout == "a b\na b\n"
    assert "rankwise[parquet]" in done.stderr


@pytest.fixture
def workbook(tmp_path):
    def save(*rows, merge=None):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        if merge:
            book.active.merge_cells(merge)
        book.save(path := tmp_path / "book.xlsx")
        return path

    return save


def test_a_merged_cell_names_all_its_rows(workbook):
    path = workbook(
        ["town", "A", "B"], ["York", 1, 2], [None, 1, 2], [None, 2, 1], ["Oslo", 2, 1], merge="A2:A4"
    )
    assert {town: len(votes) for town, votes in rw.io.load(path, group_by="town").groups.items()} == {
        "York": 3,
        "Oslo": 1,
    }


def test_error_cells_are_gaps_or_errors(workbook):
    assert rw.read(workbook(["rank1", "rank2"], ["#N/A", "A"], ["B", "A"]), unranked="last").items == (
        "A",
        "B",
    )
    for rows in (
        [["rank1", "rank2"], ["A", "B"], ["#REF!", "A"]],
        [["winner", "loser"], ["A", "B"], ["#N/A", "A"]],
        [["A", "B"], [1, 2], ["=A2", "=B2"]],
    ):
        with pytest.raises(ValueError, match=r"row 3.*#"):
            rw.read(workbook(*rows), unranked="last")


def test_durations_and_flags_in_a_workbook(workbook):
    rows = ["A", datetime.timedelta(hours=30), True], ["B", datetime.time(2, 30), False]
    assert rw.read(workbook(["model", "x", "y"], *rows), **HIGHER).orders == [("A", "B")] * 2


def test_a_sheet_that_fails_its_checksum(workbook, tmp_path):
    with (
        zipfile.ZipFile(workbook(["A", "B"], [1, 2], [1, 2])) as packed,
        zipfile.ZipFile(path := tmp_path / "bad.xlsx", "w") as plain,
    ):
        for name in packed.namelist():
            plain.writestr(name, packed.read(name))
    path.write_bytes(path.read_bytes().replace(b"<v>1</v>", b"<v>3</v>", 1))
    with pytest.raises(ValueError, match="checksum"):
        rw.read(path)
