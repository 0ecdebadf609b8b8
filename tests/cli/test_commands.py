import json
from pathlib import Path

import pytest
from preflibtools.instances import OrdinalInstance

import rankwise as rw


def test_compare(command):
    found = command("compare votes.csv --methods borda,copeland --json").json
    rows = {row["method"]: (row["order"], row["excess"], row["distance"]) for row in found["rules"]}
    assert rows == {"borda": (["coffee", "tea", "milk"], 1, 1), "copeland": (["tea", "coffee", "milk"], 0, 0)}
    assert found["consensus"]["cost"] == 4
    assert "k_min" in command("compare votes.csv").out
    assert "plurality" in command("compare battles.csv --json").json["skipped"]


def test_compare_writes_whole_orders(command):
    assert command("compare --example --methods borda --csv").out.count("generated-") == 100


@pytest.mark.parametrize(
    ("flags", "buckets"),
    [
        ("", [["a"], ["b", "c"], ["d"]]),
        ("--shape 1,3", [["a"], ["b", "c", "d"]]),
        ("--buckets 3", [["a"], ["b", "c"], ["d"]]),
        ("--max-dimension 1e3", [["a"], ["b", "c"], ["d"]]),
        ("--tie-cost 0.25", [["a"], ["b", "c"], ["d"]]),
    ],
)
def test_tiers(command, flags, buckets):
    done = command(f"tiers tied.csv --json {flags}")
    assert (done.status, done.json["distortion"]) == (0, 0)
    assert list(map(sorted, done.json["buckets"])) == buckets
    assert done.json["optimal"] == ("max-dimension" not in flags)


@pytest.mark.parametrize("flags", ["--tolerance 0.5", "--max-dimension 0"])
def test_merging_stops_where_told(command, flags):
    found = command(f"tiers tied.csv --json {flags}").json
    assert (found["shape"], found["distortion"]) == ([1, 1, 1, 1], 0.5)


@pytest.mark.parametrize(
    "line", ["compare --methods borda", "tiers --buckets 9", "tiers --tolerance 1", "report"]
)
def test_every_search_says_when_it_is_not_proved(command, hard, line):
    done = command(f"{line} hard.soc --time-limit 0.05")
    assert done.status == 3
    assert "not proved" in done.out + done.err


def test_verify(command):
    assert "certificate written" in command("consensus votes.csv --certify proof.json").out
    done = command("verify votes.csv proof.json")
    assert done.status == 0
    assert "costs 4" in done.out
    assert command("verify votes.csv proof.json --json").json["cost"] == 4
    Path("votes.csv").write_text(Path("votes.csv").read_text() + "milk > tea > coffee\n")
    done = command("verify votes.csv proof.json --json")
    assert (done.status, done.json["verified"]) == (4, False)


def test_verify_the_example(command):
    cost = command("consensus --example --json --certify proof.json --ties-time-limit 0").json["cost"]
    assert command("verify --example proof.json --json").json["cost"] == cost


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\x00", b"[]", b'{"order": 1}', b"[" * 100_000], ids=len)
def test_a_malformed_certificate_is_rejected(command, content):
    Path("proof.json").write_bytes(content)
    done = command("verify votes.csv proof.json")
    assert (done.status, done.err.count("\n")) == (4, 1)
    assert done.err.startswith("rejected: ")


def test_preflibtools_reads_what_convert_writes(command):
    assert command("convert votes.csv votes.soc").status == 0
    instance = OrdinalInstance("votes.soc")
    names = instance.alternatives_name
    counts = {tuple(names[item] for (item,) in order): n for order, n in instance.multiplicity.items()}
    assert counts == {("tea", "coffee", "milk"): 3, ("coffee", "milk", "tea"): 2}


@pytest.mark.parametrize("flags", ["out.csv", "-o out.csv --to orders", "out.csv --to matrix"])
def test_convert_keeps_the_counts(command, flags):
    assert command(f"convert partial.csv {flags} --unranked unknown").status == 0
    read = [
        rw.read(name, unranked=None if "matrix" in flags and name == "out.csv" else "unknown")
        for name in ("partial.csv", "out.csv")
    ]
    assert read[0].pairwise() == read[1].pairwise()


def test_convert_to_standard_output(command):
    done = command("convert partial.csv --unranked last")
    assert done.out == "a,b,c\n1,2,\n,,1\n2,,1\n"
    assert "read it with --unranked last" in done.err
    assert command("convert --example example.soc").status == 0
    assert rw.read("example.soc").n_items == 100


def test_report(command):
    done = command("report battles.csv --title Battles --n-resamples 50")
    assert done[:2] == (0, "")
    assert "wrote report.html" in done.err
    page = Path("report.html").read_text()
    assert "<h1>Battles</h1>" in page
    assert "This order is an estimate" in page
    assert "the rule Borda" in command("report battles.csv --method borda --n-resamples 20 -o -").out
    assert command("report battles.csv --title Battles --n-resamples 50 -o -").out == page


NAMES = ["<script>", "=1+1", "$x$", "[red]", "\x1b[31mred\x9b", "東京"]


@pytest.mark.parametrize("line", ["consensus", "compare --methods borda", "tiers"])
def test_names_stay_text(command, line):
    rw.write(rw.Rankings.from_orders([NAMES]), "names.soc")
    table, sheet, found = (command(f"{line} names.soc {flag}").out for flag in ("", "--csv", "--json"))
    assert all(name in table for name in NAMES[:4])
    assert not {"\x1b", "\x9b"} & set(table + sheet + found)
    assert ",=" not in sheet
    assert all(json.dumps(name) in found for name in NAMES)


def test_markdown_and_latex_hold_escaped_tables(command, folder):
    (folder / "odd.csv").write_text("a|b,50%_x & y\n1,2\n")
    for ending in "md", "tex":
        assert command(f"consensus odd.csv --method kemeny -o out.{ending}").status == 0
    assert (
        folder / "out.md"
    ).read_text() == "| rank | item |\n| ---: | --- |\n| 1 | a\\|b |\n| 2 | 50%\\_x \\& y |\n"
    assert (folder / "out.tex").read_text().split("\\hline\n")[1:] == [
        "rank & item \\\\\n",
        "1 & a\\textbar{}b \\\\\n2 & 50\\%\\_x \\& y \\\\\n",
        "\\end{tabular}\n",
    ]


def test_convert_prints_no_control_code_and_writes_names_exactly(command, folder):
    (folder / "odd.csv").write_text("a,\x1b[31mb\n1,2\n")
    assert command("convert odd.csv").out == "a,\\x1b[31mb\n1,2\n"
    assert command("convert odd.csv same.csv").status == 0
    assert (folder / "same.csv").read_text() == "a,\x1b[31mb\n1,2\n"


def test_weights_by_name(command):
    line = "consensus scores.csv --method kemeny --json --higher-is-better --lower-is-better-for latency"
    assert command(line, "--weight-for", "lat*=5").json["order"][0] == "small"
    assert command(line, "--weight-for", "latency").status == 2
