"""The embeddings as regression targets. A coordinate that depends on a missing label is NaN.

The other coordinates are stretched to all the labels, as if the missing ones were spread evenly among them.
"""

from collections.abc import Callable

import numpy as np

from rankwise import embeddings
from rankwise._types import Floats
from rankwise.learn.targets import signs


def _hamming(ranks: Floats) -> Floats:
    n, missing = ranks.shape[1], np.isnan(ranks)
    places = embeddings.hamming_embed(ranks, unranked="last").reshape(-1, n, n)
    sizes = n - missing.sum(axis=1)
    for size in np.unique(sizes[sizes < n]).tolist():
        # How much of each of `size` equal parts of the list falls on each of its `n` places.
        overlap = np.diff((np.arange(n + 1) * size / n - np.arange(size)[:, None]).clip(0, 1))
        places[sizes == size] = places[sizes == size, :, :size] @ overlap
    places[missing] = np.nan
    return places.reshape(-1, n * n)


def _lehmer(ranks: Floats) -> Floats:
    missing, earlier = np.isnan(ranks), np.arange(ranks.shape[1])
    skipped = missing.cumsum(axis=1)
    codes = (embeddings.lehmer_embed(ranks, unranked="last") - skipped) * earlier
    codes /= np.where(missing | (skipped == earlier), np.nan, earlier - skipped)
    codes[:, 0] = 0
    return np.asarray(codes)


def _places(ranks: Floats) -> Floats:
    from scipy.stats import rankdata

    n, missing = ranks.shape[1], np.isnan(ranks)
    places = (
        rankdata(np.where(missing, np.inf, ranks), axis=1) * (n + 1) / (n + 1 - missing.sum(axis=1))[:, None]
    )
    return np.where(missing, np.nan, places)


ENCODINGS: dict[str, Callable[[Floats], Floats]] = {
    "kemeny": signs,
    "hamming": _hamming,
    "lehmer": _lehmer,
    "ranks": _places,
}
