"""A mixture of probabilistic PCA models, by expectation-maximisation."""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.cluster import k_subspaces
from subspace_core.cluster.assemble import Grouping
from subspace_core.cluster.flat_fit import flat_method
from subspace_core.cluster.pilot import Shape, pilot_clusters
from subspace_core.result import Fit
from subspace_core.solvers.flat_mixture import likeliest_components
from subspace_core.stages import Stage

_FLOOR = 1e-9  # of a variance, for points of about unit length
_MOST_STEPS = 100


def _group(X: Array, shape: Shape, dim: int | None, start: str, n_starts: int, random_state: int) -> Grouping:
    if start == "ssc":
        rows, labels = pilot_clusters(X, shape.count, shape.affine)
    else:
        rows, labels = np.arange(len(X)), k_subspaces.group(X, shape, n_starts, random_state).labels
    shares = np.zeros((len(X), shape.count))
    shares[rows, labels] = 1
    return Grouping(likeliest_components(shape.project(X), shares, dim, shape.affine, _FLOOR, _MOST_STEPS))


_fit = flat_method(_group)


def fit(points: Stage[Array], subspace_dim: int | None, **others: object) -> Fit:
    return _fit(points, subspace_dim=subspace_dim, dim=subspace_dim, **others)
