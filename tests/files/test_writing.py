import csv
import io
import os

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from preflibtools.instances import OrdinalInstance

import rankwise as rw

AWKWARD = [
    "=1+1",
    "'=x",
    "-1",
    "@a",
    "a;=b",
    "1",
    "2",
    "id",
    "rank1",
    "model",
    "winner",
    "loser",
    "count",
    "(weight)",
]
AWKWARD += [
    "a,b",
    'say "x"',
    "x\ny",
    "a [b]",
    "a [c]",
    "<script>",
    "A > B",
    "Total",
    "é",
    "a|b",
    "a\tb",
    "NA",
]
NAMES = st.sampled_from(AWKWARD) | st.text("abc1;,'\"=", min_size=1, max_size=3)


@st.composite
def profiles(draw, names=NAMES, weights=(1, 1, 3, 0.1)):
    items = draw(st.lists(names, min_size=1, max_size=4, unique=True))
    row = st.lists(st.none() | st.integers(1, 4), min_size=len(items), max_size=len(items)).filter(any)
    ranks = draw(st.lists(row, min_size=1, max_size=4))
    weights = [draw(st.sampled_from(weights)) for _ in ranks]
    return rw.Rankings.from_ranks(ranks, items=items, weights=weights, unranked="last")


@given(profiles(), st.sampled_from(["csv", "tsv"]))
@example(rw.Rankings.from_ranks([[2, 3, 1]], items=["1", "2", "3"]), "csv")
def test_ballots_and_counts_read_back_the_same(tmp_path_factory, votes, suffix):
    path = tmp_path_factory.getbasetemp() / f"written.{suffix}"
    for data in votes, votes.pairwise():
        rw.write(data, path)
        assert rw.read(path, unranked="last") == data


@given(
    profiles(st.sampled_from(AWKWARD).filter(lambda name: "\n" not in name), (1, 2, 7)),
    st.sampled_from(["toi", "toc"]),
)
def test_preflibtools_and_we_read_what_is_written(tmp_path_factory, votes, suffix):
    rw.write(votes, path := tmp_path_factory.getbasetemp() / f"written.{suffix}")
    assert rw.read(path, unranked="last").pairwise() == votes.pairwise()
    peer = OrdinalInstance(str(path))
    names = peer.alternatives_name
    theirs = rw.Rankings.from_orders(
        [[{names[item] for item in tie} for tie in order] for order in peer.orders],
        items=list(names.values()),
        weights=[peer.multiplicity[order] for order in peer.orders],
        unranked="last",
    )
    assert theirs.pairwise() == votes.pairwise()
    assert (peer.num_voters, peer.num_unique_orders) == (votes.n_voters, len(peer.multiplicity))


def test_orders_read_back_the_same(tmp_path):
    votes = rw.Rankings.from_orders([["=1+1", "a,b", "7"], ["7"]], weights=[2, 0.5], unranked="last")
    rw.write(votes, path := tmp_path / "orders.csv", layout="orders")
    assert rw.read(path, unranked="last") == votes


def test_no_cell_starts_a_formula(tmp_path):
    votes = rw.Rankings.from_orders([["=1+1", "+a", "-b", "@c", "d;=e"]])
    for data, layout in (votes, None), (votes, "orders"), (votes, "matrix"), (rw.kemeny(votes), None):
        rw.write(data, path := tmp_path / "safe.csv", layout=layout)
        text = path.read_text()
        assert "1+1" in text
        for separator in ",;":
            cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
            assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_a_consensus_for_each_topic_is_written_as_a_run(file, tmp_path):
    runs = [
        file("1 Q0 x 0 2.0 r\n1\tQ0\ty 1 3.0 r\n2 Q0 z 0 1 r\n", "first"),
        file("1 Q0 y 1 9 s\n1 Q0 w 2 1 s\n1 Q0 x 3 1 s\n1 Q0 y 4 0 s\n", "second"),
    ]
    topics = rw.io.load(runs, unranked="last").groups
    assert topics["1"].orders == [("y", "x"), ("y", frozenset("wx"))]
    rw.write(
        {topic: rw.kemeny(votes) for topic, votes in topics.items()}, path := tmp_path / "fused.run", tag="t"
    )
    assert path.read_text() == "1 Q0 y 1 3 t\n1 Q0 x 2 2 t\n1 Q0 w 3 1 t\n2 Q0 z 1 1 t\n"
    assert rw.io.load(path).groups["1"].orders == [("y", "x", "w")]
    with pytest.raises(ValueError, match="unranked="):
        rw.io.load(runs)
    with pytest.raises(ValueError, match="line 2 is no line of a run"):
        rw.read(file("1 Q0 x 0 2.0 r\n1 Q0 y\n", "cut.run"))


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (rw.Rankings.from_orders([[{"a", "b"}]]), "out.soc", "cannot hold ties"),
        (
            rw.Rankings.from_orders([["a", "b"], ["a"]], unranked="unknown"),
            "out.toc",
            "cannot leave items out",
        ),
        (rw.Rankings.from_orders([["a", "b"]], weights=[0.5]), "out.soc", "whole numbers"),
        (rw.Rankings.from_orders([[1, "1"]]), "out.csv", "appears twice"),
        (rw.Pairwise([[0]]), "out.soc", "needs the ballots"),
        (rw.Pairwise([[0]]), "out.xlsx", "not written"),
        ({"1": ["a b"]}, "out.run", "holds a space"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(file, data, name, message):
    with pytest.raises(ValueError, match=message):
        rw.write(data, path := file("old", name))
    assert path.read_text() == "old"


def test_a_file_is_replaced_whole_or_not_at_all(file):
    path = file("old")
    with pytest.raises(KeyboardInterrupt), rw.io.whole_file(path) as stream:
        stream.write("half")
        raise KeyboardInterrupt
    assert (os.listdir(path.parent), path.read_text()) == ([path.name], "old")
    with pytest.raises(FileNotFoundError, match=r"absent.new\.csv"):
        rw.io.write_text(path.parent / "absent" / "new.csv", "text")


@pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")
def test_links_and_permissions_survive(file):
    (path := file("old")).chmod(0o600)
    (link := path.with_name("link.csv")).symlink_to(path)
    rw.io.write_text(link, "new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (True, "new", 0o600)
