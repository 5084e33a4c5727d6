"""Whether the rows that lie far from one subspace are structure of their own: other flats, or like clusters."""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.outliers.subspace import Subspace, robust_subspace
from subspace_core.outliers.union import plain_union
from subspace_core.solvers.neighbors import nearest_neighbors
from subspace_core.solvers.sparse_eigen import pieces_by_size

FAR = 1.25  # on the robust subspace's score
_SUSPICIOUS = 0.08  # so many rows far from one subspace may lie on another
_SEARCHED = 800
_UNION_COVER = 0.6
_NEIGHBORS = 10


def _like_clusters(pieces: Array, gaps: Array) -> list[Array]:
    """Large, separate groups that are about equally dense are clusters, if there are three, or two of fair size."""
    large = [rows for piece in range(min(pieces.max() + 1, 12)) if (rows := pieces == piece).mean() >= _SUSPICIOUS]
    alike = [rows for rows in large if np.median(gaps[rows]) > np.median(gaps[large[0]]) / 2]
    return alike if len(alike) > 2 or (len(alike) == 2 and alike[1].mean() > 0.22) else []


def other_flats(robust: Subspace, X: Array, seed: int) -> tuple[Subspace, ...]:
    coded = np.median([len(np.unique(column)) for column in X[:200].T]) < 10  # categories make flats of their own
    X = X[:_SEARCHED]
    far = robust.score(X) > FAR
    if coded or far.mean() < _SUSPICIOUS or far.all():
        return ()
    near = nearest_neighbors(X, min(_NEIGHBORS, len(X) - 1))
    gaps = near.distances[:, :3].mean(axis=1)
    if clusters := _like_clusters(pieces_by_size(near.graph(np.ones(near.indices.shape))), gaps):
        return tuple(robust_subspace(X[rows], None, seed) for rows in clusters)
    # The search is slow, so first see whether some far rows lie as densely as the others, and about as widely.
    dense = far & (gaps < 1.6 * np.median(gaps[~far]))
    if dense.mean() < _SUSPICIOUS / 2 or X[dense].var(axis=0).sum() < 0.15 * X[~far].var(axis=0).sum():
        return ()
    return tuple(robust_subspace(X[rows], dim, seed) for rows, dim in plain_union(X, _UNION_COVER))
