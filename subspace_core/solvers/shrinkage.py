"""The proximal steps of the nuclear norm and of the sum of row lengths."""

import numpy as np

from subspace_core.arrays import Array


def shrink_singular_values(matrix: Array, bar: float) -> Array:
    """Lower each singular value by `bar`, not below 0. The smaller Gram matrix is several times quicker than an SVD."""
    if matrix.shape[1] > len(matrix):
        return shrink_singular_values(matrix.T, bar).T
    squares, axes = np.linalg.eigh(matrix.T @ matrix)
    kept = squares > bar**2
    return (matrix @ axes[:, kept] * (1 - bar / np.sqrt(squares[kept]))) @ axes[:, kept].T


def shrink_rows(matrix: Array, bar: float) -> Array:
    return matrix * (1 - bar / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), bar))
