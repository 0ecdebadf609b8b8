"""Valid data at the edges, through every function that takes data."""

import numpy as np
import pytest

import rankwise as rw
from stress.answers import fault
from stress.calls import CALLS

GAP = np.nan
CYCLE = [[1, 2, 3, 4], [4, 1, 2, 3], [3, 4, 1, 2]]


def votes(ranks, **options):
    return rw.Rankings.from_ranks(ranks, **options)


EDGES = {
    "one item": lambda: votes([[1], [1]]),
    "two items": lambda: votes([[1, 2], [2, 1]]),
    "one voter": lambda: votes(CYCLE[:1]),
    "unanimous": lambda: votes(CYCLE[:1] * 3),
    "all tied": lambda: votes(np.ones((3, 4))),
    "nothing compared": lambda: votes([[1, GAP, GAP, GAP], [GAP, 1, GAP, GAP]], unranked="unknown"),
    "two islands": lambda: votes([[1, 2, GAP, GAP], [GAP, GAP, 2, 1]], unranked="unknown"),
    "an empty ballot": lambda: votes([[GAP] * 4, [1, GAP, 2, GAP]], unranked="last"),
    "zero weights": lambda: votes(CYCLE, weights=[0, 1, 0]),
    "huge counts": lambda: votes(CYCLE, weights=[2**51] * 3),
    "huge weights": lambda: votes(CYCLE, weights=[1e150, 3e150, 1.0]),
    "tiny weights": lambda: votes(CYCLE, weights=[1e-150, 3e-150, 2e-150]),
    "thirds": lambda: votes(CYCLE, weights=[1 / 3] * 3),
    "no comparisons": lambda: rw.Pairwise(np.zeros((4, 4))),
    "counts alone": lambda: votes(CYCLE).pairwise(),
}


@pytest.mark.parametrize("edge", EDGES)
def test_data_at_the_edges_get_an_answer_or_a_clear_refusal(edge, inputs):
    faults = {}
    for name, arguments in CALLS.items():
        valid = arguments(inputs)
        if data := {key: EDGES[edge]() for key in ("data", "votes") if key in valid}:
            faults[name] = fault(name, valid | data)
    assert len(faults) > 50
    assert not (found := [f"{name}: {text}" for name, text in faults.items() if text]), "\n".join(found)
