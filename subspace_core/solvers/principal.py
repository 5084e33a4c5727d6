"""Principal axes of a matrix, by the covariance route or the Gram route, whichever is smaller."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator, eigsh, svds

from subspace_core import limits
from subspace_core.arrays import Array, Matrix
from subspace_core.progress import report, reporting
from subspace_core.solvers.threads import serial_blas

NEGLIGIBLE = 1e-14  # an eigenvalue below this share of the largest is rounding
_STAGE = "Finding the leading axes"
_STRIP = 10**10  # multiplications between two chances to cancel
_LONG_SEARCH = 1500  # rows; with fewer, the search for eigenvectors ends too soon to need cancelling


@dataclass(frozen=True)
class Principal:
    scores: Array  # points x axes
    axes: Array  # axes x columns, orthonormal; zero where the data has no more directions
    energy: Array  # each axis's sum of squared scores
    total: float  # the sum of squares of the whole matrix


def centre(X: Array) -> tuple[Array, Array]:
    """Return X less its mean, and the mean. Going by the first row keeps huge offsets and constant columns exact."""
    centred = X - X[0]
    shift = np.einsum("ij->j", centred) / len(X)  # several times quicker than `mean` on few columns
    centred -= shift
    return centred, X[0] + shift


def column_spread(centred: Array, mean: Array) -> Array:
    """Each column's standard deviation; zero if it varies only by rounding."""
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(centred))
    return np.where(spread > 1e-14 * np.abs(mean), spread, 0.0)


def leading_signs(vectors: Array) -> Array:
    """The sign that makes each column's largest entry positive. Near ties go to the first, despite rounding."""
    sizes = np.abs(vectors)
    largest = (sizes >= sizes.max(axis=0) * (1 - 1e-6)).argmax(axis=0)
    return np.where(vectors[largest, np.arange(vectors.shape[1])] < 0, -1.0, 1.0)


def _column_products(X: Array) -> Array:
    """XᵀX. A large one is made in strips, so that it can be cancelled."""
    size, step = X.shape[1], max(_STRIP // max(X.size, 1), 256)
    if size <= step:
        return X.T @ X
    product = np.empty((size, size), X.dtype)
    for start in range(0, size, step):
        report(_STAGE, 1 - (1 - start / size) ** 2)
        strip, rest = slice(start, start + step), slice(start + step, None)
        product[strip, strip] = X[:, strip].T @ X[:, strip]
        product[strip, rest] = X[:, strip].T @ X[:, rest]
        product[rest, strip] = product[strip, rest].T
    return product


def _cancellable(matrix: Any) -> Any:
    """`matrix`, for a search that multiplies by it many times."""
    if min(matrix.shape) < _LONG_SEARCH:
        return matrix
    plain = aslinearoperator(matrix)
    times = reporting(_STAGE, plain.matvec)
    return LinearOperator(plain.shape, times, plain.rmatvec, plain.matmat, plain.dtype, plain.rmatmat)


def top_eigenpairs(matrix: Array, count: int) -> tuple[Array, Array]:
    """Return the `count` algebraically largest eigenvalues of a symmetric matrix, falling, and their vectors."""
    size = len(matrix)
    count = min(count, size)
    if size > max(300, 20 * count) and matrix.any():
        with serial_blas():
            values, vectors = eigsh(_cancellable(matrix), count, which="LA", rng=0, tol=1e-12)
    else:
        # NumPy's, since SciPy's BLAS threads would fight those of the products.
        values, vectors = np.linalg.eigh(matrix)
    order = np.argsort(-values, kind="stable")[:count]
    return values[order], vectors[:, order] * leading_signs(vectors[:, order])


def principal_axes(X: Array, count: int) -> Principal:
    """Return the leading `count` axes of X as given (centre it first for PCA), or as many as its shape allows."""
    wide = X.shape[1] > X.shape[0]
    product = _column_products(X.T if wide else X)
    energy, vectors = top_eigenpairs(product, count)
    real = energy > NEGLIGIBLE * energy[0]
    energy, vectors = energy * real, vectors * real
    if wide:
        lengths = np.sqrt(energy)
        axes = (vectors / np.where(real, lengths, 1.0)).T @ X
        signs = leading_signs(axes.T)
        return Principal(vectors * (lengths * signs), axes * signs[:, None], energy, float(np.trace(product)))
    return Principal(X @ vectors, vectors.T, energy, float(np.trace(product)))


def span_coordinates(X: Array, most: int | None = None) -> tuple[Array, Array]:
    """Return U and σ of the thin uncentred SVD, without directions that are only rounding, even that of float32."""
    principal = principal_axes(X, most or min(X.shape))
    real = principal.energy > 1e-13 * principal.energy[0]
    lengths = np.sqrt(principal.energy[real])
    return principal.scores[:, real] / lengths, lengths


def narrowed(X: Array, most: int) -> Array:
    """X on at most its `most` leading uncentred axes."""
    return X if X.shape[1] <= most else principal_axes(X, most).scores


def centred_axes(X: Array, count: int) -> tuple[Principal, Array]:
    """Return the principal axes about the mean, and the mean."""
    mean = np.full(len(X), 1 / len(X)) @ X
    # Unless the offset dwarfs the spread, the mean can come off the covariance, which saves a copy of the data.
    if len(X) >= X.shape[1] > 16 and mean @ mean < 10 * X[:: len(X) // 50 + 1].var(axis=0).sum():
        if X.shape[1] > 150 * count and X.size < 3e6:  # the data fits the CPU's cache, so skip the covariance too
            operator = LinearOperator((len(mean),) * 2, lambda v: (X @ v - mean @ v) @ X, dtype=float)
            with serial_blas():
                rising = eigsh(operator, count, which="LA", rng=0, tol=1e-7, ncv=4 * count + 6)
            energy, vectors = (part[..., ::-1] for part in rising)
            vectors, total = vectors * leading_signs(vectors), np.vdot(X, X) - len(X) * mean @ mean
        else:
            product = _column_products(X) - np.outer(len(X) * mean, mean)
            (energy, vectors), total = top_eigenpairs(product, count), np.trace(product)
        if energy[-1] > 1e-6 * energy[0]:
            return Principal(X @ vectors - mean @ vectors, vectors.T, energy, float(total)), mean
    centred, mean = centre(X)
    return principal_axes(centred, count), mean


def leading_scores(X: Matrix, count: int, centred: bool) -> Array:
    """Return the coordinates on the leading axes. Large sparse data stays sparse."""
    if sparse.issparse(X) and count < min(X.shape) // 2 and X.count_nonzero():
        limits.check_cells(max(X.shape), 3 * count, "ask for fewer axes")
        operator: LinearOperator = aslinearoperator(X)
        if centred:
            operator -= aslinearoperator(np.ones((X.shape[0], 1))) @ aslinearoperator(X.mean(axis=0)[None])
        left, lengths, right = svds(_cancellable(operator), count, rng=0, tol=1e-6)
        return (left * (lengths * leading_signs(right.T)))[:, np.argsort(-lengths)]
    if sparse.issparse(X):
        limits.check_cells(X.shape[0], X.shape[1], "ask for fewer axes")
        X = X.toarray()
    return (centred_axes(X, count)[0] if centred else principal_axes(X, count)).scores
