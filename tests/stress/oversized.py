"""Input just past each limit of docs/limits.md. Run as a script, it tries them all under a memory cap."""

import json
import re
import resource
from pathlib import Path

import numpy as np

import rankwise as rw
from rankwise import buckets, distances, embeddings, learn, models

HEADROOM = 300 << 20
"""Bytes of address space that the refusals may take, beyond what the imports took."""


def same(*shape, value=1):
    """An array of any size that takes no memory."""
    return np.broadcast_to(value, shape)


def ranks(rows, n):
    return np.broadcast_to(np.arange(1, n + 1), (rows, n))


def votes(n, rows=2):
    return rw.Rankings.from_ranks(ranks(rows, n))


def distinct(rows):
    return rw.Rankings.from_ranks(embeddings.permutation_at(np.arange(rows), 8))


def short_ballots(rows, n):
    return rw.Rankings.from_orders(same(rows, 1, value=0), items=range(n), unranked="last")


def text_file(name, text="", size=None):
    with open(name, "w") as file:
        file.write(text)
        file.truncate(size)
    return name


def long_table(n):
    return text_file("long.csv", "model,task,score\n" + "".join(f"m{k},t{k},1\n" for k in range(n)))


def fit(estimator, rows, labels, features=1):
    return estimator.fit(same(rows, features, value=0.0), ranks(rows, labels))


CASES = {
    "items of ranks": lambda: rw.Rankings.from_ranks(same(2, 10**7 + 1)),
    "items of scores": lambda: rw.Rankings.from_scores(same(2, 10**7 + 1), higher_is_better=True),
    "items of orders": lambda: rw.Rankings.from_orders([[0]], items=range(10**7 + 1), unranked="last"),
    "cells of ranks": lambda: rw.Rankings.from_ranks(same(10**11, 10)),
    "cells of scores": lambda: rw.Rankings.from_scores(same(10**11, 10), higher_is_better=True),
    "cells of orders": lambda: rw.Rankings.from_orders(ranks(10**11, 10)),
    "table of short ballots": lambda: short_ballots(2**15 + 1, 2**15).ranks,
    "pairs of ballots": lambda: votes(20_001).pairwise(),
    "pairs of a matrix": lambda: rw.Pairwise(same(20_001, 20_001)),
    "pairs of battles": lambda: rw.Pairwise.from_comparisons([0], [1], items=range(20_001)).wins,
    "kemeny": lambda: rw.kemeny(votes(20_001)),
    "kemeny_all": lambda: rw.kemeny_all(votes(20_001)),
    "optima": lambda: rw.kemeny_all(votes(3), limit=10**6 + 1),
    "cells of optima": lambda: rw.kemeny_all(votes(51), limit=10**6),
    "ball_size": lambda: rw.ball_size(3_000, 3_000),
    "compare": lambda: rw.compare(votes(20_001)),
    "copeland": lambda: rw.aggregate(votes(20_001), "copeland"),
    "schulze": lambda: rw.aggregate(votes(10_001), "schulze"),
    "statistics": lambda: rw.stats.transitivity(votes(20_001)),
    "bootstrap": lambda: rw.stats.bootstrap(votes(20_001)),
    "resamples": lambda: rw.stats.bootstrap(votes(3), n_resamples=10**7 + 1),
    "cells of resamples": lambda: rw.stats.bootstrap(votes(108), n_resamples=10**7),
    "Bradley-Terry": lambda: models.BradleyTerry.fit(votes(20_001)),
    "Plackett-Luce": lambda: models.PlackettLuce.fit(votes(20_001)),
    "Mallows": lambda: models.Mallows.fit(votes(20_001)),
    "probabilities": lambda: models.Thurstone(np.zeros(20_001)).probabilities,
    "generalized": lambda: models.GeneralizedMallows(range(2_001), np.full(2_000, 0.5)).probabilities,
    "items of a sample": lambda: models.Mallows(range(100_001), 0.5).sample(1),
    "cells of a sample": lambda: models.PlackettLuce([1, 2]).sample(2**29 + 1),
    "tiers": lambda: buckets.tiers(votes(2_001)),
    "tiers of many items": lambda: buckets.tiers(votes(20_000)),
    "best": lambda: buckets.best(votes(20_000), n_buckets=2),
    "agglomerate": lambda: buckets.agglomerate(votes(20_000)),
    "batch_tiers": lambda: buckets.batch_tiers(same(1, 101, 101, value=0.5)),
    "frontier": lambda: buckets.frontier(votes(501)),
    "frontier of many items": lambda: buckets.frontier(votes(20_000)),
    "rademacher": lambda: buckets.rademacher(votes(501), [1, 500]),
    "select": lambda: buckets.select(votes(20_000), shapes=[[1, 19_999]]),
    "shapes": lambda: buckets.all_shapes(18),
    "Spearman bound": lambda: buckets.wasserstein_bound(votes(501), votes(501), metric="spearman"),
    "wasserstein": lambda: buckets.wasserstein(distinct(1_001), distinct(1_001)),
    "distance": lambda: distances.kendall(same(10**7 + 1), same(10**7 + 1)),
    "rows of distances": lambda: distances.kendall(ranks(10**11, 3), ranks(10**11, 3)),
    "matrix": lambda: distances.matrix(ranks(46_341, 3)),
    "kernel": lambda: embeddings.kendall_kernel(ranks(46_341, 3)),
    "Kemeny embedding": lambda: embeddings.kemeny_embed(ranks(1, 20_001)),
    "cells of an embedding": lambda: embeddings.hamming_embed(ranks(2_148, 1_000)),
    "rows of margins": lambda: embeddings.kemeny_decode(same(10**11, 3, value=0.5)),
    "rows of codes": lambda: embeddings.lehmer_decode(same(10**11, 3, value=0)),
    "index": lambda: embeddings.permutation_index(ranks(1, 10_001)),
    "hamming_decode": lambda: embeddings.hamming_decode(same(1, 1_001**2)),
    "labels": lambda: fit(learn.DecisionTreeRanker(), 2, 1_001),
    "rows x pairs": lambda: fit(learn.KNeighborsRanker(), 4_300, 1_000),
    "rows x coordinates": lambda: fit(learn.EmbeddingRanker(), 540, 1_000),
    "trees x rows": lambda: fit(learn.RandomForestRanker(100_000), 10_738, 3),
    "leaves x pairs": lambda: fit(learn.RandomForestRanker(1_000), 100, 1_000),
    "features": lambda: learn.PairwiseLogisticCV().fit(same(4, 2_001, value=0.0), same(4, 1)),
    "generated rows": lambda: learn.make_piecewise_mallows(2**28, 5),
    "report": lambda: rw.report.build_report(votes(5_001)),
    "text": lambda: rw.read(text_file("large.csv", size=2**31 + 1)),
    "long table": lambda: rw.read(long_table(11_586), higher_is_better=True),
    "PrefLib items": lambda: rw.read(text_file("a.soi", "# NUMBER ALTERNATIVES: 10000001\n1: 1\n")),
    "PrefLib voters": lambda: rw.read(text_file("b.soc", f"# NUMBER ALTERNATIVES: 1\n{2**53 + 1}: 1\n")),
    "LOLIB items": lambda: rw.read(text_file("c.txt", "20001\n0 1\n")),
}


def outcome(case):
    try:
        case()
    except Exception as error:
        return ["refused" if isinstance(error, ValueError) else type(error).__name__, str(error)]
    return ["accepted", ""]


if __name__ == "__main__":
    rw.read(long_table(2), higher_is_better=True)
    rw.report.build_report(votes(3), n_resamples=20)
    used = 1024 * int(re.findall(r"VmSize:\s*(\d+)", Path("/proc/self/status").read_text())[0])
    resource.setrlimit(resource.RLIMIT_AS, (used + HEADROOM, used + HEADROOM))
    for name, case in CASES.items():
        print(json.dumps([name, *outcome(case)]), flush=True)
