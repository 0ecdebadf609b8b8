"""A blend of rankers, weighted by how well they predict rows that they did not see."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, check_cv
from sklearn.utils.parallel import delayed

from rankwise._display import count
from rankwise._job import Run, steps
from rankwise._options import seed_of
from rankwise._results import Result, result
from rankwise._types import Floats, Ints, RandomState
from rankwise.learn._candidates import default_candidates
from rankwise.learn.base import Ranker, take_rows
from rankwise.learn.members import accepting, fit_member, fresh, held_out_of, in_parallel, margins_of
from rankwise.learn.sampling import flag
from rankwise.learn.scoring import tau_score
from rankwise.learn.targets import Targets, n_pairs, signs

CHECK_ROWS = 4_000
"""The most rows on which the candidates are compared."""

CHECK_CELLS = 1 << 21
"""The most of those rows times pairs of labels."""

SCALES = 2 ** np.arange(0, 4.1, 0.25)
"""Factors that may sharpen a candidate's margins before they are clipped: least squares shrinks them."""

LEAST_WEIGHT = 0.02
"""A candidate with a smaller share of the blend is not worth its time and memory."""


@result
class Blend(Result):
    """What `AutoRanker` found. Each ``tau`` is from inner validation."""

    names: tuple[str, ...]
    taus: Floats
    weights: Floats
    scales: Floats
    """What each candidate's margins are multiplied by."""
    n_rows: int
    """How many rows the candidates were compared on."""

    def to_dict(self) -> dict[str, list[Any]]:
        return {"candidate": list(self.names), "tau": self.taus.tolist(), "weight": self.weights.tolist()}

    def summary(self) -> list[str]:
        return [f"compared on {count(self.n_rows, 'held-out row')}"]


def _fit_whole(candidate: Any, X: Any, targets: Targets, rows: Ints | None) -> tuple[Any, Floats | None]:
    fit_member(candidate, X, targets)
    return candidate, None if rows is None else held_out_of(candidate, X, targets, rows)


def _fit_fold(candidate: Any, X: Any, targets: Targets, train: Ints, test: Ints) -> Floats:
    fit_member(candidate, take_rows(X, train), targets.take(train))
    return margins_of(candidate, take_rows(X, test), scores=True)


def _stack(margins: list[Floats], truth: Targets) -> tuple[Floats, Floats]:
    """The scales, and the non-negative weights whose blend has the least squared error on the known pairs."""
    from scipy.optimize import nnls

    wanted = signs(truth.ranks)
    known = ~np.isnan(wanted)
    roots = np.broadcast_to(np.sqrt(truth.weights / truth.weights.max())[:, None], known.shape)[known]
    wanted, scales, columns = roots * wanted[known], [], []
    for own in (margin[known] for margin in margins):
        errors = [((roots * (scale * own).clip(-1, 1) - wanted) ** 2).sum() for scale in SCALES]
        scales.append(SCALES[np.argmin(errors)])
        columns.append(roots * (scales[-1] * own).clip(-1, 1))
    weights = nnls(np.column_stack(columns), wanted)[0] if len(wanted) else np.zeros(len(margins))
    weights[weights < min(LEAST_WEIGHT * weights.sum(), weights.max())] = 0
    if not weights.any():
        weights[:] = 1
    return np.array(scales), weights / weights.sum()


class AutoRanker(Ranker):
    """Fits several families of rankers, and blends their pairwise probabilities by inner validation.

    The defaults are forests, nearest neighbours, kernel ridge, ridge on the ranks and pairwise logistic
    regression. They accept missing and categorical features, and need no scaling.

    Parameters
    ----------
    candidates : dict from name to ranker or pipeline, optional
    blend : bool
        If False, keep only the candidate with the best inner tau.
    cv : int, splitter or list of (train, test) rows, optional
        The inner folds; give them if rows come in groups or in time order. By default a candidate is judged
        out of bag or by leave-one-out where that comes with its fit, and on five shuffled folds otherwise.
    categorical_features : list, optional
        For the default candidates, as in `DecisionTreeRanker`.
    n_jobs : int, optional
        Workers; by default all cores. They are threads, unless ``joblib.parallel_config`` names a backend.
    progress : bool or None
        Whether to show a progress bar; None does so on a terminal, after a second.
    random_state : int, Generator or None
        Draws the folds, and replaces each candidate's own.

    Attributes
    ----------
    blend_ : Blend
        Each candidate's inner tau and weight; print it.
    estimators_ : dict
        The candidates that have weight, fitted on all rows.

    Examples
    --------
    >>> from rankwise.learn import AutoRanker, make_piecewise_mallows
    >>> X, y = make_piecewise_mallows(400, phi=0, random_state=0)
    >>> AutoRanker().fit(X[:300], y[:300]).score(X[300:], y[300:]) > 0.9
    True
    """

    def __init__(
        self,
        candidates: Mapping[str, Any] | None = None,
        *,
        blend: bool = True,
        cv: Any = None,
        categorical_features: Any = None,
        n_jobs: int | None = None,
        progress: bool | None = None,
        random_state: RandomState = 0,
    ) -> None:
        self.candidates = candidates
        self.blend = blend
        self.cv = cv
        self.categorical_features = categorical_features
        self.n_jobs = n_jobs
        self.progress = progress
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return accepting(tags, self.candidates.values()) if isinstance(self.candidates, Mapping) else tags

    def _fit(self, X: Any, targets: Targets) -> None:
        blend, candidates = flag(self.blend, "blend"), self.candidates
        if candidates is None:
            candidates = default_candidates(X, targets, self.categorical_features)
        elif self.categorical_features is not None:
            raise ValueError(
                "categorical_features is for the default candidates; give it to each of your own"
            )
        if not isinstance(candidates, Mapping) or not candidates:
            raise TypeError(f"candidates must be a dict from names to rankers, not {candidates!r}")
        if len(targets.counted) < 2:
            raise ValueError("there is 1 sample to learn from, and validation needs two; give more rows")
        seed = int(np.random.default_rng(seed_of(self.random_state)).integers(2**32))
        fitted, margins, rows = self._validate(candidates, X, targets, seed)
        truth = targets.take(rows)
        taus = np.array(
            [tau_score(truth.ranks, self._consensus(own), sample_weight=truth.weights) for own in margins]
        )
        scales, weights = _stack(margins, truth)
        if not blend:
            weights = np.eye(len(taus))[taus.argmax()]
        self.blend_ = Blend(tuple(candidates), taus, weights, scales, len(rows))
        self.estimators_ = {
            name: own for name, own, weight in zip(candidates, fitted, weights, strict=True) if weight
        }

    def _folds(self, X: Any, targets: Targets, seed: int) -> list[tuple[Ints, Ints]]:
        """Training and test rows. Of the default folds, only as many as give enough test rows."""
        counted, most = (
            targets.counted,
            max(100, min(CHECK_ROWS, CHECK_CELLS // (n_pairs(self.n_labels_) or 1))),
        )
        if self.cv is None:
            splits = KFold(min(5, len(counted)), shuffle=True, random_state=seed).split(counted)
            folds = [(counted[train], counted[test]) for train, test in splits]
            folds = folds[: max(1, round(most / len(folds[0][1])))]
        else:
            splits = check_cv(self.cv).split(X, targets.ranks)
            rows = np.arange(len(targets.ranks))
            try:
                folds = [(rows[train], rows[test]) for train, test in splits]
            except IndexError as error:
                raise ValueError(f"each fold of cv must be two lists of row numbers ({error})") from None
            folds = [(train, both) for train, test in folds if len(both := np.intersect1d(test, counted))]
        if not folds:
            raise ValueError("cv gives no test row that ranks two labels; give other folds")
        step = max(1, sum(len(test) for _, test in folds) // most)
        return [(train, test[::step]) for train, test in folds]

    def _validate(
        self, candidates: Mapping[str, Any], X: Any, targets: Targets, seed: int
    ) -> tuple[list[Any], list[Floats], Ints]:
        """Each candidate fitted on all rows, its held-out margins, and the rows that those are for."""
        folds, models = self._folds(X, targets, seed), list(candidates.values())
        rows = np.concatenate([test for _, test in folds])
        fitted, margins, threaded = [], [], self.candidates is None
        with Run(progress=self.progress) as run:
            run.show(steps("candidates")(0, len(models)))
            shortcut = rows if self.cv is None else None
            tasks = (
                delayed(_fit_whole)(fresh(model, seed, self.n_jobs), X, targets, shortcut) for model in models
            )
            for model, own in in_parallel(tasks, self.n_jobs, threaded=threaded):
                fitted.append(model)
                # A row that all the trees of a forest saw has no out-of-bag margins: it is left undecided.
                margins.append(own if own is None else np.nan_to_num(own))
                run.show(steps("candidates")(len(fitted), len(models)))
            rest = [(index, fold) for index, own in enumerate(margins) if own is None for fold in folds]
            tasks = (
                delayed(_fit_fold)(fresh(models[index], seed, self.n_jobs), X, targets, *fold)
                for index, fold in rest
            )
            parts: dict[int, list[Floats]] = {}
            results = in_parallel(tasks, self.n_jobs, threaded=threaded)
            for done, (part, (index, _)) in enumerate(zip(results, rest, strict=True), 1):
                parts.setdefault(index, []).append(part)
                run.show(steps("folds")(done, len(rest)))
        return (
            fitted,
            [np.vstack(parts[index]) if own is None else own for index, own in enumerate(margins)],
            rows,
        )

    def _margins(self, X: Any) -> Floats:
        blend = self.blend_
        parts = (
            weight * (scale * margins_of(self.estimators_[name], X, scores=True)).clip(-1, 1)
            for name, weight, scale in zip(blend.names, blend.weights, blend.scales, strict=True)
            if weight
        )
        return np.asarray(sum(parts))
