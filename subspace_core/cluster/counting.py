"""How many linear subspaces the points lie on, and of what dimensions.

An eigengap sees the halves of a line as two clusters, and two close subspaces as one. A likelihood does not: cut the
points into many small parts, then merge parts for as long as one subspace describes two as well as they do apart.
"""

from itertools import combinations

import numpy as np

from subspace_core.arrays import Array, typical_length, unit_rows
from subspace_core.cluster import lsr
from subspace_core.cluster.spectral_cut import partition
from subspace_core.solvers.flat_mixture import likeliest_components, likeliest_dimension
from subspace_core.solvers.principal import narrowed
from subspace_core.solvers.threads import serial_blas
from subspace_core.stages import Stage

_SAMPLE = 2500
_WIDEST = 60
_MOST_PARTS = 30
_PART_SIZE = 20
_FLOOR = 1e-5  # of a variance; without noise, one stray point would otherwise outweigh all the rest
_SHAPE_ALLOWANCE = 0.3  # nats a point that parts may gain by following the shape of the cloud inside a subspace


def _variances(scatter: Array, size: int) -> Array:
    return np.maximum(np.linalg.eigvalsh(scatter / size)[::-1], _FLOOR)


def _merged(X: Array, labels: Array) -> Array:
    parts = {
        int(label): (X[labels == label].T @ X[labels == label], int(size))
        for label, size in zip(*np.unique(labels, return_counts=True), strict=True)
    }
    labels = labels.copy()

    def cost(*chosen: int) -> float:
        scatter, size = np.sum([parts[part][0] for part in chosen], axis=0), sum(parts[part][1] for part in chosen)
        return likeliest_dimension(_variances(scatter, size), size)[1] / 2 - size * np.log(size)

    own = {part: cost(part) for part in parts}

    def change(a: int, b: int) -> float:
        return (cost(a, b) - own[a] - own[b]) / min(parts[a][1], parts[b][1])

    changes = {pair: change(*pair) for pair in combinations(parts, 2)}
    while changes and min(changes.values()) < 2 * _SHAPE_ALLOWANCE:
        a, b = min(changes, key=changes.__getitem__)
        parts[a], labels[labels == b] = (parts[a][0] + parts[b][0], parts[a][1] + parts[b][1]), a
        own[a] = cost(a)
        changes = {pair: change(*pair) if a in pair else value for pair, value in changes.items() if b not in pair}
    return labels


def _dimension(points: Array) -> int:
    """0 unless the points are thin across a subspace, and spread along it rather than one clump off the origin."""
    variances = _variances(points.T @ points, len(points))
    dim = likeliest_dimension(variances, len(points))[0]
    noise, across = variances[dim:].mean(), len(variances) - dim
    # A slice of any cloud is thin across one direction, but hardly across many.
    thin = dim > 0 and (variances[:dim] / variances[1 : dim + 1]).max() > 5 + 1000 / across**4
    thin = thin and np.median(variances[:dim]) > 15 * noise and variances[dim - 1] > 4 * variances[dim]
    return dim * bool(thin and (dim > 1 or np.linalg.norm(points, axis=1).var() > 3 * noise))


@serial_blas()
def find_subspaces(X: Array, least_cover: float) -> list[tuple[Array, int]]:
    """Return each subspace's sampled rows and dimension; none unless several hold `least_cover` of the points."""
    if X.shape[1] < 3 or len(X) < 2 * _PART_SIZE:
        return []
    rows = np.random.default_rng(0).permutation(len(X))[:_SAMPLE]
    X = X[rows]
    graph = lsr.graph(Stage(unit_rows(X)), 1.0, 10)
    if graph.linked < len(X) / 2:
        return []
    labels = partition(graph, min(max(len(X) // _PART_SIZE, 4), _MOST_PARTS), "direct", 0).value.labels
    X = narrowed(X, _WIDEST)
    X = X / typical_length(X)
    for _ in range(4):
        before = np.unique(labels)
        labels = _merged(X, likeliest_components(X, (labels[:, None] == before) * 1.0, None, False, _FLOOR, 4))
        if len(np.unique(labels)) == len(before):
            break
    groups = [labels == label for label in np.unique(labels)]
    found = [(rows[own], dim) for own in groups if own.sum() >= _PART_SIZE / 2 and (dim := _dimension(X[own]))]
    return found if len(found) > 1 and sum(len(own) for own, _ in found) > least_cover * len(X) else []


def subspace_dimensions(X: Array) -> tuple[int, ...]:
    """Return each subspace's dimension, rising; none unless several subspaces hold nearly all the points."""
    return tuple(sorted(dim for _, dim in find_subspaces(X, 0.8)))
