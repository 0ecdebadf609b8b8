"""Everything under constraints, against all orders of a few items."""

import pickle

import numpy as np
import pytest

import rankwise as rw
from constraints.rules import allowed, random_rules
from oracles import swaps
from rankwise.constraints import Within


def problems(batch, count=25):
    for seed in range(batch * count, (batch + 1) * count):
        random = np.random.default_rng(seed)
        n = int(random.integers(2, 8))
        yield (
            rw.Pairwise(random.integers(random.choice([2, 4, 30]), size=(n, n))),
            random_rules(random, n, 4),
            random,
        )


@pytest.mark.parametrize("batch", range(12))
def test_the_optimum_its_price_and_its_proof(batch):
    for pairs, rules, _ in problems(batch):
        orders, costs = allowed(pairs.wins, rules)
        if not len(orders):
            with pytest.raises(rw.Infeasible) as caught:
                rw.kemeny(pairs, constraints=rules)
            conflict = pickle.loads(pickle.dumps(caught.value)).constraints
            assert set(conflict) <= set(rules)
            assert not len(allowed(pairs.wins, conflict)[0])
            assert all(len(allowed(pairs.wins, set(conflict) - {rule})[0]) for rule in conflict)
            continue
        best, certified = (rw.kemeny(pairs, constraints=rules, certify=certify) for certify in (False, True))
        assert list(best.order) in orders.tolist()
        assert (best.optimal, best.cost, best.lower_bound) == (True, costs.min(), costs.min())
        assert best.unique == ((costs == costs.min()).sum() == 1)
        assert best.price == best.cost - allowed(pairs.wins, [])[1].min()
        assert set(best.binding) == {
            one for one in rules if allowed(pairs.wins, set(rules) - {one})[1].min() < best.cost
        }
        assert (
            rw.verify(pairs, rw.Certificate.from_json(certified.certificate.to_json()), constraints=rules)
            == best.cost
        )


@pytest.mark.parametrize("batch", range(3))
def test_all_optima(batch):
    for pairs, rules, _ in problems(batch):
        orders, costs = allowed(pairs.wins, rules)
        if len(orders):
            optima = orders[costs == costs.min()]
            ranks = optima.argsort(axis=1) + 1
            assert rw.kemeny_all(pairs, constraints=rules).orders == list(map(tuple, optima.tolist()))
            few = rw.kemeny_all(pairs, constraints=rules, limit=1)
            assert (few.settled, few.complete) == (True, len(optima) == 1)
            assert np.array_equal([few.best_ranks, few.worst_ranks], [ranks.min(axis=0), ranks.max(axis=0)])


@pytest.mark.parametrize("batch", range(4))
def test_a_ball_around_some_of_the_items(batch):
    for pairs, rules, random in problems(batch):
        rules, radius = rules[: random.integers(3)], int(random.integers(4))
        center = random.permutation(pairs.n_items)[: random.integers(1, pairs.n_items + 1)].tolist()
        orders, costs = allowed(pairs.wins, rules)
        near = [
            swaps([item for item in order if item in center], center) <= radius for order in orders.tolist()
        ]
        if not any(near):
            with pytest.raises(rw.Infeasible, match="radius" if len(orders) else "hold"):
                rw.kemeny(pairs, constraints=rules, center=center, radius=radius)
            continue
        best = rw.kemeny(pairs, constraints=rules, center=center, radius=radius)
        assert list(best.order) in orders[near].tolist()
        assert best.cost == best.lower_bound_in_ball == costs[near].min()
        assert best.optimal == (best.cost == costs.min())


@pytest.mark.parametrize("batch", range(4))
def test_explain(batch):
    for pairs, rules, random in problems(batch):
        rules, n = rules[: random.integers(2)], pairs.n_items
        if not len(costs := allowed(pairs.wins, rules)[1]):
            continue
        least = [allowed(pairs.wins, [*rules, Within(0, worst=place)])[1] for place in range(1, n + 1)]
        expected = tuple(own.min() - costs.min() if len(own) else np.inf for own in least)
        assert rw.explain(pairs, 0, constraints=rules).extra_costs == expected
        if expected[(place := int(random.integers(1, n + 1))) - 1] < np.inf:
            found = rw.explain(pairs, 0, place=place, constraints=rules)
            assert found.extra_cost == expected[place - 1] == sum(pair.extra_cost for pair in found.pairs)
            assert (found.ranks[0] <= place, pairs.cost(found)) == (True, costs.min() + found.extra_cost)
