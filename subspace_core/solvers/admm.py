"""Elhamifar and Vidal's ADMM for self-expression, without its large inverse.

The linear step projects onto [C, E]·[X; I/λ_e] ≈ X + V. With Q = X + V − E/λ_e its solution needs only
Y = (Q − CX)(XᵀX + diag(slack))⁻¹, from which the new C, E and V follow cell by cell. Rows never mix, so blocks of
them run in float32 on the thread pool.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array, Sparse, typical_length
from subspace_core.progress import report
from subspace_core.solvers.kernels import inner, kernel
from subspace_core.solvers.lasso import STAGE
from subspace_core.solvers.threads import CORES, map_blocks

# Every run takes all its steps. The reference may stop sooner, but by a rule over all rows, which blocks cannot share.
_UPDATES = {"noise": 199, "sparse": 149}
_REWEIGHTING = {"noise": (1e-3, 0.02), "sparse": (9e-3, 2.7e-4)}  # Xu, Xu, Chen and Ruan's ε₁ and ε₂


@inner
def _shrink(A: Array, M: Array, U: Array, bar: float, softness: float) -> None:
    """B = soft(A + U) and U += A − B, where M holds B − U."""
    flat, tilt, soft = np.float32(bar), np.float32(softness > 0), np.float32(softness or 1)
    for j in range(len(A)):
        limit = flat / (tilt * abs(M[j] + U[j]) + soft)
        value = A[j] + U[j]
        dual = min(max(value, -limit), limit)
        M[j], U[j] = value - dual - dual, dual


@kernel
def _update(
    X: Array,
    start: int,
    A: Array,
    Y: Array,
    links: Array,
    cells: Array,
    columns: Array,
    bar: float,
    softness: float,
    published: bool,
) -> None:
    """Everything but the linear step."""
    error_weight, dual_weight, exact = columns[0], columns[1], columns[2]
    for row in range(len(A)):
        own, x, y = start + row, X[start + row], Y[row]
        Q, errors, error_duals, new_errors = cells[0, row], cells[1, row], cells[2, row], cells[3, row]
        diagonal = A[row, own]
        own_dual = np.float32(0) if published else links[1, row, own] + diagonal
        A[row, own] = links[1, row, own] = 0
        _shrink(A[row], links[0, row], links[1, row], bar, softness)
        links[0, row, own], links[1, row, own] = -own_dual, own_dual
        for i in range(len(x)):
            new_errors[i] = errors[i] + y[i] * error_weight[i]
        _shrink(new_errors, errors, error_duals, bar, softness)
        dropped = diagonal if published else np.float32(0)
        for i in range(len(x)):
            Q[i] = x[i] + dual_weight[i] * y[i] + exact[i] * dropped * x[i] - errors[i] * error_weight[i]


def _linear_step(X: Array, slack: Array) -> Callable[[Array, Array], tuple[Array, Array]]:
    """Return the map from Q and C to the new C and Y, by whichever route has the smaller products."""
    count, width = X.shape
    points, ease = X.astype(np.float32), (1 / slack).astype(np.float32)
    if count > width:
        inverse = np.linalg.inv(X.T @ X + np.diag(slack)).astype(np.float32)

        def by_columns(Q: Array, C: Array) -> tuple[Array, Array]:
            Y = (Q - C @ points) @ inverse
            return C + Y @ points.T, Y

        return by_columns
    kept = np.linalg.inv((X / slack) @ X.T + np.eye(count))
    gain, kept = ((X / slack).T @ kept).astype(np.float32), kept.astype(np.float32)

    def by_rows(Q: Array, C: Array) -> tuple[Array, Array]:
        A = Q @ gain
        A += C @ kept
        Y = A @ points
        np.subtract(Q, Y, out=Y)
        Y *= ease
        return A, Y

    return by_rows


def _weakest_tie(X: Array, error_weight: float) -> float:
    """μ_z: the least, over non-zero points, of the largest inner product with another atom."""

    def strongest(start: int, stop: int) -> Array:
        sizes = np.abs(X[start:stop] @ X.T)
        np.fill_diagonal(sizes[:, start:], 0)
        return np.maximum(sizes.max(axis=1), error_weight * np.abs(X[start:stop]).max(axis=1))

    ties = np.concatenate(map_blocks(strongest, len(X), 256, STAGE))
    return float(ties[ties > 1e-9].min(initial=ties.max())) or 1.0


def error_scale(X: Array, alpha: float) -> float:
    """1 / λ_e: the size of a wrong cell that costs as much as a coefficient of 1."""
    return float(np.abs(X).sum(axis=1).max() / alpha)


def admm_representation(X: Array, alpha: float, error: str, affine: bool, reweight: bool, published: bool) -> Sparse:
    """`published` zeroes the linear step's diagonal, as the reference does, though that misses the optimum."""
    X = X / typical_length(X)
    has_errors = error == "sparse"
    error_weight = error_scale(X, alpha) * has_errors
    tie = _weakest_tie(X, error_weight)
    weights, exact = np.full(X.shape[1], error_weight), np.full(X.shape[1], float(has_errors))
    if affine:
        X, weights, exact = np.c_[X, np.full(len(X), np.sqrt(tie))], np.r_[weights, 0], np.r_[exact, 1]
    project, points = _linear_step(X, tie + weights**2), np.ascontiguousarray(X, np.float32)
    columns = np.array([weights, tie * exact, exact], np.float32)

    def express(start: int, stop: int) -> Sparse:
        links = np.zeros((2, stop - start, len(X)), np.float32)
        cells = np.zeros((4, stop - start, X.shape[1]), np.float32)
        cells[0] = points[start:stop]
        for step in range(_UPDATES[error]):
            report(STAGE)
            softness, height = _REWEIGHTING[error] if reweight and step else (0.0, 1.0)
            A, Y = project(cells[0], links[0])
            _update(points, start, A, Y, links, cells, columns, height / alpha, softness, published)
        return sparse.csr_array(links[0] + links[1], dtype=float)

    blocks = CORES * math.ceil(len(X) / (CORES * min(320, max(2**21 // len(X), 32))))
    return sparse.vstack(map_blocks(express, len(X), max(math.ceil(len(X) / blocks), 32), STAGE), "csr")
