"""Names that a package imports on first use."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def lazy_names(
    namespace: dict[str, Any], homes: Mapping[str, str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A package's ``__getattr__`` and ``__dir__``, given the module that defines, or is, each name."""
    package = namespace["__name__"]

    def load(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module(homes[name])
        namespace[name] = module if homes[name] == f"{package}.{name}" else getattr(module, name)
        return namespace[name]

    return load, lambda: sorted({*namespace, *homes})
