"""Constraints beside HiGHS with lazy rows, on one thread; and `explain`.

python benches/ruled.py real [EVERY [HIGHS_SECONDS]] | random | explain
"""

import sys
import time
from pathlib import Path

import numpy as np

import highs
import rankwise as rw
from harness import data_dir, duration, seconds
from rankwise.constraints import Before, Parity, Quota, Within

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from constraints.rules import random_rules

LIMIT = 10


def profiles(least, most):
    for file in sorted(data_dir().glob("preflib/*.soc")):
        if least <= (votes := rw.read(file)).n_items <= most:
            yield file.name, rw.Pairwise(votes.pairwise().wins)


def binding(order, random):
    """Rules of each kind that the free optimum breaks. The group leans towards the bottom."""
    n = len(order)
    group = [order[place] for place in np.argsort(np.arange(n) + random.normal(0, n / 4, n))[-(n // 3) :]]
    present = len(set(group) & set(order[: n // 4]))
    places = np.sort(random.choice(n, 6, replace=False))
    return {
        "Before": [Before(order[places[at + 3]], order[places[at]]) for at in range(3)],
        "Within": [Within(order[places[4]], worst=int(places[1]) + 1), Within(order[0], best=n // 3)],
        "Quota": [Quota(group, n // 4, at_least=min(present + 3, n // 4))],
        "Parity": [Parity(group, 0.05)],
    }


def timed(call):
    start = time.perf_counter()
    return call(), time.perf_counter() - start


def real(every=1, peer_limit=LIMIT):
    random, results = np.random.default_rng(0), {}
    for name, pairs in list(profiles(20, 100))[:: int(every)]:
        for kind, rules in binding(rw.kemeny(pairs).order, random).items():
            best, own = timed(
                lambda p=pairs, r=rules: rw.kemeny(p, constraints=r, time_limit=LIMIT, n_jobs=1)
            )
            cost, other = timed(
                lambda p=pairs, r=rules: highs.under_constraints(p.wins, r, float(peer_limit))
            )
            assert cost is None or best.lower_bound <= cost <= best.cost, (name, kind)
            results.setdefault(kind, []).append(
                (best.optimal, own, min(other, float(peer_limit)), cost is not None)
            )
    for kind, rows in results.items():
        proved, own, other, solved = np.array(rows).T
        times = f"median {duration(np.median(own))}, longest {duration(own.max())}"
        logs = np.log(other / own)
        ratio, slow = np.exp(logs.mean()), np.exp(logs[other > 0.02].mean())
        print(
            f"| {kind} | {proved.sum():.0f} of {len(rows)} | {times} "
            f"| HiGHS {solved.sum():.0f} | {ratio:.0f}x; {slow:.0f}x where it takes over 20 ms |"
        )


def random(count=150):
    outcomes = []
    for seed in range(int(count)):
        generator = np.random.default_rng(seed)
        n = int(generator.integers(9, 31))
        scores = generator.normal(size=(7, n)) + np.linspace(0, 3, n)
        pairs, rules = rw.Rankings.from_ranks(scores).pairwise(), random_rules(generator, n, 5)
        try:
            best = rw.kemeny(pairs, constraints=rules, time_limit=LIMIT, n_jobs=1)
            bound, cost = best.lower_bound, best.cost
        except rw.Infeasible:
            bound = cost = np.inf
        peer = highs.under_constraints(pairs.wins, rules, 2)
        assert peer is None or bound <= peer <= cost, seed
        outcomes.append((bound == cost, cost == np.inf, peer is not None))
    print("{} settled, {} of them infeasible; HiGHS settled {}, and agrees".format(*np.sum(outcomes, axis=0)))


def explain():
    times = [
        seconds(lambda pairs=pairs, item=item: rw.explain(pairs, item, n_jobs=1), 0)
        for _, pairs in profiles(70, 90)
        for item in rw.kemeny(pairs).order[-1:]
    ]
    print(
        f"every place of the last item, {len(times)} profiles: "
        f"median {duration(np.median(times))}, longest {duration(max(times))}"
    )


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
