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


def eigengap(spectrum: Array, n_clusters: int) -> float:
    """λ_{k+1} − λ_k of the normalised Laplacian: large when k clusters are much easier to cut than k + 1."""
    return float(spectrum[n_clusters] - spectrum[n_clusters - 1]) if n_clusters < len(spectrum) else 0.0
