"""The library's options, spelled as flags."""

import shlex
from collections.abc import Mapping

from rankwise._errors import Option

_FLAGS = {"n_buckets": "--buckets", "weights": "--weight-for"}
_DIRECTIONS = {True: "--higher-is-better", False: "--lower-is-better"}


def flag(keyword: str) -> str:
    return _FLAGS.get(keyword, f"--{keyword.replace('_', '-')}")


def _listed(mark: str) -> str:
    return '"' + mark.replace('"', '""') + '"' if "," in mark or '"' in mark else mark


def as_flag(option: Option) -> str:
    """An option as it is typed on the command line."""
    name, value = flag(option.name), option.value
    if value is None:
        return f"no {name}"
    if option.name == "higher_is_better" and value is not ...:
        named = value if isinstance(value, Mapping) else {}
        if not named:
            return _DIRECTIONS[value]
        return " ".join(
            _DIRECTIONS[way] + ("" if voter == "*" and len(named) > 1 else f"-for {shlex.quote(str(voter))}")
            for voter, way in named.items()
        )
    if value is ... or value is True:
        return name
    if option.name.endswith("_marks"):
        value = ",".join(map(_listed, value))
    return " ".join(
        f"{name} {shlex.quote(str(one))}" for one in (value if isinstance(value, list) else [value])
    )
