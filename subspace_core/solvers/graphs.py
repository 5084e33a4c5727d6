"""Symmetric, non-negative graphs over the points."""

from itertools import product

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import DisjointSet

from subspace_core.arrays import Array, Sparse, either_way
from subspace_core.progress import report
from subspace_core.solvers.neighbors import Neighbors, nearest_to

_SCALE_NEIGHBOR = 7  # Zelnik-Manor and Perona's choice
_FAINT = 1e-8


def _heaviest(sizes: Sparse, kept_weight: float) -> Sparse:
    """Keep each row's largest entries, up to the one that brings their sum to `kept_weight` of the row's."""
    rows = np.repeat(np.arange(sizes.shape[0]), np.diff(sizes.indptr))
    order = np.lexsort((-sizes.data, rows))
    shares = sizes.data[order] / sizes.sum(axis=1)[rows]
    before = shares.cumsum() - shares
    kept = order[before - before[sizes.indptr[rows]] < kept_weight]
    return sparse.csr_array((sizes.data[kept], (rows[kept], sizes.indices[kept])), sizes.shape)


def sparse_graph(weights: Array) -> Sparse:
    """A dense matrix without its diagonal and its negligible entries, which would hide that a graph is in pieces."""
    report("Linking the points")
    sizes = np.abs(weights)
    np.fill_diagonal(sizes, 0)
    kept = sizes > _FAINT * sizes.max()
    columns = np.broadcast_to(np.arange(len(kept), dtype=np.int32), kept.shape)[kept]
    return sparse.csr_array((weights[kept], columns, np.r_[0, kept.sum(axis=1).cumsum()].astype(np.int32)), kept.shape)


def representation_affinity(representation: Sparse, kept_weight: float = 1.0) -> Sparse:
    """Return |C| + |C|ᵀ, after dividing each row by its largest magnitude."""
    sizes = abs(representation) if kept_weight == 1 else _heaviest(abs(representation), kept_weight)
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
    return either_way(graph)


def length_graph(neighbors: Neighbors) -> Sparse:
    """Link two points, by their distance, if either is among the other's neighbours."""
    graph = neighbors.graph(np.maximum(neighbors.distances, 1e-300))  # a zero would count as no link
    return either_way(graph)


def bridges(X: Array, groups: Array) -> tuple[Array, Array]:
    """Return the pairs of points, and their distances, that join all groups at the least total length (Borůvka)."""
    pairs, lengths = [], []
    joined = DisjointSet(range(groups.max() + 1))
    while joined.n_subsets > 1:
        merged = np.unique([joined[group] for group in range(len(joined))], return_inverse=True)[1][groups]
        nearest, gap = np.zeros(len(X), int), np.full(len(X), np.inf)
        # Two groups differ in some bit of their numbers, so a few searches find each point's nearest outsider.
        for bit, value in product(range(int(merged.max()).bit_length()), (0, 1)):
            asking, others = (np.flatnonzero((merged >> bit) & 1 == side) for side in (value, 1 - value))
            found = nearest_to(X[others], X[asking], 1)
            better = found.distances[:, 0] < gap[asking]
            nearest[asking[better]], gap[asking[better]] = others[found.indices[better, 0]], found.distances[better, 0]
        order = np.argsort(gap, kind="stable")
        for point in order[np.sort(np.unique(merged[order], return_index=True)[1])]:
            if joined.merge(groups[point], groups[nearest[point]]):
                pairs.append((point, nearest[point]))
                lengths.append(gap[point])
    return np.array(pairs), np.array(lengths)


def gaps_between(X: Array, groups: Array) -> Array:
    """Return the distances between groups, as far as single linkage needs them."""
    pairs, lengths = bridges(X, groups)
    gaps = np.full((groups.max() + 1,) * 2, 2 * lengths.max())
    gaps[tuple(groups[pairs].T)] = lengths
    return np.minimum(gaps, gaps.T)
