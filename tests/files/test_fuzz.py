"""Damaged files give data or a ValueError that names the file, and the parsers agree with simpler ones."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rankwise as rw
from rankwise._core.formats import Texts
from rankwise.io.formats.delimited import split
from rankwise.io.table.cells import parse

SEEDS = [
    ("# NUMBER ALTERNATIVES: 3\n# NUMBER VOTERS: 5\n3: 2,{1,3}\n2: 3\n", {}),
    ("2\n1,a\n2,b\n3,3,2\n2,1,2\n1,{1,2}\n", {}),
    ("2\n0 3\n1 0\n", {}),
    ("1 Q0 x 0 2.0 r\n1 Q0 y 1 3.0 r\n", {}),
    ("id,Q,,\n,A,B,C\n7,1st,2nd,3rd\n8,2,1,\n", {}),
    ("A,B,n,g\n1,2,3,x\n2,1,1,y\n", {"layout": "ranks", "weight": "n", "group_by": "g"}),
    ('rank1,rank2\nA,"B"\novervote,A\n', {}),
    ("A,B,C\nB,A\n", {"layout": "orders"}),
    ("id,order\n1,A > B = C\n2,B > A\n", {}),
    ("model;x;y\nA;85,2%;1\nB;-;2\n", {"higher_is_better": True}),
    ("task,A,B\nx,1,2\nx,3,1\n", {"higher_is_better": True}),
    ("model,task,score\nA,x,1\nA,x,2\nB,x,3\n", {"higher_is_better": False}),
    ("left,right,winner\nA,B,left\nB,C,tie\n", {}),
    (",A,B\nA,0,1\nB,2,0\n", {}),
]
PIECES = [*',;\t\n\r" {}:#>=-.%0129Aé\0', "", "1e999", "9" * 20, "\n\n", ",,"]
EDITS = st.lists(
    st.tuples(st.integers(0, 60), st.integers(0, 6), st.sampled_from(PIECES)), min_size=1, max_size=4
)


@settings(max_examples=400)
@given(st.sampled_from(SEEDS), EDITS)
def test_a_damaged_file_is_refused_or_read_alike_whole_and_in_parts(seed, edits):
    text, options = seed
    for start, length, piece in edits:
        start %= len(text) + 1
        text = text[:start] + piece + text[start + length :]
    try:
        whole = rw.io.load(io.StringIO(text), unranked="last", **options)
    except ValueError as error:
        assert str(error).startswith("the StringIO: ")
        assert "\n" not in str(error)
    else:
        parts = rw.io.load(io.StringIO(text), unranked="last", pairwise=True, **options)
        assert parts.groups == {name: data.pairwise() for name, data in whole.groups.items()}


@given(st.lists(st.lists(st.text('a1é ,"\n', max_size=4), min_size=2, max_size=5), min_size=1, max_size=5))
def test_cells_agree_with_the_standard_library(rows):
    csv.writer(out := io.StringIO(), lineterminator="\n").writerows(rows)
    table, rest = split(out.getvalue(), ",")
    assert rest == ""
    padded = [[cell.strip() for cell in row] + [""] * (table.width - len(row)) for row in rows]
    assert [[table.cells.texts[code] for code in row] for row in table.codes] == padded


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["", "e", ",.4f"]))
def test_numbers_agree_with_python_under_either_mark(value, style):
    text = format(value, style)
    _, points, commas = parse(Texts([text, text.translate(str.maketrans(".,", ",."))]))
    assert points[0] == commas[1] == pytest.approx(float(text.replace(",", "")), rel=0, abs=0)
