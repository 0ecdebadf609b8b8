"""Input past a limit is refused before memory is taken for it."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_input_past_each_limit_is_refused_under_a_memory_cap():
    script = Path(__file__).with_name("oversized.py")
    printed = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=300)
    assert printed.returncode == 0, printed.stderr
    outcomes = [json.loads(line) for line in printed.stdout.splitlines()]
    assert len(outcomes) > 60
    names_a_limit = re.compile(r"limit|at most|too large|past|over |1 to ")
    assert [row for row in outcomes if row[1] != "refused" or not names_a_limit.search(row[2])] == []
