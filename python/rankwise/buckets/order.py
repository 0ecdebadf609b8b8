"""`BucketOrder`: items in ordered tiers."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import Any, Self, TypeAlias

import numpy as np

from rankwise._display import Tabular, count
from rankwise._results import Ordered, result
from rankwise._types import Ints, Label, OrderLike
from rankwise.buckets.shape import Shape, check_shape, dimension, dimension_text, kappa, shape_text
from rankwise.data.labels import as_list, check_items, frozen, order_of, positions, ranks_of, sort_labels
from rankwise.data.pairwise import Pairwise
from rankwise.data.rankings import Rankings


def _members(bucket: Any, index: int) -> tuple[Label, ...]:
    if isinstance(bucket, set | frozenset):
        members = sort_labels(bucket)
    elif isinstance(bucket, str | bytes) or not isinstance(bucket, Iterable):
        members = (bucket,)
    else:
        members = tuple(as_list(bucket, f"bucket {index + 1}"))
    if not members:
        raise ValueError(f"bucket {index + 1} is empty; give each bucket at least one item")
    return members


@dataclass(frozen=True, repr=False, eq=False, init=False)
class BucketOrder(Tabular):
    """Items in ordered buckets, best first, with no order inside a bucket (thesis, 6.2.1).

    Two bucket orders are equal if they have the same buckets, however each lists its items.

    Parameters
    ----------
    buckets : list
        Each bucket as a list, tuple or set of labels; a lone label stands for itself.

    Examples
    --------
    >>> import rankwise as rw
    >>> order = rw.buckets.BucketOrder([{"a", "b"}, ["c", "d", "e"], "f"])
    >>> order.shape, order.kappa, order.dimension
    ((2, 3, 1), 11, 11)
    """

    buckets: tuple[tuple[Label, ...], ...]
    """The labels in each bucket."""

    def __init__(self, buckets: Iterable[Any]) -> None:
        listed = tuple(_members(bucket, index) for index, bucket in enumerate(as_list(buckets, "buckets")))
        if not listed:
            raise ValueError("there are no buckets; give at least one")
        check_items(list(chain.from_iterable(listed)))
        object.__setattr__(self, "buckets", listed)

    @classmethod
    def _of(cls, buckets: Iterable[Iterable[Label]]) -> Self:
        """From buckets that are known to be sound."""
        order = cls.__new__(cls)
        object.__setattr__(order, "buckets", tuple(map(tuple, buckets)))
        return order

    @classmethod
    def _from_levels(cls, levels: Sequence[int], items: Sequence[Label]) -> Self:
        buckets: list[list[Label]] = [[] for _ in range(max(levels) + 1)]
        for level, item in zip(levels, items, strict=True):
            buckets[level].append(item)
        return cls._of(buckets)

    @classmethod
    def cut(cls, order: OrderLike, shape: Iterable[int]) -> Self:
        """Cut a list of items, best first, into buckets of the given sizes (6.16).

        Examples
        --------
        >>> import rankwise as rw
        >>> rw.buckets.BucketOrder.cut(["c", "a", "b"], (1, 2)).buckets
        (('c',), ('a', 'b'))
        """
        labels = check_items(order_of(order, "order"))
        ends = accumulate(check_shape(shape, len(labels)), initial=0)
        return cls._of(labels[start:end] for start, end in pairwise(ends))

    @cached_property
    def items(self) -> tuple[Label, ...]:
        """All the labels, bucket by bucket."""
        return tuple(chain.from_iterable(self.buckets))

    @property
    def n_items(self) -> int:
        return len(self.items)

    @property
    def n_buckets(self) -> int:
        return len(self.buckets)

    @cached_property
    def shape(self) -> Shape:
        """The size of each bucket."""
        return tuple(map(len, self.buckets))

    @property
    def kappa(self) -> int:
        """κ: the number of pairs that lie in different buckets."""
        return kappa(self.shape)

    @cached_property
    def dimension(self) -> int:
        """The exact number of free parameters of a distribution on the orders that respect the buckets."""
        return dimension(self.shape)

    @property
    def log_dimension(self) -> float:
        """The natural logarithm of `dimension`; minus infinity for a strict order, whose dimension is 0."""
        return math.log(self.dimension) if self.dimension else -math.inf

    def _levels(self, items: Sequence[Label]) -> Ints:
        """The bucket, from 0, of each of ``items``, which must be the items of this order."""
        levels = np.empty(len(items), dtype=np.int64)
        places = positions(self.items, items, "the bucket order")
        levels[places] = np.repeat(np.arange(self.n_buckets), self.shape)
        return levels

    def ranks(self, items: Iterable[Label]) -> Ints:
        """The place of each of ``items``, from 1; a bucket's items share the best of theirs (1, 1, 3)."""
        return frozen(np.cumsum([1, *self.shape])[self._levels(check_items(items))])

    def agrees_with(self, consensus: Any) -> bool:
        """Whether the consensus never puts an item before one of an earlier bucket.

        Parameters
        ----------
        consensus : list, result of `rankwise.kemeny`, Rankings or Pairwise
            An order, best first. For data, the consensus is the majority of each pair (Property 1).

        Examples
        --------
        >>> import rankwise as rw
        >>> rw.buckets.BucketOrder([{"a", "b"}, "c"]).agrees_with(["b", "a", "c"])
        True
        """
        if isinstance(consensus, Rankings | Pairwise):
            levels = self._levels(consensus.items)
            return not (consensus.pairwise().margins[levels[:, None] < levels] < 0).any()
        places = ranks_of(positions(consensus, self.items, "the consensus"))
        return bool((np.diff(self._levels(self.items)[np.argsort(places)]) >= 0).all())

    def __iter__(self) -> Iterator[tuple[Label, ...]]:
        return iter(self.buckets)

    def __len__(self) -> int:
        return len(self.buckets)

    def __getitem__(self, index: int) -> tuple[Label, ...]:
        return self.buckets[index]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BucketOrder):
            return NotImplemented
        return list(map(frozenset, self)) == list(map(frozenset, other))

    def __hash__(self) -> int:
        return hash(tuple(map(frozenset, self)))

    def to_dict(self) -> dict[str, list[Any]]:
        tiers = [tier for tier, bucket in enumerate(self.buckets, start=1) for _ in bucket]
        return {"tier": tiers, "item": list(self.items)}

    def summary(self) -> list[str]:
        sizes = f"{count(self.n_buckets, 'bucket')} of shape {shape_text(self.shape)}"
        return [f"{sizes}, dimension {dimension_text(self.shape)}"]


@result
class Tiered(Ordered[BucketOrder]):
    """A result whose `order` is a bucket order."""

    @cached_property
    def ranks(self) -> Ints:
        """The place of each of `items`, from 1; a bucket's items share the best of theirs."""
        return self.order.ranks(self.items)

    def to_dict(self) -> dict[str, list[Any]]:
        return self.order.to_dict()


Buckets: TypeAlias = BucketOrder | Iterable[Any]


def as_order(order: Buckets) -> BucketOrder:
    """A `BucketOrder`, from itself, from a result that holds one, or from a list of buckets."""
    inner = getattr(order, "order", order)
    return inner if isinstance(inner, BucketOrder) else BucketOrder(inner)
