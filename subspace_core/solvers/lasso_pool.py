"""Self-expression with constraints, gaps, weights or a ridge: the variants that `self_expression` leaves out.

Each point is solved exactly on a small pool of atoms. One product of a block's residuals with all atoms then finds
those that should join the pool, until none is left. A column that must be matched exactly has its target moved by
what is still missing (the method of multipliers), which ends after a few moves.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array, Sparse
from subspace_core.progress import Pace
from subspace_core.solvers.active_set import FORBIDDEN, STAGE, Problem, new_problem, solve
from subspace_core.solvers.kernels import dot_rows, gram_rows, inner, insert_sorted, kernel, subtract_rows
from subspace_core.solvers.tasks import spread_blocks
from subspace_core.solvers.threads import serial_blas

_NEW = 24  # atoms that may join a pool in one round
_ALL_IN_POOL = 1000  # so few atoms share one Gram matrix
_MISS = 1e-10  # of an exact column, for points of about unit length
_REWEIGHTINGS = 3


@dataclass(frozen=True)
class Program:
    """Point i minimises ½‖x_i − c·atoms‖² + λ_i (‖c‖₁ + ½ ridge ‖c‖²) with c_i = 0. The points are the first atoms."""

    atoms: Array
    count: int
    alpha: float | None = None  # λ_i = max_j |x_i·x_j| / alpha, unless
    penalty: float = 0.0  # this one λ is given
    exact: Array | None = None  # the columns that must be matched exactly
    observed: Array | None = None  # the cells that count
    ridge: float = 0.0
    reweight: bool = False  # solve again with less penalty on large coefficients, which approaches Σ ln(|c| + ε)


@inner
def _fill_pool(
    p: Problem, c: Array, correlation: Array, penalties: Array, excess: Array, new: Array
) -> tuple[int, int]:
    """Put the support, then the worst violators, into the pool. Return the size of each."""
    size, added = 0, 0
    excess[:] = 0.0
    for j in range(len(c)):
        if c[j] != 0.0:
            p.pool[size], p.active[size], p.sign[size] = j, size, 1.0 if c[j] > 0.0 else -1.0
            size += 1
        elif penalties[j] * (1 + 1e-7) - abs(correlation[j]) < excess[-1]:
            insert_sorted(excess, new, penalties[j] * (1 + 1e-7) - abs(correlation[j]), j)
    while added < len(excess) and excess[added] < 0.0:
        p.pool[size + added] = new[added]
        added += 1
    return size, added


@kernel
def _improve(
    atoms: Array,
    exact: Array,
    state: Array,
    C: Array,
    rows: Array,
    correlations: Array,
    penalties: Array,
    ridges: Array,
    fresh: bool,
    whole: bool,
    p: Problem,
    places: Array,
    Z: Array,
    excess: Array,
    new: Array,
) -> None:
    """One round for each of `rows`. Those that are solved become −1. If `whole`, the pool is all the atoms."""
    width = atoms.shape[1]
    for turn in range(len(rows)):
        row = rows[turn]
        c, point, seen, aim, residual = C[row], state[0, row], state[1, row], state[2, row], state[3, row]
        size, added = _fill_pool(p, c, correlations[turn], penalties[row], excess, new)
        pool, solved = size + added, not added and not fresh
        for move in range(1 if added or fresh else 20):
            if not added and not fresh:
                miss = 0.0
                for i in range(width):
                    miss = max(miss, exact[i] * abs(residual[i] - aim[i] + point[i]))
                if miss < _MISS:
                    break
                solved = False
                for i in range(width):
                    aim[i] += exact[i] * (residual[i] - aim[i] + point[i])
            if move == 0 and whole:
                for a in range(size):
                    p.active[a] = p.pool[a]
                pool = len(atoms)
                for a in range(pool):
                    c[a], p.pool[a], p.penalty[a] = 0.0, a, penalties[row, a]
            elif move == 0:
                for a in range(pool):
                    c[p.pool[a]] = 0.0
                    for i in range(width):
                        Z[a, i] = atoms[p.pool[a], i] * seen[i]
                gram_rows(Z, places, pool, pool, p.gram)
                for a in range(pool):
                    p.gram[a, a] += ridges[row]
                    p.known[a], p.penalty[a] = True, penalties[row, p.pool[a]]
            dot_rows(Z, places, pool, aim, width, p.target)
            size = solve(p, Z, pool, size)
            for i in range(width):
                residual[i] = aim[i]
            subtract_rows(Z, p.active, size, p.coefficient, width, residual)
        if solved:
            rows[turn] = -1
        else:
            for a in range(size):
                c[p.pool[p.active[a]]] = p.coefficient[a]


def _express_block(program: Program, gram: Array | None, start: int, stop: int) -> Sparse:
    atoms, own = program.atoms, (np.arange(stop - start), np.arange(start, stop))
    seen = np.ones((stop - start, atoms.shape[1])) if program.observed is None else program.observed[start:stop]
    points = atoms[start:stop] * seen
    state = np.array([points, seen, points, points])  # the last two become the moved target and its residual
    exact = np.zeros(atoms.shape[1]) if program.exact is None else program.exact.astype(float)
    penalty = np.full(len(points), program.penalty)
    if program.alpha:
        strengths = np.abs(points @ atoms.T)
        strengths[own] = 0
        penalty = strengths.max(axis=1) / program.alpha
    rank = min(len(atoms), max(atoms.shape[1], 1000 * bool(program.ridge)))
    room, whole = rank + _NEW + 1, gram is not None
    problem, C = new_problem(len(atoms) if whole else room, rank, gram), np.zeros((len(points), len(atoms)))
    pooled = atoms if whole else np.empty((room, atoms.shape[1]))
    buffers = whole, problem, np.arange(len(pooled)), pooled, np.empty(_NEW), np.empty(_NEW, int)
    pace = Pace(STAGE)
    for _ in range(1 + _REWEIGHTINGS * program.reweight):
        softness = 0.5 * np.abs(C).max(axis=1, keepdims=True) + 1e-100
        penalties = penalty[:, None] * softness / (np.abs(C) + softness)
        penalties[own] = FORBIDDEN
        rows = np.arange(len(points))
        for turn in range(50 + rank):  # far more than it takes
            correlations, ridges = state[3, rows] @ atoms.T, penalty * program.ridge
            for part in pace.slices(len(rows)):
                _improve(atoms, exact, state, C, rows[part], correlations[part], penalties, ridges, turn == 0, *buffers)
            if not len(rows := rows[rows >= 0]):
                break
    C = C[:, : program.count]
    return sparse.csr_array(np.where(np.abs(C) > 1e-8 * np.abs(C).max(axis=1, keepdims=True), C, 0.0))


def solve_program(program: Program) -> Sparse:
    """Return each point's coefficients on the points."""
    program = replace(program, atoms=np.array(program.atoms, float, order="C"))
    size = int(np.clip(program.count // 4, 32, 128 if program.count < 20_000 else 32))
    few = len(program.atoms) <= _ALL_IN_POOL and program.observed is None and not program.ridge
    with serial_blas():
        gram = program.atoms @ program.atoms.T if few else None
    return sparse.vstack(spread_blocks(partial(_express_block, program, gram), program.count, size, STAGE), "csr")
