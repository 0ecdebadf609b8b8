"""Click commands from annotated functions, whose flags may come in groups that commands share."""

import inspect
from collections.abc import Callable
from types import NoneType
from typing import Any, Literal, get_args, get_origin

import click

from rankwise.cli.flags import flag


class Flag:
    """Marks a parameter as a flag, spelled after its name unless ``spellings`` are given."""

    def __init__(
        self, text: str, *spellings: str, metavar: str | None = None, section: str = "Options"
    ) -> None:
        self.text, self.spellings, self.metavar, self.section = text, spellings, metavar, section


class Operand(Flag):
    """Marks a parameter as given by position."""

    def __init__(self, text: str, metavar: str) -> None:
        super().__init__(text, metavar=metavar, section="Arguments")


def _parameter(declared: inspect.Parameter) -> click.Parameter:
    """From ``name: Annotated[kind, Flag(...)] = default``. A tuple takes any number of values."""
    kind, mark = get_args(declared.annotation)
    if NoneType in get_args(kind):
        kind = get_args(kind)[0]
    many, required = get_origin(kind) is tuple, declared.default is declared.empty
    if isinstance(mark, Operand):
        metavar = mark.metavar if required else f"[{mark.metavar}]{'...' * many}"
        return click.Argument([declared.name], required=required, nargs=-1 if many else 1, metavar=metavar)
    return click.Option(
        [*(mark.spellings or [flag(declared.name)]), declared.name],
        type=click.Choice(get_args(kind)) if get_origin(kind) is Literal else str if many else kind,
        is_flag=kind is bool or None,
        multiple=many,
        required=required,
        **({} if required else {"default": declared.default}),
        show_default=kind is not bool and not many,
        metavar=mark.metavar,
        help=mark.text,
    )


class Command(click.Command):
    """A function as a command. A parameter that is a class stands for that class's own."""

    def __init__(self, function: Callable[..., int]) -> None:
        self._groups: dict[str, tuple[type, list[str]]] = {}
        declared: list[inspect.Parameter] = []
        for name, parameter in inspect.signature(function).parameters.items():
            if isinstance(group := parameter.annotation, type):
                fields = inspect.signature(group).parameters
                self._groups[name] = group, list(fields)
                declared += fields.values()
            else:
                declared.append(parameter)
        self._function = function
        self._marks = {parameter.name: get_args(parameter.annotation)[1] for parameter in declared}
        super().__init__(function.__name__, params=list(map(_parameter, declared)), help=function.__doc__)

    def invoke(self, ctx: click.Context) -> int:
        values: dict[str, Any] = dict(ctx.params)
        groups = {
            name: group(**{field: values.pop(field) for field in fields})
            for name, (group, fields) in self._groups.items()
        }
        return self._function(**groups, **values)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """The flags under the headings of their sections."""
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            mark = self._marks.get(parameter.name, Flag(""))
            record = None if isinstance(mark, Operand) else parameter.get_help_record(ctx)
            sections.setdefault(mark.section, []).append(record or (str(mark.metavar), mark.text))
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records, col_max=24)
