"""Which columns of a table say who met whom, and how it ended."""

from collections.abc import Sequence
from itertools import combinations

from rankwise._errors import Cure, InputError, Option
from rankwise.io import words
from rankwise.io.layouts.offer import Offer
from rankwise.io.layouts.outcomes import DRAW, LEFT, RIGHT, meaning_of

HOW = ("give ", Option("columns", "WINNER,LOSER"), " or ", Option("columns", "LEFT,RIGHT,OUTCOME"))
MAX_OFFERS = 4

_COUNTERPARTS: dict[str, list[str]] = {}
for _left, _right in words.SIDES:
    _COUNTERPARTS.setdefault(_left, []).append(_right)


def side_pairs(offer: Offer) -> list[list[int]]:
    """Pairs of columns such as left and right, model_a and model_b, or home_score and away_score."""
    keys, pairs = {words.key(offer.names[column]): column for column in offer.columns}, []
    for name, column in keys.items():
        for left in _COUNTERPARTS.keys() & (parts := name.split()):
            for right in _COUNTERPARTS[left]:
                other = " ".join(right if word == left else word for word in parts)
                if other in keys and [column, keys[other]] not in pairs:
                    pairs.append([column, keys[other]])
    return pairs


def _meet(offer: Offer, pair: list[int]) -> bool:
    """Whether two columns of text hold some of the same names."""
    return offer.textual(pair) == pair and not offer.held(pair[0]).isdisjoint(offer.held(pair[1]))


def _names_one(offer: Offer, column: int, sides: Sequence[int]) -> bool:
    """Whether a column mostly repeats one of two others, as the name of their winner does."""
    winner, left, right = (offer.sample.codes[:, c] for c in (column, *sides))
    return (
        column not in sides
        and (winner == left).any()
        and (winner == right).any()
        and bool(((winner == left) | (winner == right)).mean() > 0.5)
    )


def tells_outcome(offer: Offer, column: int, sides: list[int]) -> bool:
    """Whether a column's cells could be the outcomes between these sides."""
    held, names = offer.held(column), [words.key(offer.names[side]) for side in sides]
    known = sum(meaning_of(text, names) in (LEFT, RIGHT, DRAW) for text in held)
    return column not in sides and (2 * known > len(held) or _names_one(offer, column, sides))


def _sides(offer: Offer, outcomes: list[int]) -> list[list[int]]:
    """The pairs that could be the two sides, narrowed by each piece of evidence that some of them have."""
    pairs = [pair for pair in offer.once(side_pairs) if not {*pair} & {*outcomes}]
    if len(pairs) < 2:
        return pairs
    said = {words.key(text) for column in outcomes for text in offer.held(column)}
    for fits in (
        lambda pair: any(words.key(offer.names[column]) in said for column in pair),
        lambda pair: _meet(offer, pair),
        lambda pair: offer.textual(pair) == pair,
        lambda pair: not offer.named(f"{words.SIDE_SCORE}|{words.SIDE_WINS}", pair),
        lambda pair: any(offer.held(column) & offer.held(pair[0]) for column in outcomes),
    ):
        pairs = pairs if len(pairs) == 1 else list(filter(fits, pairs)) or pairs
    return pairs


def _choose(offer: Offer, readings: list[list[int]], doubt: str) -> list[int]:
    if len(readings) > 1:
        cures = (
            Cure(layout="battles", columns=offer.selection(columns)) for columns in readings[:MAX_OFFERS]
        )
        raise InputError(f"several columns could be {doubt}", *cures)
    return readings[0] if readings else []


def side_counts(offer: Offer, sides: list[int], vocabulary: str) -> list[list[int]]:
    """Each pair of columns with a number for either side, after the sides."""
    pairs = [pair for pair in offer.once(side_pairs) if pair != sides and offer.numeric(pair) == pair]
    return [sides + pair for pair in pairs if offer.named(vocabulary, pair) == pair]


def battle_columns(offer: Offer) -> list[int]:
    """The columns that the header shows to be a log of comparisons; none if it does not.

    They are the winner and the loser, with any flag for a draw; or the two sides, and then their outcome,
    their scores, or their wins and draws.
    """
    winners, losers = offer.named(words.WINNER), offer.named(words.LOSER)
    if winners and losers:
        pairs = [pair for pair in offer.once(side_pairs) if pair[0] in winners] or [[winners[0], losers[0]]]
        pairs = [pair for pair in pairs if offer.textual(pair)] or pairs
        return _choose(offer, pairs, "the two sides") + offer.named(words.DRAW)[:1]
    outcomes = offer.named(words.OUTCOME) or offer.textual(offer.named(words.SCORE_LINE))
    if not (pairs := _sides(offer, outcomes)) and offer.named(words.OUTCOME, outcomes):
        pairs = [
            list(pair) for pair in combinations(offer.textual(), 2) if _names_one(offer, outcomes[0], pair)
        ]
    named = [pair for pair in pairs if offer.textual(pair) == pair or offer.named(words.SIDE_NAME, pair)]
    scores = [reading for pair in named for reading in side_counts(offer, pair, words.SIDE_SCORE)]
    if pairs and outcomes and not (scores and offer.options.higher_is_better is not None):
        readings = [[*pair, outcome] for pair in pairs for outcome in outcomes]
        readings = [
            r for r in readings if len(readings) == 1 or tells_outcome(offer, r[2], r[:2])
        ] or readings
        return _choose(offer, readings, "the sides or the outcome")
    if wins := [reading for pair in named for reading in side_counts(offer, pair, words.SIDE_WINS)]:
        return _choose(offer, wins, "the wins") + offer.numeric(offer.named(words.DRAW_COUNT))[:1]
    return _choose(offer, scores, "the scores")


def battle_cures(offer: Offer) -> list[Cure]:
    """The ways to read as battles a table whose header does not show them, but whose cells allow it."""
    pairs = [list(pair) for pair in combinations(offer.textual()[:20], 2) if _meet(offer, list(pair))]
    named = [
        pair
        for pair in _sides(offer, [])
        if offer.textual(pair) == pair or offer.named(words.SIDE_NAME, pair)
    ]
    if not named and len(pairs) == 3:
        # Of three columns that share names, one may name the winner of the other two.
        three = {column for pair in pairs for column in pair}
        pairs = [pair for pair in pairs if any(_names_one(offer, column, pair) for column in three)][-1:]
    if len(pairs := named or pairs) != 1:
        return []
    sides, titles = pairs[0], offer.sample.titles

    def cure(when: str, more: list[int]) -> Cure:
        return Cure(when, layout="battles", columns=offer.selection(sides + more))

    if outcomes := [column for column in offer.textual() if tells_outcome(offer, column, sides)]:
        return [cure(f"if {titles([column])} says who won", [column]) for column in outcomes[:MAX_OFFERS]]
    aside = (
        offer.named(f"{words.RECORD}|{words.CONTROL}|{words.ABOUT_VOTER}|{words.WEIGHTS}")
        if any(offer.names)
        else []
    )
    numbers = [column for column in offer.numeric() if column not in sides and column not in aside]
    if scores := [reading[2:] for reading in side_counts(offer, sides, ".*")]:
        return [cure(f"if {titles(pair)} decide who won", pair) for pair in scores[:MAX_OFFERS]]
    # With no names to match them by, the scores are in the order of the sides.
    sides = sorted(sides)
    if len(pair := offer.named(words.SIDE_SCORE, numbers) or numbers) == 2:
        return [cure(f"if {titles(pair)} are their scores, in that order", pair)]
    few = [c for c in offer.columns if c not in (*sides, *aside) and 2 <= len(offer.held(c)) <= 3]
    cures = [cure(f"if {titles([column])} says who won", [column]) for column in few[:MAX_OFFERS]]
    shared = any(_meet(offer, [sides[0], column]) for column in offer.textual() if column not in sides)
    return cures if numbers or shared else [*cures, cure(f"if {titles(sides[:1])} won in every row", [])]
