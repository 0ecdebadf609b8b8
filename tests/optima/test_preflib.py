"""All optima of real elections and rankings, against the plain solver."""

import csv

import numpy as np
import pytest

import rankwise as rw


@pytest.fixture(scope="module")
def samples(data_dir):
    """Every twelfth file of up to 100 items, with its known cost."""
    with open(data_dir / "preflib" / "optima.csv", encoding="utf-8") as table:
        rows = [
            row for row in csv.DictReader(table) if row["suite"] == "preflib" and int(row["n_items"]) <= 100
        ]
    files = [(data_dir / "preflib" / row["file"], int(row["cost"])) for row in rows[::12]]
    profiles = [(rw.read(path, unranked="unknown").pairwise(), cost) for path, cost in files]
    return [(pairs, cost, rw.kemeny_all(pairs, limit=200)) for pairs, cost in profiles]


def test_every_listed_order_has_the_known_cost(samples):
    assert {optima.status for _, _, optima in samples} == {"complete", "limit"}
    for pairs, cost, optima in samples:
        assert {pairs.cost(order) for order in optima.orders} == {cost}
        assert len(set(optima.orders)) == len(optima.orders)
        if optima.complete:
            assert (optima.ranks.min(axis=0) == optima.best_ranks).all()
            assert (optima.ranks.max(axis=0) == optima.worst_ranks).all()


def test_the_optima_of_renumbered_items_are_known(samples):
    for pairs, _, optima in samples:
        margins = pairs.margins[np.triu_indices(len(pairs.items), 1)]
        ranks = rw.embeddings.kemeny_decode(np.tile(margins, (5, 1)), random_state=0)
        assert ((optima.best_ranks <= ranks) & (ranks <= optima.worst_ranks)).all()
        if optima.complete:
            assert all(row in optima.ranks.tolist() for row in ranks.tolist())


def test_a_winner_can_be_put_first_at_no_cost(samples):
    for pairs, cost, optima in samples:
        for label in {*optima.order[:3], *optima.winners[:3]}:
            item = pairs.items.index(label)
            rest = np.delete(np.delete(pairs.wins, item, axis=0), item, axis=1)
            forced = pairs.wins[:, item].sum() + rw.kemeny(rw.Pairwise(rest)).cost
            assert (forced == cost) == (label in optima.winners)
