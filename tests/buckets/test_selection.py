"""Rademacher averages against all signs, the bounds, and the penalised choice."""

import _thread
import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buckets.reference import cuts, noisy, of_shape, shapes_of, totals
from oracles import SUSHI, ballots, profiles, uniform
from rankwise import buckets
from rankwise._core import buckets as core
from rankwise._job import Job, Run
from rankwise.buckets import complexity, rademacher, select


def over_all_signs(votes, shape):
    """The mean and the standard deviation of the inner maximum, over all 2^N signs."""
    levels = of_shape(shape)
    rows = np.repeat(np.arange(len(votes)), votes.weights)
    losses = np.array([totals(levels, votes[row].pairwise().probabilities.T) for row in rows])
    maxima = np.abs(np.array(list(product([-1, 1], repeat=len(rows)))) @ losses).max(axis=1) / len(rows)
    return maxima.mean(), maxima.std()


@given(profiles(max_items=5, gaps=False, weights=False), st.data())
@settings(max_examples=40)
def test_the_average_matches_all_signs(votes, data):
    shape = data.draw(shapes_of(votes.n_items))
    if data.draw(st.booleans()):
        votes = votes.with_weights([3, 0, 2, 1, 1, 2, 1][: len(votes)])
    (mean, spread), found = over_all_signs(votes, shape), rademacher(votes, shape, n_draws=4000)
    assert found.exact
    assert abs(found.value - mean) <= 4 * spread / math.sqrt(4000) + 1e-9
    assert found.std_error == pytest.approx(spread / math.sqrt(4000), rel=0.1, abs=1e-7)
    assert mean <= found.bound


def test_top_k_ballots_count_their_ties_half():
    votes = ballots("AB", "C", "DCA", "B", "ABCD", unranked="last")
    found = rademacher(votes, (1, 2, 1), n_draws=4000)
    assert found.value == pytest.approx(over_all_signs(votes, (1, 2, 1))[0], abs=4 * found.std_error)


@pytest.mark.parametrize("n", [1, 2, 4, 6])
def test_each_maximum_is_exact_and_each_bound_holds(n):
    noise = np.random.default_rng(n).integers(-9, 10, size=(7, n, n))
    margins, shapes = (noise - noise.transpose(0, 2, 1)).astype(float), list(cuts(n))
    sums = [[totals(of_shape(shape), matrix) for shape in shapes] for matrix in margins]
    expected = np.array([[(values.max(), values.min()) for values in row] for row in sums])
    assert np.array_equal(core.extreme_sums(margins, shapes, Job(2)).reshape(expected.shape), expected)
    slack = (complexity._bounded_extremes(margins, shapes) - expected) * [1, -1]
    assert slack.min() > -1e-9
    assert slack[:, [len(shape) <= 2 for shape in shapes]].max() < 1e-9


def test_an_upper_bound_is_marked_and_close(monkeypatch):
    votes = noisy(200, 12, 0.5, 0)
    exact = rademacher(votes, (4, 4, 4))
    monkeypatch.setattr(complexity, "EXACT_STEPS", 0)
    bounded = rademacher(votes, (4, 4, 4))
    assert (exact.exact, bounded.exact) == (True, False)
    assert exact.value <= bounded.value <= 1.3 * exact.value
    assert "upper bound" in str(bounded)


def test_which_shapes_are_exact():
    assert all(len(shape) <= 2 or complexity._is_searchable(shape) for shape in cuts(16))
    assert rademacher(uniform(20, 60), (25, 35), n_draws=5).exact
    assert not rademacher(uniform(20, 60), (20, 20, 20), n_draws=5).exact


def test_a_weight_is_that_many_voters():
    votes = uniform(6, 5)
    weighted = rademacher(votes.with_weights([50] * 6), (2, 1, 2), n_draws=3000)
    repeated = rademacher(votes[np.arange(300) % 6], (2, 1, 2), n_draws=3000)
    assert weighted.value == pytest.approx(repeated.value, abs=6 * repeated.std_error)


def test_select_minimises_distortion_plus_penalty():
    votes, shapes = noisy(80, 7, 0.3, 0), buckets.all_shapes(7, max_dimension=30)
    chosen = select(votes, shapes=list(cuts(7)), max_dimension=30, random_state=5)
    criteria = {
        shape: buckets.best(votes, shape=shape).distortion
        + 2 * rademacher(votes, shape, random_state=5).value
        for shape in shapes
    }
    assert {row.shape: row.criterion for row in chosen.candidates} == pytest.approx(criteria)
    assert chosen.shape == chosen.order.shape == min(criteria, key=criteria.get)
    assert chosen.criterion == chosen.distortion + chosen.penalty
    assert {"distortion", "penalty", "criterion"} <= set(chosen.to_dict())
    assert chosen == select(votes, shapes=shapes, random_state=5, n_jobs=1)
    assert chosen != select(votes, shapes=shapes, random_state=6)


def test_one_bucket_wins_if_allowed_and_the_user_is_told():
    chosen = select(uniform(30, 4), max_dimension=23)
    assert (chosen.shape, chosen.criterion) == ((4,), 0)
    assert "one bucket has no distortion" in str(chosen)


def test_the_bounds_by_hand():
    closed = 11 * math.sqrt(2 * math.log(2 * 60) / 2000)
    assert buckets.rademacher_bound((2, 3, 1), 2000) == pytest.approx(closed)
    deviation = 11 * math.sqrt(2 * math.log(100) / 2000)
    assert buckets.excess_bound((2, 3, 1), 2000, delta=0.01) == pytest.approx(4 * closed + deviation)
    assert buckets.excess_bound((2, 3, 1), 2000, delta=0.01, rademacher=0.1) == pytest.approx(0.4 + deviation)
    oracle = buckets.oracle_bound([(1, 2), (2, 1)], 50, distortions=[1, 0.5], rademachers=[0.1, 0.4])
    assert oracle == pytest.approx(1.2 + 30 * math.sqrt(math.pi / 100))
    assert buckets.fast_rate_bound((1, 2), 10, margin=0.25) == pytest.approx(16 * 9 * 4 * math.log(60) / 10)
    assert buckets.fast_rate_bound((50, 50), 10, margin=0.25) == math.inf


def test_long_draws_show_progress_and_stop_on_ctrl_c(capsys, monkeypatch):
    votes, show = uniform(10, 16), Run.show

    def show_then_interrupt(run, line):
        show(run, line)
        monkeypatch.setattr(Run, "show", show)
        _thread.interrupt_main()

    monkeypatch.setattr(Run, "show", show_then_interrupt)
    with pytest.raises(KeyboardInterrupt):
        rademacher(votes, (4, 4, 4, 4), n_draws=10**6, progress=True)
    assert "draws" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: select(ballots("ABC")), ValueError, "single bucket has no distortion"),
        (lambda: select(ballots("ABC"), max_dimension=-1), ValueError, "at least 0"),
        (lambda: select(ballots("ABC"), shapes=[]), ValueError, "lists 0 shapes"),
        (lambda: select(ballots("ABC"), shapes=(1, 2)), TypeError, "list of shapes"),
        (lambda: select(ballots("ABC"), shapes=[(1, 2), (2, 2)]), ValueError, r"shapes\[1\]"),
        (lambda: select(ballots("ABC"), shapes=[(1, 2)], max_dimension=0), ValueError, "above max_dimension"),
        (lambda: select(SUSHI, max_dimension=5), TypeError, "ballots themselves"),
        (lambda: rademacher(ballots("AB", weights=[0.5]), (1, 1)), ValueError, "whole numbers"),
        (lambda: rademacher(ballots("AB", "A", unranked="unknown"), (1, 1)), ValueError, "ballot 2"),
        (lambda: rademacher(ballots("AB"), (1, 1), n_draws=1), ValueError, "n_draws"),
        (lambda: buckets.excess_bound((1, 1), 10, delta=0), ValueError, "delta"),
        (lambda: buckets.oracle_bound([(1, 1)], 10, distortions=[1, 2]), ValueError, "one distortion"),
    ],
)
def test_bad_input_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        call()
