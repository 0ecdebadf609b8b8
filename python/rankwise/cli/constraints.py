"""Constraints in words: from flags, from a file, and with groups from a column."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from rankwise._display import names
from rankwise._types import Label
from rankwise.cli.declare import Flag
from rankwise.cli.lists import label_of, names_of
from rankwise.constraints import Before, Constraint, Parity, Quota, Within
from rankwise.io import sources
from rankwise.io.account import Tally

FORMS = (
    '"A before B", "A in place 3", "A in places 1 to 10", "A in place 5 or lower", "A in the top 10", '
    '"at least 2 of A, B, C in the top 10" or "parity within 0.1 for A, B, C"'
)

_TOP = r" in (?:the )?top (\d+)"
_QUOTA = rf"(?:at least (\d+))?(?: and )?(?:at most (\d+))? of (.+){_TOP}"
_PARITY = r"parity(?: within (\d*[.,]?\d+) ?(%?))? for (.+)"
_PLACES = r"(.+) in places? (\d+)(?:(?: to | ?[-\u2013] ?)(\d+)| or (lower|worse|higher|better))?"


def _flag(text: str, metavar: str, *spellings: str) -> Flag:
    return Flag(text, *spellings, metavar=metavar, section="Constraints")


class _Parser:
    def __init__(self, items: Sequence[Label], attributes: str | None) -> None:
        self.items, self.attributes = items, attributes
        self.item: Callable[[str], Label] = label_of(items)

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        from rankwise.io.attributes import read_attributes

        if self.attributes is None:
            raise ValueError("a group from a column needs a table of the items; give --attributes FILE")
        return read_attributes(self.attributes, self.items)

    def group(self, text: str) -> list[Label]:
        column, equals, value = map(str.strip, text.partition("="))
        listed = names_of(text)
        if not equals or set(listed) <= set(map(str, self.items)):
            return list(map(self.item, listed))
        cells = self.columns[str(label_of(list(self.columns), "a column")(column))]
        wanted = label_of(sorted({cell.casefold() for cell in cells}), f"a value of {column}")(value)
        return [item for item, cell in zip(self.items, cells, strict=True) if cell.casefold() == wanted]

    def _readings(self, text: str) -> Iterator[Callable[[], Constraint]]:
        """Names may hold the words of a rule, so there can be several."""
        if found := re.fullmatch(_QUOTA, text, re.IGNORECASE):
            *amounts, group, top = found.groups()
            least, most = (None if amount is None else int(amount) for amount in amounts)
            yield lambda: Quota(self.group(group), int(top), least, most)
        if found := re.fullmatch(_PARITY, text, re.IGNORECASE):
            amount, percent, group = found.groups()
            share = float((amount or "0.1").replace(",", ".") + "e-2" * bool(percent))
            yield lambda: Parity(self.group(group), share)
        if found := re.fullmatch(_PLACES, text, re.IGNORECASE):
            item, first, last, side = found.groups("")
            best = 1 if side.lower() in ("higher", "better") else int(first)
            worst = None if side.lower() in ("lower", "worse") else int(last or first)
            yield lambda: Within(self.item(item), best, worst)
        if found := re.fullmatch(f"(.+){_TOP}", text, re.IGNORECASE):
            item, top = found.groups()
            yield lambda: Within(self.item(item), 1, int(top))
        for word in re.finditer(r" (?:(before|above|>)|after|below)(?= )", text, re.IGNORECASE):
            sides = [text[: word.start()], text[word.end() :]][:: 1 if word[1] else -1]
            yield lambda: Before(*map(self.item, sides))  # noqa: B023

    def rule(self, text: str) -> Constraint:
        errors = []
        for reading in self._readings(" ".join(text.split())):
            try:
                return reading()
            except ValueError as error:
                errors.append(error)
        raise errors[0] if errors else ValueError(f"this is no rule; write {FORMS}")


@dataclass(frozen=True)
class Constraints:
    """The rules that an order must meet."""

    constraint: Annotated[
        tuple[str, ...], _flag(f"A rule that the order must meet: {FORMS}. Repeat it for more.", "RULE")
    ] = ()
    constraints: Annotated[str | None, _flag("A text file with a rule on each line.", "FILE")] = None
    attributes: Annotated[
        str | None,
        _flag(
            "A table with a row for each item, for groups such as region=North; by default the data.", "FILE"
        ),
    ] = None

    @property
    def files(self) -> list[str]:
        return [path for path in (self.constraints, self.attributes) if path is not None]

    @cached_property
    def _lines(self) -> list[tuple[str, str]]:
        """Each rule's text, after where it stands."""
        lines = [("--constraint", text) for text in self.constraint]
        if self.constraints is not None:
            with sources.opened(self.constraints, None, Tally()) as source:
                written = [
                    (f"{self.constraints}, line {at}", line.strip())
                    for at, line in enumerate(source.text().splitlines(), 1)
                    if line.strip() and not re.match(r"\s*#(\D|$)", line)
                ]
            if not written:
                raise ValueError(f"{self.constraints} holds no rule; write one on each line, as {FORMS}")
            lines += written
        return lines

    def on(self, items: Sequence[Label], files: Sequence[str]) -> list[Constraint]:
        """The rules, for data that have these items and came from these files."""
        if not self._lines:
            return []
        own = files[0] if len(files) == 1 and files[0] != "-" else None
        parser, rules = _Parser(items, self.attributes or own), []
        for where, text in self._lines:
            try:
                rules.append(parser.rule(text))
            except ValueError as error:
                raise ValueError(f'{where}: "{names([text])}": {error}') from None
        return rules
