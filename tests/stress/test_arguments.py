"""Every argument of every public function, given what it does not expect."""

import dataclasses
import inspect

import numpy as np
import pytest

import rankwise as rw
from stress.answers import COMPARABLE, answer, fault
from stress.calls import CALLS, parameters, public, run

NOT_CALLED = {
    "Rankings": "built by its from_ methods",
    "Certificate": "built by from_json",
    "learn.Ranker": "abstract",
    "io.whole_file": "what io.write_text does",
    "rules.aggregate": "aggregate",
    "rules.compare": "compare",
    "io.read": "read",
    "io.write": "write",
}
ODD = {
    "an object": object(),
    "NaN": np.nan,
    "a complex number": 1j,
    "None": None,
    "text": "text",
    "an empty list": [],
    "no rows": np.empty((0, 4)),
    "no columns": np.empty((24, 0)),
    "ragged rows": [[1, 2], [1]],
    "a cube": np.ones((2, 2, 2)),
    "a dict": {"a": 1},
    "infinity": np.inf,
    "minus one": -1,
    "zero": 0,
    "the least float": 5e-324,
    "a trillion": 10**12,
    "past 64 bits": 10**30,
}
NEVER_VALID = {"an object", "NaN", "a complex number", "complex cells", "text cells", "an infinite cell"}
LABELS = {"graph", "winners", "losers", "orders", "center", "order"}
"""Arguments whose cells may name items, as any hashable value can."""


def exported(module, prefix=""):
    for name in module.__all__:
        if inspect.ismodule(value := getattr(module, name)):
            yield from exported(value, f"{name}.")
        elif inspect.isfunction(value) or (inspect.isclass(value) and not is_result(value)):
            yield prefix + name


def is_result(kind):
    built_by_users = kind.__module__.startswith(("rankwise.models", "rankwise.buckets.order"))
    return not built_by_users and (dataclasses.is_dataclass(kind) or issubclass(kind, tuple | BaseException))


def test_the_table_has_every_public_name():
    names = {*exported(rw), *exported(rw.learn, "learn."), *exported(rw.plot, "plot.")}
    assert len(names) > 90
    assert names - set(CALLS) - set(NOT_CALLED) == set()


def spoiled(array):
    """The array with cells that it should not have."""
    cells = {"complex cells": array + 1j, "text cells": np.full(array.shape, "x")}
    for what, value in {"an infinite cell": np.inf, "a NaN cell": np.nan}.items():
        cells[what] = array.astype(float)
        cells[what].flat[min(1, array.size - 1)] = value
    return cells


@pytest.mark.filterwarnings("ignore:Mind that for 0 < p < 1")
@pytest.mark.parametrize("name", [name for name in CALLS if ":" not in name])
def test_odd_arguments_get_an_answer_or_a_clear_refusal(name, inputs):
    valid, faults = CALLS[name](inputs), []
    run(name, valid)
    for key in dict.fromkeys([*parameters(name), *valid.keys() - {"self"}]):
        values = ODD | (spoiled(valid[key]) if isinstance(valid.get(key), np.ndarray) else {})
        for what, value in values.items():
            if value is None and key not in valid:
                continue
            must_refuse = what in NEVER_VALID and not (key in LABELS and "cell" in what)
            if found := fault(name, valid | {key: value}, must_refuse):
                faults.append(f"{key} = {what}: {found}")
    assert not faults, "\n".join(faults)


def read_only(array):
    array = array.copy()
    array.setflags(write=False)
    return array


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


FORMS = {
    "read-only": read_only,
    "strided": lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    "reversed": lambda array: array[::-1].copy()[::-1],
    "column-major": np.asfortranarray,
    "byte-swapped": lambda array: array.astype(array.dtype.newbyteorder()),
    "unaligned": unaligned,
    "narrow": lambda array: array.astype(np.uint8) if array.dtype.kind == "i" else array.copy(),
    "a list": np.ndarray.tolist,
}


@pytest.mark.parametrize("name", COMPARABLE)
def test_how_an_array_is_stored_changes_nothing(name, inputs):
    valid = CALLS[name](inputs)
    arrays = {key: value.copy() for key, value in valid.items() if isinstance(value, np.ndarray)}
    expected = answer(name, valid)
    assert all(np.array_equal(valid[key], before) for key, before in arrays.items())
    for form, store in FORMS.items() if arrays else ():
        assert answer(name, valid | {key: store(array) for key, array in arrays.items()}) == expected, form


def test_every_function_refuses_a_misspelt_option(inputs):
    for name, arguments in CALLS.items():
        with pytest.raises(TypeError, match="n_job"):
            public(name)(**{} if isinstance(public(name), type) else arguments(inputs), n_job=1)
