import csv
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from preflibtools.instances import OrdinalInstance

import rankwise as rw

TOI = """# DATA TYPE: toi
# NUMBER ALTERNATIVES: 3
# NUMBER VOTERS: 5
# NUMBER UNIQUE ORDERS: 2
# ALTERNATIVE NAME 1: a: one
# ALTERNATIVE NAME 2: 007
# ALTERNATIVE NAME 3: 7
3: 2, {1,3}
2: 3
"""
LEGACY = "3\n0,a: one \n1,007\n2,7\n5,5,2\n3,1,{0,2}\n2,2\n"


def ballots(votes):
    """The ballots by position, whatever their order in the file."""
    counts = Counter()
    for ranks, weight in zip(np.nan_to_num(votes.ranks), votes.weights, strict=True):
        counts[tuple(ranks)] += weight
    return counts


@pytest.mark.parametrize("text", [TOI, LEGACY, "\ufeff" + TOI.replace("\n", "\r\n"), TOI.replace("\n", "\r")])
@pytest.mark.parametrize("name", ["votes.toi", "votes"])
def test_both_layouts_keep_names_ties_and_counts(file, text, name):
    expected = rw.Rankings.from_orders(
        [["007", {"a: one", "7"}], ["7"]], items=["a: one", "007", "7"], weights=[3, 2], unranked="last"
    )
    assert rw.read(file(text, name), unranked="last") == expected


def test_incomplete_ballots_need_their_meaning(file):
    with pytest.raises(ValueError, match=r'unranked="last".*unranked="unknown"'):
        rw.read(file(TOI, "votes.toi"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2: 3\n", "2: 3,3\n", "line 9 lists item 3 twice"),
        ("2: 3\n", "2: 4\n", 'line 9 lists item "4"'),
        ("2: 3\n", f"2: {2**64 + 1}\n", "line 9 lists item"),
        ("2: 3\n", "-2: 3\n", "line 9 .* whole count"),
        ("2: 3\n", "nan: 3\n", "line 9 .* whole count"),
        ("2: 3\n", f"{2**63}: 3\n", r"line 9 takes the voters past 2\*\*53"),
        ("2: 3\n", "2: {3\n", "line 9 opens a tie"),
        ("2: 3\n", "2: 3 1\n", "line 9 has a stray"),
        ("2: 3\n", "2: 3,é\n", "line 9 has a stray"),
        ("2: 3\n", "", "line 3 declares 5 voters, but the file holds 3"),
        ("ORDERS: 2", "ORDERS: 3", "line 4 declares 3 orders"),
        ("ALTERNATIVES: 3", "ALTERNATIVES: 4", "line 2 declares 4 items, but the header names 3"),
        ("ALTERNATIVES: 3", "ALTERNATIVES: 1000000000", "line 2 .* past the limit"),
        ("NAME 3", "NAME 2", "line 7 names item 2 again"),
        ("toi", "soi", "line 8 has a tie"),
        ("toi", "toc", "line 9 leaves an item out"),
        ("toi", "wmd", "line 1 declares the type"),
        (TOI, "# NUMBER ALTERNATIVES: 9000000\n1: 1\n", "header names 0"),
        (TOI, "# NUMBER ALTERNATIVES: 2\n", "no ballots"),
        (TOI, "1000000000\n1,a\n", "past the limit"),
        (TOI, "3\n1,a\n", "ends early"),
        (TOI, "", "empty"),
    ],
)
def test_a_fault_names_its_place(file, old, new, message):
    with pytest.raises(ValueError, match=f"votes.toi: .*{message}"):
        rw.read(file(TOI.replace(old, new), "votes.toi"), unranked="last")


def test_items_that_share_a_name_stay_apart(file):
    loaded = rw.io.load(file(TOI.replace("007", "7"), "votes.toi"), unranked="last")
    assert loaded.data.items == ("a: one", "7 (2)", "7 (3)")
    assert "2 items share a name" in str(loaded.account)


def test_an_option_for_tables_is_refused(file):
    with pytest.raises(ValueError, match="weight= does not apply"):
        rw.read(file(TOI, "votes.toi"), unranked="last", weight="n")


def test_lolib_ignores_its_diagonal_and_line_breaks(file):
    assert rw.read(file("2\n -9 3 1\n 7\n", "N-two")) == rw.Pairwise([[0, 3], [1, 0]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2\n0 1\n2\n", "only 3 numbers"),
        ("2\n0 1\n2 0\n5\n", "line 4 goes past"),
        ("2\n0 1\n-2 0\n", 'line 3 has "-2"'),
        ("1000000000\n0 1\n", "line 1 .* number of items"),
    ],
)
def test_lolib_faults(file, text, message):
    with pytest.raises(ValueError, match=message):
        rw.read(file(text, "N-bad"))


def test_preflib_needs_no_heavy_import(file):
    code = "import sys, rankwise as rw; rw.read(sys.argv[1], unranked='last'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, file(TOI, "votes.toi")], text=True).split()
    assert "rankwise.io" in loaded
    assert not {"chardet", "clevercsv", "pyarrow", "rich", "scipy", "rankwise.io.plan"} & set(loaded)


def test_every_public_instance_opens(data_dir):
    for folder in "preflib", "lolib":
        paths = [path for path in (data_dir / folder).iterdir() if path.suffix != ".csv"]
        sizes = {path.name: rw.read(path, unranked="unknown").n_items for path in paths}
        with open(data_dir / folder / "optima.csv") as table:
            known = {row["file"]: int(row["n_items"]) for row in csv.DictReader(table)}
        assert known and known.items() <= sizes.items()


def test_ballots_agree_with_preflibtools(data_dir):
    for path in sorted((data_dir / "preflib").glob("0*"))[::12]:
        votes, peer = rw.read(path, unranked="last"), OrdinalInstance(str(path))
        names = peer.alternatives_name
        orders = [[{names[item] for item in tie} for tie in order] for order in peer.orders]
        weights = [peer.multiplicity[order] for order in peer.orders]
        assert votes == rw.Rankings.from_orders(
            orders, items=list(names.values()), weights=weights, unranked="last"
        )


def test_each_legacy_file_equals_its_twin(data_dir):
    for path in (data_dir / "preflib-legacy").iterdir():
        old, new = (
            rw.read(data_dir / kind / path.name, unranked="last") for kind in ("preflib-legacy", "preflib")
        )
        if path.name == "00010-00000001.soi":
            # The number went to another data set: these are racing drivers, and those are skiers.
            assert (old.items[0], old.n_items, new.n_items) == ("Phil Hill", 54, 351)
            continue
        assert ballots(old) == ballots(new)
        # The current files lost whatever followed a comma in a name.
        assert tuple(name.split(",")[0] for name in old.items) == new.items
