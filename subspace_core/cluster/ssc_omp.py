"""Sparse subspace clustering by orthogonal matching pursuit."""

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array, Sparse, unit_rows
from subspace_core.cluster.assemble import self_expressive
from subspace_core.progress import report
from subspace_core.solvers.lasso import STAGE
from subspace_core.solvers.principal import narrowed
from subspace_core.solvers.threads import map_blocks

_REBUILT = 1e-6


def represent(X: Array, n_neighbors: int) -> Sparse:
    """The coefficients are those of the rows at unit length."""
    X = narrowed(unit_rows(X), len(X))
    # As many atoms as columns would rebuild any point, and so say nothing about its subspace.
    most, searched = min(n_neighbors, len(X) - 1, max(X.shape[1] - 1, 1)), X.astype(np.float32)

    def pursue(start: int, stop: int) -> Sparse:
        rows, residuals = np.arange(stop - start), X[start:stop].copy()
        chosen, steps = np.zeros((len(rows), most), int), np.zeros((len(rows), most))
        # A QR factorisation of each point's chosen atoms grows by one column a step.
        bases, triangles = np.zeros((len(rows), most, X.shape[1])), np.tile(np.eye(most), (len(rows), 1, 1))
        for step in range(most):
            report(STAGE)
            sizes = np.abs(unit_rows(residuals).astype(np.float32) @ searched.T)
            sizes[rows, start + rows] = 0
            chosen[:, step] = sizes.argmax(axis=1)
            live = (np.linalg.norm(residuals, axis=1) > _REBUILT) & (sizes[rows, chosen[:, step]] > 1e-5)
            if not live.any():
                break
            atoms = X[chosen[:, step]] * live[:, None]
            triangles[:, :step, step] = shared = np.einsum("bsd,bd->bs", bases[:, :step], atoms)
            atoms -= np.einsum("bs,bsd->bd", shared, bases[:, :step])
            triangles[live, step, step] = np.linalg.norm(atoms[live], axis=1)
            bases[:, step] = unit_rows(atoms)
            steps[:, step] = np.einsum("bd,bd->b", bases[:, step], residuals)
            residuals -= steps[:, step, None] * bases[:, step]
        values = np.linalg.solve(triangles, steps[..., None])[..., 0]
        used = np.abs(values) > 1e-9
        return sparse.csr_array((values[used], (used.nonzero()[0], chosen[used])), (len(rows), len(X)))

    return sparse.vstack(map_blocks(pursue, len(X), 128, STAGE), "csr")


fit = self_expressive(represent, "n_neighbors")
