"""Stage 1: the formats, a file each. A new one is a file here that lists its `base.Format` as ``FORMATS``."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from rankwise._errors import Cure, InputError
from rankwise.io.formats.base import Format
from rankwise.io.sources import Source

OPENING = 1 << 13
"""Characters that a format sees of a text's start."""


@cache
def known() -> list[Format]:
    modules = (import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__))
    return [form for module in modules for form in getattr(module, "FORMATS", ())]


@cache
def by_ending() -> dict[str, Format]:
    return {ending: form for form in known() for ending in form.endings}


@cache
def by_name() -> dict[str, Format]:
    """The formats that ``layout=`` can name, since they have no other layout than their own."""
    return {form.name: form for form in known() if form.votes}


def recognise(source: Source, layout: str | None) -> Format:
    """The format by its first bytes, the layout asked for, its ending or its first lines; else CSV."""
    asked = by_name().get(layout or "")
    for form in known():
        if source.head.startswith(form.signatures):
            if asked:
                raise InputError(f"{layout} is a layout of text files, and this is none", Cure(layout=None))
            return form
    named = by_ending().get(source.ending)
    # Programs save text under a workbook's ending, and the signature would have shown a real one.
    named = None if named and named.signatures and named.tables else named
    if asked or (named and source.ending not in ("csv", "tsv") and not (layout and named.votes)):
        return asked or named  # type: ignore[return-value]
    opening = source.opening[:OPENING]
    for form in known():
        if (
            form.opening
            and (form.even_as_csv or not named)
            and not (layout and form.votes)
            and form.opening(opening)
        ):
            return form
    return by_ending()["tsv" if source.ending == "tsv" else "csv"]
