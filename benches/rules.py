"""Models and the bootstrap beside their peers, then every rule on a wide and on a long profile.

Name sections to run only those: ``python benches/rules.py models bootstrap rules``.
"""

import sys
from functools import partial

import numpy as np

import highs
import rankwise as rw
from harness import data_dir, duration, race, seconds
from rankwise._core.bootstrap import distinct, drawn_counts
from rankwise._job import Job
from rankwise.data.rankings import ballots_of
from rankwise.rules import METHODS

PEER_RESAMPLES = 40
"""HiGHS solves up to this many of the resamples, and its time is scaled up to all of them."""


def require(agree: bool, work: str) -> None:
    if not agree:
        sys.exit(f"the two sides disagree on {work}")


def models() -> None:
    from prefsampling.ordinal import mallows

    model, drawn = rw.models.Mallows(range(50), 0.8), []
    race(
        "10,000 Mallows draws of 50 items",
        lambda: model.sample(10_000, random_state=0),
        "prefsampling",
        lambda: drawn.append(mallows(10_000, 50, 0.8, seed=0)),
    )
    for votes in (model.sample(10_000, random_state=0), rw.Rankings.from_orders(drawn[0])):
        require(np.abs(votes.pairwise().probabilities - model.probabilities).max() < 0.025, "Mallows draws")

    plackett_luce(2000, 50)
    plackett_luce(100, 10)


def plackett_luce(size: int, n_items: int) -> None:
    import choix

    truth = rw.models.PlackettLuce(np.exp(np.random.default_rng(0).normal(size=n_items)))
    orders = truth.sample(size, random_state=0).ranks.argsort(axis=1)
    lists, fits = orders.tolist(), []

    def ours() -> np.ndarray:
        return rw.models.PlackettLuce.fit(rw.Rankings.from_orders(orders)).log_worths

    found, work = ours(), f"Plackett-Luce fit of {size:,} x {n_items}"
    race(work, ours, "choix", lambda: fits.append(choix.ilsr_rankings(n_items, lists)))
    require(np.allclose(found, fits[0], atol=1e-6), work)


def bootstrap() -> None:
    for name in ("00054-00000631.soc", "00052-00000022.soi", "00015-00000055.soc", "00049-00000369.soc"):
        votes = rw.read(data_dir() / "preflib" / name, unranked="last")
        result, (rows, counts) = rw.stats.bootstrap(votes), distinct(ballots_of(votes).profile, Job(1))
        draws = (drawn_counts(counts, 0, index) for index in range(PEER_RESAMPLES))
        resamples = [votes[rows].with_weights(drawn).pairwise() for drawn in draws]
        costs = [
            pairs.cost([votes.items[item] for item in np.argsort(ranks)])
            for pairs, ranks in zip(resamples, result.samples, strict=False)
        ]
        own = seconds(partial(rw.stats.bootstrap, votes))
        work = f"1,000 bootstrap solves of {name} ({votes.n_items} items, {votes.n_voters} voters)"
        peers = (
            ("HiGHS, whole model", highs.whole, 10),
            ("HiGHS, by components with lazy rows", highs.by_components, 40),
        )
        for peer_name, solve, size in peers:
            require(result.exact and costs[:size] == [solve(pairs.wins) for pairs in resamples[:size]], name)
            peer = sum(seconds(partial(solve, pairs.wins), 0) for pairs in resamples[:size]) * 1000 / size
            print(f"| {work} | {duration(own)} | {peer_name} | {duration(peer)} | {peer / own:.1f}x |")


def rules() -> None:
    random = np.random.default_rng(0)
    relevance = random.normal(size=4000) + 1.5 * random.normal(size=(6, 4000))
    wide = rw.Rankings.from_orders(np.argsort(-relevance)[:, :1200], unranked="last")
    choices = random.integers(100, size=(10**6, 1)) ** 2 // 100 + random.integers(1, 20, (10**6, 4)).cumsum(
        axis=1
    )
    long = rw.Rankings.from_orders(choices % 100, unranked="last")
    print(f"\n| rule | 6 generated runs over {wide.n_items:,} items | 1,000,000 generated top-4 ballots |")
    print("|---|---|---|")
    for method in (name for name in METHODS if name not in ("kemeny", "positional")):
        # New weights give an object that has not yet counted its pairs.
        times = (
            seconds(lambda votes=votes, method=method: rw.aggregate(votes.with_weights(None), method), 0.05)
            for votes in (wide, long)
        )
        print(f"| {method} | {' | '.join(map(duration, times))} |", flush=True)


if __name__ == "__main__":
    print("| work | rankwise | peer | its time | ratio |\n|---|---|---|---|---|")
    for section in (models, bootstrap, rules):
        if section.__name__ in sys.argv[1:] or not sys.argv[1:]:
            section()
