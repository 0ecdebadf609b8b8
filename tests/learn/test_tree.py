from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeRegressor

import rankwise as rw
from oracles import all_costs
from rankwise.learn import DecisionTreeRanker, make_piecewise_mallows
from rankwise.plot.tree import ranking_tree


def impurity(y, weights):
    """Σ p(1 - p), each pair weighted by the rows that know it."""
    first, second = (y[:, labels] for labels in np.triu_indices(y.shape[1], 1))
    known, won = weights @ ~np.isnan(first + second), weights @ ((first < second) + (first == second) / 2)
    p = won[known > 0] / known[known > 0]
    return known[known > 0] @ (p * (1 - p))


def partition_impurity(y, weights, cells):
    return sum(impurity(y[cells == cell], weights[cells == cell]) for cell in np.unique(cells))


def all_splits(column, categorical):
    missing, values = np.isnan(column), np.unique(column[~np.isnan(column)])
    if categorical:
        lefts = [
            np.isin(column, chosen)
            for size in range(len(values) + 1)
            for chosen in combinations(values, size)
        ]
    else:
        lefts = [column <= value for value in values]
    return [side for left in lefts for side in (left, left | missing)]


def noisy(rows, n_labels, seed=0, n_features=3):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, n_features)).astype(np.float32).astype(float)
    scores = X @ random.normal(size=(n_features, n_labels)) + random.normal(size=(rows, n_labels))
    return X, scores.argsort(axis=1).argsort(axis=1) + 1


@given(
    st.integers(0, 9999), st.sampled_from([2, 3, 5, 9, 12]), st.booleans(), st.booleans(), st.integers(1, 4)
)
def test_the_split_is_the_best_of_all(seed, n_labels, gaps, categorical, least):
    random = np.random.default_rng(seed)
    X = random.integers(0, 4, (36, 2)).astype(float)
    X[random.random(36) < 0.2, 0] = np.nan
    y, weights = random.integers(0, 4, (36, n_labels)).astype(float), random.random(36) + 0.1
    y[:, 2:][gaps & (random.random((36, n_labels - 2)) < 0.3)] = np.nan
    tree = DecisionTreeRanker(max_depth=1, min_samples_leaf=least, categorical_features=[categorical] * 2)
    splits = [
        left
        for column in X.T
        for left in all_splits(column, categorical)
        if least <= left.sum() <= 36 - least
    ]
    best = min(partition_impurity(y, weights, left) for left in splits)
    assert partition_impurity(y, weights, tree.fit(X, y, weights).apply(X)) == pytest.approx(best)


@pytest.mark.parametrize("n_labels", [4, 7, 11, 14])
def test_equals_a_regression_tree_on_the_kemeny_embedding(n_labels):
    X, y = noisy(400, n_labels)
    options, weights = {"min_samples_leaf": 15}, np.random.default_rng(0).random(400)
    ours = DecisionTreeRanker(**options).fit(X, y, weights)
    peer = DecisionTreeRegressor(**options).fit(X, rw.embeddings.kemeny_embed(y), weights)
    first, second = np.triu_indices(n_labels, 1)
    assert np.allclose(2 * ours.predict_pairwise(X)[:, first, second] - 1, peer.predict(X), atol=1e-6)
    assert np.allclose(ours.feature_importances_, peer.feature_importances_)
    assert (ours.get_n_leaves(), ours.get_depth()) == (peer.get_n_leaves(), peer.get_depth())
    # The peer's impurity is the mean variance over pairs; γ is a quarter of their sum.
    path = ours.cost_complexity_pruning_path(X, y, weights)
    theirs = peer.cost_complexity_pruning_path(X, rw.embeddings.kemeny_embed(y), weights)
    assert np.allclose(path.ccp_alphas, theirs.ccp_alphas * len(first) / 4)
    assert np.allclose(path.impurities, theirs.impurities * len(first) / 4)


def test_each_step_of_the_pruning_path_is_reached():
    X, y = noisy(60, 4)
    path = DecisionTreeRanker().cost_complexity_pruning_path(X, y)
    assert path.n_leaves[-1] == 1 < len(path.n_leaves)
    assert "ccp_alpha" in str(path)
    for alpha, gamma, leaves in zip(path.ccp_alphas, path.impurities, path.n_leaves, strict=True):
        tree = DecisionTreeRanker(ccp_alpha=alpha).fit(X, y)
        assert tree.get_n_leaves() == leaves
        assert partition_impurity(y, np.ones(60), tree.apply(X)) / 60 == pytest.approx(gamma, abs=1e-12)


def test_leaves_are_kemeny_medians():
    X, y = np.arange(60.0)[:, None], np.random.default_rng(0).random((60, 6)).argsort(axis=1)
    tree = DecisionTreeRanker(min_samples_leaf=5).fit(X, y)
    leaves, ranks = tree.apply(X), tree.predict(X)
    for rows in (leaves == leaf for leaf in np.unique(leaves)):
        least = all_costs(rw.Rankings.from_ranks(y[rows]).pairwise().wins).min()
        assert rw.distances.kendall(y[rows], ranks[rows]).sum() == least


def test_early_stopping():
    X, y = noisy(200, 4)
    assert DecisionTreeRanker().fit(X, y).score(X, y) == 1
    assert DecisionTreeRanker(splitter="random").fit(X, y).score(X, y) == 1
    assert DecisionTreeRanker(max_depth=3).fit(X, y).get_depth() == 3
    assert DecisionTreeRanker(min_samples_split=1.0).fit(X, y).get_n_leaves() == 2
    assert (
        np.unique(DecisionTreeRanker(min_samples_leaf=0.1).fit(X, y).apply(X), return_counts=True)[1].min()
        >= 20
    )
    gain = DecisionTreeRanker(max_depth=1).cost_complexity_pruning_path(X, y).ccp_alphas[-1]
    for factor, leaves in [(0.99, 2), (1.01, 1)]:
        assert DecisionTreeRanker(min_impurity_decrease=factor * gain).fit(X, y).get_n_leaves() == leaves
    no_gain = DecisionTreeRanker().fit([[0], [0], [1], [1]], [[1, 2], [2, 1], [1, 2], [2, 1]])
    assert no_gain.get_n_leaves() == 1


@pytest.mark.parametrize("n_categorical", [0, 1, 2])
def test_recovers_the_generated_partition(n_categorical):
    X, y = make_piecewise_mallows(700, 8, phi=0, n_categorical=n_categorical, random_state=3)
    tree = DecisionTreeRanker(categorical_features=list(range(2 - n_categorical, 2))).fit(X, y)
    assert len(np.unique(y, axis=0)) == 6 <= tree.get_n_leaves() <= 8
    assert tree.score(X, y) == 1


def test_many_categories_split_at_once():
    random = np.random.default_rng(0)
    side, X = random.random(200) < 0.5, random.integers(0, 200, (3000, 1))
    y = np.where(side[X], [1, 2, 3, 4], [2, 4, 1, 3])
    assert DecisionTreeRanker(max_depth=1, categorical_features=[0]).fit(X, y).score(X, y) == 1
    assert DecisionTreeRanker(splitter="random", categorical_features=[0]).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize(
    "table",
    [
        lambda cities: pd.DataFrame({"size": 1.0, "city": cities}),
        lambda cities: pd.DataFrame({"size": 1.0, "city": pd.Categorical(cities)}),
        lambda cities: pl.DataFrame({"size": 1.0, "city": cities}),
    ],
)
def test_categories_from_frames(table):
    y = [[2, 1], [1, 2], [2, 1], [1, 2], [1, 2], [1, 2], [2, 1]]
    tree = DecisionTreeRanker().fit(table(["a", "b", "c", "d", "d", "d", None]), y)
    assert tree.categories_ == {1: ("a", "b", "c", "d")}
    assert tree.predict(table(["c", "new", None, "b"]))[:, 0].tolist() == [2, 1, 2, 1]
    assert "city in {a, c} or missing: 1 > 0 (3 rows)" in tree.export_text()


@pytest.mark.parametrize("splitter", ["best", "random"])
def test_missing_and_extreme_values(splitter):
    X = [[-1.7e308], [-0.0], [5e-324], [1.0], [np.nextafter(1, 2)], [1.7e308], [np.nan]]
    y = [[1, 2], [2, 1]] * 3 + [[1, 2]]
    assert DecisionTreeRanker(splitter=splitter).fit(X, y).predict(X).tolist() == y
    # Where training saw no missing value, one follows the heavier side.
    tree = DecisionTreeRanker(splitter=splitter).fit([[0], [1]], y[:2], [1e200, 1e195])
    assert tree.predict([[np.nan], [1]]).tolist() == y[:2]


def test_a_leaf_inherits_the_pairs_that_it_lacks():
    y = [[1, 2, np.nan], [1, 2, np.nan], [3, 2, 1]]
    assert DecisionTreeRanker().fit([[0], [0], [1]], y).predict([[0]]).tolist() == [[2, 3, 1]]


def test_views_show_each_leaf():
    X, y = [[0], [1], [2], [np.nan]], pd.DataFrame([[1, 2], [2, 1], [1, 2], [1, 2]], columns=["$a_$", "b\n"])
    tree = DecisionTreeRanker().fit(X, y, [1, 1, 3, 1])
    assert tree.export_text(feature_names=["$t^$"]).splitlines() == [
        "4 rows",
        "├─ $t^$ <= 1.5 (2 rows)",
        "│  ├─ $t^$ <= 0.5: $a_$ > b\\n (1 row)",
        "│  └─ $t^$ > 0.5 or missing: b\\n > $a_$ (1 row)",
        "└─ $t^$ > 1.5 or missing: $a_$ > b\\n (2 rows)",
    ]
    assert "more splits (2 rows)" in tree.export_text(max_depth=1)
    ax = ranking_tree(tree, feature_names=["$t^$"], ax=Figure().subplots())
    ax.figure.draw_without_rendering()
    assert sum(r"\$a_\$" in text.get_text() for text in ax.texts) == 3
    with pytest.raises(ValueError, match="lower max_depth"):
        ranking_tree(DecisionTreeRanker().fit(*noisy(400, 8)), max_depth=None)


@pytest.mark.parametrize(
    "option",
    [
        {"splitter": "fast"},
        {"max_depth": -1},
        {"min_samples_leaf": 0},
        {"min_samples_split": 2.0},
        {"max_features": "all"},
        {"ccp_alpha": np.nan},
        {"categorical_features": [3]},
        {"categorical_features": "x"},
    ],
)
def test_bad_options_are_named(option):
    with pytest.raises((ValueError, TypeError), match=next(iter(option))):
        DecisionTreeRanker(**option).fit(*noisy(9, 3))
