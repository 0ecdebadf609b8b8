"""Shapes: the sizes of the buckets, first to last, and what follows from them alone."""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TypeAlias

from rankwise._errors import InputError, Option
from rankwise._options import whole
from rankwise.data.labels import as_list

Shape: TypeAlias = tuple[int, ...]

MAX_SHAPES = 1 << 16
"""The most shapes that are listed or compared: all those of 17 items."""


def check_shape(shape: Iterable[int], n_items: int | None = None, name: str = "shape") -> Shape:
    """The sizes as a tuple, if each is positive and they add up to ``n_items``."""
    sizes = tuple(whole(size, f"each size in {name}", least=1) for size in as_list(shape, name))
    if not sizes:
        raise ValueError(f"{name} is empty; give the size of each bucket, such as (2, 3, 1)")
    if n_items is not None and sum(sizes) != n_items:
        raise ValueError(
            f"{name} {sizes} holds {sum(sizes):,} items, but there are {n_items:,}; "
            f"make the sizes add up to {n_items:,}"
        )
    return sizes


def check_shapes(shapes: Iterable[Iterable[int]], n_items: int | None = None) -> list[Shape]:
    """The distinct shapes of a list. All must hold ``n_items``, by default as many as the first."""
    listed = as_list(sorted(shapes) if isinstance(shapes, set | frozenset) else shapes, "shapes")
    if not 0 < len(listed) <= MAX_SHAPES:
        raise ValueError(f"shapes lists {len(listed):,} shapes; give between 1 and {MAX_SHAPES:,}")
    if not isinstance(listed[0], Iterable):
        raise TypeError(f"shapes must be a list of shapes, such as [(2, 3), (4, 1)], but holds {listed[0]!r}")
    checked = []
    for index, shape in enumerate(listed):
        checked.append(check_shape(shape, n_items, f"shapes[{index}]"))
        n_items = sum(checked[0])
    return list(dict.fromkeys(checked))


def check_cap(max_dimension: float | None) -> int | None:
    """The cap as a whole number, or None for no cap. A float such as ``1e6`` is rounded down."""
    if max_dimension is None or (isinstance(max_dimension, float) and max_dimension == math.inf):
        return None
    if isinstance(max_dimension, float):
        if not max_dimension >= 0:
            raise InputError(Option("max_dimension", bare=True), f" must be at least 0, not {max_dimension}")
        return int(max_dimension)
    return whole(max_dimension, "max_dimension")


def kappa(shape: Shape) -> int:
    return (sum(shape) ** 2 - sum(size * size for size in shape)) // 2


def dimension(shape: Shape) -> int:
    return math.prod(math.factorial(size) for size in shape if size > 1) - 1


def log_extensions(shape: Shape) -> float:
    """The natural logarithm of the dimension plus one: of the number of orders that refine a bucket order."""
    return math.fsum(math.lgamma(size + 1) for size in shape)


def log_count(shape: Shape) -> float:
    """The natural logarithm of the number of bucket orders of this shape."""
    return math.lgamma(sum(shape) + 1) - log_extensions(shape)


def shape_text(shape: Shape) -> str:
    """``(2, 3, 1)``; in a long shape, ``1×5`` stands for five buckets of one item."""
    if len(shape) <= 10:
        return f"({', '.join(map(str, shape))})"
    runs = ((size, len(list(run))) for size, run in groupby(shape))
    return f"({', '.join(f'{size}×{times}' if times > 1 else str(size) for size, times in runs)})"


def dimension_text(shape: Shape) -> str:
    """All the digits of a small dimension, and the first few of a large one."""
    digits = log_extensions(shape) / math.log(10)
    if digits < 15:
        return f"{dimension(shape):,}"
    mantissa, carry = f"{10 ** (digits % 1):.2e}".split("e")
    return f"{mantissa}e{int(digits) + int(carry)}"


def dimension_column(shapes: Sequence[Shape]) -> list[int] | list[str]:
    """The dimensions for a table: numbers if all fit a data frame's integers, and else text."""
    if all(log_extensions(shape) < 62 * math.log(2) for shape in shapes):
        return list(map(dimension, shapes))
    return list(map(dimension_text, shapes))


def all_shapes(n_items: int, *, max_dimension: float | None = None) -> list[Shape]:
    """Every shape of ``n_items`` items whose dimension is at most ``max_dimension``.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.buckets.all_shapes(3, max_dimension=1)
    [(1, 1, 1), (1, 2), (2, 1)]
    """
    n, cap = whole(n_items, "n_items", least=1, most=2000), check_cap(max_dimension)
    found: list[Shape] = []
    starts: list[tuple[Shape, int, int]] = [((), n, 1)]
    while starts:
        # Lone items always fit, so each start is a shape; it branches where its next larger bucket goes.
        start, left, product = starts.pop()
        found.append(start + (1,) * left)
        for size in range(2, left + 1):
            product *= size
            if cap is not None and product - 1 > cap:
                break
            if len(found) + len(starts) + left - size >= MAX_SHAPES:
                raise ValueError(f"there are over {MAX_SHAPES:,} such shapes; give a smaller max_dimension")
            starts += [
                ((*start, *(1,) * lone, size), left - lone - size, product) for lone in range(left - size + 1)
            ]
    return sorted(found)
