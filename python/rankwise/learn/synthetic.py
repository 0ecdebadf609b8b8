"""Generated data for label ranking."""

import numpy as np

from rankwise._options import real, seed_of, whole
from rankwise._types import Floats, Ints, RandomState
from rankwise.learn.targets import MAX_LABELS

MAX_CELLS = 1 << 28

# The cell of each of 4 x 6 equal boxes of the unit square: three splits deep, and a sixth of the area each.
_CELLS = np.array([[0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 2, 2], [3, 3, 3, 3, 5, 5], [4, 4, 4, 4, 5, 5]])
# The category of each box along each axis, in no order that a threshold could use.
_CATEGORIES = (np.array([0, 2, 3, 1]), np.array([0, 3, 5, 1, 2, 4]))


def make_piecewise_mallows(
    n_samples: int = 1000,
    n_labels: int = 5,
    *,
    phi: float = 0.2,
    n_categorical: int = 0,
    random_state: RandomState = None,
) -> tuple[Floats, Ints]:
    """Two uniform features, and rankings from a Mallows model whose centre is constant on each of six cells.

    The cells are fixed, and a tree of depth 3 can separate them. The centres are drawn at random.

    Parameters
    ----------
    n_samples, n_labels : int
    phi : float from 0 to 1
        The noise, as in `rankwise.models.Mallows`: 0 gives each cell's centre. A model written
        ``exp(-theta * distance)`` has ``phi = exp(-theta)``.
    n_categorical : {0, 1, 2}
        How many of the features, from the last, hold category numbers (six for the last, four for the first).
    random_state : int or Generator, optional

    Returns
    -------
    X : array of shape (n_samples, 2)
    y : array of shape (n_samples, n_labels)
        Ranks from 1.

    Examples
    --------
    >>> from rankwise.learn import make_piecewise_mallows
    >>> X, y = make_piecewise_mallows(200, 4, random_state=0)
    >>> X.shape, y.shape
    ((200, 2), (200, 4))
    """
    from rankwise.models import Mallows

    n_labels = whole(n_labels, "n_labels", least=2, most=MAX_LABELS)
    n_samples = whole(n_samples, "n_samples", least=1, most=MAX_CELLS // n_labels)
    n_categorical, phi = whole(n_categorical, "n_categorical", most=2), real(phi, "phi", most=1)
    random = np.random.default_rng(seed_of(random_state))
    X = random.random((n_samples, 2))
    boxes = (X * _CELLS.shape).astype(np.int64).T
    cells, y = _CELLS[boxes[0], boxes[1]], np.empty((n_samples, n_labels), dtype=np.int64)
    for cell, size in enumerate(np.bincount(cells).tolist()):
        model = Mallows(random.permutation(n_labels), phi, items=range(n_labels))
        if size:
            y[cells == cell] = model.sample(size, random_state=random).ranks
    for feature in range(2 - n_categorical, 2):
        X[:, feature] = _CATEGORIES[feature][boxes[feature]]
    return X, y
