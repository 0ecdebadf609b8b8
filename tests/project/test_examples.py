"""The manual's examples run, page by page, in an empty folder.

A ``python`` block is run, and so is each ``$`` line of a ``console`` block. An ``sh`` block is not.
"""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)", re.MULTILINE)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def script_of(page):
    """One program that runs the page's blocks in order, with the page's line numbers in its tracebacks."""
    text = page.read_text(encoding="utf-8")
    steps = []
    for block in BLOCK.finditer(text):
        if block[1] == "python":
            source = "\n" * text.count("\n", 0, block.start(2)) + block[2]
            steps.append(f"exec(compile({source!r}, {str(page)!r}, 'exec'))")
        else:
            for command in COMMAND.findall(block[2]):
                shell = ["bash", "-eo", "pipefail", "-c", command]
                steps.append(f"__import__('subprocess').run({shell!r}, check=True)")
    return "\n".join(steps)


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
    assert done.returncode == 0, done.stderr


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
