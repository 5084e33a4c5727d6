"""Measures of a cut that need no labels."""

import numpy as np

from subspace_core.arrays import Array, Sparse


def inside_weight(affinity: Sparse, labels: Array) -> float:
    """The share of the graph's weight that stays inside clusters."""
    inside = np.repeat(labels, np.diff(affinity.indptr)) == labels[affinity.indices]
    return float(affinity.data[inside].sum() / affinity.data.sum())


def weight_between(graph: Sparse, groups: Array) -> Array:
    """The total weight from each group of points to each."""
    count = groups.max() + 1
    pairs = np.repeat(groups, np.diff(graph.indptr)) * count + groups[graph.indices]
    return np.bincount(pairs, graph.data, count * count).reshape(count, count)


def mean_weights(matrix: Sparse, order: Array, most: int) -> Array:
    """The mean weight between each two of at most `most` equal runs of rows, with the rows in `order`."""
    cell = np.argsort(order) * min(len(order), most) // len(order)
    sizes = np.bincount(cell)
    return weight_between(matrix, cell) / np.outer(sizes, sizes)


def eigengap(spectrum: Array, n_clusters: int) -> float:
    """λ_{k+1} − λ_k of the normalised Laplacian: large when k clusters are much easier to cut than k + 1."""
    return float(spectrum[n_clusters] - spectrum[n_clusters - 1]) if n_clusters < len(spectrum) else 0.0
