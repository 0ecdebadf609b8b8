"""What a cell says about who won a comparison."""

import re
from collections.abc import Sequence

from rankwise._errors import Cure
from rankwise.io import words

LEFT, RIGHT, DRAW, UNDECIDED, UNKNOWN = range(5)

_SCORE = r"(\d{1,3}(?:\.5)?|\u00bd|1/2)"
SCORE_LINE = rf"{_SCORE}\s*[-\u2013\u2014:]\s*{_SCORE}"


def meaning_of(text: str, sides: Sequence[str]) -> int:
    """``sides`` are the keys of the two sides' columns, whose own words and initials come first."""
    if line := re.fullmatch(SCORE_LINE, text):
        ours, theirs = (0.5 if score in ("\u00bd", "1/2") else float(score) for score in line.groups())
        return LEFT if ours > theirs else RIGHT if ours < theirs else DRAW
    # A bare number may mean either side, so only words count.
    if re.fullmatch(r"[-+]?[\d.,]+", text):
        return UNKNOWN
    word = re.sub(r"(?<=.) (wins?|won)$", "", words.key(text))
    own = [set(side.split()) - set(other.split()) for side, other in (sides, sides[::-1])]
    initials = [{part[0] for part in parts} for parts in own]
    # L is the left side only beside R; beside W it is a loss.
    letters = ({"w"}, {"l"}) if "opponent" in own[1] else ((), ())
    for left, right in (
        ({sides[0]} | own[0], {sides[1]} | own[1]),
        letters,
        initials,
        (words.LEFT_WON, words.RIGHT_WON),
    ):
        if word and (word in left) != (word in right):
            return LEFT if word in left else RIGHT
    return DRAW if re.fullmatch(words.DRAW, word) else UNKNOWN


def outcome_cures(values: list[str], sides: Sequence[str], titles: Sequence[str]) -> list[Cure]:
    """The ways to read two or three values as a left win, a right win and a draw."""
    values = sorted(values)
    draws = [value for value in values if meaning_of(value, sides) == DRAW or value.lower() in ("0.5", "x")]
    if len(values) == 3 and not draws:
        draws = (
            ["0", "2"] if values == ["0", "1", "2"] else [value for value in values if value in ("0", "3")]
        )
    cures = []
    for draw in draws or [""]:
        if len(decided := [value for value in values if value != draw]) == 2:
            for left, right in decided, decided[::-1]:
                when = f"if {left} means that {titles[0]} won" + f" and {draw} a draw" * bool(draw)
                cures.append(Cure(when, outcomes=",".join(filter(None, (left, right, draw)))))
    return cures
