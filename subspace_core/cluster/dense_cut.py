"""A quick normalised cut of a dense affinity, for the methods that try many affinities and keep the best."""

import warnings

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import lobpcg

from subspace_core.arrays import Array, unit_rows
from subspace_core.progress import report


def leading_walks(weights: Array, count: int, offset: float = 0.0) -> tuple[Array, Array]:
    """The top eigenpairs, falling, of the random walk on `weights`. `offset` damps weakly linked points."""
    size, count = len(weights), min(count, len(weights))
    scale = 1 / np.sqrt(weights.sum(axis=1) + 2 * offset + 1e-100)
    matrix = weights * scale[:, None] * scale
    matrix[np.diag_indices(size)] += offset * scale**2
    if size <= max(600, 10 * count):
        values, vectors = linalg.eigh(matrix, subset_by_index=(size - count, size - 1), driver="evx")
        if len(values) < count:  # LAPACK's bisection can lose eigenvalues that are equal
            values, vectors = np.linalg.eigh(matrix)
    else:  # a block method, since Lanczos can miss repeated eigenvalues
        start = matrix @ np.random.default_rng(0).normal(size=(size, count + 4))
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            values, vectors = lobpcg(matrix, np.linalg.qr(start)[0], tol=1e-4, maxiter=40)
    order = np.argsort(-values)[:count]
    return values[order], vectors[:, order] * scale[:, None]


def dense_cut(weights: Array, count: int, offset: float = 0.0) -> Array:
    """Turn the eigenvectors until each row is nearest to one axis (Yu and Shi 2003)."""
    report("Grouping the points")
    rows = unit_rows(unit_rows(leading_walks(weights, count, offset)[1].T).T)
    axes = rows[linalg.qr(rows.T, mode="r", pivoting=True)[1][:count]].T
    labels = np.full(len(rows), -1)
    for _ in range(21):
        labels, before = (rows @ axes).argmax(axis=1), labels
        if (labels == before).all():
            break
        left, _, right = np.linalg.svd(rows.T @ np.eye(count)[labels])
        axes = left @ right
    return labels
