"""Locally linear embedding (Roweis and Saul 2000)."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from subspace_core.arrays import Array
from subspace_core.embed.null_space import flattest_axes
from subspace_core.embed.pieces import Piece, fit_by_pieces
from subspace_core.result import Fit
from subspace_core.solvers.local_fits import barycentric_weights
from subspace_core.solvers.neighbors import Neighbors
from subspace_core.stages import Stage


def _closed_groups(neighbors: Neighbors) -> int:
    """Count the groups whose neighbours all lie among themselves. Each but one can be moved at no cost."""
    count, groups = connected_components(neighbors.graph(np.ones(neighbors.indices.shape)), connection="strong")
    return int(count - len(np.unique(groups[(groups[neighbors.indices] != groups[:, None]).any(axis=1)])))


def _mutual_weights(X: Array, neighbors: Neighbors, ridge: float) -> sparse.csr_array:
    """Let each point also use those that chose it, which opens every closed group."""
    graph = neighbors.graph(np.ones(neighbors.indices.shape))
    graph = (graph + graph.T).tocsr()
    sizes = np.diff(graph.indptr)
    for size in np.unique(sizes):
        rows = np.flatnonzero(sizes == size)
        cells = graph.indptr[rows, None] + np.arange(size)
        graph.data[cells] = barycentric_weights(X, X[rows], graph.indices[cells], ridge)
    return graph


def embed(X: Array, neighbors: Neighbors, count: int, ridge: float) -> Piece:
    notes: tuple[str, ...] = ()
    if (closed := _closed_groups(neighbors)) > 1:
        weights = _mutual_weights(X, neighbors, ridge)
        notes = (f"{closed} groups had neighbours only among themselves, so every link was made mutual.",)
    else:
        weights = neighbors.graph(barycentric_weights(X, X, neighbors.indices, ridge))
    axes, ties = flattest_axes(sparse.eye_array(len(X), format="csr") - weights, X, count)
    return Piece(axes, weights, notes + ties)


def fit(points: Stage[Array], n_neighbors: int, n_components: int, ridge: float) -> Fit:
    return fit_by_pieces(points, n_neighbors, embed, n_components, ridge)
