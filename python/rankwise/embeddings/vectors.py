"""Checks that the embeddings and their decoders share."""

from typing import Any, NoReturn

import numpy as np

from rankwise._types import Array, Floats, Unranked
from rankwise.data.arrays import place
from rankwise.distances.rows import Rows, as_table, contiguous, read


def refuse(bad: Array, values: Array, single: bool, name: str, cure: str) -> NoReturn:
    """Name the first flagged cell of a table."""
    index = [int(i) for i in np.unravel_index(bad.argmax(), bad.shape)]
    raise ValueError(f"{place(index[single:], name)} is {values[tuple(index)]}; {cure}")


def finite_rows(vectors: Any) -> tuple[Floats, bool]:
    """Real vectors as a table, and whether they were a single row."""
    values, single = as_table(vectors, "vectors", "numbers")
    values = contiguous(values, np.float64)
    if not (finite := np.isfinite(values)).all():
        refuse(~finite, values, single, "vectors", "every value must be finite")
    return values, single


def read_complete(ranks: Any, unranked: Unranked | None, what: str) -> Rows:
    """Rankings that give every item a place."""
    rows = read(ranks, "ranks", unranked)
    if rows.gaps:
        raise ValueError(
            f'{what} needs a place for every item, and some are unknown; pass unranked="last" to tie them '
            "for the last place, or use kemeny_embed"
        )
    return rows
