"""Self-expression of wide data, from its Gram matrix, which is then about as small as the data itself."""

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array, Sparse
from subspace_core.progress import Pace
from subspace_core.solvers.active_set import FORBIDDEN, STAGE, TIE, Problem, new_problem, solve
from subspace_core.solvers.kernels import is_interpreting, kernel


@kernel
def _express(p: Problem, alpha: float, start: int, out: Array) -> None:
    """`out` comes with a guess, or with zeros."""
    atoms = len(p.gram)
    for row in range(len(out)):
        point, strongest = start + row, 0.0
        for j in range(atoms):
            p.target[j] = 0.0 if j == point else p.gram[point, j]
            strongest = max(strongest, abs(p.target[j]))
        for j in range(atoms):
            p.penalty[j] = FORBIDDEN if j == point else strongest / alpha
        guessed = np.int64(0)
        for j in range(atoms):
            if out[row, j] != 0.0 and guessed + 1 < len(p.active):
                p.active[guessed], p.sign[guessed] = j, 1.0 if out[row, j] > 0.0 else -1.0
                guessed += 1
            out[row, j] = 0.0
        size, tied = solve(p, p.gram, atoms, guessed), False
        for j in range(atoms):
            tied |= abs(p.correlation[j]) > (1.0 - TIE) * strongest / alpha and j != point
        if guessed and tied:
            size = solve(p, p.gram, atoms, np.int64(0))
        for a in range(size):
            out[row, p.active[a]] = p.coefficient[a]


def express_block(gram: Array, rank: int, alpha: float, guess: Sparse | None, start: int, stop: int) -> Sparse:
    """Return rows `start` to `stop` of the representation."""
    rows = np.zeros((stop - start, len(gram))) if guess is None else guess[start:stop].toarray()
    express = _express.py_func if is_interpreting.get() else _express
    problem = new_problem(len(gram), rank, gram)
    for part in Pace(STAGE).slices(len(rows)):
        express(problem, alpha, start + part.start, rows[part])
    return sparse.csr_array(rows)
