"""Saved models. Running this file wrote `format-1.pickle.gz`; never rewrite it, add the next format's."""

import copy
import gzip
import io
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rankwise import learn

STORED = Path(__file__).with_name("format-1.pickle.gz")
X, y = learn.make_piecewise_mallows(24, 3, n_categorical=1, random_state=0)


def fitted():
    models = [
        learn.KNeighborsRanker(weights="distance"),
        learn.DecisionTreeRanker(min_samples_leaf=2, categorical_features=[1]),
        learn.RandomForestRanker(3),
        learn.ExtraTreesRanker(3, aggregation="vote"),
        learn.BaggingRanker(n_estimators=2),
        learn.EmbeddingRanker(),
        learn.EmbeddingRanker(learn.PairwiseLogisticCV()),
        learn.AutoRanker(categorical_features=[1]),
        learn.KMeansRanker(2),
        learn.TiersRanker(learn.KNeighborsRanker()),
    ]
    return [model.fit(X, y) for model in models]


class OnlyPlain(pickle.Unpickler):
    def find_class(self, module, name):
        assert module.split(".")[0] in ("rankwise", "numpy"), f"{module}.{name} is in the pickle"
        return super().find_class(module, name)


def test_pickles_hold_only_arrays_and_our_classes():
    for model in fitted():
        loaded = OnlyPlain(io.BytesIO(pickle.dumps(model))).load()
        assert np.array_equal(loaded.predict_pairwise(X), model.predict_pairwise(X))


def test_stored_models_predict_as_they_did():
    features, cases = pickle.loads(gzip.decompress(STORED.read_bytes()))
    assert len(cases) == 10
    for model, chances, score, truth in cases:
        assert np.allclose(model.predict_pairwise(features), chances)
        assert model.score(features, truth) == pytest.approx(score, abs=0.03)
    assert "x1 in {" in cases[1][0].export_text()


def test_another_format_is_refused():
    model = learn.DecisionTreeRanker().fit(X, y)
    with pytest.raises(ValueError, match="saved in format 2"):
        learn.DecisionTreeRanker().__setstate__(model.__getstate__() | {"format_version": 2})


TREE = learn.DecisionTreeRanker(categorical_features=[1]).fit(X, y)


@pytest.mark.parametrize(
    ("field", "damage"),
    [
        ("next", np.zeros_like),
        ("next", lambda array: array + 1000),
        ("feature", lambda array: np.where(array < 0, array, 2)),
        ("threshold", lambda array: array[:-1]),
        ("flags", lambda array: array[:, None]),
        ("roots", lambda array: array[:0]),
        ("categories", lambda array: array[:0]),
        ("margins", lambda array: array * np.nan),
        ("margins", lambda array: array[:, :1]),
        ("margins", lambda array: None),
    ],
)
def test_a_damaged_tree_is_refused_on_loading(field, damage):
    state = copy.deepcopy(TREE.__getstate__())
    state["trees_"][field] = damage(state["trees_"][field])
    with pytest.raises(ValueError, match="damaged"):
        learn.DecisionTreeRanker().__setstate__(state)


@given(st.sampled_from(TREE.trees_._fields), st.integers(0, 999), st.integers(0, 255))
def test_a_tree_damaged_in_memory_never_crashes(field, position, byte):
    tree = copy.deepcopy(TREE)
    cells = getattr(tree.trees_, field).reshape(-1).view(np.uint8)
    cells[position % len(cells)] = byte
    for call in (lambda: tree.predict(X), lambda: tree.predict_pairwise(X), tree.export_text):
        try:
            assert len(call())
        except ValueError as error:
            assert "damaged" in str(error) or "finite" in str(error)


if __name__ == "__main__":
    cases = [(model, model.predict_pairwise(X), model.score(X, y), y) for model in fitted()]
    with STORED.open("xb") as file:
        file.write(gzip.compress(pickle.dumps((X, cases), protocol=4), mtime=0))
