"""Which of a table's columns of numbers are the ranks of items."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from rankwise._errors import Cure, InputError
from rankwise.io import words
from rankwise.io.account import listing
from rankwise.io.layouts.offer import Offer
from rankwise.io.layouts.places import PROPER_SHARE, are_loose_rankings, are_rankings
from rankwise.io.table.columns import split_name

MAX_SEARCHED = 60
"""The most columns among which a ranking is searched for when they are not one as a whole."""


def _beyond(offer: Offer, columns: list[int], most: int) -> list[int]:
    """The columns whose numbers are mostly too large to be places, or codes for a gap."""
    values = offer.values(columns)
    large = 2 * ((values > most) & ~np.isin(values, words.CODES)).sum(axis=0) > (values == values).sum(axis=0)
    return [column for column, flag in zip(columns, large.tolist(), strict=True) if flag]


def _flags(offer: Offer, columns: list[int]) -> list[int]:
    """The columns of nothing but 0 and 1, with a 0, beside columns that are rankings from 1 without them."""
    values = offer.values(columns)
    flag = (values == 0).any(axis=0) & ~(values > 1).any(axis=0)
    if not flag.any() or (values[:, ~flag] == 0).any() or not are_rankings(values[:, ~flag]):
        return []
    return [column for column, is_flag in zip(columns, flag.tolist(), strict=True) if is_flag]


def _strict(offer: Offer, columns: list[int]) -> bool:
    return are_rankings(offer.values(columns)) and not _flags(offer, columns)


def _loose(offer: Offer, columns: list[int]) -> bool:
    said = len(offer.named(words.RANKING, columns)) == len(columns)
    return (said or not offer.named(words.RATING, columns)) and are_loose_rankings(
        offer.values(columns), said
    )


def _one_question(offer: Offer, questions: dict[str, list[int]]) -> list[int]:
    """The columns of the one question that is a ranking; none if no question is."""
    ranked = [name for name, columns in questions.items() if name and _strict(offer, columns)]
    # Ticked boxes pass for rankings in which all are first.
    ranked = [name for name in ranked if (offer.values(questions[name]) > 1).any()] or ranked
    loose = [
        name for name, columns in questions.items() if name and name not in ranked and _loose(offer, columns)
    ]
    ranked += [name for name in loose if not ranked or words.says(name, words.RANKING)]
    if len(ranked) > 1:
        cures = (Cure(columns=offer.selection(questions[name])) for name in ranked)
        raise InputError(f"it holds several rankings, {listing(ranked)}", *cures)
    return questions[ranked[0]] if ranked else []


def rank_columns(offer: Offer) -> tuple[list[int], bool]:
    """The columns that would be the items, and whether their numbers show them to be ranks."""
    if offer.chosen:
        return offer.columns, are_rankings(offer.values(offer.columns)) or _loose(offer, offer.columns)
    numeric, empty, questions = offer.numeric(), offer.empty(), defaultdict(list)
    for column in sorted(numeric + empty):
        questions[split_name(offer.names[column])[0]].append(column)
    if words.RANK in questions:
        return questions[words.RANK], True
    if len(numeric) < 2 and offer.options.layout is None:
        return numeric, False
    whole = _strict(offer, numeric)
    if whole and sum(not set(columns).isdisjoint(numeric) for columns in questions.values()) > 1:
        return numeric, True
    if columns := _one_question(offer, questions):
        return columns, True
    if whole:
        return numeric, True
    facts = offer.named(words.ABOUT_VOTER, _beyond(offer, numeric, len(numeric) + len(empty)))
    aside = offer.named(f"{words.RECORD}|{words.STATUS}", numeric) if any(offer.names) else []
    data = [column for column in numeric if column not in aside and column not in facts]
    # Ranks with unusual ties: a question counts if it holds all numbers but the bookkeeping.
    data = next((columns for name, columns in questions.items() if name and set(data) <= set(columns)), data)
    return data, _strict(offer, data) or (_loose(offer, data) and not ranked_parts(offer, data))


def _parts(offer: Offer, columns: list[int]) -> Iterator[list[int]]:
    """Sets of columns that may be a ranking: by their names, by leaving a few out, and by their sums."""
    stems = defaultdict(list)
    for column in columns:
        stems[re.split(r"(?<=.)(?:_| - |: |\.)", offer.names[column])[0]].append(column)
    yield from stems.values()
    odd = {*_beyond(offer, columns, len(columns)), *_flags(offer, columns)}
    for left_out in odd, *({column} for column in columns):
        yield [column for column in columns if column not in left_out]
    for start, end in np.ndindex(4, 4):
        yield columns[start : len(columns) - end]
    sums = np.pad(np.nancumsum(offer.values(columns), axis=1), ((0, 0), (1, 0)))
    for size in range(3, len(columns)):
        totals = sums[:, size:] - sums[:, :-size]
        fitting = (totals == size * (size + 1) / 2).sum(axis=0) >= PROPER_SHARE * (totals != 0).sum(axis=0)
        yield from (columns[start : start + size] for start in np.flatnonzero(fitting).tolist())


def ranked_parts(offer: Offer, columns: list[int]) -> list[list[int]]:
    """The largest separate sets of these columns whose rows are rankings that are nearly all without ties."""
    if offer.chosen or len(columns) > MAX_SEARCHED:
        return []
    found: list[list[int]] = []
    for part in sorted(_parts(offer, columns), key=len, reverse=True):
        if 2 <= len(part) < len(columns) and all(set(part).isdisjoint(other) for other in found):
            rows = np.sort(offer.values(part), axis=1)
            full = (rows[:, -1] >= len(part) - 1).any() or len(part) > 2
            tied = ((rows[:, 1:] == rows[:, :-1]) & (rows[:, 1:] > 0)).any(axis=1).mean()
            if full and (rows > 1).any() and tied < 0.5 and _strict(offer, part):
                found.append(part)
    return found


def refuse_other_numbers(offer: Offer, columns: list[int]) -> None:
    """Where only some of the columns are ranks, ask what the others are."""
    parts, beyond = ranked_parts(offer, columns), _beyond(offer, columns, offer.sample.width)
    if not parts and 0 < len(beyond) < len(columns):
        parts = [[column for column in columns if column not in beyond]]
    if len(parts) > 1:
        raise InputError(
            "it holds several rankings", *(Cure(columns=offer.selection(part)) for part in parts)
        )
    if parts:
        others = [column for column in columns if column not in parts[0]]
        cures = [Cure("to leave them out", columns=offer.selection(parts[0]))]
        if len(others) == 1 and offer.weight is None and (offer.values(others) > 0).all():
            cures.append(offer.weighing(others[0]))
        raise InputError(
            f"{offer.sample.titles(parts[0])} hold ranks, but the numbers in "
            f"{offer.sample.titles(others)} do not "
            "go with them",
            *cures,
        )


def could_be_choices(names: Sequence[str]) -> bool:
    """Whether the names differ only by a number, as both items and successive choices may."""
    return len({re.sub(r"\d+(st|nd|rd|th)?", "", name.casefold()) for name in names}) == 1
