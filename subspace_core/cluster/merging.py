"""From many small parts of a graph to a few clusters.

k-means on k eigenvectors often halves a wide cluster while it joins two close ones. Small parts are rarely mixed, and
the weight between them says which belong together.
"""

import numpy as np

from subspace_core.arrays import Array, Sparse
from subspace_core.measures.graph import weight_between
from subspace_core.solvers.kernels import kernel
from subspace_core.solvers.products import read_only


@kernel
def _move_points(
    starts: Array, ends: Array, weights: Array, labels: Array, inside: Array, volumes: Array, ties: Array
) -> int:
    moved = 0
    for point in range(len(labels)):
        ties[:] = 0.0
        own, degree = labels[point], 0.0
        for link in range(starts[point], starts[point + 1]):
            ties[labels[ends[link]]] += weights[link]
            degree += weights[link]
        if ties[own] == degree or volumes[own] < 1.5 * degree:
            continue
        best, most = own, 1e-12 + inside[own] / volumes[own] - (inside[own] - 2 * ties[own]) / (volumes[own] - degree)
        for other in range(len(ties)):
            if other != own and ties[other] > 0.0:
                gain = (inside[other] + 2 * ties[other]) / (volumes[other] + degree) - inside[other] / volumes[other]
                if gain > most:
                    best, most = other, gain
        if best != own:
            inside[own], volumes[own] = inside[own] - 2 * ties[own], volumes[own] - degree
            inside[best], volumes[best] = inside[best] + 2 * ties[best], volumes[best] + degree
            labels[point] = best
            moved += 1
    return moved


def _polished(affinity: Sparse, labels: Array) -> Array:
    """Move single points for as long as that lowers the normalised cut."""
    labels, links = labels.astype(np.int64), weight_between(affinity, labels)
    graph = affinity.indptr.astype(np.int64), affinity.indices.astype(np.int64), read_only(affinity.data)
    inside, volumes = links.diagonal().copy(), links.sum(axis=1)
    for _ in range(30):
        if not _move_points(*graph, labels, inside, volumes, np.empty(len(links))):
            break
    return labels


def merge_parts(affinity: Sparse, parts: Array, count: int, least: float = 0.0) -> Array:
    """Join the two parts with most weight between them for their volumes, until `count` are left.

    It stops sooner if that weight is at most `least` times what chance would give; 1 maximises the modularity.
    """
    parts = _polished(affinity, parts)
    links = weight_between(affinity, parts)
    volumes, owner = links.sum(axis=1) + 1e-100, np.arange(len(links))
    total = volumes.sum()
    for _ in range(len(links) - count):
        np.fill_diagonal(links, 0)
        a, b = np.unravel_index((links / np.outer(volumes, volumes)).argmax(), links.shape)
        if links[a, b] * total <= least * volumes[a] * volumes[b]:
            break
        links[a] += links[b]
        links[:, a] += links[:, b]
        links[b] = links[:, b] = 0
        volumes[a] += volumes[b]
        owner[owner == b] = a
    return _polished(affinity, np.unique(owner[parts], return_inverse=True)[1])
