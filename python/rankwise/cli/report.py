"""``rankwise report``."""

from typing import Annotated

from rankwise._results import Interrupted
from rankwise._types import Resample
from rankwise.cli.consensus import Confidence, Rule
from rankwise.cli.constraints import Constraints
from rankwise.cli.declare import Flag
from rankwise.cli.orders import standings_answer
from rankwise.cli.output import Output, Status, print_data, save, tell
from rankwise.cli.reading import Files, Reading, check_targets, only_group
from rankwise.cli.search import RandomState, Search, status_of


def report(
    *,
    files: Files = (),
    output: Annotated[
        str, Flag("The page to write; - for standard output.", "--output", "-o", metavar="PATH")
    ] = "report.html",
    title: Annotated[str | None, Flag("By default, the file's name.", metavar="TEXT")] = None,
    n_resamples: Annotated[
        int, Flag("For the places of a rule that does not go by majorities.", metavar="N")
    ] = 200,
    confidence: Confidence = 0.95,
    resample: Annotated[
        Resample | None,
        Flag(
            "What one independent draw is: voters, ballots or comparisons. By default, what the data show.",
            metavar="UNIT",
        ),
    ] = None,
    search: Search,
    random_state: RandomState = 0,
    constraints: Constraints,
    rule: Rule,
    reading: Reading,
) -> int:
    """Write one HTML page that works offline and explains itself.

    It says who is ahead and how surely, and gives each item's plausible places, tier and evidence. Then come
    the method and its proof, the pairwise heat map and how other rules differ. The searches share 30 seconds,
    or --time-limit, and the page says what was left unfinished.

    \b
    Examples:
      rankwise report --example -o report.html
      rankwise report scores.csv --higher-is-better --title "Model ranking"
    """
    from rankwise.report import build_report
    from rankwise.report.build import TIME_LIMIT
    from rankwise.standings.result import Standings

    check_targets([output], [*files, *constraints.files])
    loaded = reading.load(files)
    options = rule.options(only_group(loaded, "report"), search.n_jobs, random_state)
    rules = constraints.on(loaded.data.items, files)
    tell(repr(loaded.account).split("\n"))

    def print_order(found: Standings, interrupted: bool) -> None:
        answer = standings_answer(found, None, interrupted, ["no report was written"])
        Output().finish("table", {None: answer}, loaded.account)

    try:
        page = build_report(
            loaded,
            title=title,
            method=rule.method,
            method_options=options,
            constraints=rules,
            n_resamples=n_resamples,
            confidence=confidence,
            resample=resample,
            time_limit=TIME_LIMIT if search.time_limit is None else search.time_limit,
            n_jobs=search.n_jobs,
            progress=search.progress,
            random_state=random_state,
        )
    except Interrupted as stop:
        print_order(stop.result, True)
        return Status.INTERRUPTED
    if output == "-":
        print_data(page.html())
    elif (failure := save(output, page.html())) is not None:
        print_order(page.consensus, False)
        raise failure
    tell([page.consensus.notes[0], *page.caveats(), *[f"wrote {output}"] * (output != "-")])
    return status_of(page.consensus.finished, False)
