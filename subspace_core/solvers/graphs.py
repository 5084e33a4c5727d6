"""Symmetric, non-negative graphs over the points."""

import numpy as np
from scipy import sparse
from scipy.spatial.distance import squareform

from subspace_core.arrays import Array, Sparse
from subspace_core.solvers.neighbors import Neighbors, nearest_to

_SCALE_NEIGHBOR = 7  # Zelnik-Manor and Perona's choice
_FAINT = 1e-8


def representation_affinity(representation: Sparse) -> Sparse:
    """Return |C| + |C|ᵀ, after dividing each row by its largest magnitude."""
    sizes = abs(representation)
    largest = sizes.max(axis=1).toarray()
    sizes = sparse.diags_array(1 / np.where(largest > 0, largest, 1.0)) @ sizes
    return (sizes + sizes.T).tocsr()


def self_tuning_affinity(neighbors: Neighbors) -> Sparse:
    """Weigh each link by exp(−d² / σ_i σ_j), where σ is the distance to a point's seventh neighbour."""
    distances = neighbors.distances
    scale = distances[:, min(_SCALE_NEIGHBOR, distances.shape[1]) - 1] + 1e-12 * distances.max()
    weights = np.exp(-(distances / scale[:, None]) * (distances / scale[neighbors.indices]))
    # Links too faint to show in an eigenvalue are better seen as breaks, but no point is cut off altogether.
    weights[weights < _FAINT] = 0.0
    weights[:, 0] = np.maximum(weights[:, 0], _FAINT)
    graph = neighbors.graph(weights)
    return graph.maximum(graph.T).tocsr()


def gaps_between(X: Array, groups: Array) -> Array:
    """Return the distance between the closest points of each two groups."""
    count = groups.max() + 1
    gaps = np.full((count, count), np.inf)
    for group in range(count - 1):
        later = groups > group
        np.minimum.at(gaps[group], groups[later], nearest_to(X[groups == group], X[later], 1).distances[:, 0])
    return squareform(squareform(gaps, checks=False))
