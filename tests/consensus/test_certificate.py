import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rankwise as rw
from oracles import all_costs, all_orders, ballots
from rankwise.consensus import checker

STORED = Path(__file__).with_name("certificate-v1.json")
# A random tournament on 16 items whose stored proof has a branch and cuts.
WINS = np.loadtxt(STORED.with_name("certificate-v1-wins.txt"), dtype=int)
PAIRS = rw.Pairwise(WINS)


def stored():
    return json.loads(STORED.read_text())


def verify(document, data=PAIRS):
    return rw.verify(data, rw.Certificate.from_json(json.dumps(document)))


def leaves(document):
    return [node for node in document["parts"][0]["tree"] if "cycles" in node]


def test_a_stored_certificate_still_verifies():
    document = stored()
    assert verify(document) == rw.kemeny(PAIRS).cost
    assert len(leaves(document)) > 1 and any(leaf["cuts"] for leaf in leaves(document))


def test_a_round_trip_with_decimal_weights_and_several_parts():
    votes = ballots("ABCDEFG", "BCAEFDG", "CABFDEG", weights=[0.1, 0.15, 0.12])
    best = rw.kemeny(votes, certify=True)
    again = rw.Certificate.from_json(best.certificate.to_json())
    assert again == best.certificate and rw.verify(votes, again) == best.cost
    assert [len(part["items"]) for part in again.document["parts"]] == [3, 3, 1]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda d: d["order"].reverse(), "does not have the cost"),
        (lambda d: d.update(order=d["order"][::-1], cost=PAIRS.cost(d["order"][::-1])), "bound of only"),
        (lambda d: d["order"].pop(), "every item once"),
        (lambda d: d["parts"][0]["items"].pop(), "every item once"),
        (lambda d: d["parts"][0]["tree"].pop(), "branch is missing"),
        (lambda d: d["parts"][0]["tree"].pop(0), "goes on after"),
        (lambda d: d["parts"][0]["tree"].insert(0, d["parts"][0]["tree"][0]), "already fixed"),
        (lambda d: leaves(d)[0]["cycles"].clear(), "bound of only"),
        (lambda d: leaves(d)[0]["cycles"].append([0, 1, 2, 10**30]), "bound of only"),
        (lambda d: leaves(d)[0]["cycles"].append([0, 1, 2, -1]), "out of range"),
        (lambda d: leaves(d)[0]["cycles"].append([0, 1, 16, 1]), "out of range"),
        (lambda d: leaves(d)[0]["cycles"].append([0, 1, 1, 1]), "twice"),
        (lambda d: leaves(d)[0]["cycles"].append([0, 1, 2, 0.5]), "whole numbers"),
        (lambda d: leaves(d)[0]["cycles"].append([0, 1, 2, 0]), "checksum"),
        (lambda d: leaves(d)[0]["cuts"].append({"weight": 1, "paths": [[0, 1, 2]]}), "odd factor"),
        (lambda d: leaves(d)[0]["cuts"].append({"weight": -1, "paths": []}), "weight"),
        (lambda d: leaves(d)[0].update(denominator=0), "denominator"),
        (lambda d: leaves(d)[0].pop("cuts"), "malformed"),
        (lambda d: d.update(scale=[1, 1000], cost=0), "scale"),
        (lambda d: d.update(scale=[10**30, 1]), "scale"),
        (lambda d: d.update(version=3), "version 3"),
        (lambda d: d.pop("parts"), "no field 'parts'"),
    ],
)
def test_a_changed_certificate_is_rejected(change, reason):
    document = stored()
    change(document)
    with pytest.raises(ValueError, match=reason):
        verify(document)


def test_other_data_are_rejected():
    with pytest.raises(ValueError, match="other data"):
        verify(stored(), rw.Pairwise(WINS + np.eye(16, k=1)))
    with pytest.raises(ValueError, match="other items"):
        verify(stored(), rw.Pairwise(WINS, items=range(1, 17)))


@pytest.mark.parametrize("text", ["", "[]", "{", b"\xff\xfe\x00", "[" * 10**5])
def test_other_files_are_rejected(text):
    with pytest.raises(ValueError, match="certificate"):
        rw.Certificate.from_json(text)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["branch", "cuts", "a"]), inner)
    ),
    max_leaves=6,
)


@settings(max_examples=300)
@given(st.data(), JSON)
def test_any_mutation_is_a_value_error(data, value):
    holder = document = stored()
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 7))):
            break
        holder = holder[key]
    if json.dumps(holder[key]) != json.dumps(value):
        holder[key] = value
        with pytest.raises(ValueError, match="certificate"):
            verify(document)


@settings(max_examples=200)
@given(st.integers(0, 10**6))
def test_no_multipliers_prove_more_than_the_truth(seed):
    random = np.random.default_rng(seed)
    costs = random.integers(0, 4, (5, 5)) * (1 - np.eye(5, dtype=int))
    rim = random.permutation(5).tolist()[: random.integers(3, 6)]
    paths = [[rim[k - 2], rim[k - 1], rim[k]][:: random.choice([1, -1])] for k in range(len(rim))]
    cycles = [[*random.permutation(5)[:3].tolist(), int(random.integers(4))] for _ in range(2)]
    leaf = {"denominator": 2, "cycles": cycles, "cuts": [{"weight": int(random.integers(5)), "paths": paths}]}
    assert (
        checker.leaf_bound(costs.astype(object), np.zeros((5, 5), bool), leaf, []) <= all_costs(costs.T).min()
    )
    factors, limit = checker.halved_cut(paths, 5)
    ranks = all_orders(5)
    assert np.max(sum(factor * (ranks[:, a] < ranks[:, b]) for (a, b), factor in factors.items())) <= limit
