"""One table gives one result, however it was saved."""

import csv
import gzip
import io
import sys
import unicodedata

import openpyxl
import pandas as pd
import polars as pl
import pytest

import rankwise as rw

SAMPLES = {
    "ranks": ("Café,Zürich,España,id\n1,2,3,7\n2,1,,8\n3,1,2,9\n", {"unranked": "last"}),
    "orders": ("rank1,rank2\nCafé,Zürich\nZürich,España\nEspaña,Café\nCafé,\n", {"unranked": "last"}),
    "cell": ("id,order\n1,Café > Zürich = España\n2,Zürich > España > Café\n", {}),
    "wide": ("model,x,y\nCafé,85.2%,1250.5\nZürich,-,980\nEspaña,9.5%,0.125\n", {"higher_is_better": True}),
    "long": (
        "model,task,score\nCafé,x,0.5\nCafé,x,0.25\nZürich,x,0.4\nEspaña,x,12\n",
        {"higher_is_better": True},
    ),
    "battles": ("left,right,winner,w\nCafé,Zürich,left,1.5\nZürich,España,tie,2\n", {"weight": "w"}),
    "matrix": ("wins,Café,Zürich,España\nCafé,0,2.5,1\nZürich,1,0,3\nEspaña,4,0,0\n", {}),
}
VARIANTS = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", "|"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "byte-order mark": lambda text: "\ufeff" + text,
    "Windows-1252": lambda text: text.encode("cp1252"),
    "UTF-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "separate accents": lambda text: unicodedata.normalize("NFD", text),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no final line end": str.rstrip,
    "stray spaces": lambda text: text.replace(",", " , ").replace("\n", "\u00a0\n"),
    "quotes": lambda text: "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines()),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n") + ",\n  \n",
    "empty column": lambda text: text.replace("\n", ",\n"),
    "title": lambda text: "Results of the spring round\n\n" + text,
    "padded title": lambda text: "Results" + "," * text.split("\n")[0].count(",") + "\n" + text,
    "separator line": lambda text: "sep=;\n" + text.replace(",", ";"),
}


@pytest.fixture(params=SAMPLES)
def sample(request, file):
    """The text, its options, and what it reads as."""
    text, options = SAMPLES[request.param]
    clean = rw.read(file(text, "clean.csv"), **options)
    assert set(clean.items) == {"Café", "Zürich", "España"}
    return text, options, clean


@pytest.mark.parametrize("variant", VARIANTS)
def test_ways_to_save_text(file, sample, variant):
    text, options, clean = sample
    assert rw.read(file(VARIANTS[variant](text)), **options) == clean


def test_streams(file, sample, monkeypatch):
    text, options, clean = sample
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    for source in "-", io.StringIO(text), file(gzip.compress(text.encode()), "table.csv.gz"):
        assert rw.read(source, **options) == clean


def test_frames_and_parquet(tmp_path, sample):
    text, options, clean = sample
    frame = pd.read_csv(io.StringIO(text))
    frame.to_parquet(path := tmp_path / "table.parquet")
    categories = frame.astype("category")
    for source in frame, categories, pl.read_csv(io.StringIO(text)), path, io.BytesIO(path.read_bytes()):
        assert rw.read(source, **options) == clean


def test_a_frame_with_an_index_mixed_cells_or_lists():
    scores = pd.DataFrame({"x": [0.5, "-"], "y": [1, 2]}, index=pd.Index(["A", "B"], name="model"))
    assert rw.read(scores, higher_is_better=True).orders == [("A",), ("B", "A")]
    for frame in pd.DataFrame, pl.DataFrame:
        assert rw.read(frame({"order": [["A", "B"], ["B", "A"]]})).orders == [("A", "B"), ("B", "A")]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for row in csv.reader(text.splitlines()):
            sheet.append([float(cell) if cell.replace(".", "").isdigit() else cell or None for cell in row])
    book.save(path)
    return path


def test_workbook(tmp_path, sample):
    text, options, clean = sample
    assert rw.read(workbook(tmp_path / "book.xlsx", data="Spring round\n\n" + text), **options) == clean


def test_a_sheet_must_be_chosen_among_several(tmp_path):
    path = workbook(tmp_path / "book.xlsx", one="A,B\n1,2", two="A,B\n2,1")
    with pytest.raises(ValueError, match='sheet="one" or sheet="two"'):
        rw.read(path)
    assert rw.read(path, sheet="two").orders == rw.read(path, sheet=3).orders == [("B", "A")]


def test_a_sheet_of_remarks_is_passed_over(tmp_path):
    loaded = rw.io.load(workbook(tmp_path / "book.xlsx", notes="Read me", votes="A,B\n2,1"))
    assert (loaded.data.orders, loaded.account.notes) == ([("B", "A")], ('from the sheet "votes"',))


def test_a_number_typed_as_text_may_have_two_readings(tmp_path):
    path = workbook(tmp_path / "book.xlsx", data="model,x,y\nA, 1.250,0.5\nB,980,0.25")
    with pytest.raises(ValueError, match="two readings"):
        rw.read(path, higher_is_better=True)
    assert rw.read(path, higher_is_better=True, decimal=",").orders == [("A", "B")] * 2


def test_an_error_in_a_workbook_is_no_gap(tmp_path):
    path = workbook(tmp_path / "book.xlsx", data="model,x\nA,1\nB,#DIV/0!\nC,2")
    with pytest.raises(ValueError, match='row 3, column "x" is "#DIV/0!"'):
        rw.read(path, higher_is_better=True)


@pytest.mark.parametrize(
    ("content", "name", "options", "message"),
    [
        (b"PK\x03\x04 cut short", "book.xlsx", {}, "no readable workbook"),
        (b"PAR1 cut short", "table.parquet", {}, "no readable Parquet"),
        (gzip.compress(b"A,B\n1,2\n")[:-9], "table.csv.gz", {}, "not a whole gzip"),
        ("A,B\n1,2\né,1\n".encode("cp1252"), "table.csv", {"encoding": "utf-8"}, "line 3 is not utf-8"),
        (b"A,B\n1,2\n", "table.csv", {"encoding": "hex"}, "no text encoding"),
        (b"A,B\n1,2\n" * 1500 + b"," * 9000, "table.csv", {}, "line 3001 has 9001 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_container_is_named(file, content, name, options, message):
    with pytest.raises(ValueError, match=message):
        rw.read(file(content, name), **options)


def test_a_file_past_the_limit_is_refused_before_it_is_read(file):
    with open(path := file("A,B\n1,2\n"), "r+b") as sparse:
        sparse.truncate(1 << 32)
    with pytest.raises(ValueError, match="pairwise=True"):
        rw.read(path)


def test_options_settle_the_header(file):
    path = file("Survey,of,2024\n1,2,3\n2,3,1\n")
    assert rw.read(path, layout="ranks", skip_rows=1, header_rows=1).orders == [("3", "1", "2")]
    assert rw.read(path, layout="orders", skip_rows=1, header_rows=0).orders == [tuple("123"), tuple("231")]


def test_a_header_wider_than_the_sample_for_the_separator(file):
    names = [f"benchmark, number {number}" for number in range(2000)]
    text = "model," + ",".join(f'"{name}"' for name in names) + "\nA" + ",1" * 2000 + "\nB" + ",2" * 2000
    assert rw.read(file(text), higher_is_better=True).pairwise().wins.tolist() == [[0, 0], [2000, 0]]
