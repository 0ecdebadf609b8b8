"""Rankers inside an ensemble: ours, pipelines that end in one, or anything with ``fit`` and ``predict``."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from joblib.parallel import get_active_backend
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.parallel import Parallel
from sklearn.utils.validation import has_fit_parameter

from rankwise._job import threads
from rankwise._types import Array, Floats, Ints
from rankwise.learn.base import Ranker
from rankwise.learn.targets import Targets, signs

AGGREGATIONS = ("probabilities", "vote")


def in_parallel(tasks: Iterable[Any], n_jobs: int | None, *, threaded: bool = False) -> Iterator[Any]:
    """Runs delayed calls in threads, or on the joblib backend in force. Results keep their order.

    Calls that are ``threaded`` themselves take turns on this thread instead, where Ctrl-C can reach them.
    """
    threads(n_jobs)
    backend = get_active_backend(prefer="threads")[0]
    count = 1 if threaded and getattr(backend, "uses_threads", False) else -1 if n_jobs is None else n_jobs
    workers = Parallel(
        count, prefer="threads", return_as="generator" if backend.supports_return_generator else "list"
    )
    results: Iterable[Any] = workers(tasks)
    return iter(results)


def fresh(estimator: Any, seed: int, n_jobs: int | None) -> Any:
    """An unfitted copy, in which every ``random_state`` and ``n_jobs`` is set."""
    copy, values = clone(estimator), {"random_state": seed, "n_jobs": n_jobs}
    names = {name: name.rpartition("__")[2] for name in copy.get_params()}
    return copy.set_params(**{name: values[last] for name, last in names.items() if last in values})


def fit_weighted(estimator: Any, X: Any, y: Array, weights: Floats | None) -> Any:
    """Fits, giving any weights to the estimator or to the last step of a pipeline."""
    if weights is None:
        return estimator.fit(X, y)
    last, prefix = estimator, ""
    while isinstance(last, Pipeline):
        last, prefix = last[-1], f"{prefix}{last.steps[-1][0]}__"
    if not has_fit_parameter(last, "sample_weight") and not hasattr(last, "param_grid"):
        raise TypeError(
            f"{type(last).__name__} takes no sample_weight; drop the weights, or use another model"
        )
    return estimator.fit(X, y, **{f"{prefix}sample_weight": weights})


def fit_member(member: Any, X: Any, targets: Targets) -> Any:
    return fit_weighted(member, X, targets.ranks, targets.weights if targets.weighted else None)


def _last_step(member: Any, X: Any) -> tuple[Any, Any]:
    while isinstance(member, Pipeline):
        member, X = member[-1], member[:-1].transform(X) if len(member) > 1 else X
    return member, X


def margins_of(member: Any, X: Any, *, vote: bool = False, scores: bool = False) -> Floats:
    """The member's margins, or the signs of its order if it must vote or has no probabilities.

    With ``scores``, margins on any scale will do.
    """
    member, X = _last_step(member, X)
    if isinstance(member, Ranker) and not vote and (scores or member._has_pairwise()):
        margins = member._in_batches(member._margins, X)
        return margins if scores else margins.clip(-1, 1)
    return signs(np.asarray(member.predict(X), dtype=np.float64))


def held_out_of(member: Any, X: Any, targets: Targets, rows: Ints) -> Floats | None:
    """`Ranker._held_out` of a member that was just fitted on ``X``."""
    member, X = _last_step(member, X)
    return (
        member._held_out(member._features(X, reset=False), targets, rows)
        if isinstance(member, Ranker)
        else None
    )


def accepting(tags: Any, inner: Iterable[Any]) -> Any:
    """The tags of an estimator that hands ``X`` on to these."""
    for estimator in (inner := list(inner)):
        if isinstance(estimator, type) or not hasattr(estimator, "__sklearn_tags__"):
            raise TypeError(
                f"{estimator!r} is no estimator; give an instance that follows scikit-learn's interface"
            )
    inputs = [get_tags(estimator).input_tags for estimator in inner]
    tags.input_tags.allow_nan = all(tag.allow_nan for tag in inputs)
    tags.input_tags.sparse = all(tag.sparse for tag in inputs)
    return tags
