"""Self-expression of wide data, from its Gram matrix, which is then about as small as the data itself."""

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array, Sparse
from subspace_core.solvers.active_set import FORBIDDEN, Problem, new_problem, solve
from subspace_core.solvers.kernels import kernel


@kernel
def _express(p: Problem, alpha: float, start: int, out: Array) -> None:
    atoms = len(p.gram)
    for row in range(len(out)):
        point, strongest = start + row, 0.0
        for j in range(atoms):
            p.target[j] = 0.0 if j == point else p.gram[point, j]
            strongest = max(strongest, abs(p.target[j]))
        for j in range(atoms):
            p.penalty[j] = FORBIDDEN if j == point else strongest / alpha
        for a in range(solve(p, p.gram, atoms, np.int64(0))):
            out[row, p.active[a]] = p.coefficient[a]


def express_block(gram: Array, rank: int, alpha: float, start: int, stop: int) -> Sparse:
    """Return rows `start` to `stop` of the representation."""
    rows = np.zeros((stop - start, len(gram)))
    _express(new_problem(len(gram), rank, gram), alpha, start, rows)
    return sparse.csr_array(rows)
