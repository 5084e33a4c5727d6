"""How far points are from the ordinary rows around them."""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.solvers.neighbors import Neighbors, nearest_to


def others_near(reference: Array, X: Array, count: int) -> Neighbors:
    """The nearest rows of `reference`, without one exact copy: a fitted row is then scored as a new one would be."""
    count = max(min(count, len(reference) - 1), 1)
    found = nearest_to(reference, X, min(count + 1, len(reference)))
    places = np.minimum(np.arange(count) + (found.distances[:, :1] == 0), len(reference) - 1)
    return Neighbors(*(np.take_along_axis(part, places, axis=1) for part in (found.indices, found.distances)))


def ordinary_mean(reference: Array, point: Array) -> Array:
    """What the few nearest ordinary rows would lead one to expect."""
    return reference[others_near(reference, point[None], 5).indices[0]].mean(axis=0)
