"""The bottom of a sparse positive semidefinite matrix's spectrum."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee
from scipy.sparse.linalg import LinearOperator, eigsh, splu

from subspace_core.arrays import Array, Sparse
from subspace_core.errors import InputError
from subspace_core.progress import report
from subspace_core.solvers.principal import leading_signs
from subspace_core.solvers.threads import serial_blas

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


def factorize(matrix: Sparse, shift: float, stiff: bool) -> Callable[[Array], Array] | None:
    """Return a solver for `matrix` + shift·I if the graph is long and narrow, which makes that cheap.

    Other graphs fill in, but are mostly well conditioned: then return None, unless the matrix is `stiff`.
    """
    size = matrix.shape[0]
    shifted = (matrix + shift * sparse.eye_array(size)).tocsr()
    place = np.argsort(reverse_cuthill_mckee(shifted, symmetric_mode=True))
    reach = (place - np.minimum.reduceat(place[shifted.indices], shifted.indptr[:-1])).mean()
    thin = reach < min((12 if stiff else 4) * np.sqrt(size), size / 8) or size <= 300
    if not thin and not stiff:
        return None
    if not thin and size <= _LARGEST_DENSE:
        factor = linalg.cholesky(shifted.toarray().T, lower=True, overwrite_a=True, check_finite=False)
        return lambda b: linalg.blas.dtrsv(factor, linalg.blas.dtrsv(factor, b, lower=1), lower=1, trans=1)
    if not thin and size * reach > 2e8:
        raise InputError(
            f"These points fill too many dimensions for this method to take more than {_LARGEST_DENSE:,} of them; "
            "keep fewer rows, or use laplacian-eigenmaps or isomap."
        )
    return splu(shifted.T, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}).solve


def _reporting(size: int, apply: Callable[[Array], Array]) -> LinearOperator:
    def multiply(vector: Array) -> Array:
        report(_STAGE)
        return apply(vector)

    return LinearOperator((size, size), multiply, dtype=np.float64)


def bottom_eigenpairs(matrix: Sparse, count: int, stiff: bool = False) -> tuple[Array, Array]:
    """Return the `count` smallest eigenpairs, rising. If `stiff`, they are too tiny for plain Lanczos."""
    size = matrix.shape[0]
    count = min(count, size)
    ceiling = abs(matrix).sum(axis=1).max()
    shift = (1e-13 if stiff else 1e-10) * ceiling  # the matrix itself is singular
    report(_STAGE)
    small = size <= max(300, 4 * count)
    solve = None if small else factorize(matrix, shift, stiff)
    with serial_blas():
        if small:
            values, vectors = linalg.eigh(matrix.toarray(), subset_by_index=(0, count - 1), check_finite=False)
        elif solve:
            inverses, vectors = eigsh(_reporting(size, solve), count, which="LA", tol=1e-9, rng=0)
            values = 1 / inverses - shift
        else:
            flipped = (ceiling * sparse.eye_array(size) - matrix).tocsr()
            room = min(size, max(2 * count + 1, 30))
            tops, vectors = eigsh(_reporting(size, flipped.dot), count, which="LA", ncv=room, tol=1e-9, rng=0)
            values = ceiling - tops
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
    scale = sparse.diags_array(1 / np.sqrt(np.where(degrees > 0, degrees, 1.0)))
    laplacian = (sparse.eye_array(len(degrees)) - scale @ affinity @ scale).tocsr()
    pairs = []
    for piece in range(min(piece_count, count)):
        rows = np.flatnonzero(pieces == piece)
        pairs.append((0.0, rows, np.sqrt(degrees[rows] / degrees[rows].sum())))
        if count > piece_count:
            values, vectors = bottom_eigenpairs(laplacian[rows][:, rows], count - piece_count + 1)
            pairs += [(max(values[a], 1e-16), rows, vectors[:, a]) for a in range(1, len(values))]
    pairs = sorted(pairs, key=lambda pair: pair[0])[:count]
    vectors = np.zeros((len(degrees), len(pairs)))
    for column, (_, rows, vector) in enumerate(pairs):
        vectors[rows, column] = vector
    return Spectrum(np.array([pair[0] for pair in pairs]), vectors, pieces)
