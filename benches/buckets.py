"""Times `rankwise.buckets` against its targets, HiGHS and corankco. `--full` gives the peers more work."""

import argparse
import contextlib
import math
import re
import statistics
import sys
import time
from itertools import permutations
from pathlib import Path

import highspy
import numpy as np

import rankwise as rw
from harness import data_dir, duration, seconds
from rankwise import buckets


def row(work: str, own: float, peer: str = "", other: float | None = None, proved: bool = True) -> None:
    more = "" if proved else "over "
    ratio = (
        ("", "")
        if other is None
        else (more + duration(other), f"{more}{other / own:,.{int(other < 10 * own)}f}x")
    )
    print(f"| {work} | {duration(own)} | {peer} | {ratio[0]} | {ratio[1]} |", flush=True)


def require(holds: bool, fault: str) -> None:
    if not holds:
        sys.exit(fault)


def generated(n_voters: int, n_items: int, noise: float) -> rw.Rankings:
    random = np.random.default_rng(0)
    return rw.Rankings.from_ranks(
        np.arange(n_items) / n_items + noise * random.normal(size=(n_voters, n_items))
    )


def fresh(votes: rw.Rankings) -> rw.Rankings:
    """The same ballots with nothing cached, so that each call counts its own pairs."""
    return votes.with_weights(votes.weights)


def complete_files(least: int, most: int) -> list[Path]:
    def size(path: Path) -> int:
        with path.open(encoding="utf-8") as file:
            return int(re.search(r"ALTERNATIVES: (\d+)", file.read(4000))[1])

    paths = (data_dir() / "preflib").iterdir()
    return sorted(path for path in paths if path.suffix in (".soc", ".toc") and least <= size(path) <= most)


def highs_best(votes: rw.Rankings, shape: tuple[int, ...], limit: float) -> tuple[float, float, bool]:
    """The least distortion by an integer program, the seconds that HiGHS ran, and whether it finished.

    `early[i, k]` puts item i in the first k buckets and `before[i, j]` puts it in an earlier bucket than j.
    """
    n, shares = votes.n_items, votes.pairwise().probabilities
    model = highspy.Highs()
    for option, value in {"output_flag": False, "mip_rel_gap": 0.0, "time_limit": limit}.items():
        model.setOptionValue(option, value)
    cuts = range(1, len(shape))
    early = {(i, k): model.addBinary() for i in range(n) for k in cuts}
    before = {(i, j): model.addVariable(0, 1, shares[j, i]) for i, j in permutations(range(n), 2)}
    for k in cuts:
        model.addConstr(model.qsum(early[i, k] for i in range(n)) == sum(shape[:k]))
        model.addConstrs(before[i, j] >= early[i, k] - early[j, k] for i, j in before)
    for i in range(n):
        model.addConstrs(early[i, k] <= early[i, k + 1] for k in cuts[:-1])
        # These rows count the items after and before each one. HiGHS is far slower without them.
        others = [j for j in range(n) if j != i]
        model.addConstr(
            model.qsum(before[i, j] for j in others) == model.qsum(shape[k] * early[i, k] for k in cuts)
        )
        model.addConstr(
            model.qsum(before[j, i] for j in others)
            == model.qsum(shape[k - 1] * (1 - early[i, k]) for k in cuts)
        )
    model.addConstrs(before[i, j] + before[j, i] <= 1 for i, j in before if i < j)
    start = time.perf_counter()
    model.run()
    elapsed = time.perf_counter() - start
    return model.getObjectiveValue(), elapsed, model.getModelStatus() == highspy.HighsModelStatus.kOptimal


def sixteen_items(full: bool) -> None:
    pairs, shapes = generated(101, 16, 1000).pairwise(), buckets.all_shapes(16)[:: 1 if full else 13]
    for name, plans in [
        (f"{len(shapes):,} shapes", [{"shape": shape} for shape in shapes]),
        ("all numbers of buckets", [{"n_buckets": count} for count in range(1, 17)]),
    ]:
        results = [buckets.best(pairs, **plan) for plan in plans]
        require(all(found.optimal for found in results), "a search of 16 items is not proved")
        row(
            f"`best`, 16 items of pure noise, slowest of {name} (target 1 s)", max(r.seconds for r in results)
        )


def two_threads(full: bool) -> None:
    for n_voters, shape in [(101, (10,) * 4), (7, (4,) * 10), (101, (8,) * 5)][: 3 if full else 2]:
        votes = generated(n_voters, sum(shape), 1000)
        one, two = (buckets.best(votes, shape=shape, n_jobs=jobs, time_limit=20) for jobs in (1, 2))
        require(not one.optimal or one.order == two.order, "the threads changed the answer")
        row(f"`best` on two threads, {len(shape)} x {shape[0]} items", two.seconds, "one thread", one.seconds)


def against_highs(full: bool) -> None:
    paths = [path for path in complete_files(30, 30) if full or path.suffix == ".soc"]
    for path in paths:
        votes = rw.read(path)
        for shape in [(10, 10, 10), (3, 7, 20), (6, 6, 6, 6, 6)]:
            found = buckets.best(votes, shape=shape)
            value, other, proved = highs_best(votes, shape, 60 if full else 2)
            agree = (
                math.isclose(value, found.distortion, abs_tol=1e-5)
                if proved
                else value > found.distortion - 1e-5
            )
            require(found.optimal and agree, f"{path.name} {shape}: {found.distortion} against {value}")
            own = seconds(lambda votes=votes, shape=shape: buckets.best(fresh(votes), shape=shape), 0.05)
            row(f"`best`, {path.name}, shape {shape} (target 10x)", own, "HiGHS", other, proved)


def all_preflib() -> None:
    samples = [rw.read(path) for path in complete_files(1, 100)]
    for name, tie_cost in [("`tiers`", None), ("`tiers(tie_cost=1)`", 1)]:
        results = [buckets.tiers(fresh(votes), tie_cost=tie_cost, time_limit=10) for votes in samples]
        times, proved = [found.seconds for found in results], sum(found.optimal for found in results)
        work = f"{name}, complete PrefLib files of up to 100 items: {proved} of {len(results)} proved"
        row(f"{work} (target 95% in 10 s); median {duration(statistics.median(times))}, slowest", max(times))


def against_corankco(full: bool) -> None:
    import corankco
    from corankco.algorithms.exact.exactalgorithmpulp import ExactAlgorithmPulp

    scheme = corankco.ScoringScheme.get_unifying_scoring_scheme()
    paths = complete_files(14, 40)[::10] if full else complete_files(14, 24)[::14]
    for path in paths:
        votes = rw.read(path)
        ballots = np.repeat(votes.ranks, votes.weights, axis=0)
        if len(ballots) > 1000:
            continue
        data = corankco.Dataset.from_raw_list(
            [[set(np.flatnonzero(ranks == rank).tolist()) for rank in np.unique(ranks)] for ranks in ballots]
        )
        start = time.perf_counter()
        with contextlib.redirect_stdout(None):
            score = ExactAlgorithmPulp().compute_consensus_rankings(data, scheme).kemeny_score
        other, cost = time.perf_counter() - start, buckets.tiers(votes, tie_cost=1).cost
        require(math.isclose(score, cost, abs_tol=1e-6), f"{path.name}: {cost} against corankco's {score}")
        own = seconds(lambda votes=votes: buckets.tiers(fresh(votes), tie_cost=1), 0.05)
        row(f"`tiers(tie_cost=1)`, {path.name}, {votes.n_items} items (target 100x)", own, "corankco", other)


def frontiers_and_selection() -> None:
    for voters, noise in [(25, 0.1), (5000, 0.3), (5000, 1)]:
        votes = generated(voters, 200, noise)
        found = len(buckets.frontier(votes))
        work = f"`frontier`, 200 items, {voters:,} generated voters, noise {noise}: {found:,} cuts"
        row(f"{work} (target 1 s)", seconds(lambda votes=votes: buckets.frontier(fresh(votes))))
    votes, shapes = generated(5000, 10, 0.3), buckets.all_shapes(10, max_dimension=10**6)
    work = "`select`, 5,000 ballots of 10 items, 200 draws"
    row(
        f"{work}, {len(shapes)} shapes (target 2 s)",
        seconds(lambda: buckets.select(fresh(votes), shapes=shapes)),
    )
    row(f"{work}, best cuts (target 2 s)", seconds(lambda: buckets.select(fresh(votes), max_dimension=10**6)))
    for n in (5, 15):
        upper = np.triu(np.random.default_rng(0).random((2000, n, n)) - 0.5, 1)
        shares = 0.5 + upper - upper.transpose(0, 2, 1)
        row(
            f"`batch_tiers`, 2,000 random matrices of {n} items",
            seconds(lambda shares=shares: buckets.batch_tiers(shares)),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="all shapes and more files: several minutes")
    full = parser.parse_args().full
    print("| work | rankwise | peer | peer's time | ratio |\n|---|---|---|---|---|")
    sixteen_items(full)
    two_threads(full)
    against_highs(full)
    all_preflib()
    against_corankco(full)
    frontiers_and_selection()


if __name__ == "__main__":
    main()
