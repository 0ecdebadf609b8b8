"""Each rule against its definition, written the slow way, and against other libraries."""

from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from scipy.optimize import linear_sum_assignment
from scipy.stats import rankdata

import rankwise as rw
from oracles import all_compared, all_orders, brute_force, profiles, uniform
from rankwise.rules import markov


def levels(votes):
    """Ranks with NaN only for what is unknown."""
    return np.nan_to_num(votes.ranks, nan=99) if votes.unranked == "last" else votes.ranks.astype(float)


def places(votes):
    """Mid-ranks, stretched to all the items."""
    middles = rankdata(levels(votes), axis=1, nan_policy="omit")
    return middles * (votes.n_items + 1) / (np.isfinite(middles).sum(axis=1, keepdims=True) + 1)


def complete_or_last():
    return profiles().filter(lambda votes: votes.is_complete or votes.unranked == "last")


@given(profiles().filter(all_compared))
def test_positional(votes):
    points = np.array([9.0, 5, 4, 4, 1, 0, -2])[: votes.n_items]
    totals, seen = np.zeros((2, votes.n_items))
    for row, weight in zip(levels(votes), votes.weights, strict=True):
        for item in np.flatnonzero(np.isfinite(row)):
            totals[item] += weight * points[(row < row[item]).sum() : (row <= row[item]).sum()].mean()
            seen[item] += weight
    scores = rw.aggregate(votes, "positional", points=points).scores
    assert scores[seen > 0] == pytest.approx(totals[seen > 0] / seen[seen > 0] * votes.n_voters)


@given(profiles().filter(all_compared))
def test_borda_is_the_same_from_pairs(votes):
    from_pairs = rw.aggregate(votes.pairwise(), "borda")
    assert rw.aggregate(votes, "borda").scores == pytest.approx(from_pairs.scores)
    sums = votes.pairwise().probabilities.sum(axis=1)
    assert (np.diff(sums[list(from_pairs.order)]) < 1e-9).all()


def test_reciprocal_ranks_give_nothing_to_unlisted_items():
    runs = rw.Rankings.from_orders([["a", "b"], ["c", "a"]], unranked="last")
    assert rw.aggregate(runs, "reciprocal_rank").scores == pytest.approx([1 / 61 + 1 / 62, 1 / 62, 1 / 61])


@given(profiles().filter(all_compared))
def test_median_rank(votes):
    scores = rw.aggregate(votes, "median_rank").scores
    for score, column in zip(scores, np.repeat(places(votes), votes.weights, axis=0).T, strict=True):
        known = column[np.isfinite(column)]
        assert -score == pytest.approx(np.median(known) if len(known) else (votes.n_items + 1) / 2)


def test_median_rank_of_many_ballots():
    votes = uniform(2001, 30)
    assert -rw.aggregate(votes, "median_rank").scores == pytest.approx(np.median(votes.ranks, axis=0))


def footrule_costs(votes):
    gaps = np.abs(places(votes)[:, :, None] - np.arange(1, votes.n_items + 1))
    return np.tensordot(votes.weights, np.nan_to_num(gaps), 1)


@given(profiles(max_items=6).filter(all_compared))
def test_footrule_is_exact_and_knows_if_it_is_unique(votes):
    result, costs, slots = rw.aggregate(votes, "footrule"), footrule_costs(votes), np.arange(votes.n_items)
    totals = costs[all_orders(votes.n_items), slots].sum(axis=1)
    assert costs[list(result.order), slots].sum() == pytest.approx(totals.min())
    assert result.details["footrule"] == pytest.approx(totals.min())
    assert result.tie_broken == (np.isclose(totals, totals.min()).sum() > 1)


@pytest.mark.parametrize("n_ballots", [2, 5, 30])
def test_footrule_agrees_with_scipy(n_ballots):
    costs = footrule_costs(votes := uniform(n_ballots, 300))
    order = list(rw.aggregate(votes, "footrule").order)
    assert costs[order, np.arange(300)].sum() == costs[linear_sum_assignment(costs)].sum()


@given(complete_or_last())
def test_lehmer_rules(votes):
    shares = np.zeros((votes.n_items,) * 2)
    for row, weight in zip(levels(votes), votes.weights / votes.n_voters, strict=True):
        for j in range(votes.n_items):
            least, most = (row[:j] > row[j]).sum(), (row[:j] >= row[j]).sum()
            shares[j, least : most + 1] += weight / (most - least + 1)
    modes, medians = shares.round(9).argmax(axis=1), (shares.cumsum(axis=1).round(9) >= 0.5).argmax(axis=1)
    for method, digits in (("lehmer_mode", modes), ("lehmer_median", medians)):
        assert rw.embeddings.lehmer_encode(rw.aggregate(votes, method).ranks).tolist() == digits.tolist()


def chain(votes, method):
    n, table, margins = votes.n_items, levels(votes), votes.pairwise().margins
    steps = np.zeros((n, n))
    for i in range(n):
        for row, weight in zip(table, votes.weights, strict=True):
            if method == "mc4":
                steps[i] = margins[i] < 0
                steps[i, i] = n - steps[i].sum()
            elif np.isfinite(row[i]):
                moves = (row < row[i] if method == "mc3" else row <= row[i]).astype(float)
                moves[i] += np.isfinite(row).sum() - moves.sum() if method == "mc3" else 0
                steps[i] += weight * moves / (1 if method == "mc1" else moves.sum())
    steps[steps.sum(axis=1) == 0] = 1
    return 0.85 * steps / steps.sum(axis=1, keepdims=True) + 0.15 / n


@pytest.mark.parametrize("method", ["mc1", "mc2", "mc3", "mc4"])
@given(profiles().filter(all_compared))
def test_markov_chains(method, votes):
    expected = np.linalg.matrix_power(chain(votes, method), 512)[0]
    assert rw.aggregate(votes, method).scores == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("iterate_from", [1, 10**6])
def test_large_chains_by_both_solvers(monkeypatch, iterate_from):
    monkeypatch.setattr(markov, "ITERATE_FROM", iterate_from)
    votes = uniform(3, 520)
    scores = rw.aggregate(votes, "mc2").scores
    assert scores @ chain(votes, "mc2") == pytest.approx(scores, rel=1e-10)


def test_rank_centrality_orders_shares_too_small_for_a_float():
    ladder = 1000 * np.eye(300, k=-1, dtype=int) + np.eye(300, k=1, dtype=int)
    result = rw.aggregate(rw.Pairwise(ladder), "rank_centrality")
    assert (result.order, result.tie_broken) == (tuple(range(299, -1, -1)), False)


def test_rank_centrality_agrees_with_choix():
    choix = pytest.importorskip("choix")
    random = np.random.default_rng(0)
    battles = [tuple(random.permutation(8)[:2].tolist()) for _ in range(300)]
    scores = rw.aggregate(rw.Pairwise.from_comparisons(*zip(*battles, strict=True)), "rank_centrality").scores
    assert np.log(scores) - np.log(scores).mean() == pytest.approx(choix.rank_centrality(8, battles))


@given(profiles(min_items=2).filter(all_compared))
def test_hodge_rank_is_least_squares(votes):
    pairs, eye = votes.pairwise(), np.eye(votes.n_items)
    first, second = np.triu_indices(votes.n_items, 1)
    roots = np.sqrt((pairs.wins + pairs.wins.T + pairs.ties)[first, second])
    design, flow = (
        roots[:, None] * (eye[first] - eye[second]),
        roots * (2 * pairs.probabilities - 1)[first, second],
    )
    scores = np.linalg.lstsq(design, flow)[0]
    result = rw.aggregate(votes, "hodge_rank")
    assert result.scores == pytest.approx(scores, abs=1e-9)
    residual = ((flow - design @ scores) ** 2).sum()
    assert result.details["cyclic_share"] == pytest.approx(residual / (flow @ flow or 1), abs=1e-9)


def assert_follows_widest_paths(data):
    width = data.pairwise().margins.clip(0)
    for k in range(data.n_items):
        width = np.maximum(width, np.minimum(width[:, [k]], width[k]))
    result, beats = rw.aggregate(data, "schulze"), width > width.T
    assert (result.scores[:, None] > result.scores)[beats].all()
    assert ((result.scores == result.scores.max()) == ~beats.any(axis=0)).all()
    assert result.tie_broken == (beats.sum() < data.n_items * (data.n_items - 1) // 2)


@given(profiles().filter(all_compared))
def test_schulze(votes):
    assert_follows_widest_paths(votes)


def test_schulze_over_several_words():
    assert_follows_widest_paths(uniform(40, 150))


def is_stack(margins, order):
    """Ranked pairs gives the orders in which a chain at least as strong backs each pair."""
    inside = margins[np.ix_(order, order)]
    width = np.where(np.triu(np.ones(inside.shape, dtype=bool), 1), inside, -np.inf)
    for k in range(len(order)):
        width = np.maximum(width, np.minimum(width[:, [k]], width[k]))
    return all(width[i, j] >= inside[j, i] for i, j in combinations(range(len(order)), 2))


@given(profiles(max_items=5).filter(all_compared))
def test_ranked_pairs(votes):
    margins, result = votes.pairwise().margins, rw.aggregate(votes, "ranked_pairs")
    stacks = [order for order in permutations(range(votes.n_items)) if is_stack(margins, order)]
    assert result.order in stacks
    assert result.tie_broken == (len(stacks) > 1)


def test_ranked_pairs_over_several_words():
    votes = uniform(7, 150)
    assert is_stack(votes.pairwise().margins, rw.aggregate(votes, "ranked_pairs").order)


@pytest.mark.parametrize(
    "method", ["kemeny", "copeland", "schulze", "ranked_pairs", "quicksort", "local_kemeny", "mc4"]
)
@given(profiles().filter(all_compared))
def test_a_condorcet_winner_is_first(method, votes):
    winner = rw.stats.condorcet_winner(votes)
    assert winner is None or rw.aggregate(votes, method).order[0] == winner


@given(profiles().filter(all_compared))
def test_local_kemenization_leaves_no_swap_that_gains(votes):
    start = votes.items[::-1]
    result = rw.aggregate(votes, "local_kemeny", start=start)
    assert (votes.pairwise().margins[result.order[:-1], result.order[1:]] >= 0).all()
    assert result.cost <= votes.pairwise().cost(start)


@given(profiles(max_items=6).filter(all_compared))
def test_the_kemeny_rule_knows_if_it_is_unique(votes):
    cost, optima = brute_force(votes.pairwise().wins)
    result = rw.aggregate(votes, "kemeny")
    assert (result.cost, result.tie_broken) == (cost, len(optima) > 1)


@given(profiles(ties=False, gaps=False).filter(all_compared))
def test_the_footrule_consensus_is_within_a_factor_two(votes):
    assert rw.aggregate(votes, "footrule").cost <= 2 * rw.kemeny(votes).cost


def test_agreement_with_pref_voting():
    pytest.importorskip("pref_voting")
    from pref_voting.margin_based_methods import beat_path, ranked_pairs_with_test
    from pref_voting.profiles import Profile

    for seed in range(12):
        votes = uniform(9 + seed, 5, seed)
        theirs = Profile([list(order) for order in votes.orders])
        ours = {
            method: rw.aggregate(votes, method) for method in ("borda", "plurality", "copeland", "schulze")
        }
        assert ours["borda"].scores.tolist() == list(theirs.borda_scores().values())
        assert ours["plurality"].scores.tolist() == list(theirs.plurality_scores().values())
        assert (2 * ours["copeland"].scores - 4).tolist() == list(theirs.copeland_scores().values())
        assert np.flatnonzero(ours["schulze"].scores == ours["schulze"].scores.max()).tolist() == beat_path(
            theirs
        )
        winners = ranked_pairs_with_test(theirs)
        assert winners is None or rw.aggregate(votes, "ranked_pairs").order[0] in winners
