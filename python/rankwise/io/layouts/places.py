"""Whether numbers are places: the evidence for ranks, and the numbers among them that are none."""

import numpy as np

from rankwise._errors import Cure, InputError
from rankwise._types import Floats
from rankwise.io import words
from rankwise.io.options import Options
from rankwise.io.table.cells import as_text
from rankwise.io.table.numbers import gap_cure
from rankwise.io.table.table import Table

PROPER_SHARE = 0.9
"""Rows that must be proper rankings for numbers to be taken for ranks: the rest allows for slips."""

DISTINCT_SHARE = 0.6
"""In loose ranks, at least this share of a row's numbers differ. Ratings repeat more."""

MAX_CODES = 3
"""More different strays than this among places are no codes for a gap."""


def _without_codes(values: Floats) -> Floats:
    largest = values == np.fmax.reduce(values, None, initial=0)
    codes = (values < 0) | ((values > values.shape[1]) & (np.isin(values, words.CODES) | largest))
    codes &= ~largest.all(axis=0) | np.isin(values, words.CODES)
    return np.where(codes, np.nan, values) if 2 * codes.sum() < np.count_nonzero(values == values) else values


def _proper(values: Floats, base: int) -> bool:
    n = values.shape[1]
    rows = np.sort(values, axis=1) - base
    if not len(rows := rows[~np.isnan(rows[:, 0])]):
        return False
    places, blank = np.arange(n), np.isnan(rows)
    if (plain := ((rows == places) | blank).all(axis=1)).mean() >= PROPER_SHARE:
        return True
    steps, edge = rows[:, 1:] != rows[:, :-1], np.ones((len(rows), 1), dtype=bool)
    best = np.maximum.accumulate(np.hstack([edge, steps]) * places, axis=1)
    worst = np.minimum.accumulate(np.where(np.hstack([steps, edge]), places, n)[:, ::-1], axis=1)[:, ::-1]
    # A ballot that skips a place is no sign of ranks, since ratings do that too, but it is none against them.
    skipping = (
        (((rows >= 0) & (rows < n) & (rows % 1 == 0)) | blank).all(axis=1) & steps.all(axis=1) & bool(base)
    )
    styles = (plain | ((rows == style) | blank).all(axis=1) for style in (best, (best + worst) / 2))
    return any(proper.mean() > 0.5 and (proper | skipping).mean() >= PROPER_SHARE for proper in styles)


def are_rankings(values: Floats) -> bool:
    """Whether nearly every row counts places from 1 or from 0, with a tie sharing its best or its mean place.

    Codes for a gap are passed over here, so that `refuse_codes` can ask about them.
    """
    if values.shape[1] < 2 or not len(values):
        return False
    if _proper(values, 1):
        return True
    values = _without_codes(values)
    # Nothing but 0 and 1 may as well be ticks or points.
    if not (values > 1).any():
        return False
    return _proper(np.where(values == 0, np.nan, values), 1) or _proper(values, 0)


def are_loose_rankings(values: Floats, said: bool) -> bool:
    """Whether rows are ranks that repeat and skip at will. Some must not, unless the header ``said`` so."""
    rows = np.sort(_without_codes(np.where(values == 0, np.nan, values)), axis=1)
    if values.shape[1] < 3 or not len(rows := rows[~np.isnan(rows[:, 0])]):
        return False
    n, filled = rows.shape[1], ~np.isnan(rows)
    fitting = (((rows <= n) & (rows % 1 == 0)) | ~filled).all(axis=1) & (rows[:, 0] == 1)
    distinct = 1 + (np.diff(rows, axis=1) > 0).sum(axis=1)
    if said:
        return bool(fitting.mean() > 0.5 and distinct.sum() >= filled.sum() / 2)
    strict = (distinct == filled.sum(axis=1)) & (distinct > 2)
    return bool(
        fitting.mean() >= PROPER_SHARE
        and distinct.sum() >= DISTINCT_SHARE * filled.sum()
        and strict.mean() >= 0.2
    )


def _doubt_about_zero(ballots: Floats, options: Options, inferred: bool) -> tuple[bool, bool]:
    """Whether 0 may mean a gap, and whether it may mean the best place."""
    zeros, voted = (ballots == 0).sum(axis=1), (ballots > 0).any(axis=1)
    from_one = (ballots == 1).any(axis=1)
    if not voted.any() or from_one[voted].mean() <= 0.5:
        return False, True
    if not zeros[voted].all() or (from_one & (zeros > 1)).any():
        return True, False
    # One 0 on every ballot reads well both ways. The user's word settles it, unless gaps are expected.
    return not np.isnan(ballots).any() and (inferred or options.unranked is not None), True


def refuse_codes(
    ballots: Floats, options: Options, inferred: bool, table: Table, columns: list[int], found: Floats, n: int
) -> bool:
    """Refuse numbers that may mean "not ranked", and tell whether the places of ``n`` items count from 0.

    ``ballots`` has a row for each voter, and ``found`` the same numbers as the table's ``columns`` hold them.
    """
    low, high = np.fmin.reduce(ballots, None), np.fmax.reduce(ballots, None)
    if not (low < 1 or high > n):
        return False
    strays = np.unique(ballots[(ballots < 0) | (ballots > n)]).tolist()
    codes = [value for value in strays if value < 0 or value in words.CODES]
    largest = (
        np.max(ballots, where=~np.isin(ballots, codes) & (ballots == ballots), initial=0) if codes else high
    )
    codes = [code for code in codes if code < 0 or code > 2 * largest] if largest >= 1 else []
    if doubtful := strays if inferred else codes if len(codes) <= MAX_CODES else []:
        cures = [gap_cure(table.cells, list(map(as_text, doubtful)), "not ranked")] * (
            len(doubtful) <= MAX_CODES
        )
        if not codes:
            cures.append(Cure("if any larger number is a later place", layout="ranks"))
        raise table.fault(np.isin(found, doubtful), columns, f"that is no place among {n:,} items", *cures)
    if low != 0:
        return False
    gap, best = _doubt_about_zero(ballots, options, inferred)
    if gap:
        word = Cure("if it is the best place", layout="ranks")
        scores = Cure(word.when, layout="scores", higher_is_better=False)
        plain = not _doubt_about_zero(ballots, options, False)[0]
        raise zero_error(table, columns, found, *[word if plain else scores] * best)
    return True


def zero_error(table: Table, columns: list[int], found: Floats, *cures: Cure) -> InputError:
    gap = gap_cure(table.cells, ["0"], "not ranked")
    return table.fault(found == 0, columns, "the other places count from 1", gap, *cures)
