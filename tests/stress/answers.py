"""What a call comes to: a result in a form that `==` compares, or a fault."""

import dataclasses
import re
import traceback
from collections.abc import Mapping

import numpy as np

import rankwise as rw
from stress.calls import CALLS, run

COMPARABLE = [name for name in CALLS if not name.startswith("plot.")]

UNCLEAR = re.compile(r"The truth value|unhashable|.{0,14}$")
"""Messages of NumPy and Python that name neither the argument nor the cure."""


def plain(result):
    """Nested lists, without the time that a search took. Reals keep ten digits."""
    if isinstance(result, rw.Rankings | rw.Pairwise):
        return result
    if isinstance(result, np.ndarray | np.generic):
        return plain(result.tolist())
    if isinstance(result, float):
        return f"{result:.10g}"
    if isinstance(result, Mapping):
        return [(key, plain(value)) for key, value in result.items()]
    if isinstance(result, list | tuple):
        return [plain(part) for part in result]
    if dataclasses.is_dataclass(result):
        names = [field.name for field in dataclasses.fields(result)]
        return [plain(getattr(result, name)) for name in names if name != "seconds" and name[0] != "_"]
    return plain(result.to_dict()) if hasattr(result, "to_dict") else repr(result)


def answer(name, arguments):
    return plain(run(name, arguments))


def all_answers(inputs):
    return {name: answer(name, CALLS[name](inputs)) for name in COMPARABLE}


def fault(name, arguments, must_refuse=False):
    """What is wrong, unless the call returns or is refused clearly."""
    try:
        run(name, arguments)
    except (ValueError, TypeError) as error:
        if UNCLEAR.match(str(error)):
            return f"unclear: {error}"
    except FileNotFoundError as error:
        return None if error.filename == "text" else repr(error)
    except Exception as error:
        return f"{error!r} at {traceback.extract_tb(error.__traceback__)[-1]}"
    else:
        return "accepted" if must_refuse else None
    return None
