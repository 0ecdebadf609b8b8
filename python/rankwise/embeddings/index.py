"""A ranking's position among all rankings of its items, and back."""

import math
from typing import Any

import numpy as np

from rankwise._options import whole
from rankwise._types import Ints
from rankwise.data.arrays import place
from rankwise.embeddings.lehmer import encode, lehmer_decode
from rankwise.embeddings.vectors import read_complete

INT64_ITEMS = 20
"""Up to here every index fits in an int64."""

MAX_ITEMS = 10_000
"""An index of this many items has 35,660 digits, and takes quadratic time."""


def permutation_index(ranks: Any) -> Any:
    """The position, from 0, of the ranks in lexicographic order, which is how `itertools` lists them.

    Parameters
    ----------
    ranks : ranks of shape (n_items,) or (n_rankings, n_items)
        Complete, without ties, and of at most 10,000 items.

    Returns
    -------
    int, or array of shape (n_rankings,)
        The array is int64 for up to 20 items, and holds Python integers for more.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.embeddings.permutation_index([[1, 2, 3], [1, 3, 2], [3, 2, 1]]).tolist()
    [0, 1, 5]
    """
    rows = read_complete(ranks, None, "an index")
    n = whole(rows.levels.shape[1], "the number of items", most=MAX_ITEMS)
    codes = encode(rows, None, None, "only a ranking without ties has an index")
    # From the earlier items that are ranked after each item, to the later ones that are ranked before it.
    digits = codes + lehmer_decode(codes) - np.arange(1, n + 1)
    index = np.zeros(len(digits), dtype=np.int64 if n <= INT64_ITEMS else object)
    for item in range(n):
        index = index * (n - item) + digits[:, item].astype(index.dtype)
    return int(index[0]) if rows.single else index


def permutation_at(index: Any, n_items: int) -> Ints:
    """The inverse of `permutation_index`.

    Parameters
    ----------
    index : int, or ints of shape (n_rankings,)
        From 0 to ``n_items! - 1``.
    n_items : int

    Returns
    -------
    int64 array of shape (n_items,) or (n_rankings, n_items)
        Ranks from 1.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.embeddings.permutation_at(3, 3).tolist()
    [2, 3, 1]
    """
    n = whole(n_items, "n_items", least=1, most=MAX_ITEMS)
    given = index if isinstance(index, np.ndarray) else np.array(index, dtype=object)
    if given.ndim > 1:
        raise ValueError(f"index has shape {given.shape}; give one whole number or a list of them")
    rest = given.ravel()
    if rest.dtype.kind not in "iu":
        rest = np.array([whole(value, "each index", least=None) for value in rest.tolist()], dtype=object)
    if (outside := (rest < 0) | (rest >= math.factorial(n))).any():
        where = place([int(outside.argmax())] * given.ndim, "index")
        raise ValueError(f"{where} is out of range; for {n} items it must be at least 0 and below {n}!")
    rest = rest.astype(np.int64 if n <= INT64_ITEMS else object)
    # The digits, last first, are the Lehmer code of the ranking with its items and its places reversed.
    digits = np.empty((len(rest), n), dtype=np.int64)
    for item in range(n):
        digits[:, item], rest = rest % (item + 1), rest // (item + 1)
    ranks = n + 1 - lehmer_decode(digits)[:, ::-1]
    return ranks if given.ndim else ranks[0]
