"""How well one axis tells two classes apart."""

import numpy as np

from subspace_core.arrays import Array


def threshold_error(values: Array, classes: Array) -> float:
    """The share on the wrong side of the best single cut between class 0 and the rest."""
    first = classes[np.argsort(values)] == 0
    wrong = first.sum() + np.r_[0, np.cumsum(np.where(first, -1, 1))]
    return float(np.minimum(wrong, len(first) - wrong).min() / len(first))
