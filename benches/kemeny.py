"""The Kemeny solver alone: counted work, generated suites, threads, memory, certificates and the ball.

Usage: python benches/kemeny.py {work,generated,threads,memory,certificates,ball,large} ...
"""

import argparse
import csv
import math
import resource
import statistics
import time

import numpy as np

import rankwise as rw
from harness import data_dir, duration
from rankwise._core import kemeny as core
from rankwise._job import Job


def suite(name):
    """The name, data and best known cost of each instance of a public suite."""
    folder = data_dir() / ("preflib" if name == "preflib" else "lolib")
    with open(folder / "optima.csv", encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table) if row["suite"] == name]
    for row in rows:
        yield row["file"], rw.read(folder / row["file"], unranked="unknown"), int(row["cost"])


def uniform(n, seed):
    return rw.Rankings.from_ranks(np.random.default_rng(seed).random((101, n)))


def mallows(n, seed):
    return rw.models.Mallows(range(n), 0.95).sample(11, random_state=seed)


def noise(n, seed):
    return rw.Pairwise(np.random.default_rng(seed).integers(0, 101, (n, n)))


def work():
    """Nodes and counted work, which no clock or thread count changes. Judge a change by these."""
    for make, n in [(noise, 38), (uniform, 60), (uniform, 90), (mallows, 500)]:
        wins = (make(n, seed).pairwise().wins for seed in range(20))
        runs = [
            core.solve(one, Job(2), by_label=list(range(n)), draws=True, tolerance=0, seed=0) for one in wins
        ]
        nodes, spent = sum(run.effort[0] for run in runs), [max(run.work, 1) / 1e6 for run in runs]
        print(
            f"| {make.__name__}, {n} items | {nodes:,} nodes | work {sum(spent):,.0f} million "
            f"| geometric mean {statistics.geometric_mean(spent):.2f} million |",
            flush=True,
        )


def generated():
    for make, n, limit in [(uniform, 100, 5), (mallows, 1000, 10), (uniform, 130, 60)]:
        runs = [rw.kemeny(make(n, seed), time_limit=limit, n_jobs=2) for seed in range(10)]
        times = [run.seconds for run in runs]
        print(
            f"| {make.__name__}, {n} items | {sum(run.optimal for run in runs)} of 10 within {limit} s "
            f"| median {duration(statistics.median(times))}, longest {duration(max(times))} |",
            flush=True,
        )


def threads():
    for seed in range(3):
        pairs = noise(46, seed)
        one, two = (rw.kemeny(pairs, n_jobs=jobs) for jobs in (1, 2))
        print(
            f"| {one.effort.nodes:,} nodes | {duration(one.seconds)} | {duration(two.seconds)} "
            f"| {one.seconds / two.seconds:.2f}x | same answer: {one == two} |",
            flush=True,
        )


def memory():
    """The gap and the peak memory of a search that cannot finish, for growing time limits."""
    pairs = noise(70, 0)
    for limit in (15, 60):
        best = rw.kemeny(pairs, time_limit=limit, n_jobs=2)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(
            f"| {limit} s | {best.effort.nodes:,} nodes | bound {best.lower_bound:,} | {peak:.0f} MB |",
            flush=True,
        )


def large():
    """The time and the peak memory of the largest table, under a time limit."""
    best = rw.kemeny(rw.Rankings.from_ranks(np.random.default_rng(0).random((5, 20_000))), time_limit=10)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"| 20,000 items, limit 10 s | {duration(best.seconds)} | gap {best.gap:.1%} | {peak:,.0f} MB |")


def certificates():
    rows = []
    for name, pairs, known in suite("preflib"):
        if rw.kemeny(pairs, time_limit=2).optimal:
            best = rw.kemeny(pairs, certify=True)
            text, start = best.certificate.to_json(), time.perf_counter()
            if rw.verify(pairs, rw.Certificate.from_json(text)) != known:
                raise SystemExit(f"{name}: the proved cost is not the known one")
            rows.append((best.seconds, time.perf_counter() - start, len(text) / 1e3))
    for name, pick in [("median", np.median), ("largest", np.max)]:
        solve, check, size = pick(rows, axis=0)
        print(f"| {name} of {len(rows)} | {duration(solve)} | {duration(check)} | {size:,.0f} kB |")


def ball():
    """What the ball leaves to search by itself, and what it cuts off beside the relaxation."""
    efforts, sizes = [], []
    for _, pairs, _ in suite("preflib"):
        best = rw.kemeny(pairs, time_limit=2)
        efforts.append(best.effort)
        if pairs.n_items <= 60:
            bound = rw.distance_bound(pairs, best.order)
            counts = math.factorial(pairs.n_items), bound.n_orders, bound.n_orders_in_radius
            sizes.append([*map(math.log10, counts), max(best.effort.nodes, 1)])
    every, k_min, radius, nodes = np.median(sizes, axis=0)
    print(
        f"medians of {len(sizes)} with up to 60 items: 1e{every:.0f} orders, 1e{k_min:.0f} within k_min, "
        f"1e{radius:.0f} within the tighter radius, {nodes:.0f} nodes searched"
    )
    nodes, by_ball, by_bound = np.sum(efforts, axis=0)
    print(f"all instances: {nodes:,} nodes, {by_ball:,} cut off by the ball, {by_bound:,} by the relaxation")


if __name__ == "__main__":
    # `memory` reads the peak of the whole process, so it goes first.
    parts = {part.__name__: part for part in (memory, work, generated, threads, certificates, ball, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    for name in sorted(parser.parse_args().parts, key=list(parts).index):
        parts[name]()
