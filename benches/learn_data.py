"""The label-ranking data sets, and the folds on which they are scored."""

import numpy as np
from sklearn.model_selection import RepeatedKFold

from harness import data_dir

SMALL = ["iris", "wine", "glass", "bodyfat", "wisconsin", "vowel", "vehicle", "authorship", "segment"]
LARGE = ["cpu-small", "pendigits", "elevators", "calhousing", "fried"]
WITH_TIES = [f"with-ties/{name}" for name in ("ecoli", "glass", "libras", "vowel", "yeast")]


def load(name):
    """The features and the ranks."""
    path = data_dir() / "label-ranking" / f"{name}.csv"
    with path.open() as file:
        is_rank = np.array([column.startswith("r") for column in file.readline().split(",")])
        table = np.loadtxt(file, delimiter=",")
    return np.ascontiguousarray(table[:, ~is_rank]), table[:, is_rank].astype(np.int64, order="C")


def folds(X, repeats=None, seed=0):
    """Ten shuffled folds: five times over below 3,000 rows, else once."""
    repeats = repeats or (5 if len(X) < 3000 else 1)
    return list(RepeatedKFold(n_splits=10, n_repeats=repeats, random_state=seed).split(X))
