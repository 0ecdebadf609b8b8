"""One valid call of every public function and estimator. The stress tests and benches/width.py run them."""

import inspect
from functools import partial, reduce

import numpy as np

import rankwise as rw

MODELS = ("BradleyTerry", "BucketDistribution", "GeneralizedMallows", "Mallows", "PlackettLuce", "Thurstone")
DATA_ARGUMENTS = ("X", "y", "sample_weight", "X_new")


def within(package, names):
    return " ".join(f"{package}.{name}" for name in names.split())


def supervised(d, **options):
    new = d.features[::10] + 0.1
    return dict(X=d.features, y=d.ranks, sample_weight=d.weights, X_new=new, **options)


def model(name, d):
    return getattr(rw.models, name)(**CALLS[f"models.{name}"](d))


_GROUPS = {
    "Rankings.from_orders": lambda d: {"orders": d.orders, "weights": d.weights},
    "Rankings.from_ranks": lambda d: {"ranks": d.ranks, "weights": d.weights},
    "Rankings.from_scores": lambda d: {"scores": d.scores, "higher_is_better": True},
    "Rankings.pairwise": lambda d: {"self": d.votes},
    "Rankings.with_weights": lambda d: {"self": d.votes, "weights": d.weights},
    "Pairwise": lambda d: {"wins": d.pairs.wins, "ties": d.pairs.ties},
    "Pairwise.cost": lambda d: {"self": d.pairs, "order": d.order},
    "Pairwise.from_comparisons": lambda d: {
        "winners": d.orders[:, 0].copy(),
        "losers": d.orders[:, 1].copy(),
        "weights": d.weights,
    },
    "feedback_arcs": lambda d: {"graph": d.orders[:, :2].copy(), "weight": d.weights, "time_limit": 1},
    "Certificate.from_json": lambda d: {"text": d.certificate.to_json()},
    "verify": lambda d: {"certificate": d.certificate, "data": d.votes},
    "kemeny kemeny_all compare rank": lambda d: {"data": d.votes},
    "explain": lambda d: {"data": d.votes, "item": d.order[-1], "place": 2, "time_limit": 5},
    "ball_size": lambda d: {"n_items": d.n_items, "radius": d.n_items},
    "distance_bound stats.risk stats.per_pair_risk": lambda d: {"data": d.votes, "order": d.order},
    "aggregate": lambda d: {"data": d.votes, "method": "borda"},
    "read": lambda d: {"source": d.file},
    "io.load": lambda d: {"source": d.table, "higher_is_better": True},
    "write": lambda d: {"data": d.votes, "path": d.folder / "out.csv"},
    "io.csv_text": lambda d: {"columns": {"first": d.orders[:, 0].tolist(), "weight": d.weights.tolist()}},
    "io.write_text": lambda d: {"path": d.folder / "out.txt", "text": "a line\n" * d.n_voters},
    "datasets.political_goals datasets.generated_leaderboard": lambda d: {},
    "report.build_report": lambda d: {"data": d.votes, "n_resamples": 5},
    "report.write_report": lambda d: {"data": d.votes, "path": d.folder / "out.html", "n_resamples": 5},
    within("buckets", "agglomerate frontier tiers"): lambda d: {"data": d.votes},
    "buckets.BucketOrder": lambda d: {"buckets": d.tiers},
    "buckets.BucketOrder.cut": lambda d: {"order": d.order, "shape": d.shape},
    "buckets.all_shapes": lambda d: {"n_items": min(d.n_items, 12)},
    "buckets.batch_tiers": lambda d: {"probabilities": np.stack([d.pairs.probabilities] * 4)},
    "buckets.best": lambda d: {"data": d.votes, "shape": d.shape},
    "buckets.distortion": lambda d: {"data": d.votes, "order": d.tiers},
    within("buckets", "excess_bound rademacher_bound"): lambda d: {"shape": d.shape, "n_voters": d.n_voters},
    "buckets.fast_rate_bound": lambda d: {"shape": d.shape, "n_voters": d.n_voters, "margin": 0.1},
    "buckets.oracle_bound": lambda d: {
        "shapes": [d.shape],
        "n_voters": d.n_voters,
        "distortions": np.ones(1),
    },
    "buckets.independence": lambda d: {"votes": d.votes, "order": d.tiers, "n_resamples": 19},
    within("buckets", "marginals project uniformity"): lambda d: {"votes": d.votes, "order": d.tiers},
    "buckets.rademacher": lambda d: {"votes": d.votes, "shape": d.shape, "n_draws": 5},
    "buckets.select": lambda d: {"votes": d.votes, "shapes": [d.shape, [d.n_items]], "n_draws": 5},
    "buckets.wasserstein": lambda d: {"a": rw.Rankings.from_ranks(d.ranks[:1000]), "b": d.few},
    "buckets.wasserstein_bound": lambda d: {"a": d.votes, "b": d.few},
    within("distances", "cayley footrule hamming kendall max_difference spearman tau tau_x ulam"): lambda d: (
        {"a": d.ranks, "b": d.other}
    ),
    "distances.matrix embeddings.kendall_kernel embeddings.mallows_kernel": lambda d: {
        "a": d.ranks,
        "b": d.other[:20],
    },
    within(
        "embeddings",
        "hamming_embed kemeny_embed lehmer_embed lehmer_encode lehmer_encode_ties permutation_index",
    ): lambda d: {"ranks": d.ranks},
    "embeddings.hamming_decode": lambda d: {"vectors": rw.embeddings.hamming_embed(d.ranks) / 2},
    "embeddings.kemeny_decode": lambda d: {"vectors": d.margins},
    "embeddings.lehmer_decode": lambda d: {"codes": rw.embeddings.lehmer_encode(d.ranks)},
    "embeddings.lehmer_decode_ties": lambda d: dict(
        zip(("low", "high"), rw.embeddings.lehmer_encode_ties(d.ranks), strict=True)
    ),
    "embeddings.lehmer_round": lambda d: {"vectors": d.scores},
    "embeddings.permutation_at": lambda d: {"index": d.weights, "n_items": d.n_items},
    "models.BradleyTerry models.PlackettLuce": lambda d: {"worths": d.worths},
    "models.Thurstone": lambda d: {"means": d.worths},
    "models.Mallows": lambda d: {"center": d.order, "phi": 0.5},
    "models.GeneralizedMallows": lambda d: {"center": d.order, "phi": np.full(d.n_items - 1, 0.5)},
    "models.BucketDistribution": lambda d: {"buckets": d.tiers},
    "models.BradleyTerry.fit models.Thurstone.fit": lambda d: {"data": d.votes},
    within("models", "GeneralizedMallows.fit Mallows.fit PlackettLuce.fit"): lambda d: {"votes": d.votes},
    "models.BucketDistribution.fit": lambda d: {"votes": d.votes, "buckets": d.tiers},
    **{
        f"models.{name}.sample": lambda d, name=name: {
            "self": model(name, d),
            "size": d.n_voters,
            "random_state": 0,
        }
        for name in MODELS
    },
    **{
        f"models.{name}.log_prob": lambda d, name=name: {"self": model(name, d), "votes": d.votes}
        for name in ("BucketDistribution", "GeneralizedMallows", "Mallows", "PlackettLuce")
    },
    "stats.bootstrap": lambda d: {"votes": d.votes, "n_resamples": 10},
    within("stats", "condorcet_winner dispersion gamma noise_margin per_pair transitivity"): lambda d: {
        "data": d.votes
    },
    "stats.excess_risk_bound": lambda d: {"n_items": d.n_items, "n_voters": d.n_voters},
    "stats.recovery_probability": lambda d: {
        "n_items": d.n_items,
        "n_voters": d.n_voters,
        "noise_margin": 0.1,
    },
    "stats.voters_needed": lambda d: {"n_items": d.n_items, "excess_risk": 0.1},
    within(
        "learn", "DecisionTreeRanker EmbeddingRanker KMeansRanker KNeighborsRanker TiersRanker"
    ): supervised,
    within("learn", "BaggingRanker ExtraTreesRanker RandomForestRanker"): partial(supervised, n_estimators=3),
    "learn.AutoRanker": lambda d: supervised(
        d, candidates={"tree": rw.learn.DecisionTreeRanker(), "near": rw.learn.KNeighborsRanker()}
    ),
    "learn.KernelRidgeCV": lambda d: supervised(d, n_components=50) | {"y": d.scores},
    "learn.PairwiseLogisticCV": lambda d: supervised(d) | {"y": np.sign(d.scores)},
    "learn.Standardizer": lambda d: {"X": d.features, "X_new": d.features},
    within("learn", "hamming_loss kendall_loss tau_score tau_x_score"): lambda d: {
        "y_true": d.ranks,
        "y_pred": d.other,
        "sample_weight": d.weights,
    },
    "learn.make_piecewise_mallows": lambda d: {
        "n_samples": d.n_voters,
        "n_labels": d.n_items,
        "random_state": 0,
    },
    within("plot", "dimension_distortion merge_tree pairwise_heatmap"): lambda d: {"data": d.votes},
    "plot.rank_intervals": lambda d: {"result": rw.stats.bootstrap(d.votes, n_resamples=5)},
    "plot.place_costs": lambda d: {"result": rw.explain(d.votes, d.order[1], time_limit=5)},
    "plot.ranking_tree": lambda d: {
        "tree": rw.learn.DecisionTreeRanker(max_depth=2).fit(d.features, d.ranks)
    },
}

CALLS = {name: arguments for names, arguments in _GROUPS.items() for name in names.split()}
"""Each name below `rankwise`, and what makes its arguments from an `Inputs`."""

CALLS |= {
    f"aggregate:{method}": lambda d, method=method: (
        {"data": d.votes, "method": method}
        | {"k_approval": {"k": 2}, "positional": {"points": d.worths}}.get(method, {})
    )
    for method in rw.rules.METHODS
}


def public(name):
    return reduce(getattr, name.partition(":")[0].split("."), rw)


def parameters(name):
    """Every argument that `run` takes for this name."""
    return [key for key in inspect.signature(public(name)).parameters if key != "self"]


def run(name, arguments):
    """The call's result. An estimator is built, fitted and then applied to ``X_new``."""
    target = public(name)
    if not (name.startswith("learn.") and isinstance(target, type)):
        return target(**arguments)
    data = {key: arguments[key] for key in DATA_ARGUMENTS if key in arguments}
    estimator = target(**{key: value for key, value in arguments.items() if key not in data})
    new = data.pop("X_new")
    estimator.fit(**data)
    return estimator.predict(new) if hasattr(estimator, "predict") else estimator.transform(new)
