"""What the models with one score per item share: their fit, its errors and their table."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from rankwise._display import count
from rankwise._options import real
from rankwise._types import Array, Floats, Ints, Label
from rankwise.data import storage
from rankwise.data.arrays import numeric
from rankwise.data.counts import Edges, check_pair_count
from rankwise.data.labels import check_items, frozen, label_order, ranks_of
from rankwise.data.rankings import Rankings
from rankwise.models import graph, newton
from rankwise.models.base import Model, draw_ballots, located
from rankwise.models.newton import Local, Objective

DEFAULT_PRIOR = 0.5
"""The wins and losses against a reference item that make an infinite estimate finite."""

MAX_ERROR_ITEMS = 5_000
"""Standard errors invert a dense matrix."""

TABLE_ERROR_ITEMS = 200
"""Up to here standard errors are cheap enough to compute for every printed table."""

TIED_DIGITS = 9
"""Scores that agree to this many decimals are equal, to the accuracy of a fit."""

LARGEST_SCORE = 1e9
"""Beyond this a float has too few digits left for the noise that sampling adds."""


def parameters(values: Any, name: str, items: Iterable[Label] | None) -> tuple[Floats, tuple[Label, ...]]:
    """One finite number per item, from a list, or from a dict or a pandas series that names the items."""
    if hasattr(values, "items"):
        named = dict(values.items())
        labels = check_items(list(named) if items is None else items, len(values))
        if missing := [label for label in labels if label not in named]:
            raise ValueError(f"{name} has no value for {missing[0]!r}; give one per item")
        values, items = [named[label] for label in labels], labels
    numbers = numeric(values, name).astype(np.float64)
    if numbers.ndim != 1 or not numbers.size:
        raise ValueError(f"{name} has shape {numbers.shape}; give a list with one number per item")
    if not (finite := np.isfinite(numbers)).all():
        raise ValueError(f"{name}[{finite.argmin()}] is {numbers[finite.argmin()]}; it must be finite")
    return numbers, check_items(items, len(numbers))


def choose_prior(prior: float | None, edges: Edges, weights: Array, items: tuple[Label, ...]) -> float:
    """The prior asked for, or the default one if the likelihood has no maximum without it."""
    if prior is not None and real(prior, "prior", most=1e300) > 0:
        return float(prior)
    if len(group := graph.unbeaten_group(len(items), edges)) == len(items):
        return 0.0
    if prior is None:
        # Weights that are small shares of a whole must not let the prior outvote the data.
        return DEFAULT_PRIOR * min(
            1.0, float(weights.sum()) / np.count_nonzero(weights) if weights.any() else 1
        )
    within = f"is in a group of {len(group):,} items that never loses to the rest"
    cause = f"{items[group[0]]!r} {within if len(group) > 1 else 'never loses'}"
    raise ValueError(f"{cause}, so there is no finite estimate; leave prior unset, or give one above 0")


class Scored(Model):
    """A model in which the chance that one item beats another depends on the difference of their scores."""

    _name: ClassVar[str]
    _link = staticmethod(newton.logistic)
    _scores: Floats
    _objective: Objective | None = None

    @classmethod
    def _fitted(cls, items: tuple[Label, ...], likelihood: Callable[[Floats], Local], prior: float) -> Self:
        model = cls.__new__(cls)
        model._items, model._objective = items, Objective(likelihood, cls._link, prior)
        model._scores = newton.maximize(model._objective, len(items))
        return model

    @property
    def order(self) -> tuple[Label, ...]:
        """The items by decreasing score; equal scores go by label."""
        return tuple(self._items[i] for i in self._best_first())

    @property
    def ranks(self) -> Ints:
        """The place of each of `items` in `order`, from 1."""
        return ranks_of(self._best_first())

    def _value(self) -> tuple[Any, ...]:
        return self._items, self._scores, self.prior

    @property
    def prior(self) -> float:
        """The wins, and the losses, against a reference item that the fit gave each item; 0 for none."""
        return 0.0 if self._objective is None else self._objective.prior

    @cached_property
    def probabilities(self) -> Floats:
        """The chance that the row's item beats the column's, of shape (n_items, n_items)."""
        check_pair_count(self.n_items)
        return frozen(np.array([np.exp(self._link(own - self._scores)[0]) for own in self._scores]))

    @cached_property
    def covariance(self) -> Floats:
        """The estimated covariance of a fit's centred scores, of shape (n_items, n_items)."""
        if self._objective is None:
            raise ValueError("only a fitted model has standard errors; get one from fit")
        if (n := self.n_items) > MAX_ERROR_ITEMS:
            raise ValueError(
                f"{n:,} items are past the limit of {MAX_ERROR_ITEMS:,} for standard errors; fit fewer items"
            )
        if n == 1:
            return frozen(np.zeros((1, 1)))
        product = self._objective(self._scores).product
        spread = self._spread(np.linalg.inv(np.array([product(column) for column in np.eye(n)])))
        spread -= spread.mean(axis=0)
        spread -= spread.mean(axis=1, keepdims=True)
        withheld = self._withheld()[0]
        spread[withheld], spread[:, withheld] = np.nan, np.nan
        return frozen(spread)

    @property
    def std_errors(self) -> Floats:
        """The standard error of each centred score of a fit, aligned with `items`; NaN if it is withheld."""
        return frozen(np.sqrt(np.diag(self.covariance).clip(0)))

    def _spread(self, inverse_information: Array) -> Floats:
        return inverse_information

    def _withheld(self) -> tuple[Array, str]:
        """The items whose errors could not be trusted, and what they have in common."""
        return np.zeros(self.n_items, dtype=bool), ""

    def _best_first(self) -> list[int]:
        by_label = np.array(label_order(self._items))
        return list(map(int, by_label[np.argsort(-self._scores[by_label].round(TIED_DIGITS), kind="stable")]))

    def _scores_for(self, votes: Rankings) -> Floats:
        scores = np.empty(self.n_items)
        scores[located(self._items, votes)] = self._scores
        return scores

    def _noisy_ballots(self, size: int, noise: Callable[[tuple[int, int]], Floats]) -> Rankings:
        """Ballots that sort the items by their score plus noise."""
        scores = self._scores - self._scores.mean()

        def places(count: int) -> Array:
            return storage.to_levels(-scores - noise((count, self.n_items)), "utilities")[0]

        return draw_ballots(size, self._items, places)

    def _table(self, **columns: Floats) -> dict[str, list[Any]]:
        if self._objective is not None and self.n_items <= TABLE_ERROR_ITEMS:
            columns["std_error"] = self.std_errors
        rows = self._best_first()
        values = {name: column[rows].tolist() for name, column in columns.items()}
        return {"rank": list(range(1, len(rows) + 1)), "item": list(self.order), **values}

    def summary(self) -> list[str]:
        note = f"regularised: each item was given {self.prior:.3g} wins and losses against a reference item"
        withheld, reason = self._withheld()
        errors = f"no standard error is given for {count(int(withheld.sum()), 'item')} {reason}"
        return [f"{self._name} model", *[note] * bool(self.prior), *[errors] * bool(withheld.any())]


class Worths(Scored):
    """A model in which an item beats another in proportion to its worth."""

    def __init__(self, worths: Any, *, items: Iterable[Label] | None = None) -> None:
        values, self._items = parameters(worths, "worths", items)
        if values.min() <= 0:
            raise ValueError(f"worths[{values.argmin()}] is {values.min()}; every worth must be above 0")
        self._scores = np.log(values)

    @cached_property
    def log_worths(self) -> Floats:
        """The logarithms of the worths, centred on 0: the scores that `std_errors` is about."""
        return frozen(self._scores - self._scores.mean())

    @cached_property
    def worths(self) -> Floats:
        """The worths, scaled to sum to 1."""
        worths = np.exp(self._scores - self._scores.max())
        return frozen(worths / math.fsum(worths))

    def to_dict(self) -> dict[str, list[Any]]:
        return self._table(worth=self.worths, log_worth=self.log_worths)
