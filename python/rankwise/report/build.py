"""`build_report` and `write_report`: every analysis of the page, within one time limit."""

import math
import os
from dataclasses import replace
from typing import Literal

from rankwise._core.buckets import MAX_ITEMS as MAX_TIER_ITEMS
from rankwise._job import Interrupted, Run, steps
from rankwise._options import one_of, seed_of, whole
from rankwise._types import RandomState
from rankwise.buckets import tiers
from rankwise.consensus.kemeny import kemeny
from rankwise.consensus.result import Consensus
from rankwise.data.inputs import Data, as_pairwise
from rankwise.data.pairwise import Pairwise
from rankwise.data.rankings import Rankings
from rankwise.io.account import Loaded
from rankwise.io.saving import FilePath, write_text
from rankwise.report.page import Report
from rankwise.report.ties import Ties, find_ties
from rankwise.rules.comparison import Comparison, RuleRow, compare
from rankwise.stats.intervals import check_confidence
from rankwise.stats.resampling import bootstrap

Resample = Literal["voters", "ballots", "comparisons"]

TIME_LIMIT = 30.0
MAX_ITEMS = 5_000
MIN_RESAMPLES, MAX_RESAMPLES = 20, 100_000
"""Intervals from fewer resamples, left by a time limit, would look far narrower than they are."""

CONSENSUS_SHARE, TIES_SHARE, RULES_SHARE, TIERS_SHARE = 1 / 2, 1 / 4, 1 / 3, 1 / 3
"""What each step may take of the time that is left. The resamples get the rest."""

QUICK_RULES = ("borda", "copeland", "plurality", "median_rank", "reciprocal_rank")
SLOW_RULES = ("mc4", "hodge_rank", "bradley_terry", "plackett_luce", "footrule", "schulze", "ranked_pairs")
MAX_SLOW_ITEMS = 1_000
"""A rule that has started runs to its end, and the slow ones take time cubic in the items."""


def _share(run: Run, share: float) -> float | None:
    left = run.job().seconds
    return None if left is None else max(left, 0) * share


def _rules(data: Data, best: Consensus, run: Run, seed: int) -> Comparison:
    """The well-known rules, quickest first, for as long as their time lasts."""
    seconds = _share(run, RULES_SHARE)
    end = math.inf if seconds is None else run.elapsed + seconds
    rows: list[RuleRow] = []
    skipped: dict[str, str] = {}
    for done, name in enumerate(names := (*QUICK_RULES, *SLOW_RULES)):
        run.show(steps("rules")(done, len(names)))
        if name in SLOW_RULES and data.n_items > MAX_SLOW_ITEMS:
            skipped[name] = f"too slow beyond {MAX_SLOW_ITEMS:,} items"
        elif done and run.elapsed >= end:
            skipped[name] = "time limit reached"
        else:
            one = compare(data, [name], consensus=best, n_jobs=run.threads, progress=False, random_state=seed)
            rows += one.rows
            skipped |= one.skipped
    return Comparison(best, tuple(sorted(rows, key=lambda row: row.excess)), skipped)


def _why_no_resampling(data: Data, resample: str | None) -> str | None:
    if not isinstance(data, Pairwise):
        return None
    if data.wins.dtype.kind != "i" or data.ties.dtype.kind != "i":
        return "counts that are not whole numbers cannot be resampled"
    if not (data.wins.any() or data.ties.any()):
        return "there are no comparisons to resample"
    if resample is None:
        return "pair counts do not say which comparisons came from one voter"
    return None


def build_report(
    data: Data | Loaded,
    *,
    title: str | None = None,
    n_resamples: int = 1000,
    confidence: float = 0.95,
    resample: Resample | None = None,
    time_limit: float | None = TIME_LIMIT,
    n_jobs: int | None = None,
    progress: bool | None = None,
    random_state: RandomState = 0,
) -> Report:
    """Find all that the page shows: consensus, other optima, rank intervals, tiers and other rules.

    Parameters
    ----------
    data : Rankings, Pairwise, or the result of `rankwise.io.load`
        At most 5,000 items. With the result of ``load``, the page also says what was read.
    title : str, optional
        By default the name of the file that was loaded.
    n_resamples, confidence, resample
        As in `rankwise.stats.bootstrap`. Pair counts get rank intervals only with
        ``resample="comparisons"``, which is the default for a loaded log of battles.
    time_limit : float or None
        Seconds that the searches share. The page says what was not proved in that time.
    n_jobs, progress, random_state
        As in `rankwise.kemeny`.

    Raises
    ------
    Interrupted
        On Ctrl-C; its ``result`` is the best consensus so far.

    Examples
    --------
    >>> import rankwise as rw
    >>> from rankwise.report import build_report
    >>> report = build_report(rw.datasets.political_goals(), n_resamples=100)
    >>> report.consensus.cost, report.ties.unique, report.caveats()
    (4174, True, [])
    """
    run, seed = Run(n_jobs=n_jobs, time_limit=time_limit, progress=progress), seed_of(random_state)
    whole(n_resamples, "n_resamples", least=1, most=MAX_RESAMPLES)
    check_confidence(confidence)
    if title is not None and not isinstance(title, str):
        raise TypeError(f"title must be text, not {title!r}")
    account = None
    if isinstance(data, Loaded):
        # The page is sent to others, who need not see the folders of its author.
        account = replace(data.account, source=os.path.basename(os.path.normpath(data.account.source)))
        data = data.data
        if resample is None and account.layout == "battles" and isinstance(data, Pairwise):
            resample = "comparisons"
    if isinstance(data, Rankings | Pairwise) and data.n_items > MAX_ITEMS:
        raise ValueError(
            f"{data.n_items:,} items are past the limit of {MAX_ITEMS:,} for a report; keep fewer"
        )
    pairs = as_pairwise(data, n_jobs)
    if resample is not None:
        one_of(resample, "resample", ("comparisons",) if data is pairs else ("voters", "ballots"))

    limit = _share(run, CONSENSUS_SHARE)
    best = kemeny(pairs, time_limit=limit, n_jobs=n_jobs, progress=progress, random_state=seed)
    ties, tiering, resampled, omitted = Ties(), None, None, {}
    try:
        if best.optimal:
            ties = find_ties(pairs, best, _share(run, TIES_SHARE), n_jobs, progress)
        # Otherwise the summaries would search for this again, outside the time limit.
        vars(best)["unique"] = ties.unique
        with run:
            rules = _rules(data, best, run, seed)
        if pairs.n_items > MAX_TIER_ITEMS:
            omitted["tiers"] = f"they are found for at most {MAX_TIER_ITEMS:,} items"
        else:
            tiering = tiers(pairs, time_limit=_share(run, TIERS_SHARE), n_jobs=n_jobs, progress=progress)
        if reason := _why_no_resampling(data, resample):
            omitted["intervals"] = reason
        else:
            resampled = bootstrap(
                data,
                n_resamples=n_resamples,
                confidence=confidence,
                resample=resample,
                consensus=best,
                time_limit=_share(run, 1),
                n_jobs=n_jobs,
                progress=progress,
                random_state=seed,
            )
            if resampled.n_resamples < min(n_resamples, MIN_RESAMPLES):
                resampled, omitted["intervals"] = None, "too few resamples were solved in the time given"
    except KeyboardInterrupt:
        raise Interrupted(best) from None
    name = title or ("Ranking report" if account is None else f"Ranking of {account.source}")
    return Report(name, data, account, best, ties, resampled, tiering, rules, omitted)


def write_report(
    data: Data | Loaded,
    path: FilePath,
    *,
    title: str | None = None,
    n_resamples: int = 1000,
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
