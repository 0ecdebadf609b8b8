"""Samplers against exact probabilities, and likelihoods against sums over all orders."""

import pickle
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from scipy.stats import chisquare

import rankwise as rw
from oracles import ballots, profiles, swaps
from rankwise.models import (
    BradleyTerry,
    BucketDistribution,
    GeneralizedMallows,
    Mallows,
    PlackettLuce,
    Thurstone,
)

EVERY_ORDER = ballots(*permutations("ABCD"))
SOME_VOTERS = ballots("ABCD", "DCBA", "ACDB", weights=[1, 2, 5])
MODELS = [
    *(Mallows(list("CADB"), phi) for phi in (0, 0.4, 1 - 1e-9, 1)),
    GeneralizedMallows(list("CADB"), [0.2, 1, 0.6]),
    PlackettLuce({"A": 1, "B": 4, "C": 2, "D": 0.5}),
    BucketDistribution([{"B"}, {"A", "C", "D"}]),
    BucketDistribution.fit(SOME_VOTERS, [{"B", "D"}, {"A", "C"}]),
]
PAIRED = [BradleyTerry([1, 4, 2, 0.5]), Thurstone([0.3, -1, 0, 1])]


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.summary()[0])
def test_samples_and_pairs_follow_the_exact_law(model):
    chances = np.exp(model.log_prob(EVERY_ORDER))
    assert chances.sum() == pytest.approx(1)
    assert model.probabilities == pytest.approx(EVERY_ORDER.with_weights(chances).pairwise().probabilities)
    drawn = Counter(model.sample(20_000, random_state=1).orders)
    counts = np.array([drawn[order] for order in EVERY_ORDER.orders])
    assert not counts[chances == 0].any()
    if (chances > 0).sum() > 1:
        assert chisquare(counts[chances > 0], 20_000 * chances[chances > 0]).pvalue > 1e-3


@pytest.mark.parametrize("model", PAIRED, ids=lambda model: model.summary()[0])
def test_paired_models_follow_their_probabilities(model):
    drawn = model.sample(100_000, random_state=0).pairwise().probabilities
    assert drawn == pytest.approx(model.probabilities, abs=0.015)
    battle = rw.Rankings.from_orders([[3, 1]], items=range(4), unranked="unknown")
    assert np.exp(model.log_prob(battle)) == pytest.approx(model.probabilities[3, 1])


@pytest.mark.parametrize("model", MODELS[1:] + PAIRED, ids=lambda model: model.summary()[0])
def test_seeds(model):
    assert len({tuple(model.sample(60, random_state=seed).orders) for seed in range(20)}) == 20
    assert model.sample(60, random_state=3) == pickle.loads(pickle.dumps(model)).sample(60, random_state=3)
    assert model.sample(60) != model.sample(60)


def test_every_draw_of_a_wide_model_is_new():
    model = Mallows(range(50), 0.95)
    assert len({model.sample(1, random_state=seed).orders[0] for seed in range(20)}) == 20
    assert len(np.unique(model.sample(25_000, random_state=0).ranks, axis=0)) == 25_000


def test_the_direction_of_the_models():
    assert np.exp(PlackettLuce([0.5, 0.3, 0.2], items=list("ABC")).log_prob(ballots("ABC"))) == pytest.approx(
        0.3
    )
    logs = Mallows(list("CADB"), 0.4).log_prob(EVERY_ORDER)
    assert logs - logs.max() == pytest.approx(
        [swaps(order, "CADB") * np.log(0.4) for order in EVERY_ORDER.orders]
    )


def summed_over_completions(model, votes):
    full = rw.Rankings.from_orders(permutations(votes.items))
    chances, before = np.exp(model.log_prob(full)), full.ranks[:, :, None] < full.ranks[:, None, :]
    table = np.nan_to_num(votes.ranks, nan=99) if votes.unranked == "last" else votes.ranks
    return [chances[before[:, row[:, None] < row].all(axis=1)].sum() for row in table]


@given(profiles(max_items=5).filter(lambda votes: votes.is_complete or votes.unranked == "last"))
def test_mallows_on_ties_and_top_k(votes):
    model = Mallows(np.roll(votes.items[::-1], 2), 0.6)
    assert np.exp(model.log_prob(votes)) == pytest.approx(summed_over_completions(model, votes))


@given(profiles(max_items=5, ties=False))
def test_plackett_luce_on_top_k_and_subsets(votes):
    model = PlackettLuce([1, 1e6, 0.3, 2, 5][: votes.n_items])
    assert np.exp(model.log_prob(votes)) == pytest.approx(
        summed_over_completions(model, votes), rel=1e-9, abs=0
    )


def test_plackett_luce_takes_a_tie_only_at_the_bottom():
    model = PlackettLuce({"A": 0.5, "B": 0.3, "C": 0.2})
    assert np.exp(model.log_prob(rw.Rankings.from_orders([["B", {"A", "C"}]]))) == pytest.approx(0.3)
    with pytest.raises(ValueError, match="ballot 2 has a tie"):
        model.log_prob(rw.Rankings.from_orders([["B", {"A", "C"}], [{"A", "C"}, "B"]]))


def test_a_fitted_bucket_distribution_keeps_the_pairs_inside_buckets():
    fitted, seen = MODELS[-1].probabilities, SOME_VOTERS.pairwise().probabilities
    assert (fitted[1, 3], fitted[0, 2], fitted[1, 0]) == (seen[1, 3], seen[0, 2], 1)
    votes = BucketDistribution([{"B", "D"}, {"A", "C"}]).sample(40, random_state=0)
    assert BucketDistribution.fit(votes, n_buckets=2).buckets == (("B", "D"), ("A", "C"))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Mallows("ABC", 0.5), TypeError, "list"),
        (lambda: Mallows([], 0.5), ValueError, "empty"),
        (lambda: Mallows([1, 1], 0.5), ValueError, "twice"),
        (lambda: Mallows([1, 2], 1.5), ValueError, "between 0 and 1"),
        (lambda: Mallows([1, 2], 0.5).sample(0), ValueError, "at least 1"),
        (lambda: Mallows([1, 2], 0.5).sample(10**12), ValueError, "limit"),
        (lambda: Mallows([1, 2], 0.5).log_prob(ballots("AB")), ValueError, "same items"),
        (lambda: Mallows.fit(ballots("AB", "A", unranked="unknown")), ValueError, "intractable"),
        (lambda: GeneralizedMallows([1, 2], [0.5, 0.5]), ValueError, "but the last"),
        (lambda: GeneralizedMallows([1, 2], [np.nan]), ValueError, r"phi\[0\]"),
        (lambda: PlackettLuce([1, 0]), ValueError, "above 0"),
        (lambda: PlackettLuce([1, np.inf]), ValueError, "finite"),
        (lambda: PlackettLuce([1, 2]).std_errors, ValueError, "fitted"),
        (lambda: PlackettLuce.fit([[1, 2]]), TypeError, "from_orders"),
        (
            lambda: Thurstone([0, 1, 2]).log_prob(rw.Rankings.from_orders([[0, 1, 2]])),
            ValueError,
            "two untied",
        ),
        (lambda: BucketDistribution([{1}, set()]), ValueError, "bucket 2 is empty"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()
