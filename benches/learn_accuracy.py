"""Cross-validated accuracy of the rankers, as Markdown rows. These are not timings.

    python benches/learn_accuracy.py PART [--sets NAME ...] [--n-jobs N]

auto         AutoRanker beside the best published tau
thesis       nearest neighbours and kernel ridge beside Tables 8.2 and 8.4 of Korba (2018)
missing      training labels removed at random, beside scikit-lr 0.3 (Python 3.13 or later)
aggregation  a forest's two ways to combine its trees
tiers        tiers against strict orders, on rankings with ties
simulation   the piecewise Mallows experiment of section 7.5

Every model is tuned on its training folds alone. `auto` takes about ten minutes on one core, and
`missing` longer: scikit-lr's tree is slow on the large sets.
"""

import argparse
import math
from itertools import product

import numpy as np
from sklearn.neighbors import KNeighborsRegressor, NearestNeighbors
from sklearn.pipeline import make_pipeline

from learn_data import LARGE, SMALL, WITH_TIES, folds, load
from rankwise import embeddings, learn

# The best of Korba (2018), Tables 8.2 and 8.4, and Gkrinias (2023), Table 6.3.
BEST = {
    "authorship": 0.940, "bodyfat": 0.283, "calhousing": 0.491, "cpu-small": 0.518, "elevators": 0.803,
    "fried": 0.995, "glass": 0.906, "iris": 0.97, "pendigits": 0.976, "segment": 0.977, "vehicle": 0.89,
    "vowel": 0.92, "wine": 0.956, "wisconsin": 0.619,
}  # fmt: skip
# Nearest neighbours with the Kemeny and the Lehmer embedding, then kernel ridge with the same.
THESIS = {
    "authorship": (0.94, 0.93, 0.94, 0.92), "glass": (0.85, 0.85, 0.86, 0.83),
    "iris": (0.95, 0.95, 0.97, 0.97), "vehicle": (0.85, 0.84, 0.89, 0.85),
    "vowel": (0.85, 0.78, 0.92, 0.86), "wine": (0.94, 0.94, 0.94, 0.84),
    "bodyfat": (0.23, 0.23), "calhousing": (0.33, 0.22), "cpu-small": (0.51, 0.40), "pendigits": (0.94, 0.94),
    "segment": (0.95, 0.95), "wisconsin": (0.49, 0.49), "fried": (0.89, 0.85, None),
}  # fmt: skip
NEIGHBORS = [1, 2, 3, 4, 5, 8, 10, 15, 20, 30, 50]


def row(*cells):
    print(
        "|",
        " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


def head(*names):
    row(*names)
    print("|---" * len(names) + "|")


def cross_validate(name, predict, repeats=None, score=learn.tau_score):
    """The mean score of each of the predictions that `predict(X, y, new)` gives."""
    X, y = load(name)
    scores = [
        [score(y[test], ranks) for ranks in predict(X[train], y[train], X[test])]
        for train, test in folds(X, repeats)
    ]
    return np.mean(scores, axis=0).tolist()


def auto(sets, n_jobs):
    head("set", "`AutoRanker`", "best published", "difference")
    for name in sets or SMALL + LARGE:
        (tau,) = cross_validate(
            name, lambda X, y, new: [learn.AutoRanker(n_jobs=n_jobs).fit(X, y).predict(new)]
        )
        row(name, tau, BEST[name], f"{tau - BEST[name]:+.4f}")


def best_neighbors(X, y):
    """For the Kemeny and the Lehmer embedding, the k with the best leave-one-out tau on up to 2,000 rows."""
    rows = np.arange(len(X))[:: -(-len(X) // 2000)]
    found = NearestNeighbors().fit(X).kneighbors(X[rows], max(NEIGHBORS) + 1, return_distance=False)
    found = np.take_along_axis(found, (found == rows[:, None]).argsort(axis=1, kind="stable")[:, :-1], axis=1)
    for embed, decode in [
        (embeddings.kemeny_embed, lambda means: embeddings.kemeny_decode(means, n_jobs=1)),
        (embeddings.lehmer_embed, embeddings.lehmer_round),
    ]:
        sums = embed(y)[found].cumsum(axis=1)
        yield NEIGHBORS[np.argmax([learn.tau_score(y[rows], decode(sums[:, k - 1] / k)) for k in NEIGHBORS])]


def thesis(sets, n_jobs):
    head("set", "neighbours, Kemeny", "neighbours, Lehmer", "ridge, Kemeny", "ridge, Lehmer")
    for name in sets or THESIS:

        def predict(X, y, new, printed=THESIS[name]):
            kemeny, lehmer = best_neighbors(X, y)
            models = [
                learn.KNeighborsRanker(kemeny, n_jobs=n_jobs),
                learn.EmbeddingRanker(KNeighborsRegressor(lehmer), embedding="lehmer"),
                learn.EmbeddingRanker(n_jobs=n_jobs),
                learn.EmbeddingRanker(embedding="lehmer"),
            ]
            return [model.fit(X, y).predict(new) for model in models[: len(printed)]]

        both = zip(cross_validate(name, predict), THESIS[name], strict=True)
        cells = [f"{tau:.3f}" + (f" ({printed:.2f})" if printed else "") for tau, printed in both]
        row(name, *cells, *[""] * (4 - len(cells)))


def without_labels(y, share, random):
    """Each label is removed with chance `share`; the rest are ranked from 1 again."""
    gone = random.random(y.shape) < share
    return np.where(gone, np.nan, np.where(gone, np.inf, y).argsort(axis=1).argsort(axis=1) + 1)


def missing(sets, n_jobs):
    from sklr.neighbors import KNeighborsLabelRanker
    from sklr.tree import DecisionTreeLabelRanker

    head("set", "removed", "neighbours", "scikit-lr's", "tree", "scikit-lr's", "extra trees")
    for name, share in product(sets or SMALL + LARGE, [0.3, 0.6]):
        models = [
            learn.KNeighborsRanker(n_jobs=n_jobs),
            KNeighborsLabelRanker(),
            learn.DecisionTreeRanker(),
            DecisionTreeLabelRanker(random_state=0),
            learn.ExtraTreesRanker(30, n_jobs=n_jobs),
        ]
        random = np.random.default_rng(0)

        def predict(X, y, new, models=models, share=share, random=random):
            partial = without_labels(y, share, random)
            useful = (~np.isnan(partial)).sum(axis=1) >= 2
            return [model.fit(X[useful], partial[useful]).predict(new) for model in models]

        row(name, f"{share:.0%}", *cross_validate(name, predict, repeats=1))


def aggregation(sets, n_jobs):
    head("set", "probabilities", "vote", "probabilities, leaves of 5", "vote, leaves of 5")
    options = list(product([1, 5], ["probabilities", "vote"]))
    models = [
        learn.RandomForestRanker(min_samples_leaf=size, aggregation=way, n_jobs=n_jobs)
        for size, way in options
    ]
    taus = []
    for name in sets or SMALL:
        taus.append(
            cross_validate(name, lambda X, y, new: [model.fit(X, y).predict(new) for model in models], 1)
        )
        row(name, *taus[-1])
    row("mean", *(f"{tau:.4f}" for tau in np.mean(taus, axis=0)))


def tiers(sets, n_jobs):
    def predict(X, y, new):
        forest = learn.ExtraTreesRanker(n_jobs=n_jobs).fit(X, y)
        near = learn.KNeighborsRanker(n_jobs=n_jobs).fit(X, y)
        return forest.predict_tiers(new), forest.predict(new), near.predict_tiers(new), near.predict(new)

    head("set", "extra trees, tiers", "strict", "neighbours, tiers", "strict")
    for name in sets or WITH_TIES:
        row(name.removeprefix("with-ties/"), *cross_validate(name, predict, 1, learn.tau_x_score))


def simulation(_, n_jobs):
    """The mean Kendall distance over 50 data sets of 700 training and 300 test rows."""
    head("categorical features", "labels", "no noise", "`phi=exp(-2)`", "`phi=exp(-1)`")
    for n_categorical, n_labels in product([0, 1, 2], [3, 5, 8]):
        kinds = {"categorical_features": list(range(2 - n_categorical, 2))}
        models = [
            make_pipeline(learn.Standardizer(**kinds), learn.KNeighborsRanker(5, n_jobs=n_jobs)),
            learn.DecisionTreeRanker(max_depth=3, min_samples_leaf=70, **kinds),
            make_pipeline(learn.Standardizer(**kinds), learn.KMeansRanker(6)),
        ]
        cells = []
        for phi in (0, math.exp(-2), math.exp(-1)):
            losses = []
            for seed in range(50):
                X, y = learn.make_piecewise_mallows(
                    1000, n_labels, phi=phi, n_categorical=n_categorical, random_state=seed
                )
                losses.append(
                    [learn.kendall_loss(y[700:], m.fit(X[:700], y[:700]).predict(X[700:])) for m in models]
                )
            cells.append(" / ".join(f"{loss:.2f}" for loss in np.mean(losses, axis=0)))
        row(n_categorical, n_labels, *cells)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (auto, thesis, missing, aggregation, tiers, simulation)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("--sets", nargs="+")
    parser.add_argument("--n-jobs", type=int)
    arguments = parser.parse_args()
    parts[arguments.part](arguments.sets, arguments.n_jobs)
