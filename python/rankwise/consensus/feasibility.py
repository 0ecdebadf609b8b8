"""Whether any order meets some limits, as an assignment of items to places.

Local search nearly always finds such an order first. This settles the rest, among them too many items for too
few places, which rows over pairs see only after much branching.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rankwise.consensus.limits import NO_KEY, Limit

NO_TIME = "no order that meets the constraints was found in the time given; allow more time"


def feasible_order(limits: Sequence[Limit], start: Sequence[int], seconds: float | None) -> list[int] | None:
    """An order that meets the limits, or None. Items that they treat alike keep their order."""
    from scipy import sparse
    from scipy.optimize import Bounds, LinearConstraint, milp

    n, items = len(start), np.array(start)
    kinds, kind, sizes = np.unique(
        [limit.keys[items] for limit in limits], axis=1, return_inverse=True, return_counts=True
    )
    places = np.arange(n)
    rows: list[Any] = [
        sparse.kron(np.ones((1, len(sizes))), sparse.eye(n)),
        sparse.kron(sparse.eye(len(sizes)), np.ones((1, n))),
    ]
    lows, highs = [*[1.0] * n, *sizes], [*[1.0] * n, *sizes]
    for keys, (_, top, least, most) in zip(kinds, limits, strict=True):
        first = int(sizes[keys == 0].sum())
        if top is not None:
            factors, low, high = np.outer(keys != NO_KEY, places < top), least, most
        elif (keys != NO_KEY).all():
            # The items of key 0 are passed by others as often as their places exceed the first ones.
            factors, low, high = (
                np.outer(keys == 0, places),
                least + first * (first - 1) // 2,
                most + first * (first - 1) // 2,
            )
        else:
            factors, low, high = np.outer((keys == 1) * 1 - (keys == 0), places), first, n
        rows.append(sparse.csr_array(factors.reshape(1, -1) * 1.0))
        lows, highs = [*lows, low], [*highs, high]
    found = milp(
        np.zeros(len(sizes) * n),
        integrality=np.ones(len(sizes) * n, dtype=int),
        bounds=Bounds(0.0, 1.0),
        constraints=LinearConstraint(sparse.vstack(rows), lows, highs),
        options={} if seconds is None else {"time_limit": seconds},
    )
    if found.x is None and found.status != 2:
        raise TimeoutError(NO_TIME)
    if found.x is None:
        return None
    order = np.empty(n, dtype=np.int64)
    order[np.argsort(found.x.reshape(-1, n).argmax(axis=0), kind="stable")] = items[
        np.argsort(kind.ravel(), kind="stable")
    ]
    return list(map(int, order))
