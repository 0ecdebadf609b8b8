"""The tests of uniformity and independence: against SciPy, and by their size and power."""

import numpy as np
import pytest
from scipy import stats

import rankwise as rw
from oracles import ballots, uniform
from rankwise.buckets import BucketOrder, independence, uniformity


def test_uniformity_matches_scipy():
    votes = uniform(60, 11)
    result = uniformity(votes, BucketOrder.cut(range(11), (2, 1, 3, 5)))
    ranks = votes.ranks
    counts = np.unique(ranks[:, 3:6].argsort(axis=1), axis=0, return_counts=True)[1]
    expected = [
        stats.binomtest(int((ranks[:, 0] < ranks[:, 1]).sum()), 60).pvalue,
        stats.chisquare(counts).pvalue,
        stats.friedmanchisquare(*ranks[:, 6:].T).pvalue,
    ]
    assert [row[:2] for row in result.outcomes] == [((1,), "binomial"), ((3,), "Pearson"), ((4,), "Friedman")]
    assert result.p_values == pytest.approx(expected)
    smallest = result.p_values.argmin()
    assert result.adjusted_p_values[smallest] == pytest.approx(min(1, 3 * expected[smallest]))


def test_independence_matches_scipy_and_counts_weights():
    votes = ballots("ABCD", "ABDC", "BACD", "BADC", weights=[30, 10, 15, 25])
    expected = stats.chi2_contingency([[30, 10], [15, 25]], correction=False).pvalue
    assert independence(votes, [["A", "B"], ["C", "D"]]).p_values == pytest.approx([expected])


@pytest.mark.parametrize(
    ("method", "voters", "size"), [("Pearson", 400, 3), ("permutation", 25, 4), ("correlation", 5001, 5)]
)
def test_independence_has_its_size_and_power(method, voters, size):
    order = BucketOrder.cut(range(2 * size), (size, size))
    p_values = [
        independence(uniform(voters, 2 * size, seed), order, n_resamples=99).p_values[0] for seed in range(60)
    ]
    assert stats.kstest(p_values, "uniform").pvalue > 0.01
    random = np.random.default_rng(0)
    linked = np.tile(random.random((voters, size)), 2) + 0.3 * random.random((voters, 2 * size))
    (outcome,) = independence(rw.Rankings.from_ranks(linked), order).outcomes
    assert outcome.method == method
    assert outcome.p_value <= 0.001


def test_degenerate_buckets():
    votes = ballots("ABCD", "BACD")
    assert independence(votes, [["A", "B"], ["C", "D"]]).p_values.tolist() == [1]
    assert "nothing to test" in str(uniformity(votes, ["A", "B", "C", "D"]))
    with pytest.raises(ValueError, match="without ties"):
        uniformity(rw.Rankings.from_orders([[{"a", "b"}]]), [["a", "b"]])
