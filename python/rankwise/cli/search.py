"""The flags that govern a search, and the loop that answers each group within them."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any

from rankwise._display import count
from rankwise._job import QUIET_SECONDS, threads
from rankwise._options import real
from rankwise.cli.declare import Flag
from rankwise.cli.output import Answer, Output, Status, tell
from rankwise.data.inputs import Data
from rankwise.io import Loaded


def search_option(text: str, *names: str, metavar: str | None = None) -> Flag:
    return Flag(text, *names, metavar=metavar, section="Search")


RandomState = Annotated[int, search_option("The seed of every random choice.", metavar="N")]


@dataclass(frozen=True)
class Search:
    """The options that every search takes."""

    time_limit: Annotated[
        float | None,
        search_option("Stop searching after this long, and say what is not proved.", metavar="SECONDS"),
    ] = None
    n_jobs: Annotated[int | None, search_option("Threads; all cores by default.", metavar="N")] = None
    progress: Annotated[
        bool | None,
        search_option("By default on a terminal, after a second.", "--progress/--no-progress"),
    ] = None

    def __post_init__(self) -> None:
        threads(self.n_jobs)
        if self.time_limit is not None:
            real(self.time_limit, "time_limit")

    def shows_progress(self, elapsed: float) -> bool:
        return sys.stderr.isatty() and elapsed > QUIET_SECONDS if self.progress is None else self.progress

    def keywords(self) -> dict[str, Any]:
        return dict(vars(self))


def status_of(proved: bool, interrupted: bool) -> Status:
    return Status.INTERRUPTED if interrupted else Status.DONE if proved else Status.NOT_PROVED


def answer_groups(
    loaded: Loaded,
    solve: Callable[[Data, Search], Answer],
    search: Search,
    output: Output,
    *,
    orders: bool = False,
) -> Status:
    """Solve and print each group. Each gets an equal share of the time that is left."""
    form, start = output.begin(loaded.account, orders=orders), time.perf_counter()
    answers: dict[Any, Answer] = {}
    status = Status.DONE
    for group, data in loaded.groups.items():
        if group is not None and search.shows_progress(time.perf_counter() - start):
            tell([f"starting {group} ({len(answers) + 1:,} of {len(loaded.groups):,})"])
        share = search.time_limit
        if share is not None:
            share = max(share - (time.perf_counter() - start), 0) / (len(loaded.groups) - len(answers))
        try:
            answers[group] = solve(data, replace(search, time_limit=share))
            status = max(status, answers[group].status)
        except KeyboardInterrupt:
            status = Status.INTERRUPTED
        except ValueError as error:
            raise error if group is None else ValueError(f'{error} (in the group "{group}")') from None
        if status == Status.INTERRUPTED:
            break
    if answers:
        # A file that lacks some groups would pass for a whole one.
        missing = len(loaded.groups) - len(answers)
        (replace(output, output=None) if missing else output).finish(form, answers, loaded.account)
        if missing:
            unwritten = "" if output.path is None else f", so {output.path} is not written"
            tell([f"{count(missing, 'group')} not reached{unwritten}"])
    return status
