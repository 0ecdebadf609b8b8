"""The bootstrap against exact binomial chances, on other backends, and when it is stopped."""

import _thread
import threading

import joblib
import numpy as np
import pytest
from scipy.stats import binom, chisquare

import rankwise as rw
from oracles import ballots, brute_force, uniform
from rankwise._core.bootstrap import drawn_counts
from rankwise.stats import bootstrap


def test_ballots_are_drawn_whole():
    result = bootstrap(ballots("ABCD", "DCBA", weights=[10, 10]), n_resamples=6000)
    assert (result.n_units, result.unit, result.exact, result.status) == (20, "voter", True, "complete")
    # Only an even split of the 20 voters lets any other order win.
    pure = (np.abs(np.diff(result.samples.astype(int))) == 1).all(axis=1).mean()
    assert pure == pytest.approx(1 - binom.pmf(10, 20, 0.5) * 22 / 24, abs=0.02)
    assert result.p_first[[0, 1]] == pytest.approx(result.p_first[[3, 2]], abs=0.035)


@pytest.mark.parametrize("weights", [(3, 2), (60, 50)])
def test_a_weight_is_that_many_voters(weights):
    result, total = bootstrap(ballots("AB", "BA", weights=weights), n_resamples=4000), sum(weights)
    law = binom(total, weights[0] / total)
    assert result.p_first[0] == pytest.approx(law.sf(total / 2) + law.pmf(total / 2) / 2, abs=0.025)
    assert result.support[0, 1] == result.p_first[0]
    spelled_out = bootstrap(ballots(*["AB"] * weights[0], *["BA"] * weights[1]), n_resamples=4000)
    assert spelled_out == result


def test_a_real_weight_stays_with_its_ballot():
    for weights, resample in (([2.5, 1, 1], None), ([np.pi, 1, 1], None), ([5, 2, 2], "ballots")):
        result = bootstrap(ballots("AB", "BA", "BA", weights=weights), n_resamples=2000, resample=resample)
        assert (result.unit, result.n_units, result.exact) == ("ballot", 3, True)
        assert result.p_first[0] == pytest.approx(1 - (2 / 3) ** 3, abs=0.035)


def test_ties_between_optima_favour_no_item():
    result = bootstrap(rw.Rankings.from_orders([[set("ABCD"), "E"]] * 30), n_resamples=4000)
    assert result.p_first == pytest.approx([0.25, 0.25, 0.25, 0.25, 0], abs=0.025)
    assert result.intervals.tolist() == [[1, 4]] * 4 + [[5, 5]]


@pytest.mark.parametrize("unranked", ["last", "unknown"])
def test_each_resample_is_solved_exactly(unranked):
    ranks = uniform(9, 7).ranks
    votes = rw.Rankings.from_ranks(
        np.where(ranks < 6, ranks, np.nan), weights=range(1, 10), unranked=unranked
    )
    for index, found in enumerate(bootstrap(votes, n_resamples=40).samples):
        pairs = votes.with_weights(drawn_counts(votes.weights, 0, index)).pairwise()
        assert pairs.cost(np.argsort(found)) == brute_force(pairs.wins)[0]


@pytest.mark.parametrize("counts", [[3, 1, 5], [2, 300, 40], [10**6, 25, 3 * 10**6], [10**12, 10**14, 7]])
def test_draws_are_multinomial(counts):
    drawn, total = (
        np.array([drawn_counts(np.array(counts), 0, index) for index in range(20_000)]),
        sum(counts),
    )
    assert (drawn.sum(axis=1) == total).all()
    for column, count in zip(drawn.T, counts, strict=True):
        edges = np.unique(
            np.round(count + np.sqrt(count * (1 - count / total)) * np.linspace(-2, 2, 9)).clip(0)
        )
        expected = len(drawn) * np.diff([0, *binom.cdf(edges, total, count / total), 1])
        assert chisquare(np.bincount(np.searchsorted(edges, column)), expected).pvalue > 1e-3


def test_intervals_hold_their_share():
    result = bootstrap(uniform(15, 12), n_resamples=400)
    for own in (result, result.with_confidence(0.5)):
        tail = (1 - own.confidence) / 2
        assert ((own.samples < own.low).mean(axis=0) <= tail).all()
        assert ((own.samples > own.high).mean(axis=0) <= tail).all()
    assert result.to_dict()["item"] == list(result.consensus.order)


def test_battles_only_when_asked():
    battles = rw.Pairwise([[0, 3], [1, 0]], ties=[[0, 2], [2, 0]])
    with pytest.raises(TypeError, match='resample="comparisons"'):
        bootstrap(battles)
    result = bootstrap(battles, resample="comparisons", n_resamples=4000)
    decided = np.arange(7)
    chances = binom.sf(decided / 2, decided, 0.75) + binom.pmf(decided / 2, decided, 0.75) / 2
    assert result.p_first[0] == pytest.approx(binom.pmf(decided, 6, 4 / 6) @ chances, abs=0.02)
    assert "independent" in str(result)
    with pytest.raises(ValueError, match="not independent"):
        bootstrap(ballots("ABC"), resample="comparisons")
    with pytest.raises(ValueError, match="whole counts"):
        bootstrap(rw.Pairwise([[0, 0.5], [1, 0]]), resample="comparisons")


def test_the_same_result_on_threads_and_processes():
    votes = uniform(8, 20)
    alone = bootstrap(votes, n_resamples=150, n_jobs=1)
    assert bootstrap(votes, n_resamples=150, n_jobs=2, time_limit=600) == alone
    assert bootstrap(votes, n_resamples=150, random_state=1) != alone
    for backend in ("threading", "loky"):
        with joblib.parallel_config(backend=backend, n_jobs=2):
            assert bootstrap(votes, n_resamples=150) == alone


def test_the_same_result_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    votes = uniform(8, 20)
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        distributed.LocalCluster(**options) as cluster,
        distributed.Client(cluster),
        distributed.get_task_stream() as stream,
        joblib.parallel_config(backend="dask"),
    ):
        spread = bootstrap(votes, n_resamples=300)
    assert stream.data
    assert spread == bootstrap(votes, n_resamples=300)


@pytest.mark.parametrize("time_limit", [0, 0.3])
def test_an_unproved_resample_is_never_called_exact(time_limit):
    result = bootstrap(uniform(25, 200), time_limit=time_limit)
    assert (result.status, result.exact) == ("time_limit", False)
    assert 1 <= result.n_resamples < 1000
    assert (np.sort(result.samples) == np.arange(1, 201)).all()
    assert "not proved" in str(result)
    assert "exactly" not in str(result)


def test_ctrl_c_keeps_the_resamples_so_far():
    votes = uniform(8, 30)
    first, best = bootstrap(votes, n_resamples=50), rw.kemeny(votes)
    threading.Timer(0.5, _thread.interrupt_main).start()
    with pytest.raises(rw.Interrupted) as stop:
        bootstrap(votes, n_resamples=10**6, consensus=best, n_jobs=1)
    result = stop.value.result
    kept = np.flatnonzero(result.proved[:50])
    assert np.array_equal(result.samples[kept], first.samples[kept])
    assert (result.status, result.n_resamples < 10**6) == ("interrupted", True)
    assert "interrupted" in str(result)


def test_progress_goes_to_standard_error(capsys):
    bootstrap(uniform(8, 6), n_resamples=10, progress=True)
    shown = capsys.readouterr()
    assert ("10 of 10" in shown.err, shown.out) == (True, "")


@pytest.mark.parametrize(
    "options", [{"n_resamples": 0}, {"n_resamples": 10**12}, {"confidence": 95}, {"resample": "pairs"}]
)
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        bootstrap(ballots("AB"), **options)


def test_the_plot_shows_the_intervals_and_keeps_names_as_text():
    figure = pytest.importorskip("matplotlib.figure").Figure()
    votes = rw.Rankings.from_orders([["$x^$", "b", "c"], ["$x^$", "c", "b"]], weights=[11, 9])
    ax = rw.plot.rank_intervals(bootstrap(votes), top=2, ax=figure.subplots())
    figure.draw_without_rendering()
    assert [segment[:, 0].tolist() for segment in ax.collections[0].get_segments()] == [[1, 1], [2, 3]]
    assert "first 2 of 3" in ax.get_title()
