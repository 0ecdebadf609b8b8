"""Flags whose value is a list: of numbers, or of items."""

import csv
import os
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from click import UsageError

import rankwise as rw
from rankwise._display import names
from rankwise._types import Label
from rankwise.data.inputs import Data

_Number = TypeVar("_Number", int, float)


def numbers(text: str, kind: Callable[[str], _Number], name: str) -> list[_Number]:
    try:
        return [kind(part) for part in text.strip("()[] ").split(",")]
    except ValueError:
        raise UsageError(f'{name} takes numbers with commas between, such as 3,2,1, not "{text}"') from None


def names_of(text: str) -> list[str]:
    """Names with commas between, and quotes around any that holds one."""
    return [part.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for part in row]


def label_of(labels: Sequence[Label], what: str = "an item") -> Callable[[str], Label]:
    """Finds a label by its name. Quotes, spacing and letter case matter only if they must."""

    def loose(name: object) -> str:
        return " ".join(str(name).strip("\"'\u201c\u201d ").casefold().split())

    exact = {str(label): label for label in labels}

    def find(name: str) -> Label:
        if name.strip() in exact:
            return exact[name.strip()]
        if len(alike := [label for label in labels if loose(label) == loose(name)]) == 1:
            return alike[0]
        from difflib import get_close_matches

        near = alike or get_close_matches(name.strip(), exact) or labels
        raise ValueError(f'"{name.strip()}" is not {what}; give one such as {names(near)}')

    return find


def _names_in(path: str, name: str) -> list[str]:
    import json

    try:
        with open(path, encoding="utf-8-sig") as stream:
            text = stream.read()
        if re.match(r'\s*{\s*"', text):
            return list(map(str, json.loads(text)["order"]))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError(
            f"{path} holds no order; {name} takes UTF-8 text with an item per line, or the output of --json"
        ) from None
    return [line.strip() for line in text.split("\n") if line.strip()]


def order_of(text: str, name: str, data: Data, n_jobs: int | None, random_state: int) -> list[Label]:
    """An order, given as a rule's name, as a file, or as items with commas between."""
    from rankwise.rules import METHODS

    if text.replace("-", "_") in METHODS:
        return list(rw.aggregate(data, text, n_jobs=n_jobs, random_state=random_state).order)
    if os.path.exists(text):
        listed = _names_in(text, name)
    else:
        listed = names_of(text)
        if len(listed) < 2 <= data.n_items:
            raise ValueError(f'{name} takes a rule, a file or items with commas between; "{text}" is none')
    labels = {str(label): label for label in data.items}
    return [labels.get(item, item) for item in listed]
