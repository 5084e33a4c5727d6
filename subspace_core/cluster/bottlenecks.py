"""The thin places of a graph."""

import numpy as np

from subspace_core.arrays import Array, Sparse
from subspace_core.measures.graph import weight_between
from subspace_core.solvers.sparse_eigen import Spectrum


def has_bottlenecks(spectrum: Spectrum, affinity: Sparse, labels: Array) -> bool:
    """Whether the clusters meet at real bottlenecks, rather than being slices of one smooth manifold.

    Along a manifold an eigenvalue is at most about four times the one before, and a slice leaks weight at about the
    square root of its eigenvalue.
    """
    count, links = labels.max() + 1, weight_between(affinity, labels)
    if count >= len(spectrum.values) or count <= spectrum.piece_count:
        return count <= spectrum.piece_count
    leak = (1 - links.diagonal() / links.sum(axis=1)).max()
    last, following = spectrum.values[count - 1 : count + 1]
    return bool(following > 6 * last or leak < 0.12 * np.sqrt(last))


def move_to_bottlenecks(affinity: Sparse, coordinates: Array, labels: Array) -> Array:
    """Slide each cluster's main border to the thinnest place between the two centres, if that halves the cut.

    On long, thin clusters the eigenvectors are smooth even across a bottleneck, and k-means can miss it.
    """
    links, labels = weight_between(affinity, labels), labels.copy()
    np.fill_diagonal(links, 0)
    for a, b in sorted({tuple(sorted((a, b))) for a, b in enumerate(links.argmax(axis=1)) if links[a, b]}):
        rows = np.flatnonzero((labels == a) | (labels == b))
        across = coordinates[labels == b].mean(axis=0) - coordinates[labels == a].mean(axis=0)
        rows = rows[np.argsort(coordinates[rows] @ across, kind="stable")]
        block, in_a = affinity[rows][:, rows].tocoo(), labels[rows] == a
        volumes = np.bincount(block.row, block.data, len(rows))
        crossing = np.bincount(block.row, block.data * np.sign(block.col - block.row), len(rows)).cumsum()[:-1]
        left, whole, now = volumes.cumsum()[:-1], volumes.sum(), volumes[in_a].sum()
        costs = np.where(np.minimum(left, whole - left) > 0.5 * min(now, whole - now), crossing, np.inf) / (
            left * (whole - left) + 1e-300
        )
        present = block.data[in_a[block.row] & ~in_a[block.col]].sum() / (now * (whole - now) + 1e-300)
        if costs.min() < present / 2:
            labels[rows] = np.where(np.arange(len(rows)) <= costs.argmin(), a, b)
    return labels
