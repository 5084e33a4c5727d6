"""Sparse manifold clustering and embedding."""

import dataclasses

import numpy as np

from subspace_core.arrays import Array, Sparse, either_way
from subspace_core.cluster.anchors import with_anchors
from subspace_core.cluster.assemble import cluster_fit, distinct_points, with_graph
from subspace_core.cluster.bottlenecks import has_bottlenecks
from subspace_core.cluster.flats import Flats
from subspace_core.cluster.spectral_cut import Graph, estimate_cluster_count, partition, spectrum_for
from subspace_core.embed.laplacian_eigenmaps import eigenmap
from subspace_core.embed.pieces import side_by_side
from subspace_core.result import Fit
from subspace_core.solvers.affine_lasso import affine_coefficients
from subspace_core.solvers.graphs import gaps_between
from subspace_core.solvers.neighbors import Neighbors, nearest_neighbors
from subspace_core.solvers.sparse_eigen import pieces_by_size
from subspace_core.stages import Stage

_KEPT_WEIGHT = 0.95
_STANDS_OUT = 0.1  # of the largest median weight


def neighbor_weights(coefficients: Array, candidates: Neighbors) -> Array:
    """The magnitudes of the weights that rebuild each point, summing to 1."""
    sizes = np.abs(coefficients) * (candidates.distances[:, :1] / candidates.distances)
    return sizes / sizes.sum(axis=1, keepdims=True)


def chosen_neighbors(weights: Array, candidates: Neighbors) -> Sparse:
    """Keep each row's largest weights until they make up 95%."""
    falling = -np.sort(-weights, axis=1)
    least = np.take_along_axis(falling, (falling.cumsum(axis=1) < _KEPT_WEIGHT).sum(axis=1, keepdims=True), axis=1)
    chosen = candidates.graph(weights * (weights >= least))
    chosen.eliminate_zeros()
    return chosen


def describe_manifolds(affinity: Sparse, weights: Array, labels: Array, count: int) -> Flats:
    """Embed each cluster by its own block of the graph. A point on a d-dimensional manifold uses about d + 1 others."""
    coordinates, profiles = np.zeros((len(labels), count)), []
    for label in range(labels.max() + 1):
        rows = np.flatnonzero(labels == label)
        block = affinity[rows][:, rows]
        pieces, own = pieces_by_size(block), np.zeros((len(rows), count))
        for piece in np.flatnonzero(np.bincount(pieces) > 1):
            part = np.flatnonzero(pieces == piece)
            own[part] = eigenmap(block[part][:, part], count).coordinates * len(part) / np.sqrt(len(rows))
        coordinates[rows] = side_by_side(own, pieces)
        profile = np.median(-np.sort(-weights[rows], axis=1), axis=0)
        profiles.append(profile / profile[0])
    return Flats(coordinates, np.maximum((np.array(profiles) > _STANDS_OUT).sum(axis=1) - 1, 1), np.array(profiles))


def _choices(X: Stage[Array], sparsity: float, n_candidates: int) -> tuple[Stage[Array], Stage[Sparse]]:
    candidates = X.then(nearest_neighbors, min(n_candidates, len(X.value) - 1))
    weights = X.then(affine_coefficients, candidates, sparsity).then(neighbor_weights, candidates)
    return weights, weights.then(chosen_neighbors, candidates)


def graph(X: Stage[Array], sparsity: float, n_candidates: int = 49) -> Graph:
    return Graph(X, _choices(X, sparsity, n_candidates)[1].then(either_way), gaps_between)


def _fit(
    points: Stage[Array],
    n_clusters: int | None,
    sparsity: float,
    n_candidates: int,
    n_components: int,
    cut: str,
    random_state: int,
) -> Fit:
    distinct, X = distinct_points(points, n_clusters)
    weights, chosen = _choices(X, sparsity, n_candidates)
    affinity = chosen.then(either_way)
    spectrum = spectrum_for(affinity, n_clusters)
    # Unless told, take the most clusters, up to the eigengap's, that are separate manifolds. That may be just one.
    most = n_clusters or estimate_cluster_count(spectrum.value)
    for count in (most, *range(min(most - 1, 8), 0, -1)):
        clusters = partition(Graph(X, affinity, gaps_between), count, cut, random_state)
        if n_clusters or has_bottlenecks(spectrum.value, affinity.value, clusters.value.labels):
            break
    labels = clusters.part("labels")
    found = cluster_fit(distinct, labels.value, affinity.then(describe_manifolds, weights, labels, n_components).value)
    found = with_graph(found, distinct, affinity.value, spectrum.value, clusters.value.notes)
    return dataclasses.replace(
        found, details=found.details | {"graph": found.affinity, "representation": distinct.links(chosen.value)}
    )


fit = with_anchors(_fit, linear=False)
