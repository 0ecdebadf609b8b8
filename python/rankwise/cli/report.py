"""``rankwise report``."""

from typing import Annotated, Literal

from rankwise._job import Interrupted
from rankwise.cli.consensus import consensus_answer
from rankwise.cli.declare import Flag
from rankwise.cli.output import Output, Status, print_data, tell
from rankwise.cli.reading import Files, Reading, check_targets, only_group
from rankwise.cli.search import RandomState, Search, status_of
from rankwise.io import write_text
from rankwise.report.ties import Ties


def report(
    *,
    files: Files = (),
    output: Annotated[
        str, Flag("The page to write; - for standard output.", "--output", "-o", metavar="PATH")
    ] = "report.html",
    title: Annotated[str | None, Flag("By default, the file's name.", metavar="TEXT")] = None,
    n_resamples: Annotated[int, Flag("Resamples for the rank intervals.", metavar="N")] = 1000,
    confidence: Annotated[float, Flag("Of the rank intervals.", metavar="SHARE")] = 0.95,
    resample: Annotated[
        Literal["voters", "ballots", "comparisons"] | None,
        Flag(
            "voters, ballots or comparisons. A matrix gets intervals only with comparisons, which takes "
            "them as independent.",
            metavar="UNIT",
        ),
    ] = None,
    search: Search,
    random_state: RandomState = 0,
    reading: Reading,
) -> int:
    """Write one HTML page that works offline and explains itself.

    It shows the consensus and its proof, other optima, rank intervals, tiers, the pairwise heat map, each
    item's coverage and how other rules differ. The searches share 30 seconds, or --time-limit, and the page
    says what was left unproved.

    \b
    Examples:
      rankwise report --example -o report.html
      rankwise report scores.csv --higher-is-better --title "Model ranking"
    """
    from rankwise.report import build_report
    from rankwise.report.build import TIME_LIMIT

    check_targets([output], files)
    loaded = reading.load(files)
    only_group(loaded, "report")
    tell(repr(loaded.account).split("\n"))
    try:
        page = build_report(
            loaded,
            title=title,
            n_resamples=n_resamples,
            confidence=confidence,
            resample=resample,
            time_limit=TIME_LIMIT if search.time_limit is None else search.time_limit,
            n_jobs=search.n_jobs,
            progress=search.progress,
            random_state=random_state,
        )
    except Interrupted as stop:
        answer = consensus_answer(stop.result, Ties(), True, ["no report was written"])
        Output().finish("table", {None: answer}, loaded.account)
        return Status.INTERRUPTED
    if output == "-":
        print_data(page.html())
    else:
        write_text(output, page.html())
    tell([page.consensus.verdict, *page.caveats(), *[f"wrote {output}"] * (output != "-")])
    return status_of(page.consensus.optimal, False)
