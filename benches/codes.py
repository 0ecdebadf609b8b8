"""The batch solver, Lehmer codes and Kendall distances, each beside its fastest peer.

Name parts to run only those: `python benches/codes.py batch lehmer kendall`.
"""

import sys
from functools import partial
from itertools import product
from math import comb

import numba
import numpy as np
from scipy.stats import kendalltau

import rankwise as rw
from harness import duration, race, seconds
from rankwise.embeddings import kemeny_decode, kemeny_embed, lehmer_decode, lehmer_encode

rng = np.random.default_rng(0)


def permutations(count, n):
    return rng.permuted(np.tile(np.arange(1, n + 1), (count, 1)), axis=1)


@numba.njit(parallel=True)
def numba_encode(ranks):
    codes = np.empty_like(ranks)
    for row in numba.prange(len(ranks)):
        own, code = ranks[row], codes[row]
        for j in range(len(own)):
            larger, rank = 0, own[j]
            for i in range(j):
                larger += own[i] > rank
            code[j] = larger
    return codes


@numba.njit(parallel=True)
def numba_decode(codes):
    ranks = np.empty_like(codes)
    for row in numba.prange(len(codes)):
        own, code = ranks[row], codes[row]
        for j in range(len(own)):
            place = j + 1 - code[j]
            for i in range(j):
                own[i] += own[i] >= place
            own[j] = place
    return ranks


@numba.njit(parallel=True)
def numba_subsets(vectors, n):
    """The best inner product of each vector with an embedded ranking, over all 2**n sets."""
    values = np.empty(len(vectors))
    for row in numba.prange(len(vectors)):
        margins, pair = np.zeros((n, n)), 0
        for i in range(n):
            for j in range(i + 1, n):
                margins[i, j], margins[j, i] = vectors[row, pair], -vectors[row, pair]
                pair += 1
        best, leads, top = np.zeros(1 << n), np.zeros((1 << n, n)), 0
        for members in range(1, 1 << n):
            top += members >> (top + 1)
            value = -np.inf
            for item in range(n):
                leads[members, item] = leads[members ^ 1 << top, item] + margins[top, item]
                if members >> item & 1:
                    value = max(value, best[members ^ 1 << item] + leads[members, item])
            best[members] = value
        values[row] = best[-1]
    return values


def batch():
    for n, count, checked in [(10, 100_000, 5000), (16, 4000, 20)]:
        noise = rng.normal(size=(count, comb(n, 2)))
        for kind, vectors in [("noisy", kemeny_embed(permutations(count, n)) + noise), ("pure-noise", noise)]:
            some = vectors[:checked]
            found = (kemeny_embed(kemeny_decode(some)) * some).sum(axis=1)
            np.testing.assert_allclose(found, numba_subsets(some, n))
            own = seconds(partial(kemeny_decode, vectors, n_jobs=2)) / count
            peer = seconds(partial(numba_subsets, some, n)) / checked
            print(
                f"| One of a batch of {kind} {n}-item problems ({1 / own:,.0f} a second) | {duration(own)} "
                f"| parallel Numba, all subsets | {duration(peer)} | {peer / own:.1f}x |"
            )


def lehmer():
    for (count, n), dtype in product([(1_000_000, 10), (200_000, 50), (10_000, 500)], ["int64", "int32"]):
        ranks = permutations(count, n).astype(dtype)
        codes = lehmer_encode(ranks)
        assert np.array_equal(codes, numba_encode(ranks))
        assert np.array_equal(lehmer_decode(codes), ranks) and np.array_equal(numba_decode(codes), ranks)
        for name, ours, peer, given in [
            ("encoding", lehmer_encode, numba_encode, ranks),
            ("decoding", lehmer_decode, numba_decode, codes),
        ]:
            race(
                f"Lehmer {name}, {count:,} x {n}, {dtype}",
                partial(ours, given),
                "parallel Numba",
                partial(peer, given),
            )


def blas_matrix(ranks):
    i, j = np.triu_indices(ranks.shape[1], 1)
    narrow = ranks.astype(np.int8)
    signs = np.sign(narrow[:, j] - narrow[:, i]).astype(np.float32)
    table = signs @ signs.T
    table -= len(i)
    table *= -0.5
    return table


def kendall():
    for n in (1_000_000, 20):
        a, b = permutations(2, n)
        ours, peer = partial(rw.distances.kendall, a, b), partial(kendalltau, a, b)
        assert ours() == round((1 - peer().statistic) * comb(n, 2) / 2)
        race(f"Kendall distance, {n:,} items", ours, "scipy.stats.kendalltau", peer)
    ranks = permutations(5000, 50)
    ours, peer = partial(rw.distances.matrix, ranks), partial(blas_matrix, ranks)
    assert np.array_equal(ours(), peer())
    race("Kendall matrix, 5,000 x 50", ours, "BLAS on the embedding", peer)


if __name__ == "__main__":
    parts = {"batch": batch, "lehmer": lehmer, "kendall": kendall}
    for name in sys.argv[1:] or parts:
        parts[name]()
