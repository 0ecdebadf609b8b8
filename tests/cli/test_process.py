"""What only a real process shows: pipes, signals, encodings and imports."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import rankwise as rw

COMMAND = [sys.executable, "-m", "rankwise"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


def start(line, **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *line.split()], **streams | options)


def test_standard_input_is_read_and_never_overwritten():
    before = Path("votes.csv").read_bytes()
    assert json.loads(start("consensus - --json", stdin=subprocess.PIPE).communicate(before)[0])["cost"] == 4
    with open("votes.csv") as stream:
        assert b"is an input" in start("convert - votes.csv", stdin=stream).communicate()[1]
    assert Path("votes.csv").read_bytes() == before


def test_a_terminal_that_lacks_a_letter():
    rw.write(rw.Rankings.from_orders([["東京", "Oslo"]]), "towns.soc")
    narrow = {**os.environ, "PYTHONIOENCODING": "ascii"}
    assert rb"\u6771\u4eac" in start("consensus towns.soc", env=narrow).communicate()[0]
    assert "東京".encode() in start("consensus towns.soc --csv", env=narrow).communicate()[0]


@posix
def test_a_closed_pipe_ends_in_silence():
    reader, writer = os.pipe()
    os.close(reader)
    process = start("consensus votes.csv", stdout=writer)
    os.close(writer)
    assert process.communicate()[1] == b""
    assert process.returncode == -signal.SIGPIPE


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_one_line():
    with open("/dev/full", "w") as full:
        process = start("consensus votes.csv", stdout=full)
        assert process.communicate()[1] == b"error: No space left on device\n"
    assert process.returncode == 1


@posix
@pytest.mark.parametrize("name", ["consensus", "report"])
def test_ctrl_c_prints_the_best_order_so_far(hard, name):
    process = start(
        f"{name} hard.soc --progress --n-jobs 1 --time-limit 100",
        env={**os.environ, "TTY_COMPATIBLE": "1", "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    progress = b""
    while b"lower bound" not in progress and (part := os.read(process.stderr.fileno(), 4096)):
        progress += part
    process.send_signal(signal.SIGINT)
    out, err = process.communicate()
    assert process.returncode == 130
    assert out.count(b"  i") - out.count(b"  items:") == 151
    assert b"%: not proved (interrupted)" in out
    assert b"Traceback" not in err
    assert not Path("report.html").exists()


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_other_signals_write_the_best_order_so_far(hard, name):
    number, before = getattr(signal, name), set(os.listdir())
    process = start(
        "consensus hard.soc --progress --n-jobs 1 -o best.json",
        env={**os.environ, "TTY_COMPATIBLE": "1", "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    progress = b""
    while b"lower bound" not in progress and (part := os.read(process.stderr.fileno(), 4096)):
        progress += part
    process.send_signal(number)
    process.communicate()
    found = json.loads(Path("best.json").read_text())
    assert (process.returncode, found["status"], len(found["order"])) == (130, "interrupted", 150)
    assert set(os.listdir()) - before == {"best.json"}


def test_a_preflib_file_loads_no_heavy_library():
    rw.write(rw.read("votes.csv"), "votes.soc")
    script = "import sys, rankwise.cli.main as cli; cli.run(['consensus', 'votes.soc']); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "proved optimal" in words
    assert not {"scipy", "pyarrow", "jinja2", "joblib", "narwhals", "rich.console"} & set(words.split())
