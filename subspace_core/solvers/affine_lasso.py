"""SMCE's program: for each point, minimise λ Σ q_j |c_j| + ½‖Σ c_j z_j‖² with Σ c_j = 1.

z_j is the unit vector towards candidate j, and q_j its share of the candidates' summed distances. The constraint
becomes one more column, so that the lasso solver applies; moving that column's target makes the sum exact.
"""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.solvers.active_set import Problem, new_problem, solve
from subspace_core.solvers.kernels import kernel
from subspace_core.solvers.neighbors import Neighbors
from subspace_core.solvers.products import read_only
from subspace_core.solvers.threads import map_blocks

_WEIGHT = 400.0  # of the constraint; each round cuts the sum's error by about this factor


@kernel
def _express(
    X: Array, own: Array, indices: Array, distances: Array, penalties: Array, p: Problem, Z: Array, out: Array
) -> None:
    atoms, width = indices.shape[1], X.shape[1]
    for row in range(len(own)):
        for a in range(atoms):
            candidate, direction, scale = X[indices[row, a]], Z[a], 1.0 / distances[row, a]
            for i in range(width):
                direction[i] = (candidate[i] - own[row, i]) * scale
            direction[width] = np.sqrt(_WEIGHT)
            p.known[a], p.penalty[a] = False, penalties[row, a]
        size, aim = np.int64(0), 1.0 + penalties[row, 0] / _WEIGHT
        for _ in range(12):
            for a in range(atoms):
                p.target[a] = _WEIGHT * aim
            size = solve(p, Z, atoms, size)
            short = 1.0
            for a in range(size):
                short -= p.coefficient[a]
            if abs(short) < 1e-11:
                break
            aim += short
        for a in range(size):
            out[row, p.active[a]] = p.coefficient[a]


def affine_coefficients(X: Array, candidates: Neighbors, sparsity: float) -> Array:
    """Return c, laid out like `candidates.indices`. The points must be distinct."""
    distances = np.maximum(candidates.distances, 1e-300)
    penalties = sparsity * distances / distances.sum(axis=1, keepdims=True)
    atoms, width = distances.shape[1], X.shape[1] + 1
    X, indices = read_only(X), read_only(candidates.indices)

    def express(start: int, stop: int) -> Array:
        rows, out = slice(start, stop), np.zeros((stop - start, atoms))
        problem = new_problem(atoms, min(atoms, width))
        _express(X, X[rows], indices[rows], distances[rows], penalties[rows], problem, np.empty((atoms, width)), out)
        return out

    return np.concatenate(map_blocks(express, len(X), 250, "Choosing each point's neighbours"))
