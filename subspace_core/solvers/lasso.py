"""Sparse self-expression: every point as a lasso fit of the others."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from subspace_core.arrays import Array, Sparse, complete_matrix
from subspace_core.parameters import ALPHA
from subspace_core.solvers import lasso_gram, lasso_scan
from subspace_core.solvers.active_set import STAGE
from subspace_core.solvers.kernels import is_interpreting
from subspace_core.solvers.tasks import spread_blocks
from subspace_core.solvers.threads import map_blocks, serial_blas

_LARGEST_GRAM = 5000  # points; 200 MB


def self_expression(X: ArrayLike, alpha: float = 50) -> Sparse:
    """Return the CSR matrix C whose row i rebuilds point i from the other points.

    Row i minimises ½‖x_i − Σ_j c_j x_j‖² + λ_i‖c‖₁ with c_i = 0 and λ_i = max_{j≠i} |x_i·x_j| / alpha.
    A larger alpha fits more closely, with more neighbours. X (points x columns) is used as given.
    """
    return lasso_rows(complete_matrix(X), ALPHA.check(alpha))


def lasso_rows(X: Array, alpha: float, guess: Sparse | None = None) -> Sparse:
    """A `guess`, such as the answer for another alpha, saves time. It is dropped where the optimum is not unique."""
    points = X / (np.abs(X).max() or 1.0)  # C does not depend on the unit, but float32 has a short range
    count, width = points.shape
    if is_interpreting.get() or count <= max(width, min(4 * width, _LARGEST_GRAM)):
        work = partial(lasso_gram.express_block, points @ points.T, min(count, width), alpha, guess)
        representation = sparse.vstack(map_blocks(work, count, count if is_interpreting.get() else 32, STAGE), "csr")
    else:
        representation = _scan(points, count, 0, alpha, guess)
    representation.sort_indices()
    return representation


def _shifted_block(sketch: lasso_scan.Sketch, alpha: float, guess: Sparse, first: int, start: int, stop: int) -> Sparse:
    return lasso_scan.express_block(sketch, alpha, guess, first + start, first + stop)


def _scan(points: Array, atoms: int, first: int, alpha: float, guess: Sparse | None) -> Sparse:
    """Rebuild the points from row `first` on, out of the leading `atoms` rows."""
    with serial_blas():  # idle BLAS threads spin for a while, on the cores that the blocks are about to need
        work = partial(_shifted_block, lasso_scan.principal_sketch(points, atoms, alpha), alpha, guess, first)
        return sparse.vstack(spread_blocks(work, len(points) - first, 128, STAGE), "csr")


def lasso_on_leading(points: Array, atoms: int, alpha: float) -> Sparse:
    """Rebuild each later row out of the leading `atoms` rows alone. The rows must be of about unit length."""
    return _scan(points, atoms, atoms, alpha, None)[:, :atoms]


def rebuild_row(X: Array, row: int, alpha: float) -> tuple[Array, Array]:
    """One point's lasso on the thousand points that lie most nearly along it. Returns their rows and weights."""
    alignment = np.abs(X @ X[row]) / np.sqrt(np.einsum("ij,ij->i", X, X) + 1e-300)
    alignment[row] = np.inf
    rows = np.argsort(-alignment, kind="stable")[:1001]
    pool = X[rows] / (np.abs(X[rows]).max() or 1.0)
    weights = lasso_gram.express_block(pool @ pool.T, min(pool.shape), alpha, None, 0, 1)
    return rows[weights.indices], weights.data
