"""Errors that carry the options which would cure them, so that each interface can spell those its own way."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Self


class Option(NamedTuple):
    """An option that a message mentions: ``center=``, ``layout="ranks"``, or, if ``bare``, ``n_jobs``."""

    name: str
    value: Any = ...
    bare: bool = False


class Cure:
    """Options that would cure an error, and ``when`` they are the right ones. None takes an option away."""

    def __init__(self, when: str = "", /, **options: Any) -> None:
        self.when, self.options = when, options
        self.then: Advice | None = None
        """The error that comes next, if these options alone are not enough."""


def _literal(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_literal(key)}: {_literal(one)}" for key, one in value.items()) + "}"
    text = repr(value)
    return f'"{text[1:-1]}"' if isinstance(value, str) and '"' not in value else text


def as_keyword(option: Option) -> str:
    """An option as it is written in Python."""
    if option.bare:
        return option.name
    return f"{option.name}={'' if option.value is ... else _literal(option.value)}"


class Advice(Exception):
    """Bad input. Its arguments are the message, as texts and options, and then the cures to choose from."""

    def __init__(self, *parts: str | Option | Cure) -> None:
        super().__init__(*parts)
        self.problem = [part for part in parts if not isinstance(part, Cure)]
        self.choices = [part for part in parts if isinstance(part, Cure)]

    @property
    def cures(self) -> list[dict[str, Any]]:
        """Each set of keywords that would cure the error, to be added to those of the call that failed."""
        return [
            cure.options | later
            for cure in self.choices
            for later in (cure.then.cures if cure.then else [{}])
        ]

    def text(self, spell: Callable[[Option], str], verb: str = "pass") -> str:
        """The message, with options spelled by this function."""
        message = "".join(part if isinstance(part, str) else spell(part) for part in self.problem)
        offers, next_steps = [], dict[str, tuple[Advice, list[str]]]()
        for cure in self.choices:
            options = " ".join(spell(Option(*pair)) for pair in cure.options.items())
            offers.append(f"{options} {cure.when}".rstrip())
            if cure.then:
                # Cures after which the same choice comes up share its words.
                choice = repr([later.options for later in cure.then.choices] or cure.then.problem)
                next_steps.setdefault(choice, (cure.then, []))[1].append(options)
        if offers:
            message += f"; {verb} " + (", or " if self.choices[0].when else " or ").join(offers)
        for error, after in next_steps.values():
            lead = "Then" if len(after) == len(offers) else f"With {' or '.join(after)}"
            message += f". {lead}: {error.text(spell, 'also pass')}"
        return message

    def __str__(self) -> str:
        return self.text(as_keyword)

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), self.args


class InputError(Advice, ValueError):
    """Input that cannot be used as it is. `cures` lists the keywords that would settle the matter."""


class InputTypeError(Advice, TypeError):
    """Input of the wrong type. Unlike any other `TypeError`, the command reports it as the user's."""


def within(place: str, error: ValueError) -> InputError:
    """The same error, with its message after ``place``."""
    return InputError(place, *(error.args if isinstance(error, Advice) else [str(error)]))
