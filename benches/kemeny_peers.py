"""The Kemeny solver beside HiGHS, igraph and corankco on one thread, and the plot of instances solved.

Usage: python benches/kemeny_peers.py [SUITE] [--every K] [--limit SECONDS] [--plot FILE]

Each peer runs in a forked child, from the same matrix of wins, and is charged the limit if it overruns.
"""

import argparse
import itertools
import multiprocessing
import os
import signal
import statistics
import time

import corankco
import igraph
import matplotlib.pyplot as plt
import numpy as np
from corankco.algorithms.exact.exactalgorithmpulp import ExactAlgorithmPulp

import highs
import rankwise as rw
from kemeny import suite

TRIVIAL_SECONDS = 0.02
"""Instances that a peer solves faster than this are left out of the ratio."""


def with_igraph(wins):
    margins = wins - wins.T
    graph, weights = igraph.Graph(len(wins), np.argwhere(margins > 0).tolist(), True), margins[margins > 0]
    removed = graph.feedback_arc_set(weights.tolist(), method="ip")
    return np.minimum(wins, wins.T).sum() // 2 + weights[removed].sum()


def corankco_call(votes):
    """corankco takes ballots. Its costs are set so that it returns a strict order and ignores gaps."""
    orders = [[set(e) if isinstance(e, frozenset) else {e} for e in order] for order in votes.orders]
    ballots = [order for order, weight in zip(orders, votes.weights, strict=True) for _ in range(weight)]
    scheme = corankco.ScoringScheme([[0.0, 1.0, 0.0, 0.0, 0.0, 0.0], [1.0, 1.0, 0.0, 0.0, 0.0, 0.0]])
    solver = ExactAlgorithmPulp()
    dataset = corankco.Dataset.from_raw_list(ballots)
    return solver.compute_consensus_rankings(dataset, scheme, return_at_most_one_ranking=True).kemeny_score


def limited(solve, data, limit):
    """The cost and the seconds of one call in a child, or None if it overruns."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def child():
        os.setpgrp()  # so that a solver program it starts ends with it
        start = time.perf_counter()
        sender.send((solve(data), time.perf_counter() - start))

    process = context.Process(target=child)
    process.start()
    sender.close()
    outcome = receiver.recv() if receiver.poll(limit + 0.05) else None
    if outcome is None:
        os.killpg(process.pid, signal.SIGKILL)
    process.join()
    return outcome


def plot(times, total, limit, path):
    _, ax = plt.subplots(figsize=(6.4, 3.8), layout="constrained")
    for name, own in times.items():
        solved = sorted(seconds for seconds in own if seconds < limit)
        ax.step([*solved, limit], [*range(1, len(solved) + 1), len(solved)], where="post", label=name)
    ax.set(
        xscale="log",
        xlabel="seconds allowed per instance, one thread",
        ylabel=f"instances proved, of {total}",
    )
    ax.grid(alpha=0.3)
    ax.legend()
    plt.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", nargs="?", default="preflib")
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--limit", type=float, default=2)
    parser.add_argument("--plot")
    args = parser.parse_args()
    times = {}
    # Imports and compilation on first use happen here, outside the timings.
    cycle = rw.Rankings.from_orders([[1, 2, 3], [2, 3, 1], [3, 1, 2]])
    corankco_call(cycle)
    with_igraph(cycle.pairwise().wins)
    highs.by_components(cycle.pairwise().wins)
    for name, data, known in itertools.islice(suite(args.suite), 0, None, args.every):
        wins, start = data.pairwise().wins, time.perf_counter()
        best = rw.kemeny(rw.Pairwise(wins), time_limit=args.limit, n_jobs=1)
        outcomes = {"rankwise": (best.cost, time.perf_counter() - start) if best.optimal else None}
        outcomes["HiGHS"] = limited(highs.by_components, wins, args.limit)
        outcomes["igraph"] = limited(with_igraph, wins, args.limit)
        if isinstance(data, rw.Rankings):
            outcomes["corankco"] = limited(corankco_call, data, args.limit)
        for solver, outcome in outcomes.items():
            if outcome and round(outcome[0]) != known:
                print(f"{name}: {solver} gives {outcome[0]}, not {known}")
            times.setdefault(solver, []).append(min(outcome[1], args.limit) if outcome else args.limit)
    total = len(times["rankwise"])
    for solver, own in times.items():
        print(f"| {solver} | {sum(seconds < args.limit for seconds in own)} of {total} |")
    better = map(min, times["HiGHS"], times["igraph"])
    ratios = [
        peer / own for peer, own in zip(better, times["rankwise"], strict=True) if peer > TRIVIAL_SECONDS
    ]
    print(f"{statistics.geometric_mean(ratios):.0f}x the better of HiGHS and igraph, on {len(ratios)}")
    if args.plot:
        plot(times, total, args.limit, args.plot)


if __name__ == "__main__":
    main()
