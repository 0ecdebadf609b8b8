"""Imports run one way, heavy libraries load late, and a missing one is named with its cure."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import pytest

import rankwise as rw

# A layer imports only from those before it. docs/architecture.md describes them.
LAYERS = [
    *("_core", "_types", "_lazy", "_errors", "_options", "_display", "_job"),
    *(
        "data",
        "_results",
        "_files",
        "constraints",
        "datasets",
        "distances",
        "embeddings",
        "consensus",
        "buckets",
        "models",
        "rules",
        "stats",
        "standings",
    ),
    *("io", "learn", "plot", "report"),
    *("__init__", "cli", "__main__"),
]
PACKAGE = Path(rw.__file__).parent
FILES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imports_of(module):
    """The package's modules that this one imports, in functions and for type checking too."""
    names = set()
    for node in ast.walk(ast.parse(FILES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                names.add(inner if inner in FILES else node.module)
    return {name for name in names if name.partition(".")[0] == "rankwise"}


def height(module):
    return LAYERS.index(f"{module}.__init__".split(".")[1])


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_no_layer_imports_a_higher_one():
    edges = [(module, other) for module in FILES for other in imports_of(module)]
    assert ("rankwise.consensus.kemeny", "rankwise.data.inputs") in edges
    assert [(module, other) for module, other in edges if height(other) > height(module)] == []


def test_no_modules_import_each_other():
    order = list(graphlib.TopologicalSorter({module: imports_of(module) for module in FILES}).static_order())
    assert order.index("rankwise.data.pairwise") < order.index("rankwise.consensus.kemeny")


def test_importing_the_package_loads_only_numpy():
    done = python(
        "import sys, numpy; before = set(sys.modules); import rankwise;"
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert set(done.stdout.split()) - {"numpy"} == {"rankwise"}


@pytest.mark.parametrize(
    ("missing", "use", "cure"),
    [
        ("sklearn", "rw.learn", "rankwise[learn]"),
        ("matplotlib", "rw.plot.dimension_distortion(rw.buckets.frontier(votes))", "rankwise[plot]"),
        ("pandas", "rw.kemeny(votes).to_pandas()", "pip install pandas"),
        ("polars", "rw.kemeny(votes).to_polars()", "pip install polars"),
    ],
)
def test_a_missing_library_is_named_with_its_cure(missing, use, cure):
    done = python(
        f"import sys; sys.modules[{missing!r}] = None;"
        f"import rankwise as rw; votes = rw.datasets.political_goals(); {use}"
    )
    error = done.stderr.splitlines()[-1]
    assert error.startswith(f"ModuleNotFoundError: this feature needs {missing}")
    assert cure in error


def test_only_the_data_types_touch_their_own_private_members():
    private = {"_ballots", "_counts", "_battles", "_voters", "_counted", "_independent"}
    reaching = {
        (module, node.attr)
        for module, path in FILES.items()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute)
        and node.attr in private
        and getattr(node.value, "id", "") not in ("self", "model")
    }
    assert {module for module, _ in reaching} == {"rankwise.data.pairwise", "rankwise.data.rankings"}
