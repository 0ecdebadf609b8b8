"""Optima known from elsewhere, on instances that are generated here and so need no public data."""

import random

import numpy as np
import pytest

import rankwise as rw


def noise(n, seed):
    """Python promises the same `random()` in every version, which NumPy does not."""
    draw = random.Random(seed).random
    return np.array([[int(101 * draw()) * (i != j) for j in range(n)] for i in range(n)])


def ballots(n, seed, spread):
    draw = random.Random(seed).random
    places = np.array([[i + spread * draw() for i in range(n)] for _ in range(11)])
    return (places[:, :, None] < places[:, None]).sum(axis=0)


def graph(n, heads):
    wins = np.zeros((n, n), dtype=int)
    for tail in range(n):
        wins[tail, [head % n for head in heads(tail) if head % n != tail]] = 1
    return wins


def paley(n):
    return graph(n, lambda i: [i + k * k for k in range(1, n)])


def de_bruijn(n, d):
    return graph(n, lambda i: range(d * i, d * i + d))


def imase_itoh(n, d):
    return graph(n, lambda i: range(-d * i - d, -d * i))


# The first six are by HiGHS at zero gap; the last four by Baharev, Schichl, Neumaier and Achterberg.
KNOWN = [
    (noise, (25, 0), 12409),
    (noise, (32, 1), 21751),
    (ballots, (50, 2, 1000), 5427),
    (ballots, (120, 3, 150), 20480),
    (ballots, (300, 4, 60), 28860),
    (paley, (11,), 20),
    (de_bruijn, (100, 5), 116),
    (de_bruijn, (120, 4), 108),
    (imase_itoh, (100, 3), 66),
    (imase_itoh, (110, 5), 135),
]


@pytest.mark.parametrize(("make", "arguments", "cost"), KNOWN)
def test_the_known_optimum_is_proved_and_certified(make, arguments, cost):
    pairs = rw.Pairwise(make(*arguments))
    best, certified = rw.kemeny(pairs), rw.kemeny(pairs, certify=True)
    assert best.optimal and best.cost == pairs.cost(best.order) == cost
    assert rw.verify(pairs, certified.certificate) == cost
