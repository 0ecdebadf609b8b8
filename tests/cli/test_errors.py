import dataclasses
import os
import pickle
from pathlib import Path

import pytest

from rankwise._errors import Cure, InputError
from rankwise.cli.flags import as_flag, flag
from rankwise.cli.main import app
from rankwise.io.options import Options

COMMANDS = app.commands


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_takes_every_option_of_read(name):
    options = {spelling: parameter for parameter in COMMANDS[name].params for spelling in parameter.opts}
    # Only a Dask array takes items, and no file is one.
    keywords = {field.name for field in dataclasses.fields(Options)} - {"source", "items"}
    assert set(map(flag, keywords)) <= set(options)


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_help_has_examples(command, name):
    done = command(f"{name} --help")
    assert done.status == 0
    assert f"  rankwise {name}" in done.out
    assert not name or "standard input" in " ".join(done.out.split("Arguments:")[1].split())


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("consensus", 2, "give a FILE"),
        ("consensu votes.csv", 2, "consensus"),
        ("consensus votes.csv --layout rank", 2, "'ranks'"),
        ("consensus votes.csv --json --csv", 2, "only one"),
        ("consensus votes.csv --example", 2, "takes no FILE"),
        ("consensus --example --unranked last", 2, "takes no --unranked"),
        ("consensus votes.csv --method borda --certify x", 2, "--certify does not apply"),
        ("consensus votes.csv --k 2", 2, "--k does not apply"),
        ("consensus votes.csv -o out.xlsx", 2, "no .xlsx"),
        ("consensus votes.csv -o out.run", 2, "TREC topic"),
        ("tiers votes.csv --buckets 2 --shape 1,2", 2, "give one"),
        ("tiers votes.csv --shape 1,x", 2, "--shape takes numbers"),
        ("convert runs/one.run runs/two.run", 2, "not ballots"),
        ("verify votes.csv", 2, "CERTIFICATE"),
        ("consensus missing.csv", 1, "missing.csv: No such file"),
        ("consensus 'new\nline\x1b.csv'", 1, r"new\nline\x1b.csv"),
        ("consensus partial.csv", 1, "--unranked last"),
        ("consensus scores.csv", 1, "--higher-is-better or --lower-is-better"),
        ("consensus scores.csv --lower-is-better-for latency", 1, "pass --higher-is-better"),
        ("consensus votes.csv --columns nope", 1, "--columns asks for"),
        ("consensus votes.csv --time-limit nan", 1, "--time-limit must"),
        ("consensus votes.csv --n-jobs 0", 1, "--n-jobs must"),
        ("consensus votes.csv --random-state -1", 1, "--random-state must"),
        ("consensus votes.csv --radius 1", 1, "--radius needs --center"),
        ("consensus votes.csv --center tea,mlik", 1, "'mlik'"),
        ("consensus votes.csv --center nothing", 1, "--center takes"),
        ("consensus votes.csv --method best", 1, "--method must be one of"),
        ("consensus battles.csv --method plurality", 1, "needs the ballots"),
        ("consensus votes.csv -o nowhere/out.csv", 1, "folder does not exist"),
        ("consensus votes.csv -o runs", 1, "names no file"),
        ("consensus votes.csv -o a.json --certify ./a.json", 1, "two outputs"),
        ("consensus runs --group 9", 1, 'give one of "7", "8"'),
        ("tiers votes.csv --buckets 4", 1, "--buckets must be at most 3"),
        ("report runs", 1, "choose with --group"),
        ("report votes.csv --confidence 95", 1, "--confidence must"),
        ("convert battles.csv out.soc", 1, "--to matrix"),
    ],
)
def test_an_error_is_one_line_and_writes_nothing(command, folder, line, status, words):
    before = set(folder.rglob("*"))
    done = command(line)
    errors = [text for text in done.err.splitlines() if not text.startswith(("read ", "  "))]
    assert (done.status, len(errors)) == (status, 1)
    assert errors[0].startswith("error: ")
    assert words in errors[0]
    assert set(folder.rglob("*")) == before


@pytest.mark.parametrize(
    ("options", "spelled"),
    [
        ({"weight": "n votes", "pairwise": True}, "--weight 'n votes' --pairwise"),
        ({"header_rows": 0, "ignore": ["a", 3]}, "--header-rows 0 --ignore a --ignore 3"),
        ({"header_rows": 1, "sheet": None}, "--header-rows 1 no --sheet"),
        ({"gap_marks": ["NC", "a,b"]}, """--gap-marks 'NC,"a,b"'"""),
        ({"higher_is_better": {"*": True, "x y": False}}, "--higher-is-better --lower-is-better-for 'x y'"),
    ],
)
def test_options_become_flags_and_other_text_does_not(options, spelled):
    error = InputError("k=3.csv has weight= in a name", Cure(**options))
    assert error.text(as_flag) == f"k=3.csv has weight= in a name; pass {spelled}"
    assert pickle.loads(pickle.dumps(error)).cures == [options]


def test_a_type_error_of_our_own_is_not_blamed_on_the_input(command, monkeypatch):
    monkeypatch.setattr("rankwise.cli.reading.load", len)
    with pytest.raises(TypeError):
        command("consensus votes.csv --unranked last")


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize(
    "line",
    [
        *(f"{name} votes.csv -o" for name in ("consensus", "compare", "tiers", "report", "convert")),
        "consensus votes.csv --certify",
        "convert votes.csv",
        "consensus . -o",
        "consensus tied.csv --center votes.csv -o",
    ],
)
def test_no_input_is_overwritten(command, line, link):
    before = Path("votes.csv").read_bytes()
    if link:
        link("votes.csv", "other.csv")
    done = command(line, "other.csv" if link else "runs/../votes.csv")
    assert done.status == 1
    assert "is an input" in done.err
    assert Path("votes.csv").read_bytes() == before
