"""The bottom of a sparse positive semidefinite matrix's spectrum."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee
from scipy.sparse.linalg import LinearOperator, eigsh, splu

from subspace_core.arrays import Array, Sparse
from subspace_core.progress import report
from subspace_core.solvers.principal import leading_signs
from subspace_core.solvers.threads import serial_blas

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


def _is_thin(matrix: Sparse) -> bool:
    """Whether the graph is long and narrow. Then it is cheap to factorise, and Lanczos alone would be slow."""
    place = np.argsort(reverse_cuthill_mckee(matrix, symmetric_mode=True))
    reach = place - np.minimum.reduceat(place[matrix.indices], matrix.indptr[:-1])
    return bool(reach.mean() < 4 * np.sqrt(matrix.shape[0]))


def _reporting(size: int, apply: Callable[[Array], Array]) -> LinearOperator:
    def multiply(vector: Array) -> Array:
        report(_STAGE)
        return apply(vector)

    return LinearOperator((size, size), multiply, dtype=np.float64)


def bottom_eigenpairs(matrix: Sparse, count: int) -> tuple[Array, Array]:
    """Return the `count` smallest eigenvalues, rising, and their vectors."""
    size = matrix.shape[0]
    count = min(count, size)
    ceiling = abs(matrix).sum(axis=1).max()
    report(_STAGE)
    with serial_blas():
        if size <= max(300, 4 * count):
            values, vectors = linalg.eigh(matrix.toarray(), subset_by_index=(0, count - 1), check_finite=False)
        elif _is_thin(matrix):
            shift = 1e-10 * ceiling  # the matrix itself is singular
            shifted = (matrix + shift * sparse.eye_array(size)).tocsc()
            factor = splu(shifted, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
            inverses, vectors = eigsh(_reporting(size, factor.solve), count, which="LA", tol=1e-9, rng=0)
            values = 1 / inverses - shift
        else:
            flipped = (ceiling * sparse.eye_array(size) - matrix).tocsr()
            room = min(size, max(2 * count + 1, 40))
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
