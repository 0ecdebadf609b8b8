"""What every model shares."""

from abc import abstractmethod
from collections.abc import Callable, Iterable

import numpy as np

from rankwise._options import seed_of, whole
from rankwise._results import Result
from rankwise._types import Array, Floats, Label, RandomState
from rankwise.data import storage
from rankwise.data.inputs import as_rankings
from rankwise.data.labels import check_items, positions, sort_labels
from rankwise.data.rankings import Rankings, build_rankings


class Model(Result):
    """A probability distribution over the rankings of `items`."""

    _items: tuple[Label, ...]

    @property
    def items(self) -> tuple[Label, ...]:
        """The labels that samples, parameters and `probabilities` are aligned with."""
        return self._items

    @property
    def n_items(self) -> int:
        return len(self._items)

    @abstractmethod
    def _sample(self, size: int, seed: int) -> Rankings: ...

    @abstractmethod
    def _log_prob(self, votes: Rankings) -> Floats: ...

    def sample(self, size: int, random_state: RandomState = None) -> Rankings:
        """Draw ``size`` independent ballots. Without a ``random_state`` each call draws new ones."""
        return self._sample(whole(size, "size", least=1), seed_of(random_state))

    def log_prob(self, votes: Rankings) -> Floats:
        """The natural logarithm of each ballot's probability, of shape (n_ballots,)."""
        return self._log_prob(as_rankings(votes, "log_prob"))

    def log_likelihood(self, votes: Rankings) -> float:
        """The sum of `log_prob`, each ballot counted by its weight."""
        logs = self.log_prob(votes)
        return float(logs[votes.weights > 0] @ votes.weights[votes.weights > 0])


def located(labels: Iterable[Label], votes: Rankings) -> list[int]:
    """The position among the ballots' items of each of a model's labels."""
    if odd := set(labels) ^ set(votes.items):
        raise ValueError(
            f"only one of the model and the ballots has the item {sort_labels(odd)[0]!r}; "
            "build both over the same items"
        )
    return positions(labels, votes.items)


def items_of(labels: Iterable[Label], items: Iterable[Label] | None, name: str) -> tuple[Label, ...]:
    """The items of a model that is given by listing them: ``items``, or else the labels sorted."""
    if not (listed := check_items(labels)):
        raise ValueError(f"{name} is empty; give at least one item")
    return sort_labels(listed) if items is None else check_items(items)


def check_sample(size: int, width: int) -> None:
    if size * width > storage.MAX_CELLS:
        raise ValueError(
            f"{size:,} ballots of {width:,} items are past the limit of {storage.MAX_CELLS:,} cells; "
            "draw fewer at a time"
        )


def draw_ballots(size: int, items: tuple[Label, ...], places: Callable[[int], Array]) -> Rankings:
    """Complete ballots, a few at a time: ``places(count)`` gives that many rows of levels."""
    n = len(items)
    check_sample(size, n)
    levels = np.empty((size, n), dtype=np.min_scalar_type(n + 1))
    step = max(1, storage.CHUNK_CELLS // n)
    for start in range(0, size, step):
        levels[start : start + step] = places(min(step, size - start))
    return build_rankings(levels, size * n, items, None, None)
