"""`rank`: its accuracy on gaps, the coverage of its intervals, and its speed.

python benches/ranking.py [accuracy] [coverage] [speed] [peers]
"""

import multiprocessing
import resource
import sys
import time
from collections import defaultdict
from functools import partial

import numpy as np
import pandas as pd

import rankwise as rw
from harness import data_dir, duration, seconds

METHODS = {
    "rank": rw.rank,
    "raw Kemeny": partial(rw.kemeny, time_limit=1),
    "Bradley-Terry": partial(rw.aggregate, method="bradley_terry", prior=0.5),
}


def profiles():
    """Each complete PrefLib profile of moderate size: a row of ranks per voter, and the consensus."""
    for file in sorted(data_dir().glob("preflib/*.soc")):
        votes = rw.read(file)
        if 15 <= votes.n_items <= 80 and 10 <= votes.n_voters <= 500:
            yield votes.ranks.repeat(votes.weights, axis=0), rw.kemeny(votes).ranks


def shortfalls(ranks, truth, random):
    """The same voters, seen in three incomplete ways."""
    n_voters, n = ranks.shape
    career = (0.6 * (n - truth) / n + 0.4 * random.random(n)) * (n_voters - 1)
    seen = {
        "each item on 10% to 100% of the ballots": random.random(ranks.shape) < random.uniform(0.1, 1, n),
        "stronger items on later ballots": abs(np.arange(n_voters)[:, None] - career) <= n_voters / 5,
    }
    for name, cells in seen.items():
        yield name, rw.Rankings.from_ranks(np.where(cells, ranks, np.nan), unranked="unknown")
    sides, judges = pairings(n, 30 * n, random), random.integers(n_voters, size=30 * n)
    won = np.less(*ranks[judges[: sides.shape[1]], sides])
    yield (
        "30 battles an item",
        rw.Pairwise.from_comparisons(*np.where(won, sides, sides[::-1]), items=range(n)),
    )


def pairings(n, size, random):
    popularity = random.lognormal(size=n)
    sides = random.choice(n, (2, size), p=popularity / popularity.sum())
    return sides[:, sides[0] != sides[1]]


def matches(first_year, last_year):
    games = pd.read_csv(data_dir() / "tables/football.csv")
    games = games[games.date.between(str(first_year), str(last_year + 1))]
    lead, sides = (
        (games.home_score - games.away_score).to_numpy(),
        games[["home_team", "away_team"]].to_numpy().T,
    )
    return *np.where(lead >= 0, sides, sides[::-1]), lead == 0


def accuracy():
    random, errors = np.random.default_rng(2), defaultdict(list)
    for ranks, truth in profiles():
        for name, data in (pair for _ in range(3) for pair in shortfalls(ranks, truth, random)):
            found = (method(data).ranks for method in METHODS.values())
            errors[name].append([(1 - rw.distances.tau(own, truth)) / 2 for own in found])
    for year in range(2011, 2026):
        (winners, losers, draws), (later, beaten, drawn) = matches(year - 4, year - 1), matches(year, year)
        pairs = rw.Pairwise.from_comparisons(winners, losers, draws=draws)
        places = (pd.Series(method(pairs).ranks, pairs.items) for method in METHODS.values())
        leads = (
            own.reindex(beaten[~drawn]).to_numpy() - own.reindex(later[~drawn]).to_numpy() for own in places
        )
        errors["football, next year's winners"].append(
            [(lead < 0).sum() / np.isfinite(lead).sum() for lead in leads]
        )
    print("| data |", " | ".join(METHODS), "|")
    for name, rows in errors.items():
        print(f"| {name} |", " | ".join(f"{share:.1%}" for share in np.mean(rows, axis=0)), "|")


def coverage():
    random, held = np.random.default_rng(2), defaultdict(list)
    for n, n_voters, gap in (8, 500, 0.001), (20, 15, 0.1), (20, 100, 0.001), (30, 100, 0.1):
        for hidden in 0, 0.5:
            runs = []
            for _ in range(400):
                scores = random.normal(size=(n_voters, n)) - gap * np.arange(n)
                scores[random.random(scores.shape) < hidden] = np.nan
                found = rw.rank(rw.Rankings.from_scores(scores, higher_is_better=True))
                runs.append((found.low <= np.arange(1, n + 1)) & (np.arange(1, n + 1) <= found.high))
            print(
                f"{n} items, {n_voters} voters, gap {gap}, {hidden:.0%} hidden: {np.mean(runs, 0).min():.1%}"
            )
    for ranks, truth in profiles():
        sample = ranks[random.integers(len(ranks), size=300)]
        for name, data in [("complete", rw.Rankings.from_ranks(sample)), *shortfalls(sample, truth, random)]:
            found = rw.rank(data)
            held[name].append(np.mean((found.low <= truth) & (truth <= found.high)))
    for name, shares in held.items():
        print(f"300 real voters, {name}: {np.mean(shares):.1%}; worst profile {min(shares):.1%}")


def league(n, size):
    random = np.random.default_rng(0)
    sides, strengths = pairings(n, size, random), random.normal(size=n)
    return np.where(np.subtract(*strengths[sides]) > random.logistic(size=sides.shape[1]), sides, sides[::-1])


def speed():
    winners, losers, draws = matches(2022, 2100)
    folder, large = data_dir(), league(100_000, 2_000_000)
    for name, load in {
        "football since 2022": partial(rw.Pairwise.from_comparisons, winners, losers, draws=draws),
        "LLMFAO": partial(rw.read, folder / "tables/llmfao-battles.csv"),
        "LLM leaderboard": partial(rw.read, folder / "tables/llm-leaderboard.csv", higher_is_better=True),
        "Dublin West": partial(rw.read, folder / "preflib/00001-00000002.soi", unranked="last"),
        "1,000 players, 30,000 battles": partial(rw.Pairwise.from_comparisons, *league(1000, 30_000)),
        "100,000 players, 2,000,000 battles": partial(rw.Pairwise.from_comparisons, *large),
    }.items():
        print(f"| {name} | {duration(seconds(lambda load=load: rw.rank(load()), 1))} |", flush=True)
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


def peer_fit(name, sides):
    """Its seconds, and its log-strengths."""
    import choix
    import evalica

    listed, outcomes = list(map(tuple, sides.T.tolist())), [evalica.Winner.X] * sides.shape[1]
    start = time.perf_counter()
    if name == "choix":
        fitted = choix.ilsr_pairwise(sides.max() + 1, listed, tol=1e-4)
    else:
        fitted = np.log(evalica.newman(*sides.tolist(), outcomes).scores.sort_index().to_numpy())
    return time.perf_counter() - start, fitted


def peers(n=7500, patience=45):
    """A ring of wins makes the estimate finite, so that all three fit the same likelihood."""
    sides = np.hstack([league(n, 200_000 - n), [np.arange(n), np.roll(np.arange(n), 1)]])

    def fit():
        return rw.models.BradleyTerry.fit(rw.Pairwise.from_comparisons(*sides)).log_worths

    fitted, own = fit(), seconds(fit)
    for name in "choix", "evalica":
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            try:
                other, theirs = pool.apply_async(peer_fit, (name, sides)).get(patience)
                result = f"{duration(other)}, {other / own:.0f}x; apart by {np.ptp(fitted - theirs):.1g}"
            except multiprocessing.TimeoutError:
                result = f"not done in {patience} s"
        print(f"| Bradley-Terry, {n:,} players | {duration(own)} | {name} | {result} |", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["accuracy", "coverage", "speed", "peers"]:
        globals()[part]()
