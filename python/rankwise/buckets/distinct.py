"""The distinct rankings of a sample."""

import numpy as np

from rankwise._types import Ints


def distinct_rows(ranks: Ints) -> tuple[Ints, Ints]:
    """The distinct rows in dictionary order, and each row's position among them.

    ``numpy.unique(axis=0)`` gives the same, but compares rows where narrow columns allow a radix sort.
    """
    narrow = ranks.astype(np.min_scalar_type(ranks.shape[1]))
    order = np.lexsort(np.ascontiguousarray(narrow.T[::-1]))
    ordered = narrow[order]
    new = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))
    position = np.empty(len(ranks), dtype=np.int64)
    position[order] = np.cumsum(new) - 1
    return ranks[order[new]], position
