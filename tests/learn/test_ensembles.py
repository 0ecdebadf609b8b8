import _thread
import threading
from contextlib import nullcontext

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.model_selection import TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rankwise as rw
from rankwise import learn

X, y = learn.make_piecewise_mallows(400, 5, phi=0.3, random_state=0)
NEW, TRUTH, X, y = X[200:], y[200:], X[:200], y[:200]

ENSEMBLES = [
    learn.RandomForestRanker(40),
    learn.ExtraTreesRanker(40, max_samples=0.6),
    learn.BaggingRanker(n_estimators=40),
]


@pytest.mark.parametrize("model", [*ENSEMBLES, learn.AutoRanker()], ids=lambda model: type(model).__name__)
def test_threads_change_nothing_and_seeds_do(model):
    one, two, other = (
        clone(model).set_params(n_jobs=n_jobs, random_state=seed).fit(X, y).predict_pairwise(NEW)
        for n_jobs, seed in [(1, 0), (2, 0), (1, 1)]
    )
    assert np.array_equal(one, two)
    assert not np.array_equal(one, other)


@pytest.mark.parametrize("model", ENSEMBLES, ids=lambda model: type(model).__name__)
def test_out_of_bag_rows_are_unseen(model):
    model = clone(model).set_params(oob_score=True).fit(X, y)
    assert model.oob_score_ == learn.tau_score(y, model.oob_prediction_)
    assert model.oob_score_ == pytest.approx(model.score(NEW, TRUTH), abs=0.07)
    assert model.score(NEW, TRUTH) > learn.DecisionTreeRanker().fit(X, y).score(NEW, TRUTH)
    shuffled = np.random.default_rng(0).permuted(y, axis=1)
    assert abs(model.fit(X, shuffled).oob_score_) < 0.1 < 0.9 < model.score(X, shuffled)
    assert 50 < np.isnan(model.set_params(n_estimators=1).fit(X, y).oob_prediction_[:, 0]).sum() < 150
    with pytest.raises(ValueError, match="oob_score needs"):
        model.set_params(bootstrap=False, max_samples=None).fit(X, y)


def test_bagging_is_the_consensus_of_its_members():
    base = learn.DecisionTreeRanker(min_samples_leaf=10)
    mean = learn.BaggingRanker(base, 7).fit(X, y)
    assert np.allclose(
        mean.predict_pairwise(NEW), np.mean([m.predict_pairwise(NEW) for m in mean.estimators_], axis=0)
    )
    vote = learn.BaggingRanker(base, 7, aggregation="vote").fit(X, y)
    ballots = np.stack([member.predict(NEW[:30]) for member in vote.estimators_], axis=1)
    for ranks, own in zip(vote.predict(NEW[:30]), ballots, strict=True):
        assert rw.distances.kendall(ranks, own).sum() == rw.kemeny(rw.Rankings.from_ranks(own)).cost


def test_a_forest_averages_its_leaves():
    forest = learn.ExtraTreesRanker(5, min_samples_leaf=8).fit(X, y)
    before = y[:, :, None] < y[:, None, :]
    leaves = list(zip(forest.apply(X).T, forest.apply(NEW[:20]).T, strict=True))
    shares = np.array([[before[old == leaf].mean(axis=0) for leaf in new] for old, new in leaves])
    assert np.allclose(forest.predict_pairwise(NEW[:20]), shares.mean(axis=0) + np.eye(5) / 2, atol=1e-6)
    votes = forest.set_params(aggregation="vote").fit(X, y).predict_pairwise(NEW[:20])
    orders = rw.embeddings.kemeny_decode(
        (2 * shares - 1 + 1e-5 * before.mean(axis=0))[..., *np.triu_indices(5, 1)].reshape(-1, 10) - 5e-6
    )
    expected = (orders[:, :, None] < orders[:, None, :]).reshape(5, 20, 5, 5).mean(axis=0)
    assert np.allclose(votes, expected + np.eye(5) / 2)


def test_forests_take_categories_and_find_the_features_that_matter():
    X, y = learn.make_piecewise_mallows(500, 5, phi=0, n_categorical=2, random_state=0)
    X = np.column_stack([X, np.random.default_rng(0).random(500)])
    for kind in (learn.RandomForestRanker, learn.ExtraTreesRanker):
        forest = kind(20, max_features=2, categorical_features=[0, 1]).fit(X[:400], y[:400])
        assert forest.score(X[400:], y[400:]) > 0.98
        assert forest.feature_importances_[2] < 0.1
        assert forest.feature_importances_.sum() == pytest.approx(1)


@pytest.mark.parametrize("backend", ["multiprocessing", "dask"])
def test_any_joblib_backend(backend):
    from distributed import Client

    base = make_pipeline(StandardScaler(), learn.EmbeddingRanker(Ridge(), embedding="hamming"))
    models = [
        learn.BaggingRanker(base, 3),
        learn.AutoRanker({"base": base, "tree": learn.DecisionTreeRanker()}, cv=2),
    ]
    expected = [clone(model).fit(X, y).predict(NEW) for model in models]
    cluster = (
        Client(processes=False, n_workers=1, dashboard_address=None) if backend == "dask" else nullcontext()
    )
    with cluster, joblib.parallel_config(backend):
        assert np.array_equal([model.fit(X, y).predict(NEW) for model in models], expected)


def test_ctrl_c_stops_a_forest_and_leaves_it_unfitted():
    forest, random = learn.ExtraTreesRanker(2).fit(X, y), np.random.default_rng(0)
    features, ranks = random.random((5000, 200)), random.random((5000, 4))
    timer = threading.Timer(0.2, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        forest.set_params(n_estimators=100_000).fit(features, ranks)
    with pytest.raises(NotFittedError):
        forest.predict(X)


def test_oversized_forests_are_refused():
    with pytest.raises(ValueError, match="use fewer trees"):
        learn.RandomForestRanker(100_000).fit(np.zeros((20_000, 1)), np.ones((20_000, 2)))
    with pytest.raises(ValueError, match="raise min_samples_leaf"):
        learn.RandomForestRanker(100_000).fit(X, np.ones((200, 100)))


def weight_of(model, *names):
    return sum(model.blend_.weights[model.blend_.names.index(name)] for name in names)


def test_auto_finds_the_family_that_fits():
    linear = X @ np.random.default_rng(0).normal(size=(2, 5)) - X.mean(axis=0) @ np.random.default_rng(
        0
    ).normal(size=(2, 5))
    assert weight_of(learn.AutoRanker().fit(X, linear), "pairwise logistic", "ridge on ranks") > 0.8
    steps = learn.AutoRanker().fit(*learn.make_piecewise_mallows(200, phi=0, random_state=0))
    assert weight_of(steps, "pairwise logistic", "ridge on ranks") < 0.1
    assert list(steps.estimators_) == [name for name in steps.blend_.names if weight_of(steps, name)]
    single = learn.AutoRanker(blend=False).fit(X, y)
    assert list(single.estimators_) == [single.blend_.names[single.blend_.taus.argmax()]]


@pytest.mark.parametrize("cv", [None, TimeSeriesSplit(2)])
@pytest.mark.parametrize("gaps", [0, 0.2])
def test_auto_scores_no_candidate_on_its_own_training_rows(cv, gaps):
    random = np.random.default_rng(0)
    noise = np.where(random.random((200, 4)) < gaps, np.nan, random.random((200, 4)))
    model = learn.AutoRanker(cv=cv).fit(random.random((200, 12)), noise)
    assert model.blend_.taus.max() < 0.15


def test_auto_takes_mixed_frames_and_shows_progress(capsys):
    X, y = learn.make_piecewise_mallows(300, 4, phi=0, n_categorical=1, random_state=0)
    frame = pd.DataFrame({"size": 1e6 * X[:, 0], "kind": [f"k{code}" for code in X[:, 1]], "empty": np.nan})
    frame.iloc[::40, 0] = np.nan
    model = learn.AutoRanker(progress=True).fit(frame[:240], y[:240], np.arange(240) % 3)
    assert model.score(frame[240:], y[240:]) > 0.9
    assert "7 of 7" in capsys.readouterr().err
    assert "compared on 160 held-out rows" in str(model.blend_)


def test_auto_takes_features_that_are_all_categorical():
    X, y = learn.make_piecewise_mallows(200, 4, phi=0, n_categorical=2, random_state=0)
    assert learn.AutoRanker(categorical_features=[0, 1]).fit(X, y).score(X, y) == 1


def test_tiers_tie_what_the_data_tie():
    tied = np.where(X[:, :1] < 0.5, [1, 1, 3, 4], [3, 1, 1, 3])
    model = learn.TiersRanker(make_pipeline(StandardScaler(), learn.KNeighborsRanker())).fit(X, tied)
    assert model.predict([[0.1, 0.5], [0.9, 0.5]]).tolist() == [[1, 1, 3, 4], [3, 1, 1, 3]]
    assert model.score(X, tied) > 0.95
    with pytest.raises(TypeError, match="tiers need pairwise probabilities"):
        learn.TiersRanker(learn.EmbeddingRanker(embedding="lehmer")).fit(X, tied)


def test_tiers_beat_strict_orders_on_real_ties(data_dir):
    table = pd.read_csv(data_dir / "label-ranking/with-ties/ecoli.csv").sample(frac=1, random_state=0)
    X, y = table.filter(regex="^x"), table.filter(regex="^r")
    forest = learn.ExtraTreesRanker().fit(X[:250], y[:250])
    strict = learn.tau_x_score(y[250:], forest.predict(X[250:]))
    assert learn.tau_x_score(y[250:], forest.predict_tiers(X[250:])) > max(0.9, strict + 0.1)


def test_local_methods_beat_the_baseline():
    X, y = learn.make_piecewise_mallows(1000, 5, phi=np.exp(-2), random_state=0)
    models = [
        learn.KNeighborsRanker(),
        learn.DecisionTreeRanker(max_depth=3, min_samples_leaf=70),
        learn.KMeansRanker(),
    ]
    near, tree, baseline = (
        learn.kendall_loss(y[700:], m.fit(X[:700], y[:700]).predict(X[700:])) for m in models
    )
    assert max(near, tree) < baseline


def test_one_cluster_is_a_plackett_luce_fit():
    worths = rw.models.PlackettLuce.fit(rw.Rankings.from_ranks(y)).worths
    chances = learn.KMeansRanker(1).fit(X, y).predict_pairwise(NEW[:1])[0]
    assert np.allclose(chances, worths[:, None] / (worths[:, None] + worths))
