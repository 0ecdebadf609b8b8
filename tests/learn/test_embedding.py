import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from oracles import all_orders
from rankwise import embeddings
from rankwise.learn import EmbeddingRanker, KernelRidgeCV, PairwiseLogisticCV

RANDOM = np.random.default_rng(0)
X, NEW, SLOPES = RANDOM.normal(size=(120, 3)), RANDOM.normal(size=(40, 3)), RANDOM.normal(size=(3, 5))
y = (X @ SLOPES + RANDOM.normal(size=(120, 5)) / 2).argsort(axis=1).argsort(axis=1) + 1
WEIGHTS = RANDOM.random(120) + 0.2

EMBED = {
    "kemeny": embeddings.kemeny_embed,
    "hamming": embeddings.hamming_embed,
    "lehmer": embeddings.lehmer_embed,
    "ranks": np.asarray,
}


@pytest.mark.parametrize("embedding", EMBED)
def test_predicts_the_nearest_ranking(embedding):
    embed, everything = EMBED[embedding], all_orders(5) + 1
    vectors = Ridge().fit(X, embed(y), WEIGHTS).predict(NEW)
    nearest = ((vectors[:, None] - embed(everything)) ** 2).sum(axis=2).argmin(axis=1)
    model = EmbeddingRanker(Ridge(), embedding=embedding).fit(X, y, WEIGHTS)
    assert np.array_equal(model.predict(NEW), everything[nearest])
    assert hasattr(model, "predict_pairwise") == (embedding == "kemeny")


@pytest.mark.parametrize("embedding", EMBED)
def test_missing_labels_are_not_last(embedding):
    ranks = np.tile([2.0, 5, 1, 4, 3], (120, 1))
    ranks[np.random.default_rng(0).random((120, 5)) < [0.1, 0.1, 0.7, 0.1, 0.1]] = np.nan
    model = EmbeddingRanker(DummyRegressor(), embedding=embedding).fit(X, ranks)
    assert model.predict(NEW[:1]).tolist() == [[2, 5, 1, 4, 3]]
    ranks[:, 4] = np.nan
    assert model.fit(X, ranks).predict(NEW[:1])[0, :4].argsort().tolist() == [2, 0, 3, 1]


def test_any_regressor():
    single = EmbeddingRanker(make_pipeline(StandardScaler(), SVR())).fit(X, y, WEIGHTS)
    assert len(single.regressors_) == 10
    assert single.score(NEW, NEW @ SLOPES) > 0.8
    partial = np.where(y == 3, np.nan, y)
    given = EmbeddingRanker(KernelRidge(kernel="precomputed")).fit(rbf_kernel(X), partial)
    assert np.array_equal(
        given.predict(rbf_kernel(NEW, X)),
        EmbeddingRanker(KernelRidge(kernel="rbf")).fit(X, partial).predict(NEW),
    )
    with pytest.raises(TypeError, match="takes no sample_weight"):
        EmbeddingRanker(KNeighborsRegressor()).fit(X, y, WEIGHTS)


@pytest.mark.parametrize(("kernel", "rank"), [("rbf", 120), ("rbf", 119), ("linear", 120)])
def test_kernel_ridge_and_its_held_out_predictions(kernel, rank):
    options = {"kernel": kernel, "n_components": rank, "standardize": False, "store_held_out": True}
    ours = KernelRidgeCV(gammas=0.1, alphas=0.5, **options).fit(X, y, WEIGHTS)
    center, mean = np.average(X, axis=0, weights=WEIGHTS), np.average(y, axis=0, weights=WEIGHTS)

    def peer(rows, new):
        model = KernelRidge(kernel=kernel, gamma=0.1, alpha=0.5).fit(
            X[rows] - center, y[rows] - mean, WEIGHTS[rows]
        )
        return model.predict(new - center) + mean

    assert np.allclose(ours.predict(NEW), peer(np.arange(120), NEW), atol=2e-3)
    for row in range(5):
        assert np.allclose(ours.held_out_[row], peer(np.arange(120) != row, X[[row]]), atol=2e-3)


@pytest.mark.parametrize("frequency", [0.3, 4])
@pytest.mark.parametrize("rows", [150, 9000])
def test_kernel_ridge_tunes_itself(frequency, rows):
    random = np.random.default_rng(0)
    points = random.uniform(-2, 2, (rows, 1))
    noisy = np.sin(frequency * points[:, 0]) + random.normal(size=rows) / 10
    model, grid = KernelRidgeCV(n_components=150).fit(1e6 * points + 1e9, noisy), np.linspace(-1.8, 1.8, 50)
    assert (
        np.abs(model.predict(1e6 * grid[:, None] + 1e9) - np.sin(frequency * grid)).mean() < 0.5 / rows**0.5
    )


def test_logistic_regression_and_its_held_out_predictions():
    margins = embeddings.kemeny_embed(y)
    ours = PairwiseLogisticCV(store_held_out=True).fit(X, margins)
    scaler = StandardScaler().fit(X)

    def peer(pair, rows, new):
        model = LogisticRegression(C=4 / (ours.alpha_ * 120), tol=1e-8).fit(
            scaler.transform(X[rows]), margins[rows, pair]
        )
        return 2 * model.predict_proba(scaler.transform(new))[:, 1] - 1

    for pair in range(3):
        assert np.allclose(ours.predict(NEW)[:, pair], peer(pair, np.arange(120), NEW), atol=0.05)
        row = np.abs(ours.held_out_ - ours.predict(X))[:, pair].argmax()
        assert ours.held_out_[row, pair] == pytest.approx(
            peer(pair, np.arange(120) != row, X[[row]])[0], abs=0.05
        )
    with pytest.raises(ValueError, match="margins from -1 to 1"):
        ours.fit(X, y)
