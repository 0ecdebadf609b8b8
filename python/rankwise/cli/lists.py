"""Flags whose value is a list: of numbers, or of items."""

import csv
import os
import re
from collections.abc import Callable
from typing import TypeVar

from click import UsageError

import rankwise as rw
from rankwise._types import Label
from rankwise.data.inputs import Data

_Number = TypeVar("_Number", int, float)


def numbers(text: str, kind: Callable[[str], _Number], name: str) -> list[_Number]:
    try:
        return [kind(part) for part in text.strip("()[] ").split(",")]
    except ValueError:
        raise UsageError(f'{name} takes numbers with commas between, such as 3,2,1, not "{text}"') from None


def _names_in(path: str, name: str) -> list[object]:
    import json

    try:
        with open(path, encoding="utf-8-sig") as stream:
            text = stream.read()
        if re.match(r'\s*{\s*"', text):
            return list(json.loads(text)["order"])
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
        names = _names_in(text, name)
    else:
        names = [part.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for part in row]
        if len(names) < 2 <= data.n_items:
            raise ValueError(
                f'{name} takes a rule, a file or all items with commas between; "{text}" is none'
            )
    labels = {str(label): label for label in data.items}
    return [labels.get(str(item), str(item)) for item in names]
