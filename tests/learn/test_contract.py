"""scikit-learn's contract: its common checks, and its tools."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import rankwise as rw
from rankwise import learn

RANKERS = [
    learn.KNeighborsRanker(),
    learn.DecisionTreeRanker(),
    learn.RandomForestRanker(10),
    learn.ExtraTreesRanker(10),
    learn.BaggingRanker(n_estimators=3, n_jobs=1),
    learn.EmbeddingRanker(),
    learn.EmbeddingRanker(Ridge(), embedding="lehmer"),
    learn.AutoRanker(
        {"tree": learn.DecisionTreeRanker(), "forest": learn.ExtraTreesRanker(5)}, cv=2, n_jobs=1
    ),
    learn.KMeansRanker(),
    learn.TiersRanker(learn.DecisionTreeRanker()),
]
each_ranker = pytest.mark.parametrize("ranker", RANKERS, ids=lambda ranker: type(ranker).__name__)

# Why a weight of 2 is not the same as a repeated row.
NOT_REPEATS = {
    learn.KNeighborsRanker: "a repeated row fills two of the k places",
    learn.RandomForestRanker: "the samples are random",
    learn.BaggingRanker: "the samples are random",
    learn.KMeansRanker: "k-means starts from random rows",
    learn.AutoRanker: "a repeated row can fall into two folds",
    learn.EmbeddingRanker: "leave-one-out leaves the copy of a repeated row in",
    learn.KernelRidgeCV: "leave-one-out leaves the copy of a repeated row in",
}


def expected_failures(estimator):
    reason = next((reason for kind, reason in NOT_REPEATS.items() if isinstance(estimator, kind)), None)
    kinds = ["dense", "sparse"] if reason else []
    return {f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in kinds}


@pytest.fixture
def three_labels(monkeypatch):
    """The checks give y one column, which has a single ranking. Two more leave something to learn."""
    read = learn.base.read_targets

    def widened(y, *options):
        if y is not None and np.asarray(y).shape[1:] == (1,):
            y = np.pad(np.asarray(y, dtype=float), [(0, 0), (1, 1)], constant_values=[(0, 0), (0.5, 1.5)])
        return read(y, *options)

    for module in (learn.base, learn.tiers):
        monkeypatch.setattr(module, "read_targets", widened)


def failures(estimator):
    results = estimator_checks.check_estimator(
        estimator, expected_failed_checks=expected_failures(estimator), on_fail=None, on_skip=None
    )
    assert len(results) > 35
    return {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"}


@pytest.mark.parametrize(
    "estimator", [*RANKERS, learn.KernelRidgeCV(), learn.Standardizer()], ids=lambda e: type(e).__name__
)
def test_common_checks(estimator):
    assert failures(estimator) == {}


@each_ranker
def test_common_checks_with_three_labels(ranker, three_labels):
    # These two compare the width of a prediction with that of the y they gave; the test above runs them.
    assert set(failures(ranker)) <= {"check_estimator_sparse_array", "check_estimator_sparse_matrix"}


@pytest.fixture(scope="module")
def data():
    return learn.make_piecewise_mallows(240, 4, phi=0.1, random_state=1)


@each_ranker
def test_learns_and_predicts_ranks(ranker, data):
    X, y = data
    model = clone(ranker).fit(X[:180], y[:180])
    ranks = model.predict(X[180:])
    assert ranks.dtype == np.int64
    assert np.array_equal(ranks, rw.Rankings.from_ranks(ranks).ranks)
    assert model.score(X[180:], y[180:]) > 0.35
    if hasattr(model, "predict_pairwise"):
        chances = model.predict_pairwise(X[180:])
        assert chances.min() >= 0
        assert np.allclose(chances + chances.transpose(0, 2, 1), 1)
        assert ((chances > 0.5) == (y[180:, :, None] < y[180:, None, :])).mean() > 0.7
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(X[180:]), ranks)


@each_ranker
def test_ties_gaps_and_empty_rows(ranker, data):
    X, y = data
    partial = np.where(np.random.default_rng(0).random(y.shape) < 0.25, np.nan, np.minimum(y, 3))
    model = clone(ranker).fit(X, partial)
    assert model.score(X, y) > 0.3
    # Rows with nothing ranked, one label or no weight change nothing.
    extra = np.array([[np.nan] * 4, [1, np.nan, np.nan, np.nan], [4, 3, 2, 1]])
    if not isinstance(ranker, learn.AutoRanker):
        longer = clone(ranker).fit(np.vstack([X, X[:3] + 9]), np.vstack([partial, extra]), [1] * 242 + [0])
        assert np.array_equal(longer.predict(X), model.predict(X))


@each_ranker
def test_weights_decide(ranker):
    X, y = np.zeros((20, 1)), np.tile([[1, 2, 3], [3, 2, 1]], (10, 1))
    ranker = clone(ranker)
    if isinstance(ranker, learn.KNeighborsRanker):
        ranker.set_params(n_neighbors=20)
    assert ranker.fit(X, y, [30, 1] * 10).predict([[0]]).tolist() == [[1, 2, 3]]
    assert ranker.fit(X, rw.Rankings.from_ranks(y, weights=[1, 30] * 10)).predict([[0]]).tolist() == [
        [3, 2, 1]
    ]


@each_ranker
@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_names(ranker, frame, data):
    X, y = frame(dict(zip("uv", data[0].T, strict=True))), frame(dict(zip("dcba", data[1].T, strict=True)))
    model = clone(ranker).fit(X, y)
    assert (list(model.feature_names_in_), model.labels_) == (["u", "v"], tuple("dcba"))
    assert model.score(X, y[list("abcd")]) == model.score(X, y) == model.score(X, data[1])
    with pytest.raises(ValueError, match="feature names"):
        model.predict(X[["v", "u"]])


@each_ranker
def test_wrong_shapes(ranker, data):
    X, y = data
    model = clone(ranker).fit(X, y)
    for call, message in [
        (lambda: model.predict(X[:, :1]), "1 features"),
        (lambda: model.score(X, y[:, :3]), "3 labels, but the model was fitted on 4"),
        (lambda: model.score(X, y[:9]), "9 rows"),
        (lambda: model.fit(X, y[:9]), "240 rows but y has 9"),
        (lambda: model.fit(X, y[:, 0]), "one column per item"),
        (lambda: model.fit(X, y * np.nan), "nothing to learn"),
        (lambda: model.fit(X, y * np.inf), "row 1, column 1 of y is infinite"),
        (lambda: model.fit(X, y, -np.ones(240)), "entry 1 of sample_weight"),
        (lambda: model.fit(X[:2], np.zeros((2, 1001))), "past the limit"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    with pytest.raises(NotFittedError):
        model.predict(X)


@each_ranker
def test_any_memory_layout_and_batch_size(ranker, data, monkeypatch):
    X, y = data
    expected = clone(ranker).fit(X, y).predict(X)
    strided, ranks = np.repeat(X, 2, axis=1)[:, ::2], np.asfortranarray(10 * y)
    strided.flags.writeable = ranks.flags.writeable = False
    model = clone(ranker).fit(strided, ranks)
    monkeypatch.setattr(learn.targets, "BATCH_CELLS", 500)
    assert np.array_equal(model.predict(strided), expected)


def test_pipelines_searches_and_rankings(data):
    X, y = data
    pipeline = make_pipeline(StandardScaler(), learn.KNeighborsRanker())
    votes = rw.Rankings.from_ranks(y, items=["w", "x", "y", "z"])
    search = GridSearchCV(
        pipeline, {"kneighborsranker__n_neighbors": [5, 150]}, scoring=learn.tau_scorer, cv=3
    )
    assert search.fit(X, votes).best_params_ == {"kneighborsranker__n_neighbors": 5}
    assert search.best_estimator_[-1].labels_ == tuple("wxyz")
    taus = cross_val_score(pipeline, X, y, cv=3)
    assert np.allclose(taus, cross_val_score(pipeline, X, votes, cv=3))
    assert np.allclose(taus, cross_val_score(pipeline, X, y, cv=3, scoring=learn.tau_x_scorer))
    assert np.allclose(taus, 1 + cross_val_score(pipeline, X, y, cv=3, scoring=learn.kendall_scorer) / 3)
    assert (cross_val_score(pipeline, X, y, cv=3, scoring=learn.hamming_scorer) < 0).all()


def test_top_k_ballots_keep_their_meaning():
    orders, X = [["b"], ["b"], ["a", "c", "b"]], np.zeros((3, 1))
    for unranked, ranks in [("last", [2, 1, 3]), ("unknown", [1, 3, 2])]:
        votes = rw.Rankings.from_orders(orders, unranked=unranked)
        assert learn.DecisionTreeRanker().fit(X, votes).predict([[0]]).tolist() == [ranks]


def test_scores():
    truth, predicted = [[1, 2, 3], [1, 1, 2], [2, None, 1], [None, 1, None]], [[1, 3, 2]] * 4
    assert learn.tau_score(truth, predicted) == pytest.approx((1 / 3 + 0 - 1) / 3)
    assert learn.tau_x_score(truth, predicted) == pytest.approx((1 / 3 + 0 - 1) / 3)
    assert learn.kendall_loss(truth, predicted, sample_weight=[2, 1, 1, 9]) == (2 + 1.5 + 1) / 4
    assert learn.hamming_loss(truth, predicted) == pytest.approx((2 + 3 + 2) / 3)
    with pytest.raises(ValueError, match="row 3 of y_pred leaves out"):
        learn.tau_score(predicted, truth)
    with pytest.raises(ValueError, match="label 'c'"):
        learn.tau_score(pd.DataFrame({"a": [1], "b": [2]}), pd.DataFrame({"a": [1], "c": [2]}))


def test_import_names_the_extra():
    code = "import sys; sys.modules['sklearn'] = None; import rankwise.learn"
    assert (
        "rankwise[learn]"
        in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    )
