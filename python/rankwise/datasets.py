"""Small data sets that need no download."""

from itertools import permutations

import numpy as np

from rankwise.data.rankings import Rankings

__all__ = ["generated_leaderboard", "political_goals"]

_GOALS = ("Maintain order", "More say in government", "Fight rising prices", "Protect free speech")
_ANSWERS = (
    *(137, 29, 309, 255, 52, 93),
    *(48, 23, 61, 55, 33, 39),
    *(330, 294, 117, 69, 70, 34),
    *(21, 30, 29, 52, 35, 27),
)


def political_goals() -> Rankings:
    """How German citizens ordered four political goals: real survey data.

    From Croon (1989), as printed in Table 2.2 of Korba, *Learning from Ranking Data* (2018). The table's
    caption speaks of 2,262 answers; its counts, used here as printed and read as orders, sum to 2,242.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.kemeny(rw.datasets.political_goals()).cost
    4174
    """
    return Rankings.from_orders(permutations(_GOALS), items=_GOALS, weights=_ANSWERS)


def generated_leaderboard() -> Rankings:
    """Generated data: 100 made-up models, ranked by 25 benchmarks that each see their skill through noise."""
    # The legacy generator's stream is frozen, so the example is the same with every NumPy.
    random = np.random.RandomState(0)
    scores = random.normal(size=100) + 1.5 * random.normal(size=(25, 100))
    names = [f"generated-{number:03}" for number in range(1, 101)]
    return Rankings.from_scores(scores, higher_is_better=True, items=names)
