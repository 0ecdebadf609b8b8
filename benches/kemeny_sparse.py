"""The Kemeny solver on sparse comparisons and long lists.

Usage: python benches/kemeny_sparse.py {circuits,networks,football,lists} ... [--jobs N] [--limit SECONDS]
"""

import argparse
import csv
import statistics
from functools import partial

import igraph
import numpy as np

import rankwise as rw
from harness import data_dir, duration, seconds


def graphs(suite):
    """The name, arcs and known optimum, if any, of each graph of a public suite."""
    with open(data_dir() / "graphs/optima.csv", encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table) if row["suite"] == suite]
    for row in rows:
        arcs = np.loadtxt(data_dir() / "graphs" / row["file"], dtype=int)
        yield row["file"], arcs, int(row["cost"]) if row["cost"] else None


def show(name, best, known=None):
    if known is not None and not best.lower_bound <= known <= best.cost:
        raise SystemExit(f"{name}: {best.lower_bound} to {best.cost}, but the optimum is {known}")
    print(f"| {name} | {best.lower_bound} to {best.cost} | {duration(best.seconds)} |", flush=True)


def circuits(options):
    """Both interfaces beside igraph, on the graphs that it proves within seconds."""

    def by_kemeny(arcs):
        return rw.kemeny(rw.Pairwise.from_comparisons(*arcs.T), **options)

    def by_igraph(arcs):
        return igraph.Graph(arcs.max() + 1, arcs.tolist(), directed=True).feedback_arc_set(method="ip")

    ratios = []
    for name, arcs, known in graphs("circuits"):
        show(name, by_kemeny(arcs), known)
        if known is not None and len(arcs) < 20_000:
            calls = by_igraph, by_kemeny, partial(rw.feedback_arcs, **options)
            peer, *own = (seconds(partial(call, arcs), 0.05) for call in calls)
            ratios.append([peer / time for time in own])
    for name, own in zip(("kemeny", "feedback_arcs"), zip(*ratios, strict=True), strict=True):
        slower = sum(ratio < 1 for ratio in own)
        print(f"| {name} | {statistics.geometric_mean(own):.1f}x igraph on {len(own)}; slower on {slower} |")


def networks(options):
    for name, arcs, known in graphs("networks"):
        show(name, rw.kemeny(rw.Pairwise.from_comparisons(*arcs.T), **options), known)


def football(options):
    with open(data_dir() / "tables/football.csv", encoding="utf-8") as table:
        matches = [row for row in csv.DictReader(table) if row["home_score"] != row["away_score"]]
    for first in range(2006, 2023):
        teams = [
            (row["home_team"], row["away_team"])[
                :: 1 if int(row["home_score"]) > int(row["away_score"]) else -1
            ]
            for row in matches
            if first <= int(row["date"][:4]) < first + 4
        ]
        show(
            f"{first} to {first + 3}",
            rw.kemeny(rw.Pairwise.from_comparisons(*zip(*teams, strict=True)), **options),
        )


def lists(options):
    for topic, votes in rw.io.load(data_dir() / "tables/trec", unranked="last").groups.items():
        show(f"topic {topic}, {votes.n_items:,} items", rw.kemeny(votes, **options))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (circuits, networks, football, lists)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--limit", type=float, default=60)
    args = parser.parse_args()
    for name in args.parts:
        parts[name]({"n_jobs": args.jobs, "time_limit": args.limit})
