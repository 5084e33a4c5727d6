"""A primal-dual interior-point method for semidefinite programs on squared distances.

    maximise ⟨C, G⟩ + cᵀs   over G ⪰ 0, s ≥ 0   with   T diag(V G Vᵀ) + B s = b

A row e_i − e_j of V reads a squared distance off G. Such rank-one constraints make the Newton system one entrywise
product, which is why this is so much quicker than a general solver. It takes the HKM direction with Mehrotra's
corrector.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg, sparse

from subspace_core.arrays import Array, Sparse
from subspace_core.progress import report
from subspace_core.solvers.threads import serial_blas

_MOST_STEPS = 100


@dataclass(frozen=True)
class Program:
    V: Sparse
    b: Array
    T: Sparse | None = None  # None is the identity
    B: Sparse | None = None
    c: Array | None = None

    def apply(self, G: Array) -> Array:
        read = self.V.multiply(self.V @ G).sum(axis=1)
        return read if self.T is None else self.T @ read

    def adjoint(self, y: Array) -> Array:
        return (self.V.T @ self.V.multiply((y if self.T is None else self.T.T @ y)[:, None])).toarray()

    def newton_matrix(self, G: Array, inverse: Array) -> Array:
        product = self.V @ np.ascontiguousarray((self.V @ G).T)
        product *= self.V @ np.ascontiguousarray((self.V @ inverse).T)
        return product if self.T is None else self.T @ np.ascontiguousarray((self.T @ product).T)


def differences(pairs: Array, count: int) -> Sparse:
    """The matrix with a row e_i − e_j for each pair (i, j)."""
    parts = np.tile([1.0, -1.0], len(pairs)), pairs.ravel(), 2 * np.arange(len(pairs) + 1)
    return sparse.csr_array(parts, (len(pairs), count), copy=True)


def centred_objective(gain: Array) -> Array:
    """The C that maximises ⟨gain, G⟩ over centred G. A shift changes no distance, so a penalty can remove it."""
    centring = np.eye(len(gain)) - 1 / len(gain)
    return centring @ gain @ centring - 1 / len(gain)


def _inverse_root(matrix: Array) -> Array:
    return linalg.lapack.dtrtri(linalg.cholesky(matrix, lower=True, check_finite=False), lower=1)[0]


def _longest_step(root: Array, change: Array, values: Array, value_change: Array) -> float:
    lowest = linalg.eigh(root @ change @ root.T, eigvals_only=True, subset_by_index=(0, 0), check_finite=False)[0]
    return 1 / max(-lowest, (-value_change / values).max(initial=0), 1e-9)


@serial_blas()
def solve_program(program: Program, C: Array, size: float, stage: str, tolerance: float = 1e-5) -> Array:
    """Return the optimal G. `size` is a generous guess at its eigenvalues.

    Rigid neighbourhoods leave no strictly feasible G, and rounding then ends the progress early; the best G so far
    is returned, so callers should measure its violation.
    """
    count, b = len(C), program.b
    B = sparse.csr_array((len(b), 0)) if program.B is None else program.B
    c = np.zeros(B.shape[1]) if program.c is None else program.c
    price = 10 * max(np.abs(C).sum(axis=1).max(), np.abs(c).max(initial=0))
    G, Z, y = size * np.eye(count), price * np.eye(count), np.zeros(len(b))
    s, z = np.full(len(c), size), np.full(len(c), price)
    best, stalled = G, 0
    least: Any = np.inf
    for _ in range(_MOST_STEPS):
        miss, dual_miss, slack_miss = b - program.apply(G) - B @ s, program.adjoint(y) - C - Z, B.T @ y - c - z
        gap = np.vdot(G, Z) + s @ z
        error = max(
            np.linalg.norm(miss) / np.linalg.norm(b),
            np.linalg.norm(dual_miss) / np.linalg.norm(C),
            gap / (abs(np.vdot(C, G) + c @ s) + 1e-3 * size),
        )
        stalled = stalled + 1 if error > 0.8 * least and least < 1e-3 else 0
        best, least = (G, error) if error < least else (best, least)
        report(stage, float(np.clip(np.log(least) / np.log(tolerance), 0, 1)))
        if least < tolerance or stalled > 2:
            break
        try:
            root, dual_root = _inverse_root(G), _inverse_root(Z)
            inverse = dual_root.T @ dual_root
            newton = program.newton_matrix(G, inverse)
            if len(c):
                newton += (B.multiply(s / z) @ B.T).toarray()
            newton[np.diag_indices_from(newton)] *= 1 + 1e-13
            factor = linalg.cho_factor(newton.T, lower=True, overwrite_a=True, check_finite=False)
        except linalg.LinAlgError:
            break
        aim, slack_aim = -G, -s
        pull = program.apply(G @ dual_miss @ inverse) + B @ (s * slack_miss / z) + miss
        for correcting in (False, True):
            dy = linalg.cho_solve(factor, program.apply(aim) + B @ slack_aim - pull, check_finite=False)
            dZ, dz = program.adjoint(dy) + dual_miss, B.T @ dy + slack_miss
            dG, ds = aim - G @ dZ @ inverse, slack_aim - s * dz / z
            dG = (dG + dG.T) / 2
            step = min(1.0, 0.95 * _longest_step(root, dG, s, ds))
            dual_step = min(1.0, 0.95 * _longest_step(dual_root, dZ, z, dz))
            if not correcting:
                reached = np.vdot(G + step * dG, Z + dual_step * dZ) + (s + step * ds) @ (z + dual_step * dz)
                target = min(reached / gap, 1.0) ** 2 * gap / (count + len(c))
                aim, slack_aim = target * inverse - G - dG @ dZ @ inverse, (target - ds * dz) / z - s
        G, s = G + step * dG, s + step * ds
        y, Z, z = y + dual_step * dy, Z + dual_step * dZ, z + dual_step * dz
    return best


def gram_factor(G: Array) -> Array:
    """Return centred coordinates whose Gram matrix is G, on their principal axes."""
    values, vectors = np.linalg.eigh(G - G.mean(axis=0) - G.mean(axis=1)[:, None] + G.mean())
    return (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1]
