"""The bottom of a sparse positive semidefinite matrix's spectrum."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee
from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigsh, splu

from subspace_core.arrays import Array, Matrix, Sparse
from subspace_core.errors import InputError
from subspace_core.progress import report, reporting
from subspace_core.solvers.principal import leading_signs
from subspace_core.solvers.threads import serial_blas

Solver = Callable[[Array], Array]
_LARGEST_DENSE = 15_000
_STAGE = "Finding eigenvectors"


@dataclass(frozen=True)
class Spectrum:
    """The normalised Laplacian's smallest eigenvalues, rising, with their vectors. Unlinked points have zero rows."""

    values: Array
    vectors: Array
    pieces: Array  # each point's connected piece, numbered from the largest; −1 for a point with no link

    @property
    def piece_count(self) -> int:
        return int(self.pieces.max()) + 1


def _reach(matrix: Sparse) -> float:
    """The matrix's mean bandwidth in a good order, which bounds the fill of its factors."""
    place = np.argsort(reverse_cuthill_mckee(matrix, symmetric_mode=True))
    return float((place - np.minimum.reduceat(place[matrix.indices], matrix.indptr[:-1])).mean())


def _sparse_solver(matrix: Sparse) -> Solver:
    return splu(matrix.T, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}).solve


def factorize(matrix: Sparse, shift: float, stiff: bool) -> Solver | None:
    """Return a solver for `matrix` + shift·I if the graph is long and narrow, which makes that cheap.

    Other graphs fill in, but are mostly well conditioned. For a `stiff` matrix more fill is worth while.
    """
    size = matrix.shape[0]
    shifted = (matrix + shift * sparse.eye_array(size)).tocsr()
    thin = size <= 300 or _reach(shifted) < min((12 if stiff else 4) * np.sqrt(size), size / 8)
    return _sparse_solver(shifted) if thin else None


def _factorize_despite_fill(matrix: Sparse, shift: float) -> Solver:
    size = matrix.shape[0]
    shifted = (matrix + shift * sparse.eye_array(size)).tocsr()
    if size <= _LARGEST_DENSE:
        factor = linalg.cholesky(shifted.toarray().T, lower=True, overwrite_a=True, check_finite=False)
        return lambda b: linalg.blas.dtrsv(factor, linalg.blas.dtrsv(factor, b, lower=1), lower=1, trans=1)
    if size * _reach(shifted) > 2e8:
        raise InputError(
            f"These points fill too many dimensions for this method to take more than {_LARGEST_DENSE:,} of them; "
            "keep fewer rows, or use laplacian-eigenmaps or isomap."
        )
    return _sparse_solver(shifted)


@serial_blas()
def _lanczos(size: int, apply: Solver, count: int, **options: Any) -> tuple[Array, Array]:
    operator = LinearOperator((size, size), reporting(_STAGE, apply), dtype=np.float64)
    return eigsh(operator, count, which="LA", rng=0, **options)


def _flipped_product(matrix: Matrix, ceiling: float, vector: Array) -> Array:
    if isinstance(matrix, np.ndarray):  # the symmetric product reads only half of it
        return linalg.blas.dsymv(-1.0, matrix.T, vector, ceiling, vector)
    return ceiling * vector - matrix @ vector


def _bottom(matrix: Sparse, count: int, stiff: bool, tolerance: float) -> tuple[Array, Array]:
    size = matrix.shape[0]
    if size <= max(300, 4 * count) or (size <= 1000 and matrix.nnz > size * size / 8):
        with serial_blas():
            return linalg.eigh(matrix.toarray(), subset_by_index=(0, count - 1), check_finite=False)
    ceiling = abs(matrix).sum(axis=1).max()
    shift = (1e-13 if stiff else 1e-10) * ceiling  # the matrix itself is singular
    is_full = matrix.nnz > size * size / 2
    if is_full or not (solve := factorize(matrix, shift, stiff)):
        flipped = partial(_flipped_product, matrix.toarray() if is_full else matrix, ceiling)
        try:
            restarts = min(size // 100, 150) if stiff else None
            tops, vectors = _lanczos(
                size, flipped, count, tol=tolerance, ncv=min(size, max(2 * count + 1, 30)), maxiter=restarts
            )
            return ceiling - tops, vectors
        except ArpackNoConvergence:
            solve = _factorize_despite_fill(matrix, shift)
    inverses, vectors = _lanczos(size, solve, count, tol=tolerance)
    return 1 / inverses - shift, vectors


def bottom_eigenpairs(matrix: Sparse, count: int, stiff: bool = False, tolerance: float = 1e-9) -> tuple[Array, Array]:
    """Return the `count` smallest eigenpairs, rising. If `stiff`, they may be too tiny for plain Lanczos."""
    report(_STAGE)
    values, vectors = _bottom(matrix, min(count, matrix.shape[0]), stiff, tolerance)
    order = np.argsort(values)
    return np.maximum(values[order], 0.0), vectors[:, order] * leading_signs(vectors[:, order])


def pieces_by_size(graph: Sparse) -> Array:
    """Number each point's connected piece, the largest first."""
    pieces = connected_components(graph, directed=False)[1]
    return np.argsort(np.argsort(-np.bincount(pieces), kind="stable"))[pieces]


def laplacian_spectrum(affinity: Sparse, count: int) -> Spectrum:
    """Solve each connected piece on its own, since Lanczos can miss the repeated zero eigenvalues."""
    degrees = affinity.sum(axis=1)
    pieces = np.where(degrees > 0, pieces_by_size(affinity), -1)
    piece_count = pieces.max() + 1
    scale = 1 / np.sqrt(np.where(degrees > 0, degrees, 1.0))
    scaled = np.repeat(scale, np.diff(affinity.indptr)) * affinity.data * scale[affinity.indices]
    walk = sparse.csr_array((scaled, affinity.indices, affinity.indptr), affinity.shape)
    laplacian = sparse.eye_array(len(degrees), format="csr") - walk
    pairs = []
    for piece in range(min(piece_count, count)):
        rows = np.flatnonzero(pieces == piece)
        pairs.append((0.0, rows, np.sqrt(degrees[rows] / degrees[rows].sum())))
        if count > piece_count:
            own = laplacian if len(rows) == len(degrees) else laplacian[rows][:, rows]
            values, vectors = bottom_eigenpairs(own, count - piece_count + 1, tolerance=1e-6)
            pairs += [(max(values[a], 1e-16), rows, vectors[:, a]) for a in range(1, len(values))]
    pairs = sorted(pairs, key=lambda pair: pair[0])[:count]
    vectors = np.zeros((len(degrees), len(pairs)))
    for column, (_, rows, vector) in enumerate(pairs):
        vectors[rows, column] = vector
    return Spectrum(np.array([pair[0] for pair in pairs]), vectors, pieces)
