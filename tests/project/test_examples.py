"""The manual's examples run, page by page, in an empty folder.

A ``python`` block is run, and so is each ``$`` line of a ``console`` block. An ``sh`` block is not. Output
that the page shows, under a command or in a ``text`` block right after Python, must be what is printed;
``...`` stands for any text.
"""

import doctest
import inspect
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import rankwise as rw

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```(?:\s*^```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
END = "\x1e"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def steps_of(page):
    """Each block or command as Python, with the page's line numbers, and the output that is shown."""
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        if block[1] == "python":
            source = "\n" * text.count("\n", 0, block.start(2)) + block[2]
            yield f"exec(compile({source!r}, {str(page)!r}, 'exec'))", block[3]
        else:
            for command, shown in COMMAND.findall(block[2]):
                shell = ["bash", "-eo", "pipefail", "-c", f"exec 2>&1; {command}"]
                yield f"__import__('subprocess').run({shell!r}, check=True)", shown


def script_of(page):
    return "".join(f"{step}\nprint(end={END!r}, flush=True)\n" for step, _ in steps_of(page))


def misprints(page, printed):
    pairs = zip((shown for _, shown in steps_of(page)), printed.split(END), strict=False)
    matches = doctest.OutputChecker().check_output
    return [real for shown, real in pairs if shown and not matches(shown, real, doctest.ELLIPSIS)]


def run(page, folder):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return subprocess.run(
        [sys.executable, "-c", script_of(page)],
        cwd=folder,
        env={**os.environ, "PATH": path, "MPLBACKEND": "agg", "PYTHONUTF8": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )


pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the examples are written for a POSIX shell")


@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page)], ids=lambda page: page.name)
def test_every_example_runs(page, tmp_path):
    done = run(page, tmp_path)
    assert done.returncode == 0, done.stderr + done.stdout.rpartition(END)[2]
    assert not (wrong := misprints(page, done.stdout)), "\n".join(wrong)


@pytest.mark.parametrize(
    "text", ["```python\nprint(1)\n```\n\n```text\n2\n```\n", "```console\n$ echo 1\n2\n```\n"]
)
def test_wrong_output_is_found(text, tmp_path):
    (page := tmp_path / "page.md").write_text(text)
    assert misprints(page, run(page, tmp_path).stdout) == ["1\n"]


def test_every_exported_name_is_in_the_manual():
    manual = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    packages = [rw, rw.learn, rw.plot, *filter(inspect.ismodule, (getattr(rw, name) for name in rw.__all__))]
    names = {name for package in packages for name in package.__all__} - {"__version__"}
    assert {name for name in names if not re.search(rf"\b{name}\b", manual)} == set()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("```python\nx = 0\n```\n\n```python\n1 / x\n```\n", 'page.md", line 6'),
        ("```console\n$ true\nsome output\n$ (exit 7) | cat\n```\n", "exit status 7"),
    ],
)
def test_a_broken_example_fails(text, complaint, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(text)
    done = run(page, tmp_path)
    assert done.returncode != 0
    assert complaint in done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
