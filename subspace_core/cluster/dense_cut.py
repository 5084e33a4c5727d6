"""A quick normalised cut of a dense affinity, for the methods that try many affinities and keep the best."""

import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import lobpcg

from subspace_core.arrays import Array, row_blocks, unit_rows
from subspace_core.progress import report
from subspace_core.solvers.threads import map_blocks

T = TypeVar("T")


def leading_walks(weights: Array, count: int, offset: float = 0.0) -> tuple[Array, Array]:
    """The top eigenpairs, falling, of the random walk on `weights`. `offset` damps weakly linked points."""
    size, count = len(weights), min(count, len(weights))
    scale = 1 / np.sqrt(weights.sum(axis=1) + 2 * offset + 1e-100)
    is_small = size <= max(600, 10 * count)
    # A large matrix is read many times, and to the accuracy asked for, single precision does as well.
    matrix = np.empty(weights.shape, float if is_small else np.float32)
    for rows in row_blocks(size, size):
        block = weights[rows] * scale[rows, None] * scale
        matrix[rows] = block if is_small else np.where(block > 1e-20, block, 0)  # subnormal numbers are slow
    matrix[np.diag_indices(size)] += offset * scale**2
    if is_small:
        values, vectors = linalg.eigh(matrix, subset_by_index=(size - count, size - 1), driver="evx")
        if len(values) < count:  # LAPACK's bisection can lose eigenvalues that are equal
            values, vectors = np.linalg.eigh(matrix)
    else:  # a block method, since Lanczos can miss repeated eigenvalues

        def multiply(vectors: Array) -> Array:
            report("Grouping the points")
            return (vectors.T.astype(np.float32) @ matrix).T.astype(float)

        start = multiply(np.random.default_rng(0).normal(size=(size, count + 4)))
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            values, vectors = lobpcg(multiply, np.linalg.qr(start)[0], tol=1e-4, maxiter=40)
    order = np.argsort(-values)[:count]
    return values[order], vectors[:, order] * scale[:, None]


def best_attempt(attempt: Callable[[Any], tuple[float, T]], settings: Sequence[Any]) -> tuple[float, T]:
    """The attempt of least cost, the first of equal ones. They run side by side, and only the best is kept."""
    best: list[tuple[float, int, T]] = []
    lock = threading.Lock()

    def make(place: int, _: int) -> None:
        cost, outcome = attempt(settings[place])
        with lock:
            best[:] = [min([*best, (cost, place, outcome)], key=lambda each: each[:2])]

    map_blocks(make, len(settings), 1, "Trying several graphs")
    return best[0][0], best[0][2]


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
