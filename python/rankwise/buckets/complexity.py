"""`rademacher`: how well the bucket orders of a shape can fit pure noise (thesis, 6.3)."""

import math
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

import numpy as np

from rankwise._core import buckets as core
from rankwise._display import count
from rankwise._job import Job, Run, steps
from rankwise._options import seed_of, whole
from rankwise._results import Result, result
from rankwise._types import Array, Floats, RandomState
from rankwise.buckets.bounds import rademacher_bound
from rankwise.buckets.shape import Shape, check_shape, kappa, shape_text
from rankwise.data.inputs import as_rankings
from rankwise.data.rankings import Rankings, ballots_of

MAX_RADEMACHER_ITEMS = 500
MAX_DRAWS = 1_000_000

EXACT_STEPS = 30_000_000
"""The most steps per draw for an exact maximum: more covers larger shapes, fewer keeps a call short."""

BLOCK_CELLS = 1 << 20
"""Cells of one working array: more makes fewer calls, fewer need less memory and answer Ctrl-C sooner."""


@result
class Rademacher(Result):
    """A Monte Carlo estimate of the Rademacher average of one shape."""

    shape: Shape
    value: float
    std_error: float
    """The standard error of `value` over the draws."""
    exact: bool
    """Whether each draw's maximum is exact. If not, each is an upper bound, and so `value` errs high."""
    n_draws: int
    n_voters: int

    @property
    def bound(self) -> float:
        """The closed-form `rademacher_bound`, which needs no data."""
        return rademacher_bound(self.shape, self.n_voters)

    def to_dict(self) -> dict[str, list[Any]]:
        row = {"shape": shape_text(self.shape), "value": self.value, "std_error": self.std_error}
        return {name: [value] for name, value in {**row, "exact": self.exact, "bound": self.bound}.items()}

    def summary(self) -> list[str]:
        kind = "the exact maximum" if self.exact else "an upper bound on the maximum"
        return [
            f"{count(self.n_draws, 'draw')} of signs for {count(self.n_voters, 'voter')}, with {kind} of each"
        ]


def counted_voters(data: object, method: str) -> Rankings:
    """The ballots, if each stands for a whole number of voters."""
    votes = as_rankings(data, method)
    if votes.weights.dtype.kind == "f":
        raise ValueError(
            f"{method} counts a ballot's weight as that many voters, so weights must be whole numbers; "
            "give counts, or drop the weights with votes.with_weights(None)"
        )
    return votes


def check_sample(data: object, method: str, n_draws: int) -> Rankings:
    """The ballots, if their Rademacher average is defined and within the limits."""
    whole(n_draws, "n_draws", least=2, most=MAX_DRAWS)
    votes = counted_voters(data, method)
    if votes.n_items > MAX_RADEMACHER_ITEMS:
        raise ValueError(
            f"{votes.n_items:,} items are past the limit of {MAX_RADEMACHER_ITEMS} for {method}; "
            "keep fewer items"
        )
    if votes.unranked == "unknown" and not votes.is_complete:
        raise ValueError(
            f"{method} needs each voter's view of every pair, but ballot "
            f"{(ballots_of(votes).sizes < votes.n_items).argmax() + 1} has unknown items; "
            "keep only the complete ballots, or use frontier or tiers, which need only the pairs"
        )
    return votes


def _signed_margins(votes: Rankings, n_draws: int, seed: int, run: Run) -> Iterator[tuple[Floats, Floats]]:
    """Block by block, each draw's sum of signs, and its margins with every voter counted by their sign."""
    random, n = np.random.default_rng(seed), votes.n_items
    rows, columns = np.triu_indices(n, 1)
    block = max(1, min(256, 4 * BLOCK_CELLS // (n * n)))
    step = max(1, BLOCK_CELLS // max(len(rows), block))
    for first in range(0, n_draws, block):
        size = min(block, n_draws - first)
        totals, upper = np.zeros(size), np.zeros((size, len(rows)))
        for start in range(0, len(votes), step):
            run.show(steps("draws")(first + size * start // len(votes), n_draws))
            levels, weights = (
                ballots_of(votes).levels[start : start + step],
                votes.weights[start : start + step],
            )
            if not ballots_of(votes).weighted:
                heads: Array = random.integers(2, size=(size, len(weights)), dtype=np.uint8)
            else:
                heads = random.binomial(weights, 0.5, size=(size, len(weights)))
            signs = 2.0 * heads - weights
            left, right = levels[:, rows], levels[:, columns]
            totals += signs.sum(axis=1)
            upper += signs @ np.subtract(left < right, left > right, dtype=np.float64)
        margins = np.zeros((size, n, n))
        margins[:, rows, columns], margins[:, columns, rows] = upper, -upper
        yield totals, margins


def _is_searchable(shape: Shape) -> bool:
    n = sum(shape)
    layers = zip(accumulate(shape), shape, strict=True)
    work = (math.comb(n, end) * (math.comb(end, size) + end * end) for end, size in layers)
    return len(shape) > 2 and n <= core.MAX_EXTREME_ITEMS and sum(work) <= EXACT_STEPS


def _bounded_extremes(margins: Floats, shapes: list[Shape]) -> Floats:
    """Bounds on the largest and smallest sum of margins across buckets, exact for up to two buckets.

    The margins split into differences of Borda scores, which sorting maximises, and a residual. Von Neumann's
    trace inequality bounds the residual's part by the singular values of the residual and of the shape.
    """
    n = margins.shape[1]
    scores = margins.sum(axis=2) / n
    ranked = np.sort(scores, axis=1)
    if any(len(shape) > 2 for shape in shapes):
        residuals = margins - scores[:, :, None] + scores[:, None, :]
        spectra = np.array([np.linalg.svd(residual, compute_uv=False) for residual in residuals])
        largest = -np.sort(-np.abs(margins[:, *np.triu_indices(n, 1)]), axis=1)
    found = np.empty((len(margins), len(shapes), 2))
    for index, shape in enumerate(shapes):
        sizes = np.array(shape)
        signs = np.sign(np.arange(len(shape)) - np.arange(len(shape))[:, None])
        lead = signs @ sizes
        per_place = np.repeat(lead, sizes)
        reach = np.stack([ranked[:, ::-1] @ per_place, -(ranked @ per_place)], axis=1)
        if len(shape) > 2:
            centred = (signs - (lead[:, None] - lead) / n) * np.sqrt(np.outer(sizes, sizes))
            residual = spectra[:, : len(shape)] @ np.linalg.svd(centred, compute_uv=False) / 2
            reach = np.minimum(reach + residual[:, None], largest[:, : kappa(shape)].sum(axis=1)[:, None])
        found[:, index] = reach * [1, -1]
    return found


def averages(votes: Rankings, shapes: list[Shape], n_draws: int, seed: int, run: Run) -> list[Rademacher]:
    """The Rademacher average of each shape, all from the same signs."""
    n_voters, searched = int(votes.n_voters), np.array([_is_searchable(shape) for shape in shapes])
    by_search, by_bound = ([shapes[i] for i in np.flatnonzero(flags)] for flags in (searched, ~searched))
    kappas, done = np.array([kappa(shape) for shape in shapes]), 0
    sums, squares = np.zeros((2, len(shapes)))

    def show(reached: int, _: int) -> None:
        run.show(steps("draws")(done + reached, n_draws))

    for totals, margins in _signed_margins(votes, n_draws, seed, run):
        extremes = np.empty((len(totals), len(shapes), 2))
        if by_search:
            job = Job(run.threads, None, show)
            extremes[:, searched] = core.extreme_sums(margins, by_search, job).reshape(len(totals), -1, 2)
        if by_bound:
            extremes[:, ~searched] = _bounded_extremes(margins, by_bound)
        # A voter reverses (κ - margins across buckets) / 2 pairs.
        maxima = np.abs(np.outer(totals, kappas)[:, :, None] - extremes).max(axis=2) / (2 * n_voters)
        sums, squares, done = sums + maxima.sum(axis=0), squares + (maxima**2).sum(axis=0), done + len(totals)
    means = sums / n_draws
    errors = np.sqrt(np.maximum(squares / n_draws - means**2, 0) / (n_draws - 1))
    return [
        Rademacher(shape, float(mean), float(error), bool(exact) or len(shape) <= 2, int(n_draws), n_voters)
        for shape, mean, error, exact in zip(shapes, means, errors, searched, strict=True)
    ]


def rademacher(
    votes: Rankings,
    shape: Iterable[int],
    *,
    n_draws: int = 200,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Rademacher:
    """The Rademacher average of the bucket orders of a shape on these ballots, by Monte Carlo.

    Each draw gives every voter a random sign, and finds the bucket order whose signed mean distortion is
    largest in size. That maximum is exact for two buckets, for every shape of up to 16 items and for some of
    up to 20. Otherwise an upper bound takes its place, and ``exact`` is False.

    Parameters
    ----------
    votes : Rankings
        At most 500 items, none unknown. A tie counts half, and a ballot of weight ``w`` is ``w`` voters, each
        with a sign of their own.
    shape : list of int
    n_draws : int
    random_state : int, Generator or None
    n_jobs, progress
        As in `best`.

    Examples
    --------
    >>> import rankwise as rw
    >>> average = rw.buckets.rademacher(rw.datasets.political_goals(), (2, 2))
    >>> average.exact, 0 < average.value < average.bound
    (True, True)
    """
    with Run(n_jobs=n_jobs, progress=progress) as run:
        votes = check_sample(votes, "rademacher", n_draws)
        return averages(votes, [check_shape(shape, votes.n_items)], n_draws, seed_of(random_state), run)[0]
