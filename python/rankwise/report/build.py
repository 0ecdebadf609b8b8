"""`build_report` and `write_report`: every analysis of the page, within one time limit."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from rankwise._files import FilePath, write_text
from rankwise._job import Run, steps
from rankwise._options import seed_of, whole
from rankwise._results import deliver
from rankwise._types import RandomState, Resample
from rankwise.consensus.optima import COUNTED_OPTIMA, kemeny_all
from rankwise.consensus.result import as_consensus
from rankwise.constraints import Constraint
from rankwise.data.inputs import Data
from rankwise.data.pairwise import Pairwise
from rankwise.data.rankings import Rankings
from rankwise.io.account import Loaded
from rankwise.report.page import Report
from rankwise.rules.comparison import Comparison, RuleRow, compare
from rankwise.standings.rank import rank
from rankwise.standings.result import Standings

TIME_LIMIT = 30.0
MAX_ITEMS = 5_000
MAX_RESAMPLES = 100_000

ORDER_SHARE, TIES_SHARE = 2 / 3, 1 / 2
"""What each step may take of the time that is left. The other rules get the rest."""

QUICK_RULES = ("borda", "copeland", "plurality", "median_rank", "reciprocal_rank")
SLOW_RULES = ("mc4", "hodge_rank", "bradley_terry", "plackett_luce", "footrule", "schulze", "ranked_pairs")
MAX_SLOW_ITEMS = 1_000
"""A rule that has started runs to its end, and the slow ones take time cubic in the items."""


def _rules(data: Data, best: Standings, run: Run, seed: int) -> Comparison:
    """The well-known rules, quickest first, for as long as their time lasts."""
    # The order of an estimate is no optimum of these counts, but swaps can be counted from it all the same.
    given = as_consensus(best, data.pairwise())
    rows: list[RuleRow] = []
    skipped: dict[str, str] = {}
    for done, name in enumerate(names := (*QUICK_RULES, *SLOW_RULES)):
        run.show(steps("rules")(done, len(names)))
        if name in SLOW_RULES and data.n_items > MAX_SLOW_ITEMS:
            skipped[name] = f"too slow beyond {MAX_SLOW_ITEMS:,} items"
        elif done and run.left() == 0:
            skipped[name] = "time limit reached"
        else:
            one = compare(
                data, [name], consensus=given, n_jobs=run.threads, progress=False, random_state=seed
            )
            rows += one.rows
            skipped |= one.skipped
    return Comparison(given, tuple(sorted(rows, key=lambda row: row.distance)), skipped, given.has_rival)


def build_report(
    data: Data | Loaded,
    *,
    title: str | None = None,
    method: str | None = None,
    method_options: Mapping[str, Any] | None = None,
    constraints: Iterable[Constraint] = (),
    n_resamples: int = 200,
    confidence: float = 0.95,
    resample: Resample | None = None,
    time_limit: float | None = TIME_LIMIT,
    n_jobs: int | None = None,
    progress: bool | None = None,
    random_state: RandomState = 0,
) -> Report:
    """Find all that the page shows: the result of `rankwise.rank`, other optima and other rules.

    Parameters
    ----------
    data : Rankings, Pairwise, or the result of `rankwise.io.load`
        At most 5,000 items. With the result of ``load``, the page also says what was read.
    title : str, optional
        By default the name of the file that was loaded.
    method, method_options, constraints, n_resamples, confidence, resample
        As in `rankwise.rank`.
    time_limit : float or None
        Seconds that the searches share. The page says what was not proved in that time.
    n_jobs, progress, random_state
        As in `rankwise.kemeny`.

    Raises
    ------
    Interrupted
        On Ctrl-C; its ``result`` is the best order so far, as `rankwise.rank` gives it.

    Examples
    --------
    >>> import rankwise as rw
    >>> from rankwise.report import build_report
    >>> report = build_report(rw.datasets.political_goals())
    >>> report.consensus.cost, report.ties.unique, report.caveats()
    (4174, True, [])
    """
    run, seed = Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress), seed_of(random_state)
    whole(n_resamples, "n_resamples", least=1, most=MAX_RESAMPLES)
    if title is not None and not isinstance(title, str):
        raise TypeError(f"title must be text, not {title!r}")
    account = None
    if isinstance(data, Loaded):
        # The page is sent to others, who need not see the folders of its author.
        account = replace(data.account, source=os.path.basename(os.path.normpath(data.account.source)))
        data = data.data
        method = method or ("kemeny" if account.layout == "lolib" else None)
    if isinstance(data, Rankings | Pairwise) and data.n_items > MAX_ITEMS:
        raise ValueError(
            f"{data.n_items:,} items are past the limit of {MAX_ITEMS:,} for a report; keep fewer"
        )
    options: dict[str, Any] = {"n_jobs": n_jobs, "progress": progress}
    best = rank(
        data,
        method=method,
        method_options=method_options,
        constraints=constraints,
        confidence=confidence,
        resample=resample,
        n_resamples=n_resamples,
        time_limit=run.left(ORDER_SHARE),
        random_state=seed,
        **options,
    )
    ties = None
    try:
        if best.optimal:
            ties = kemeny_all(
                data,
                constraints=best.constraints,
                limit=COUNTED_OPTIMA,
                consensus=best,
                time_limit=run.left(TIES_SHARE),
                **options,
            )
        with run:
            rules = _rules(data, best, run, seed)
    except KeyboardInterrupt as stop:
        deliver(best, stop)
    name = title or ("Ranking report" if account is None else f"Ranking of {account.source}")
    return Report(name, data, account, best, ties, rules)


def write_report(
    data: Data | Loaded,
    path: FilePath,
    *,
    title: str | None = None,
    method: str | None = None,
    method_options: Mapping[str, Any] | None = None,
    constraints: Iterable[Constraint] = (),
    n_resamples: int = 200,
    confidence: float = 0.95,
    resample: Resample | None = None,
    time_limit: float | None = TIME_LIMIT,
    n_jobs: int | None = None,
    progress: bool | None = None,
    random_state: RandomState = 0,
) -> Report:
    """Write the page to ``path``, whole or not at all. The other arguments are those of `build_report`.

    Examples
    --------
    >>> import os, tempfile, rankwise as rw
    >>> from rankwise.report import write_report
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     report = write_report(rw.datasets.political_goals(), os.path.join(folder, "goals.html"))
    >>> report.consensus.optimal
    True
    """
    path = os.fspath(path)
    report = build_report(
        data,
        title=title,
        method=method,
        method_options=method_options,
        constraints=constraints,
        n_resamples=n_resamples,
        confidence=confidence,
        resample=resample,
        time_limit=time_limit,
        n_jobs=n_jobs,
        progress=progress,
        random_state=random_state,
    )
    write_text(path, report.html())
    return report
