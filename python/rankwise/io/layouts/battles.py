"""A row for each comparison of two items: winner and loser, or two sides and an outcome or their scores."""

import re
from collections.abc import Mapping

import numpy as np

from rankwise._errors import Cure, InputError, Option
from rankwise._types import Array
from rankwise.data.pairwise import Pairwise
from rankwise.io import words
from rankwise.io.account import Tally
from rankwise.io.layouts.base import FOR_VOTERS
from rankwise.io.layouts.directions import direction_cures
from rankwise.io.layouts.meetings import Meetings
from rankwise.io.layouts.offer import Offer
from rankwise.io.layouts.outcomes import (
    DRAW,
    LEFT,
    RIGHT,
    SCORE_LINE,
    UNDECIDED,
    UNKNOWN,
    meaning_of,
    outcome_cures,
)
from rankwise.io.layouts.sides import side_counts, tells_outcome
from rankwise.io.options import split_list
from rankwise.io.table.cells import GAP
from rankwise.io.table.filters import comparable
from rankwise.io.table.numbers import gap_cure, numbers
from rankwise.io.table.table import Table

_FLAGS = {comparable(flag): DRAW for flag in (1, *words.TICKS)} | {
    comparable(flag): LEFT for flag in ("", 0, *words.NO_TICKS)
}


class Battles(Meetings):
    takes = (*FOR_VOTERS, "outcomes", "names", "higher_is_better")

    def __init__(self, offer: Offer) -> None:
        super().__init__(offer)
        self.decided = len(self.used) == 2 or bool(
            offer.named(words.DRAW, self.used[2:]) or offer.named(words.LOSER, self.used[1:2])
        )
        """Whether the first column is the winner's, unless a third says that they drew."""
        if len(self.used) == 2:
            self._look_for_outcomes(offer)
        self.decided &= len(self.used) < 4
        self.sides = [words.key(offer.names[column]) for column in self.used[:2]]
        self.meanings = self._given_meanings()
        self.flags = self.decided and bool(offer.named(words.DRAW, self.used[2:]))
        self._check_direction(offer)
        self.by_name = (
            len(self.used) == 3 and not (self.meanings or self.decided) and self._names_winner(offer)
        )
        roles = ("winner", "loser", "draws") if self.decided else ("left", "right", "outcomes")
        parts = [f"{role} from {offer.sample.titles([c])}" for role, c in zip(roles, self.used, strict=False)]
        parts[2:] = (
            [f"scores from {offer.sample.titles(self.used[2:])}"] if len(self.used) == 4 else parts[2:]
        )
        offer.tally.notes.append(", ".join(parts))

    def _look_for_outcomes(self, offer: Offer) -> None:
        """The first of two sides is the winner, unless another column says otherwise or that some drew."""
        table = offer.table
        if not offer.named(words.WINNER, self.used):
            for column in offer.textual(offer.free):
                if tells_outcome(offer, column, self.used):
                    raise InputError(
                        f"the column {table.titles([column])} may say who won",
                        Cure("if it does", columns=offer.selection([*self.used, column])),
                        offer.ignoring([column], "if the first side always did"),
                    )
        for columns in side_counts(offer, self.used, words.SIDE_SCORE):
            if (np.diff(table.rough(columns[2:])) == 0).any():
                raise InputError(
                    f"some rows have equal scores in {table.titles(columns[2:])}",
                    Cure("if those are draws", columns=offer.selection(columns), higher_is_better=True),
                    offer.ignoring(columns[2:], "if the first side won them all the same"),
                )
        for column in offer.textual(c for c in offer.free if c not in self.used and c not in self.voter):
            present, _ = table.cells.counts(table.codes[:, column])
            if len(present) < 50 and any(
                words.says(text, words.PLAIN_DRAW) for text in table.cells.shown(present)
            ):
                if offer.named(words.OUTCOME, [column]) and not offer.chosen:
                    self.used = [*self.used, column]
                    return
                raise InputError(
                    f"the column {table.titles([column])} says that some rows are draws",
                    Cure("to count them so", columns=offer.selection([*self.used, column])),
                    offer.ignoring([column], "if the first side won them all the same"),
                )

    def _given_meanings(self) -> dict[str | float, int]:
        if (given := self.options.outcomes) is None:
            return {}
        values = split_list(given) if isinstance(given, str) else list(given)
        meanings = {comparable(value): min(index, DRAW) for index, value in enumerate(values)}
        if len(self.used) != 3 or not 2 <= len(values) == len(meanings):
            raise InputError(
                Option("outcomes", "LEFT,RIGHT,DRAW"), " takes different values, and needs a column of them"
            )
        return meanings

    def _check_direction(self, offer: Offer) -> None:
        direction = self.options.higher_is_better
        if isinstance(direction, Mapping) or len(self.used) > 4:
            raise InputError(
                "battles decided by scores take one direction, and ",
                Option("columns", "LEFT,RIGHT,LEFT_SCORE,RIGHT_SCORE"),
            )
        if len(self.used) == 4 and direction is None:
            wins = Cure("if they count each side's wins", layout="wins")
            sure = offer.named(words.SIDE_SCORE, self.used[2:])
            scores = f"{offer.sample.titles(self.used[2:])} decide its battles"
            raise InputError(f"the scores in {scores}", *direction_cures(), *[wins] * (not sure))
        lines = len(self.used) == 3 and any(
            re.fullmatch(SCORE_LINE, text) for text in offer.held(self.used[2])
        )
        if direction is False and len(self.used) < 4 and not lines:
            raise InputError("its battles have no scores to give a direction to", Cure(higher_is_better=None))
        if lines and self.used[0] > self.used[1] and not offer.chosen:
            raise InputError(
                f"it is not clear whose score comes first in {offer.sample.titles(self.used[2:])}",
                *(
                    Cure(
                        f"if that of {offer.sample.titles(sides[:1])}",
                        columns=offer.selection(sides + self.used[2:]),
                    )
                    for sides in (self.used[1::-1], self.used[:2])
                ),
            )

    def _meaning(self, text: str, gap: bool) -> int:
        if self.meanings:
            return self.meanings.get(comparable(text), UNDECIDED if gap else UNKNOWN)
        if self.flags and (flag := _FLAGS.get(comparable(text))) is not None:
            return flag
        meaning = UNDECIDED if gap else meaning_of(text, self.sides)
        if self.decided:
            # The winner is known, so any other word tells only how it won.
            return meaning if meaning == DRAW else UNKNOWN if self.flags and not gap else LEFT
        return RIGHT - meaning if self.options.higher_is_better is False and meaning <= RIGHT else meaning

    def _by_word(self, table: Table) -> Array:
        present, _ = table.cells.counts(codes := table.codes[:, self.used[2]])
        gaps = (table.cells.kinds[present] == GAP).tolist()
        meanings = np.array(list(map(self._meaning, table.cells.shown(present), gaps)), dtype=np.int8)
        return table.cells.spread(present, meanings, codes)

    def _by_name(self, table: Table) -> Array:
        left, right, winner = table.cells.labels(table.of(self.used), self.fold)[0].T
        said = self._by_word(table)
        return np.select(
            [winner < 0, winner == left, winner == right, said > RIGHT],
            [UNDECIDED, LEFT, RIGHT, said],
            UNKNOWN,
        )

    def _names_winner(self, offer: Offer) -> bool:
        """Whether the outcomes name the winner, rather than its side."""
        left, right, said = ({text.casefold() for text in offer.held(column)} for column in self.used)
        if said.isdisjoint(left | right):
            return False
        sample = offer.sample.rows(offer.sample.of(self.used).all(axis=1))
        by_word, by_name = self._by_word(sample), self._by_name(sample)
        if UNKNOWN not in by_word and UNKNOWN not in by_name and (differs := by_word != by_name).any():
            raise sample.fault(
                differs,
                self.used[2:],
                "that may be an item or a side; name the sides' values with ",
                Option("outcomes", "LEFT,RIGHT,DRAW"),
            )
        return bool((by_name == UNKNOWN).sum() < (by_word == UNKNOWN).sum())

    def _unknown(self, table: Table, unknown: Array) -> InputError:
        codes, cells = table.codes[:, self.used[2]], table.cells
        values, odd = (
            list(dict.fromkeys(cells.shown(np.unique(some[cells.kinds[some] != GAP]))))
            for some in (codes, codes[unknown])
        )
        cures = (
            []
            if self.by_name or self.meanings
            else outcome_cures(values, self.sides, [table.titles([c]) for c in self.used])
        )
        if len(odd) <= 3 and unknown.mean() < 0.2 and not any(text[0].isdigit() for text in odd):
            cures = [gap_cure(cells, odd, "that there is no outcome"), *cures]
        advice = (
            "; give the values for a left win, a right win and a draw as ",
            Option("outcomes", "LEFT,RIGHT,DRAW"),
        )
        return table.fault(unknown, self.used[2:], "that does not say who won", *(cures or advice))

    def _outcomes(self, table: Table) -> Array:
        if len(self.used) == 2:
            return np.full(len(table), LEFT)
        if len(self.used) == 4:
            left, right = numbers(table, self.used[2:], "score").T * (
                1 if self.options.higher_is_better else -1
            )
            return np.select([left > right, left < right, left == right], [LEFT, RIGHT, DRAW], UNDECIDED)
        outcomes = self._by_name(table) if self.by_name else self._by_word(table)
        if (unknown := outcomes == UNKNOWN).any():
            raise self._unknown(table, unknown)
        return outcomes

    def read(self, table: Table, tally: Tally) -> Pairwise | None:
        return (
            self.count(table, self._outcomes(table), None, tally)
            if len(table := self.rows(table, tally))
            else None
        )
