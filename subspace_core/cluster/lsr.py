"""Least squares regression: self-expression with a ridge penalty, in closed form."""

import numpy as np

from subspace_core import limits
from subspace_core.arrays import Array, Sparse, typical_length
from subspace_core.cluster.assemble import self_expressive
from subspace_core.cluster.flats import subspace_gaps
from subspace_core.cluster.spectral_cut import Graph
from subspace_core.solvers.graphs import representation_affinity, sparse_graph
from subspace_core.solvers.principal import span_coordinates
from subspace_core.solvers.strongest import strongest_products
from subspace_core.stages import Stage

_KEPT_WHEN_LARGE = 50


def represent(X: Array, ridge: float, n_neighbors: int | None) -> Sparse:
    """Row i is the ridge regression of point i on the others: H_ij / (1 − H_ii) for the hat matrix H."""
    U, lengths = span_coordinates(X / typical_length(X))
    left = U * (lengths**2 / (lengths**2 + ridge))
    left /= np.maximum(1 - np.einsum("ij,ij->i", left, U), 1e-12)[:, None]
    if n_neighbors is None and len(X) <= limits.PAIRWISE_POINTS:
        return sparse_graph(left @ U.T)
    return strongest_products(left, U, min(n_neighbors or _KEPT_WHEN_LARGE, len(X) - 1))


def _affinity(representation: Sparse) -> Sparse:
    """The authors' |C| + |C|ᵀ. Where only the largest weights are kept, every point is given an equal say."""
    if np.diff(representation.indptr).max() > _KEPT_WHEN_LARGE:
        return (abs(representation) + abs(representation).T).tocsr()
    return representation_affinity(representation)


def graph(X: Stage[Array], ridge: float, n_neighbors: int) -> Graph:
    return Graph(X, X.then(represent, ridge, n_neighbors).then(_affinity), subspace_gaps)


fit = self_expressive(represent, "ridge", "n_neighbors", link=_affinity)
