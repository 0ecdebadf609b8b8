"""Regression on an embedding of the rankings, and decoding back."""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import get_tags

from rankwise import embeddings
from rankwise._options import one_of
from rankwise._types import Floats, Ints
from rankwise.learn.base import Ranker, n_rows, take_rows
from rankwise.learn.encodings import ENCODINGS
from rankwise.learn.members import accepting, fit_weighted
from rankwise.learn.ridge import KernelRidgeCV
from rankwise.learn.targets import Targets, differences, signs

MAX_TARGET_CELLS = 1 << 28
"""The most rows times coordinates; regressors hold several copies of them."""


class EmbeddingRanker(Ranker):
    """Fits a regressor to the embedded rankings, and predicts the ranking nearest to its output.

    Parameters
    ----------
    regressor : scikit-learn regressor or pipeline, optional
        By default a `KernelRidgeCV`. One that has a single output is fitted once per coordinate. If labels
        are missing, each coordinate is fitted on the rows that know it.
    embedding : {"kemeny", "hamming", "lehmer", "ranks"}
        Decoded by the Kemeny solver, by an assignment, by rounding and by sorting; all are exact. "kemeny"
        aims at tau and alone has `predict_pairwise`. "hamming" aims at the Hamming loss.
    n_jobs : int, optional
        Threads of the decoder; by default all cores.

    Attributes
    ----------
    regressors_ : list
        The fitted copies: one, unless there is one per coordinate.

    Examples
    --------
    >>> from sklearn.linear_model import Ridge
    >>> from rankwise.learn import EmbeddingRanker
    >>> ranker = EmbeddingRanker(Ridge(), embedding="ranks").fit([[0], [4]], [[1, 2, 3], [3, 1, 2]])
    >>> ranker.predict([[5]]).tolist()
    [[3, 1, 2]]
    """

    def __init__(
        self, regressor: Any = None, *, embedding: str = "kemeny", n_jobs: int | None = None
    ) -> None:
        self.regressor = regressor
        self.embedding = embedding
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = accepting(super().__sklearn_tags__(), [self._regressor()])
        tags.input_tags.pairwise = get_tags(self._regressor()).input_tags.pairwise
        return tags

    def _regressor(self) -> Any:
        return KernelRidgeCV() if self.regressor is None else self.regressor

    def _has_pairwise(self) -> bool:
        return (self._embedding if hasattr(self, "labels_") else self.embedding) == "kemeny"

    def _fit(self, X: Any, targets: Targets) -> None:
        self._embedding = one_of(self.embedding, "embedding", ENCODINGS)
        encode, regressor = ENCODINGS[self._embedding], self._regressor()
        # What a coordinate that no row knows predicts: that all labels tie.
        self._neutral = encode(np.ones((1, self.n_labels_)))[0]
        if (cells := len(targets.counted) * len(self._neutral)) > MAX_TARGET_CELLS:
            raise ValueError(
                f"the embedding has {cells:,} cells, past the limit of {MAX_TARGET_CELLS:,}; "
                'use fewer rows, or embedding="ranks"'
            )
        # A single label has no pair; the regressor then gets a column of zeros, so that it still checks X.
        vectors = (
            encode(targets.ranks[targets.counted])
            if len(self._neutral)
            else np.zeros((len(targets.counted), 1))
        )
        known, tags = np.ascontiguousarray(~np.isnan(vectors).T), get_tags(regressor)
        groups: dict[bytes | int, list[int]] = {}
        for column in np.flatnonzero(known.any(axis=1)).tolist():
            groups.setdefault(
                known[column].tobytes() if tags.target_tags.multi_output else column, []
            ).append(column)
        self.regressors_, self._columns, self._rows = [], [], []
        for columns in groups.values():
            rows, y = targets.counted[known[columns[0]]], vectors[np.ix_(known[columns[0]], columns)]
            self._columns.append(np.array(columns))
            self._rows.append(rows if tags.input_tags.pairwise else None)
            self.regressors_.append(
                fit_weighted(
                    clone(regressor),
                    _against(take_rows(X, rows), self._rows[-1]),
                    y[:, 0] if len(columns) == 1 else y,
                    targets.weights[rows] if targets.weighted else None,
                )
            )

    def _vectors(self, X: Any) -> Floats:
        vectors = np.tile(self._neutral if len(self._neutral) else 0.0, (n_rows(X), 1))
        for regressor, columns, rows in zip(self.regressors_, self._columns, self._rows, strict=True):
            vectors[:, columns] = np.reshape(regressor.predict(_against(X, rows)), (len(vectors), -1))
        if not np.isfinite(vectors).all():
            raise ValueError("the regressor predicted a value that is not finite; check the scale of X")
        return vectors[:, : len(self._neutral)]

    def _margins(self, X: Any) -> Floats:
        return self._as_margins(self._vectors(X))

    def _as_margins(self, vectors: Floats) -> Floats:
        if self._embedding == "ranks":
            return differences(vectors) * (2 / self.n_labels_)
        return vectors if self._embedding == "kemeny" else signs(self._decode(vectors))

    def _ranks(self, X: Any) -> Ints:
        return self._decode(self._vectors(X))

    def _decode(self, vectors: Floats) -> Ints:
        if self._embedding == "kemeny":
            return self._consensus(vectors)
        if self._embedding == "ranks":
            return np.asarray(vectors.argsort(axis=1, kind="stable").argsort(axis=1) + 1)
        return (
            embeddings.hamming_decode(vectors)
            if self._embedding == "hamming"
            else embeddings.lehmer_round(vectors)
        )

    def _held_out(self, X: Any, targets: Targets, rows: Ints) -> Floats | None:
        if self.n_labels_ == 1 or not all(hasattr(regressor, "held_out_") for regressor in self.regressors_):
            return None
        vectors = self._vectors(take_rows(X, rows))
        known = ~np.isnan(ENCODINGS[self._embedding](targets.ranks[targets.counted]))
        for regressor, columns in zip(self.regressors_, self._columns, strict=True):
            _, here, there = np.intersect1d(rows, targets.counted[known[:, columns[0]]], return_indices=True)
            vectors[np.ix_(here, columns)] = regressor.held_out_.reshape(-1, len(columns))[there]
        return self._as_margins(vectors)

    def _row_cells(self) -> int:
        return len(self._neutral)


def _against(X: Any, rows: Ints | None) -> Any:
    """For a precomputed kernel, the columns of the rows that a regressor was fitted on."""
    return X if rows is None else np.asarray(X)[:, rows]
