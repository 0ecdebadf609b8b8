"""The Lehmer code, its extension to ties, and the embedding that it gives."""

from typing import Any

import numpy as np

from rankwise._core import codes as core
from rankwise._job import Job, threads
from rankwise._types import Array, Floats, Ints, Unranked
from rankwise.data.labels import check_size
from rankwise.distances.rows import Rows, as_table, contiguous
from rankwise.embeddings.vectors import finite_rows, read_complete, refuse


def encode(rows: Rows, count_ties: bool | None, n_jobs: int | None, cure: str = "") -> Ints:
    """The codes of complete rankings. If ``count_ties`` is None, a tie is an error that ends in ``cure``."""
    codes, job = np.empty(rows.levels.shape, dtype=np.int64), Job(threads(n_jobs))
    fault = core.lehmer_encode((rows.levels, codes), count_ties, job)
    if fault == "range":
        fault = core.lehmer_encode((rows.compact().levels, codes), count_ties, job)
    if fault:
        raise ValueError(f"{rows.first_tie()}; {cure}")
    return codes


def _narrow(values: Any) -> Array | None:
    """A narrow integer array as a signed table, if that type can hold its number of items."""
    if not (type(values) is np.ndarray and values.ndim in (1, 2) and values.dtype.kind in "iu"):
        return None
    signed = np.dtype(f"i{values.itemsize}")
    if values.dtype.isnative and values.itemsize < 8 and 0 < values.shape[-1] <= np.iinfo(signed).max:
        check_size(values.shape[-1])
        return contiguous(np.atleast_2d(values).view(signed), signed.type)
    return None


def _check_digits(values: Array, single: bool, name: str) -> None:
    valid = (values >= 0) & (values <= np.arange(values.shape[1]))
    if values.dtype.kind == "f":
        valid &= values == np.rint(values)
    if not valid.all():
        cure = "the k-th digit must be a whole number from 0 to k - 1 (lehmer_round takes any numbers)"
        refuse(~valid, values, single, name, cure)


def _decode(values: Array, single: bool, name: str, n_jobs: int | None) -> Array:
    if values.shape[1] == 0:
        raise ValueError(f"{name} has no items; give at least one")
    check_size(values.shape[1])
    if values.dtype.kind == "f":
        _check_digits(values, single, name)
    narrow = _narrow(values)
    digits = contiguous(values, np.int64) if narrow is None else narrow
    ranks = np.empty_like(digits)
    if core.lehmer_decode((digits, ranks), Job(threads(n_jobs))):
        _check_digits(values, single, name)
    return ranks if narrow is None else ranks.view(values.dtype)


def lehmer_encode(ranks: Any, *, unranked: Unranked | None = None, n_jobs: int | None = None) -> Array:
    """The Lehmer code: for each item, how many of the items listed before it are ranked after it.

    Parameters
    ----------
    ranks : ranks of shape (n_items,) or (n_rankings, n_items)
        Lower is better, with any base and gaps. For ties, see `lehmer_encode_ties`.
    unranked : {"last"}, optional
        Puts unranked items last.
    n_jobs : int, optional
        Threads; all cores by default.

    Returns
    -------
    integer array of the same shape
        It is int64, except that an array of a narrower integer type with room for ``n_items`` keeps its type.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.embeddings.lehmer_encode([2, 1, 4, 5, 7, 3, 6, 9, 8]).tolist()
    [0, 1, 0, 0, 0, 3, 1, 0, 1]
    """
    if (narrow := _narrow(ranks)) is not None and unranked is None:
        codes: Array = np.empty_like(narrow)
        if not core.lehmer_encode((narrow, codes), None, Job(threads(n_jobs))):
            return np.asarray(codes.view(ranks.dtype).reshape(ranks.shape))
    rows = read_complete(ranks, unranked, "the Lehmer code")
    codes = rows.shaped(encode(rows, None, n_jobs, "use lehmer_encode_ties or lehmer_embed for ties"))
    return codes if narrow is None else codes.astype(ranks.dtype)


def lehmer_decode(codes: Any, *, n_jobs: int | None = None) -> Array:
    """The ranks, from 1, that have the given Lehmer codes. Shapes and types are as in `lehmer_encode`.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.embeddings.lehmer_decode([0, 1, 0, 0, 0, 3, 1, 0, 1]).tolist()
    [2, 1, 4, 5, 7, 3, 6, 9, 8]
    """
    values, single = as_table(codes, "codes", "digits")
    ranks = _decode(values, single, "codes", n_jobs)
    return ranks[0] if single else ranks


def lehmer_encode_ties(
    ranks: Any, *, unranked: Unranked | None = None, n_jobs: int | None = None
) -> tuple[Ints, Ints]:
    """The two codes of a ranking with ties. Arguments and shapes are as in `lehmer_encode`.

    Returns
    -------
    low, high : int64 arrays
        For each item, how many of those listed before it are ranked after it; and after it or level with it.

    Examples
    --------
    >>> import rankwise as rw
    >>> [code.tolist() for code in rw.embeddings.lehmer_encode_ties([2, 1, 2])]
    [[0, 1, 0], [0, 1, 1]]
    """
    rows = read_complete(ranks, unranked, "the Lehmer code")
    return rows.shaped(encode(rows, False, n_jobs)), rows.shaped(encode(rows, True, n_jobs))


def lehmer_decode_ties(low: Any, high: Any, *, n_jobs: int | None = None) -> Ints:
    """The inverse of `lehmer_encode_ties`: ranks from 1, tied items sharing the best of their places.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.embeddings.lehmer_decode_ties([0, 1, 0], [0, 1, 1]).tolist()
    [2, 1, 2]
    """
    (lows, single), (highs, _) = as_table(low, "low", "digits"), as_table(high, "high", "digits")
    if lows.shape != highs.shape:
        raise ValueError(
            f"low has shape {lows.shape} and high {highs.shape}; give both codes of each ranking"
        )
    # The low code breaks ties in the order of the items, and the codes agree on the first item of each tie.
    broken = _decode(lows, single, "low", n_jobs).astype(np.int64, copy=False)
    starts = np.empty_like(broken)
    np.put_along_axis(starts, broken - 1, np.where(lows == highs, broken, 1), axis=1)
    ranks = np.take_along_axis(np.maximum.accumulate(starts, axis=1), broken - 1, axis=1)
    for given, again in zip((lows, highs), lehmer_encode_ties(ranks, n_jobs=n_jobs), strict=True):
        if (given != again).any():
            refuse(given != again, highs, single, "high", "no ranking has this pair of codes")
    return ranks[0] if single else ranks


def lehmer_embed(ranks: Any, *, unranked: Unranked | None = None, n_jobs: int | None = None) -> Floats:
    """The Lehmer code as floats; with ties, its mean over all ways to break them.

    Arguments and shapes are as in `lehmer_encode`.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.embeddings.lehmer_embed([2, 1, 2]).tolist()
    [0.0, 1.0, 0.5]
    """
    low, high = lehmer_encode_ties(ranks, unranked=unranked, n_jobs=n_jobs)
    return (low + high) / 2


def lehmer_round(vectors: Any, *, n_jobs: int | None = None) -> Ints:
    """The ranks whose code is nearest to each vector, of shape (n_items,) or (n_problems, n_items).

    Each value is rounded, a half to the even digit, and clipped to its range.

    Examples
    --------
    >>> import rankwise as rw
    >>> rw.embeddings.lehmer_round([0.3, 1.8, -0.4]).tolist()
    [2, 1, 3]
    """
    values, single = finite_rows(vectors)
    digits = np.rint(values).clip(0, np.arange(values.shape[1])).astype(np.int64)
    ranks = _decode(digits, single, "vectors", n_jobs)
    return ranks[0] if single else ranks
