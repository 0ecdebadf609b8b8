import json
import shlex
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import rankwise as rw
from rankwise.cli.main import run

FILES = {
    "votes.csv": "ballot\n" + "tea > coffee > milk\n" * 3 + "coffee > milk > tea\n" * 2,
    "tied.csv": "ballot\na > b > c > d\na > c > b > d\n",
    "partial.csv": "ballot\na > b\nc\nc > a\n",
    "scores.csv": "model,maths,code,latency\nsmall,61%,N/A,10\nmedium,70%,55%,30\nlarge,85.2%,70%,20\n",
    "towns.csv": "town,tea,coffee\nOslo,2,1\nYork,1,2\nYork,1,2\n",
    "battles.csv": "winner,loser\na,b\na,b\nb,a\nb,c\na,c\n",
    "runs/one.run": "7 Q0 d1 1 9 one\n7 Q0 d2 2 8 one\n8 Q0 d2 1 5 one\n8 Q0 d3 2 4 one\n",
    "runs/two.run": "7 Q0 d1 1 3 two\n7 Q0 d2 2 2 two\n8 Q0 d2 1 5 two\n8 Q0 d3 2 1 two\n",
}


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Every test runs in a new folder of small files."""
    (tmp_path / "runs").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def hard():
    """A file that no search proves within a test's patience."""
    ranks = np.random.default_rng(0).random((25, 150))
    rw.write(rw.Rankings.from_ranks(ranks, items=[f"i{i}" for i in range(150)]), "hard.soc")
    return Path("hard.soc")


@pytest.fixture
def command(capsys):
    """Runs a command line in this process."""

    def call(line, *more):
        status = run([*shlex.split(line), *map(str, more)])
        return Done(status, *capsys.readouterr())

    return call
