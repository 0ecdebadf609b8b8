"""Fit plus predict on one thread, beside scikit-lr and scikit-learn, on the first of ten folds.

    python benches/learn_speed.py [tree] [neighbors] [forests] [memory] [--sets NAME ...]

scikit-lr 0.3 needs Python 3.13 or later; leave out `tree` and `neighbors` where it is not installed.
"""

import argparse
import multiprocessing
import pickle
import re
import sys
from pathlib import Path

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from threadpoolctl import threadpool_limits

from harness import race
from learn_data import folds, load
from rankwise import learn

TREES = 100
TAU_SLACK = 0.02
"""How far our tau may fall below the peer's before the race is void."""


def tree():
    from sklr.tree import DecisionTreeLabelRanker

    yield "tree", learn.DecisionTreeRanker(), "scikit-lr", DecisionTreeLabelRanker(random_state=0)


def neighbors():
    from sklr.neighbors import KNeighborsLabelRanker

    yield "5 neighbours", learn.KNeighborsRanker(n_jobs=1), "scikit-lr", KNeighborsLabelRanker(n_jobs=1)


def forests():
    """scikit-learn's forests fit the Kemeny embedding with the same options, and get our decoder."""
    for name, ours, theirs, features in [
        ("random forest", learn.RandomForestRanker, RandomForestRegressor, "sqrt"),
        ("extra trees", learn.ExtraTreesRanker, ExtraTreesRegressor, None),
    ]:
        options = {"max_features": features, "n_jobs": 1, "random_state": 0}
        peer = learn.EmbeddingRanker(theirs(TREES, **options), n_jobs=1)
        yield name, ours(TREES, **options), "scikit-learn", peer


def split(name):
    X, y = load(name)
    train, test = folds(X)[0]
    return X[train], y[train], X[test]


def mean_tau(name, model):
    """Over enough folds to test about a thousand rows."""
    X, y = load(name)
    return np.mean(
        [
            learn.tau_score(y[test], model.fit(X[train], y[train]).predict(X[test]))
            for train, test in folds(X)[: -(-10_000 // len(X))]
        ]
    )


def run(name, work, ours, peer_name, peer):
    X, y, new = split(name)
    race(
        f"{work}, {name}", lambda: ours.fit(X, y).predict(new), peer_name, lambda: peer.fit(X, y).predict(new)
    )
    own, other = (mean_tau(name, model) for model in (ours, peer))
    print(f"| {work}, {name}: tau | {own:.3f} | {peer_name} | {other:.3f} | |", flush=True)
    if own < other - TAU_SLACK:
        sys.exit("our tau is lower than the peer's, so the times are not comparable")


def footprint(name, model):
    """The megabytes by which fit plus predict raise this process's peak memory (Linux), and the pickle's."""

    def megabytes(field):
        return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024

    X, y, new = split(name)
    before = megabytes("VmRSS")
    model.fit(X, y).predict(new)
    return megabytes("VmHWM") - before, len(pickle.dumps(model)) / 2**20


def memory(name):
    work, ours, peer_name, peer = next(forests())
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        sizes = [pool.apply(footprint, (name, model)) for model in (ours, peer)]
    for what, own, other in zip(["peak memory", "pickle"], *sizes, strict=True):
        print(
            f"| {work}, {name}: {what} | {own:.0f} MB | {peer_name} | {other:.0f} MB | {other / own:.1f}x |"
        )


def main():
    races = {"tree": tree, "neighbors": neighbors, "forests": forests}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*races, "memory"])
    parser.add_argument("--sets", nargs="+", default=["iris", "vowel", "segment", "pendigits"])
    options = parser.parse_args()
    print("| work | rankwise | peer | its time | ratio |\n|---|---|---|---|---|")
    with threadpool_limits(1):
        for part in options.parts:
            if part == "memory":
                memory(options.sets[-1])
                continue
            for name in options.sets:
                for entry in races[part]():
                    run(name, *entry)


if __name__ == "__main__":
    main()
