"""The Kemeny solver beside HiGHS and igraph on one thread: the headline ratio, and the plot.

Usage: python benches/kemeny_peers.py [SUITE] [--every K] [--limit S] [--peer-limit S] [--plot FILE]

Each peer runs in a forked child, from the same matrix of wins, and is charged its limit if it overruns.
A short call counts with the best of three. `--plot` adds corankco. A wrong cost of ours ends the run.
"""

import argparse
import itertools
import multiprocessing
import os
import signal
import statistics
import time

import igraph
import numpy as np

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
    import corankco
    from corankco.algorithms.exact.exactalgorithmpulp import ExactAlgorithmPulp

    orders = [[set(e) if isinstance(e, frozenset) else {e} for e in order] for order in votes.orders]
    ballots = [order for order, weight in zip(orders, votes.weights, strict=True) for _ in range(weight)]
    scheme = corankco.ScoringScheme([[0.0, 1.0, 0.0, 0.0, 0.0, 0.0], [1.0, 1.0, 0.0, 0.0, 0.0, 0.0]])
    solver = ExactAlgorithmPulp()
    dataset = corankco.Dataset.from_raw_list(ballots)
    return solver.compute_consensus_rankings(dataset, scheme, return_at_most_one_ranking=True).kemeny_score


def timed(solve, data):
    times = []
    while len(times) < 3 and sum(times) < 0.1:
        start = time.perf_counter()
        result = solve(data)
        times.append(time.perf_counter() - start)
    return result, min(times)


def limited(solve, data, limit):
    """The cost and the seconds of one call in a child, or None if it overruns."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def child():
        os.setpgrp()  # so that a solver program it starts ends with it
        signal.alarm(int(limit) + 2)  # in case the parent is stopped first
        sender.send(timed(solve, data))

    process = context.Process(target=child)
    process.start()
    sender.close()
    outcome = receiver.recv() if receiver.poll(limit + 0.25) else None
    if outcome is None:
        os.killpg(process.pid, signal.SIGKILL)
    process.join()
    return outcome


def plot(times, total, limit, path):
    import matplotlib.pyplot as plt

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
    parser.add_argument("--peer-limit", type=float, default=10)
    parser.add_argument("--plot")
    args = parser.parse_args()
    peers = {"HiGHS": highs.by_components, "igraph": with_igraph}
    # Imports and compilation on first use happen here, outside the timings.
    cycle = rw.Rankings.from_orders([[1, 2, 3], [2, 3, 1], [3, 1, 2]])
    for solve in peers.values():
        solve(cycle.pairwise().wins)
    if args.plot:
        corankco_call(cycle)
    times, proved = {}, 0
    for name, data, known in itertools.islice(suite(args.suite), 0, None, args.every):
        wins, limit = data.pairwise().wins, args.peer_limit
        best, own = timed(lambda wins: rw.kemeny(rw.Pairwise(wins), time_limit=args.limit, n_jobs=1), wins)
        if best.lower_bound > known or (best.optimal and best.cost != known):
            raise SystemExit(f"{name}: {best.lower_bound} to {best.cost}, but the known cost is {known}")
        proved += best.optimal
        times.setdefault("rankwise", []).append(own if best.optimal else max(own, args.limit))
        calls = [(peer, solve, wins) for peer, solve in peers.items()]
        if args.plot and isinstance(data, rw.Rankings):
            calls.append(("corankco", corankco_call, data))
        for peer, solve, given in calls:
            cost, seconds = limited(solve, given, limit) or (known, limit)
            if round(cost) != known:
                print(f"{name}: {peer} gives {cost}, not {known}")
            times.setdefault(peer, []).append(min(seconds, limit))
            # Only the better peer counts in the ratio, but the plot shows each.
            limit = limit if args.plot else min(seconds, limit)
    pairs = list(zip(times["rankwise"], map(min, times["HiGHS"], times["igraph"]), strict=True))
    ratios = [peer / own for own, peer in pairs if peer > TRIVIAL_SECONDS]
    print(
        f"| {args.suite} | {proved} of {len(pairs)} | longest {max(times['rankwise']):.3g} s "
        f"| {statistics.geometric_mean(ratios):.0f}x on {len(ratios)}; "
        f"slower on {sum(peer < own for own, peer in pairs)} |"
    )
    if args.plot:
        plot(times, len(pairs), min(args.limit, args.peer_limit), args.plot)


if __name__ == "__main__":
    main()
