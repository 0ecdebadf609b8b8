"""The format version that every pickled estimator carries."""

from typing import Any

from sklearn.base import BaseEstimator

FORMAT_VERSION = 1
"""Raise it when a fitted attribute changes its name or meaning, and convert the older formats below."""


class Stored(BaseEstimator):  # type: ignore[misc]
    """An estimator whose pickle holds its options, plain arrays and a format version."""

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "format_version": FORMAT_VERSION}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        if (version := state.pop("format_version", None)) != FORMAT_VERSION:
            raise ValueError(
                f"this {type(self).__name__} was saved in format {version!r}, and this rankwise reads format "
                f"{FORMAT_VERSION}; load it with the rankwise that saved it, or fit it again"
            )
        self.__dict__.update(state)
