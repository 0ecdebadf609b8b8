import matplotlib
import matplotlib.pyplot as plt
import pytest

from stress.inputs import Inputs


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    return Inputs(24, 4, tmp_path_factory.mktemp("stress"))


@pytest.fixture(autouse=True)
def leave_nothing_behind(tmp_path, monkeypatch):
    """A stray word may be taken for a path, and a plot opens a figure."""
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    with matplotlib.rc_context({"figure.max_open_warning": 0}):
        yield
    plt.close("all")
