"""A row for each comparison of two items: winner and loser, or two sides and an outcome or their scores."""

import re
from collections.abc import Mapping

import numpy as np

from rankwise._types import Array
from rankwise.data.amounts import to_weights
from rankwise.data.battles import Battles as Log
from rankwise.data.pairwise import Pairwise, pairwise_of_battles
from rankwise.io.account import Tally
from rankwise.io.layouts.base import Layout, Offer, counted
from rankwise.io.tables.columns import key
from rankwise.io.tables.filters import comparable
from rankwise.io.tables.numbers import numbers, weights
from rankwise.io.tables.table import GAP, Table

LEFT, RIGHT, DRAW, UNDECIDED, UNKNOWN = range(5)

OUTCOME_WORDS = r"winner|outcome|result|preference|preferred|choice|verdict|vote"
DRAW_WORDS = r"(is )?(tie|tied|draw|drawn)( .*)?|equal|same|both( ?(bad|good))?|neither|1 2 1 2"
_SIDES = (
    ("left", "right"),
    ("a", "b"),
    ("1", "2"),
    ("x", "y"),
    ("first", "second"),
    ("home", "away"),
    ("white", "black"),
)
_FLAGS: dict[str | float, int] = {1.0: DRAW, "yes": DRAW, 0.0: LEFT, "no": LEFT, "": LEFT}
HOW = 'give columns="WINNER,LOSER" or columns="LEFT,RIGHT,OUTCOME"'


def _side_pairs(offer: Offer) -> list[list[int]]:
    """Pairs of columns such as left and right, or model_a and model_b."""
    keys = {
        re.sub(r"(?<=\D)(\d)", r" \1", key(offer.sample.names[c])).replace("  ", " "): c
        for c in offer.columns
    }
    pairs = []
    for name, column in keys.items():
        for left, right in _SIDES:
            other = " ".join(right if word == left else word for word in name.split())
            if other != name and other in keys:
                pairs.append([column, keys[other]])
    return pairs


def battle_columns(offer: Offer) -> list[int]:
    """The columns that the header shows to be a log of comparisons; none if it does not."""
    sample = offer.sample
    winner, loser = (
        offer.named(f"{words}( (name|id|model|team|item))?")
        for words in ("(winner|chosen)", "(loser|rejected)")
    )
    if winner and loser:
        if len(winner) + len(loser) > 2:
            raise ValueError(f"{sample.titles(winner + loser)} could each be the two sides; {HOW}")
        return [*winner, *loser, *offer.named(DRAW_WORDS)[:1]]
    if not (outcomes := offer.named(OUTCOME_WORDS)) or not (pairs := _side_pairs(offer)):
        return []
    said = {key(text) for column in outcomes for text in set(sample.texts(column))}
    textual = set(offer.census()[1])
    for fits in (
        lambda pair: any(key(sample.names[column]) in said for column in pair),
        lambda pair: (
            textual.issuperset(pair) and set(sample.texts(pair[0])) & set(sample.texts(pair[1])) - {""}
        ),
    ):
        pairs = list(filter(fits, pairs)) or pairs
    if len(pairs) > 1 or len(outcomes) > 1:
        raise ValueError(f"several columns could be the sides or the outcome; {HOW}")
    return [*pairs[0], *outcomes]


class Battles(Layout):
    name = "battles"
    names_in_cells = True

    def __init__(self, offer: Offer) -> None:
        super().__init__(offer)
        sample, request = offer.sample, offer.request
        self.used = offer.columns if offer.chosen else battle_columns(offer)
        if offer.chosen and offer.named("loser|rejected", self.used[:1]):
            raise ValueError(f"the winner's column comes first; {HOW}")
        if offer.chosen and offer.named(OUTCOME_WORDS, self.used[:2]) and not offer.named("loser|rejected"):
            self.used = battle_columns(offer) or self.used
        if not 2 <= len(self.used) <= 4:
            raise ValueError(f"among {sample.titles(offer.columns)}, say who met and who won: {HOW}")
        offer.refuse_unclaimed_weight(self.used)
        self.higher_is_better = request.higher_is_better
        if (len(self.used) == 4) != (self.higher_is_better is not None) or isinstance(
            self.higher_is_better, Mapping
        ):
            raise ValueError(
                'battles decided by scores need both columns="LEFT,RIGHT,LEFT_SCORE,RIGHT_SCORE" and '
                "higher_is_better=True or higher_is_better=False"
            )
        self.meanings: dict[str | float, int] = {}
        self.sides = [key(sample.names[column]) for column in self.used[:2]]
        self.by_name = False
        if request.outcomes is not None:
            values = (
                request.outcomes.split(",") if isinstance(request.outcomes, str) else list(request.outcomes)
            )
            self.meanings = {comparable(value): min(index, DRAW) for index, value in enumerate(values)}
            if len(self.used) != 3 or not 2 <= len(values) == len(self.meanings):
                raise ValueError(
                    'outcomes="LEFT,RIGHT,DRAW" takes different values, and needs a column of outcomes'
                )
        elif len(self.used) == 3 and offer.named(DRAW_WORDS, self.used[2:]):
            self.meanings = _FLAGS
        elif len(self.used) == 3:
            self.by_name = self._names_winner(sample)
        roles = ("winner", "loser") if len(self.used) == 2 or self.meanings is _FLAGS else ("left", "right")
        parts = (f"{role} from {sample.titles([c])}" for role, c in zip(roles, self.used, strict=False))
        offer.tally.notes.append(", ".join(parts))

    def _meaning(self, text: str, gap: bool) -> int:
        if self.meanings:
            return self.meanings.get(comparable(text), UNDECIDED if gap else UNKNOWN)
        word = key(text)
        if gap or re.fullmatch(DRAW_WORDS, word):
            return UNDECIDED if gap else DRAW
        # A bare number may mean either side, so only words count.
        word = "" if re.fullmatch(r"[-+]?[\d.,]+", text) else word.removesuffix(" wins").removesuffix(" win")
        own = [{name, name.rpartition(" ")[2]} - {""} for name in self.sides]
        for sides in own, ({"left", "first", "a", "1 0"}, {"right", "second", "b", "0 1"}):
            if (word in sides[0]) != (word in sides[1]):
                return LEFT if word in sides[0] else RIGHT
        return UNKNOWN

    def _by_word(self, table: Table) -> Array:
        present, inverse = table.words.distinct(table.codes[:, self.used[2]])
        kinds = table.words.numbers[0]
        meanings = [self._meaning(table.words.texts[code], kinds[code] == GAP) for code in present.tolist()]
        return np.asarray(np.array(meanings, dtype=np.int64)[inverse])

    def _by_name(self, table: Table) -> Array:
        left, right, winner = table.words.labels(table.cells(self.used), self.fold)[0].T
        words = self._by_word(table)
        return np.select(
            [winner < 0, winner == left, winner == right, words > RIGHT],
            [UNDECIDED, LEFT, RIGHT, words],
            UNKNOWN,
        )

    def _names_winner(self, sample: Table) -> bool:
        """Whether the outcomes name the winner, rather than its side."""
        sample = sample.rows(sample.cells(self.used).all(axis=1))
        by_word, by_name = self._by_word(sample), self._by_name(sample)
        if UNKNOWN not in by_word and UNKNOWN not in by_name and (differs := by_word != by_name).any():
            cure = 'that may be an item or a side; name the sides\' values with outcomes="LEFT,RIGHT,DRAW"'
            raise sample.fault(differs, self.used[2:], cure)
        return bool((by_name == UNKNOWN).sum() < (by_word == UNKNOWN).sum())

    def _outcomes(self, table: Table) -> Array:
        if len(self.used) == 2:
            return np.full(len(table), LEFT)
        if len(self.used) == 4:
            left, right = numbers(table, self.used[2:], "a score").T * (1 if self.higher_is_better else -1)
            return np.select([left > right, left < right, left == right], [LEFT, RIGHT, DRAW], UNDECIDED)
        outcomes = self._by_name(table) if self.by_name else self._by_word(table)
        if (outcomes == UNKNOWN).any():
            cure = 'give the values for a left win, a right win and a draw as outcomes="LEFT,RIGHT,DRAW"'
            raise table.fault(outcomes == UNKNOWN, self.used[2:], cure)
        return outcomes

    def read(self, table: Table, tally: Tally) -> Pairwise | None:
        if not (filled := table.cells(self.used).any(axis=1)).all():
            tally.blank_rows += int((~filled).sum())
            table = table.rows(filled)
        if not (sides := table.cells(self.used[:2])).all():
            raise table.fault(sides == 0, self.used[:2], "name both sides, or remove the row")
        outcomes, (positions, items) = self._outcomes(table), table.words.labels(sides, self.fold)
        alone, undecided = positions[:, 0] == positions[:, 1], outcomes == UNDECIDED
        tally.met(alone.sum(), "comparison", "of an item with itself left out")
        tally.met((undecided & ~alone).sum(), "comparison", "with no outcome left out")
        if not (keep := ~alone & ~undecided).all():
            table, outcomes = table.rows(keep), outcomes[keep]
            positions, items = table.words.labels(sides[keep], self.fold)
        if not len(table) or not counted(given := weights(table, self.weight)):
            return None
        tally.met((outcomes == DRAW).sum(), "draw", "counted as tied")
        amounts = None if given is None else to_weights(given, len(table), "row")[0]
        tally.voters += len(table) if amounts is None else amounts.sum().item()
        winners, losers = np.where(outcomes == RIGHT, positions.T[::-1], positions.T)
        return pairwise_of_battles(items, Log(winners, losers, outcomes == DRAW, amounts))
