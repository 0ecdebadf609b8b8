"""Choosing columns by name, pattern or position, and the way back: how an error's cure names some columns."""

import re
from collections.abc import Sequence

import numpy as np

from rankwise._errors import InputError, InputTypeError, Option
from rankwise.io.account import listing
from rankwise.io.options import Column, Selection
from rankwise.io.table.table import Header


def split_name(name: str) -> tuple[str, str]:
    """The question and the item of ``Question [item]``; any other name is an item with no question."""
    question, _, rest = name.partition(" [")
    return (question.strip(), rest[:-1].strip()) if question and rest[:-1] and rest[-1] == "]" else ("", name)


def matching(names: Sequence[str], text: str) -> list[int]:
    """The names that are this text, or else are it but for case, or else fit its wildcards * and ?."""
    if exact := [index for index, name in enumerate(names) if name == text]:
        return exact
    text = text.strip().casefold()
    forms = [(name.casefold(), *split_name(name.casefold())) for name in names]
    if found := [index for index, spellings in enumerate(forms) if text and text in spellings]:
        return found
    from fnmatch import fnmatchcase

    pattern = text.replace("[", "[[]")
    return [index for index, spellings in enumerate(forms) if fnmatchcase(spellings[0], pattern)]


def _find(header: Header, choice: object, option: str) -> list[int]:
    names = header.names
    if isinstance(choice, re.Pattern):
        found = [index for index, name in enumerate(names) if choice.search(name)]
    elif isinstance(choice, int | np.integer) and not isinstance(choice, bool):
        found = [int(choice) - 1] if 1 <= choice <= len(names) else []
    elif not isinstance(choice, str):
        raise InputTypeError(
            Option(option, bare=True), f" must give columns by name, pattern or position, not as {choice!r}"
        )
    elif not (found := matching(names, choice) or matching(header.aliases, choice)):
        stems = [alias.partition("_")[0] for alias in header.aliases]
        if span := re.fullmatch(r"\s*(\d{1,9})(?:\s*-\s*(\d{1,9}))?\s*", choice):
            first, last = int(span[1]), int(span[2] or span[1])
            found = list(range(first - 1, last)) if 1 <= first <= last <= len(names) else []
        elif not (found := matching(stems, choice)) and "," in choice:
            found = [index for part in choice.split(",") for index in _find(header, part, option)]
    if not found:
        raise InputError(
            Option(option),
            f" asks for {listing([getattr(choice, 'pattern', choice)])}, which is no column; give a "
            f"position from 1 to {len(names)}, a pattern with *, or one of {listing(filter(None, names))}",
        )
    return found


def as_choices(selection: Selection | None) -> list[Column]:
    """A selection as a list."""
    single = isinstance(selection, str) or not hasattr(selection, "__iter__")
    return [] if selection is None else [selection] if single else list(selection)  # type: ignore[arg-type, list-item]


def select(header: Header, selection: Selection | None, option: str) -> list[int]:
    """The positions of the chosen columns, in the order asked for."""
    choices = as_choices(selection)
    if not choices and selection is not None and option != "ignore":
        raise InputError(Option(option), " is empty; name the columns to read, or leave it out")
    return list(dict.fromkeys(index for choice in choices for index in _find(header, choice, option)))


def select_one(header: Header, choice: Column | None, option: str) -> int | None:
    if choice is None:
        return None
    if len(found := _find(header, choice, option)) > 1:
        fits = listing(header.names[index] for index in found)
        raise InputError(Option(option), f" fits {fits}; choose one, or give its position")
    return found[0]


def selection_of(header: Header, columns: Sequence[int]) -> Column | list[Column]:
    """A short selection that gives these columns: their question, names, range or positions."""
    names = [header.names[column] for column in columns]
    question, joined = split_name(names[0])[0], ",".join(names)
    spans = [f"{columns[0] + 1}-{columns[-1] + 1}"] * (len(columns) > 1)
    texts = [question, *[joined] * (len(joined) < 80), *spans, joined, ",".join(str(c + 1) for c in columns)]
    for text in filter(None, texts):
        try:
            if text.isprintable() and select(header, text, "columns") == list(columns):
                return text
        except InputError:
            continue
    return [column + 1 for column in columns] if len(columns) > 1 else columns[0] + 1
