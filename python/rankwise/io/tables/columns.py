"""Choosing columns by name, pattern or position, and what a column's name says about it."""

import re
from collections.abc import Sequence

import numpy as np

from rankwise.io.account import listing
from rankwise.io.request import Column, Selection

WEIGHT, RANK, WINS, TIES = "(weight)", "(rank)", "(wins)", "(ties)"
"""The names by which `write` says what a table holds: a column of weights, the question in ``(rank) [item]``,
the corner of a matrix, and the question of its second block, ``(ties) [item]``."""

WEIGHT_WORDS = r"(\w+ )?(weights?|counts?|freq|frequency|multiplicity)|n|wt|votes|voters|ballots"
RECORD_WORDS = (
    r"|(.* )?(id|index|number|no|nr)|(respondent|response|voter|user|ballot)id|unnamed \d+|"
    r"row|respondent|voter|user|participant|judge|ballot|timestamp"
)


def split_name(name: str) -> tuple[str, str]:
    """The question and the item of ``Question [item]``; any other name is an item with no question."""
    question, _, rest = name.partition(" [")
    return (question.strip(), rest[:-1].strip()) if question and rest[:-1] and rest[-1] == "]" else ("", name)


def key(name: str) -> str:
    """A name in lower case, its words separated by single spaces."""
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def named(names: Sequence[str], columns: Sequence[int], words: str) -> list[int]:
    """Those of the columns whose `key` is one of the words, given as a regular expression."""
    pattern = re.compile(words)
    return [column for column in columns if pattern.fullmatch(key(names[column]))]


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


def _find(names: Sequence[str], choice: object, option: str) -> list[int]:
    if isinstance(choice, re.Pattern):
        found = [index for index, name in enumerate(names) if choice.search(name)]
    elif isinstance(choice, int | np.integer) and not isinstance(choice, bool):
        found = [int(choice) - 1] if 1 <= choice <= len(names) else []
    elif not isinstance(choice, str):
        raise TypeError(f"{option} must give columns by name, pattern or position, not as {choice!r}")
    elif not (found := matching(names, choice)):
        if span := re.fullmatch(r"\s*(\d{1,9})(?:\s*-\s*(\d{1,9}))?\s*", choice):
            first, last = int(span[1]), int(span[2] or span[1])
            found = list(range(first - 1, last)) if 1 <= first <= last <= len(names) else []
        elif "," in choice:
            found = [index for part in choice.split(",") for index in _find(names, part, option)]
    if not found:
        raise ValueError(
            f"{option}= asks for {listing([getattr(choice, 'pattern', choice)])}, which is no column; give a "
            f"position from 1 to {len(names)}, a pattern with *, or one of {listing(filter(None, names))}"
        )
    return found


def select(names: Sequence[str], selection: Selection | None, option: str) -> list[int]:
    """The positions of the chosen columns, in the order asked for."""
    if selection is None:
        return []
    single = isinstance(selection, str) or not hasattr(selection, "__iter__")
    choices = [selection] if single else list(selection)  # type: ignore[arg-type]
    if not choices and option == "columns":
        raise ValueError("columns= is empty; name the columns to read, or leave it out")
    return list(dict.fromkeys(index for choice in choices for index in _find(names, choice, option)))


def select_one(names: Sequence[str], choice: Column | None, option: str) -> int | None:
    if choice is None:
        return None
    found = _find(names, choice, option)
    if len(found) > 1:
        raise ValueError(
            f"{option}= fits {listing(names[index] for index in found)}; choose one, or give its position"
        )
    return found[0]
