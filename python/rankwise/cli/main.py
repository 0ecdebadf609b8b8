"""The entry point: the list of commands, the standard streams, and errors as one line."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import click

from rankwise import __version__
from rankwise._errors import Advice, Option
from rankwise.cli.compare import compare
from rankwise.cli.consensus import consensus
from rankwise.cli.convert import convert
from rankwise.cli.declare import Command
from rankwise.cli.explain import explain
from rankwise.cli.flags import as_flag, flag
from rankwise.cli.output import Status, tell
from rankwise.cli.report import report
from rankwise.cli.signals import treat_as_ctrl_c
from rankwise.cli.tiers import tiers
from rankwise.cli.verify import verify


@click.group(
    commands=[
        Command(consensus),
        Command(compare),
        Command(explain),
        Command(tiers),
        Command(report),
        Command(verify),
        Command(convert),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, message="rankwise %(version)s")
def app() -> None:
    """Rank items from ballots, score tables or pairwise battles, with proof.

    \b
    Examples:
      rankwise consensus --example
      rankwise consensus scores.csv --higher-is-better
      rankwise report survey.xlsx --unranked last -o report.html

    \b
    Exit status:
      0 done   1 bad input   2 bad usage   3 result not proved
      4 certificate rejected   130 interrupted
    """


def _spell(option: Option) -> str:
    """The name of an argument that the user did not give as a flag stays a word."""
    flags = {spelling for command in app.commands.values() for one in command.params for spelling in one.opts}
    return option.name if option.bare and flag(option.name) not in flags else as_flag(option)


def _fail(message: str, status: Status) -> int:
    with suppress(OSError):
        tell([f"error: {message}"])
    return status


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    try:
        status = app.main(list(arguments) or ["--help"], prog_name="rankwise", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        return _fail(f"{' '.join(error.format_message().split()).rstrip('.')} (see --help)", Status.USAGE)
    except TimeoutError as error:
        return _fail(str(error), Status.NOT_PROVED)
    except OSError as error:
        place = "" if error.filename is None else f"{os.fsdecode(error.filename)}: "
        return _fail(f"{place}{error.strerror or error}", Status.BAD_INPUT)
    except Advice as error:
        return _fail(error.text(_spell), Status.BAD_INPUT)
    except (ValueError, ImportError) as error:
        return _fail(str(error), Status.BAD_INPUT)
    except MemoryError:
        return _fail("out of memory; keep fewer items, or count in parts with --pairwise", Status.BAD_INPUT)
    except (click.Abort, KeyboardInterrupt):
        status = Status.INTERRUPTED
    if status == Status.INTERRUPTED:
        tell(["interrupted"])
    return int(status)


def main() -> NoReturn:
    """The ``rankwise`` command."""
    if sys.platform != "win32":
        # When the reader of a pipe leaves, end in silence, as other commands do.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    treat_as_ctrl_c()
    status = run(sys.argv[1:])
    # Output that could not be written was reported; Python would try again as it exits.
    with suppress(OSError):
        sys.stdout.close()
    sys.exit(status)
