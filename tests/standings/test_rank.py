"""`rank`: its order, and what it says about the evidence."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import kendalltau

import rankwise as rw
from oracles import ballots, profiles, uniform
from rankwise.rules import METHODS


def league(n, size, seed, judges=None):
    """Battles between items of uneven popularity, of which the higher numbered are stronger."""
    random = np.random.default_rng(seed)
    popularity = random.lognormal(size=n)
    sides = random.choice(n, (2, size), p=popularity / popularity.sum())
    sides = sides[:, sides[0] != sides[1]]
    won = 4 * (sides[0] - sides[1]) / n > random.logistic(size=sides.shape[1])
    voters = judges and random.integers(judges, size=len(won))
    return rw.Pairwise.from_comparisons(*np.where(won, sides, sides[::-1]), voters=voters, items=range(n))


@given(profiles())
def test_the_parts_of_a_result_agree(votes):
    found = rw.rank(votes)
    assert ((found.low <= found.ranks) & (found.ranks <= found.high)).all()
    assert sum(found.tiers, ()) == found.order
    assert found.lower_bound <= found.cost == votes.pairwise().cost(found.order)
    if votes.is_complete or votes.unranked == "last":
        assert (found.method, found.optimal, found.order) == ("kemeny", True, rw.kemeny(votes).order)
    elif found.method == "estimate":
        assert (found.status, found.optimal) == ("estimated", False)
        assert "proved" not in str(found)


@given(profiles(), st.randoms(use_true_random=False))
def test_the_order_of_rows_and_columns_changes_nothing(votes, random):
    rows, columns = (random.sample(range(size), size) for size in (len(votes), votes.n_items))
    shuffled = rw.Rankings.from_ranks(
        votes.ranks[np.ix_(rows, columns)],
        items=columns,
        weights=votes.weights[rows],
        unranked=votes.unranked,
    )
    assert rw.rank(shuffled).to_dict() == rw.rank(votes).to_dict()
    assert rw.kemeny(shuffled).order == rw.kemeny(votes).order
    for method in "borda", "copeland", "footrule", "ranked_pairs", "quicksort", "bradley_terry":
        assert rw.aggregate(shuffled, method).order == rw.aggregate(votes, method).order


def test_the_estimate_is_nearer_the_truth_than_the_raw_consensus():
    taus = []
    for seed in range(10):
        pairs = league(30, 400, seed)
        taus.append(
            [kendalltau(-found.ranks, range(30)).statistic for found in (rw.rank(pairs), rw.kemeny(pairs))]
        )
    estimate, raw = np.mean(taus, axis=0)
    assert estimate > raw + 0.02


def test_with_many_voters_the_estimate_follows_majorities_not_strengths():
    ranks = np.array([[1.0, 2, 3]] * 3000 + [[3, 1, 2]] * 2000)
    ranks[np.random.default_rng(0).random(ranks.shape) < 0.3] = np.nan
    votes = rw.Rankings.from_ranks(ranks, items=list("abc"), unranked="unknown")
    assert rw.aggregate(votes, "bradley_terry").order[0] == "b"
    found = rw.rank(votes)
    assert (found.order, found.low.tolist(), found.high.tolist()) == (tuple("abc"), [1, 2, 3], [1, 2, 3])


def test_groups_that_seldom_meet_are_not_flattened():
    low, high = league(20, 3000, 0), league(20, 3000, 1)
    upper = rw.Pairwise(high.wins, items=range(20, 40))
    found = rw.rank(low + upper + rw.Pairwise.from_comparisons([20, 21, 22] * 4, [19, 18, 17] * 4))
    assert np.mean(np.array(found.order[:20]) >= 20) >= 0.9


@pytest.mark.parametrize("tasks", [1, 2, 3])
def test_thin_evidence_does_not_win(tasks):
    scores = np.random.default_rng(0).normal(size=(100, 6)) + np.linspace(0.5, 0, 6)
    scores[:tasks, 5], scores[tasks:, 5] = 99, np.nan
    found = rw.rank(rw.Rankings.from_scores(scores, higher_is_better=True))
    assert (found.order[0], found.provisional) == (0, (5,))
    assert found.evidence.tolist() == [100] * 5 + [tasks]


def test_in_tiny_data_no_item_is_thin():
    found = rw.rank(ballots("ABC", "BC", "BC", unranked="unknown"))
    assert (found.order, found.provisional) == (tuple("ABC"), ())


def test_groups_that_never_met_are_named_and_never_told_apart():
    found = rw.rank(rw.Pairwise.from_comparisons(list("ac") * 60, list("bd") * 60))
    assert found.groups == (("a", "b"), ("c", "d"))
    assert (found.low.tolist(), found.high.tolist()) == ([1, 2, 1, 2], [3, 4, 3, 4])
    assert "2 groups never met" in str(found)


@pytest.mark.parametrize("gaps", [0, 0.3])
@pytest.mark.parametrize("method", [None, *sorted(set(METHODS) - {"lehmer_mode", "lehmer_median"})])
def test_an_item_with_no_data_comes_last_and_changes_nothing(method, gaps):
    random = np.random.default_rng(0)
    scores = (random.normal(size=(12, 5)) + np.arange(5)).round()
    scores[random.random(scores.shape) < gaps] = np.nan
    votes = rw.Rankings.from_scores(scores, higher_is_better=True, items=list("bcdef"))
    more = rw.Rankings.from_scores(
        np.insert(scores, 0, np.nan, axis=1), higher_is_better=True, items=list("abcdef")
    )
    options = {"method": method, "method_options": {"points": [3, 1]} if method == "positional" else None}
    without, found = (rw.rank(data, n_resamples=10, **options) for data in (votes, more))
    assert (found.order, found.no_data, found.tiers) == (
        (*without.order, "a"),
        ("a",),
        (*without.tiers, ("a",)),
    )
    assert (found.low[1:].tolist(), found.high[1:].tolist()) == (without.low.tolist(), without.high.tolist())
    if method is not None:
        without, found = (rw.stats.bootstrap(data, n_resamples=10, **options) for data in (votes, more))
        assert np.array_equal(found.samples, np.insert(without.samples, 0, 6, axis=1))
        assert np.array_equal(found.intervals[1:], without.intervals)
    else:
        assert rw.buckets.tiers(more).order.buckets == (*rw.buckets.tiers(votes).order.buckets, ("a",))
        *first, last = rw.buckets.best(votes, shape=(2, 3)).order.buckets
        assert rw.buckets.best(more, shape=(2, 4)).order.buckets == (*first, (*last, "a"))


def test_a_time_limit_gives_the_best_order_and_its_bound():
    found = rw.rank(uniform(5, 300), time_limit=0.05)
    assert (found.status, found.finished) == ("time_limit", False)
    assert found.lower_bound < found.cost


def test_more_items_than_a_matrix_holds():
    found = rw.rank(league(n := 21_000, 300_000, 0))
    truth = n - np.arange(n)
    assert kendalltau(found.ranks, truth).statistic > 0.5
    assert ((found.low <= truth) & (truth <= found.high)).mean() > 0.99
    assert (found.high - found.low).min() < n * 0.8


def football(data_dir, since):
    games = pd.read_csv(data_dir / "tables/football.csv").query("date >= @since")
    home, lead = games.home_score >= games.away_score, games.home_score - games.away_score
    sides = games.home_team.where(home, games.away_team), games.away_team.where(home, games.home_team)
    return rw.Pairwise.from_comparisons(*sides, draws=lead == 0)


def test_football(data_dir):
    found = rw.rank(football(data_dir, "2022"))
    assert {"Spain", "Argentina", "France"} <= set(found.order[:5])
    assert not set(found.order[:20]) & set(found.provisional)


def test_language_models(data_dir):
    battles = rw.rank(rw.read(data_dir / "tables/llmfao-battles.csv"))
    assert "GPT 4" in battles.order[:3]
    assert len(battles.tiers) >= 3
    board = rw.rank(rw.read(data_dir / "tables/llm-leaderboard.csv", higher_is_better=True))
    assert board.evidence[board.ranks.argmin()] >= 3


def test_a_newcomer_that_wins_one_task(data_dir):
    scores = pd.read_csv(data_dir / "tables/classifiers-wide.csv", index_col=0).T
    scores["new"] = pd.Series({scores.index[0]: scores.iloc[0].max() + 0.001})
    found = rw.rank(rw.Rankings.from_scores(scores, higher_is_better=True))
    assert (found.order[0], found.provisional) == ("resnet", ("new",))


def test_dublin_west(data_dir):
    assert len(rw.rank(rw.read(data_dir / "preflib/00001-00000002.soi", unranked="last")).tiers) >= 3
