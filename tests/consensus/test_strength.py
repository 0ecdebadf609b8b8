"""Ties between optima go by strength, and are reported."""

import json

import numpy as np
import pytest
from hypothesis import given

import rankwise as rw
from oracles import ballots, brute_force, profiles, uniform
from rankwise.consensus.certificate import checksum


def test_the_stronger_item_goes_first_where_nothing_is_lost():
    # The alphabet favours "a", which won once; "z" never met it, and won often.
    pairs = rw.Pairwise.from_comparisons(["a"] + ["z"] * 9 + ["m"] * 5, ["n"] + ["m"] * 9 + ["n"] * 5)
    assert rw.kemeny(pairs).order[0] == "z"
    assert rw.kemeny(ballots("AZBC", "ZBAC")).order == tuple("ZABC")


@pytest.mark.parametrize("seed", range(10))
def test_drawn_neighbours_go_by_net_wins_then_by_label(seed):
    votes = uniform(4, 30, seed)
    order, margins = np.array(rw.kemeny(votes).order), votes.pairwise().margins
    keys = [(-margins[item].sum(), item) for item in order]
    drawn = np.flatnonzero(margins[order[:-1], order[1:]] == 0)
    assert len(drawn)
    assert all(keys[place] < keys[place + 1] for place in drawn)


@pytest.mark.parametrize("seed", range(5))
def test_shuffling_a_sparse_matrix_changes_nothing(seed):
    random = np.random.default_rng(seed)
    wins, items = random.poisson(0.06, (60, 60)), random.permutation(60)
    assert (
        rw.kemeny(rw.Pairwise(wins[np.ix_(items, items)], items=items)).order
        == rw.kemeny(rw.Pairwise(wins)).order
    )


@given(profiles())
def test_a_broken_tie_is_printed(votes):
    several = len(brute_force(votes.pairwise().wins)[1]) > 1
    assert ("a tie was broken" in str(rw.kemeny(votes))) == several
    for cut in rw.buckets.frontier(votes), rw.buckets.agglomerate(votes):
        assert ("one of several" in str(cut)) == several == (not cut.consensus_unique)


def test_a_certificate_must_have_the_scale_of_the_data():
    pairs = rw.Pairwise([[0, 2**52], [2**52 - 1, 0]])
    document = json.loads(rw.kemeny(pairs, certify=True).certificate.to_json())
    scale = 1 - 2**-53
    wins = np.rint(pairs.wins * scale).astype(np.int64)
    document |= {"scale": list(scale.as_integer_ratio()), "order": [1, 0], "cost": int(wins[0, 1])}
    with pytest.raises(ValueError, match="scale is not the one that the data have"):
        rw.verify(pairs, rw.Certificate(document | {"checksum": checksum(document)}))
