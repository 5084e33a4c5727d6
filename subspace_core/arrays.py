"""The kinds of array that pass between modules, and the checks at their door."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from subspace_core.errors import InputError

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = Any  # a scipy.sparse.csr_array; SciPy ships no type hints
Matrix: TypeAlias = Any  # either of the two


def real_matrix(values: Any) -> Array:
    """Return `values` as a C-ordered float64 matrix with at least two rows and one column."""
    try:
        matrix = np.asarray(values)
        if matrix.dtype.kind in "cmM":
            raise TypeError
        matrix = np.asarray(matrix, dtype=np.float64, order="C")
    except (TypeError, ValueError):
        raise InputError("The data is not a table of real numbers; pass one row of numbers for each point.") from None
    if matrix.ndim != 2:
        raise InputError(f"The data has shape {matrix.shape}; reshape it to two axes, with one row for each point.")
    check_shape(*matrix.shape)
    return matrix


def check_shape(rows: int, columns: int) -> None:
    if rows < 2:
        found = "only one row" if rows else "no rows"
        raise InputError(f"The data has {found}; give at least two, with one row for each point.")
    if columns < 1:
        raise InputError("The data has no numeric column; add at least one column of numbers.")


def complete_matrix(values: Any) -> Array:
    matrix = real_matrix(values)
    if not np.isfinite(matrix).all():
        raise InputError("The data has missing or infinite cells; fill them first, or use `run`, which fills gaps.")
    return matrix


def check_distances(matrix: Array) -> Array:
    rounding = 1e-4 * np.abs(matrix).max(initial=0)
    square = matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1]
    if not (
        square
        and matrix.min() >= 0
        and matrix.diagonal().max() <= rounding
        and np.abs(matrix - matrix.T).max() <= rounding
    ):
        raise InputError(
            "Distances must be square, symmetric, complete, not negative and zero on the diagonal; mend them."
        )
    return matrix


def check_affinities(matrix: Array) -> Array:
    if matrix.shape[0] != matrix.shape[1] or not matrix.min() >= 0 or not np.allclose(matrix, matrix.T, 1e-4, 0):
        raise InputError("Affinities must be square, symmetric, complete and not negative; mend them.")
    return matrix


def either_way(graph: Sparse) -> Sparse:
    """Make a graph symmetric, with the larger weight of each link's two directions."""
    return graph.maximum(graph.T).tocsr()


def typical_length(X: Array) -> float:
    """The rows' rms length, or 1 if they are all zero."""
    return float(np.sqrt(np.vdot(X, X) / len(X))) or 1.0


def homogeneous(X: Array, height: float = 1.0) -> Array:
    """Add a constant column, which makes affine flats linear. The result has no unit or offset."""
    centred = X - X.mean(axis=0)
    return np.c_[centred / typical_length(centred), np.full(len(X), height)]


def row_blocks(rows: int, columns: int) -> list[slice]:
    """Runs of rows that fit the processor's cache, for work that would otherwise make several large arrays."""
    step = 2**16 // columns + 1
    return [slice(start, start + step) for start in range(0, rows, step)]


def sample_rows(count: int, most: int) -> Array:
    """At most `most` of `count` rows, at random but always the same, in order."""
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def with_means(X: Array) -> Array:
    """Fill each gap with the mean of its column."""
    gaps = np.isnan(X)
    return np.where(gaps, np.nansum(X, axis=0) / np.maximum((~gaps).sum(axis=0), 1), X)


def unit_rows(X: Array) -> Array:
    """Scale each row to length 1. Zero rows stay zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", X, X))[:, None]
    return X / np.where(lengths > 0, lengths, 1.0)
