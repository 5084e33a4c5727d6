"""One small weighted lasso, solved exactly: minimise ½ cᵀGc − bᵀc + Σ penalty_j |c_j|.

This is Goldfarb and Idnani's active-set method on the lasso's dual. It admits the atom that most violates
|b − Gc| ≤ penalty, lets go of atoms whose coefficient reaches zero on the way, and keeps a square root of the
active atoms' inverse Gram matrix. It can start from any guess, and it copes with linearly dependent atoms.
"""

from typing import Any, NamedTuple

import numpy as np

from subspace_core.arrays import Array
from subspace_core.solvers.kernels import dot, dot_rows, inner, subtract_rows

STAGE = "Rebuilding each point from the others"
TOLERANCE = 1e-9  # a smaller violation, relative to the penalty, counts as none
TIE = 1e-7  # an unused atom this near its penalty could stand in for a used one
FORBIDDEN = 1e150  # a penalty that keeps an atom out
_MANY = 16
_DEPENDENT = 1e-13  # an atom with less of its squared length outside the active span lies in that span


class Problem(NamedTuple):
    """A lasso over a pool of atoms, with the scratch space to solve it. Threads must not share one."""

    gram: Array  # row a is filled when atom a is first needed, unless `known[a]`
    known: Array
    pool: Array  # atom a is row pool[a] of the data
    target: Array  # b
    penalty: Array
    correlation: Array  # b − Gc
    active: Array  # the atoms in use; `sign` and `coefficient` follow this order
    sign: Array
    coefficient: Array
    root: Array  # rootᵀ root = (G on the active atoms)⁻¹
    order: Array  # 0, 1, 2, …
    work: Array


def new_problem(atoms: int, rank: int, gram: Array | None = None) -> Problem:
    """Make room for `atoms` atoms that span at most `rank` dimensions."""
    room = rank + 1
    return Problem(
        gram=np.empty((atoms, atoms)) if gram is None else gram,
        known=np.full(atoms, gram is not None),
        pool=np.arange(atoms),
        target=np.empty(atoms),
        penalty=np.empty(atoms),
        correlation=np.empty(atoms),
        active=np.empty(room, np.int64),
        sign=np.empty(room),
        coefficient=np.empty(room),
        root=np.empty((room, room)),
        order=np.arange(room),
        work=np.empty((2, room)),
    )


@inner
def _apply_inverse(root: Array, order: Array, size: int, vector: Array, half: Array) -> float:
    """Replace `vector` v by −G⁻¹v, and return vᵀG⁻¹v."""
    dot_rows(root, order, size, vector, size, half)
    for a in range(size):
        vector[a] = 0.0
    subtract_rows(root, order, size, half, size, vector)
    return dot(half, half, size)


@inner
def _project(p: Problem, X: Array, atoms: int, size: int, atom: int) -> float:
    """Return the squared distance of `atom` from the active span, 0 if within it.

    `work[0]` is left holding the change in the active coefficients that makes up for one unit of `atom`.
    """
    column = p.gram[atom]
    if not p.known[atom]:
        dot_rows(X, p.pool, atoms, X[p.pool[atom]], X.shape[1], column)
        p.known[atom] = True
    for a in range(size):
        p.work[0, a] = column[p.active[a]]
    outside = column[atom] - _apply_inverse(p.root, p.order, size, p.work[0], p.work[1])
    return outside if outside > _DEPENDENT * column[atom] and size + 1 < len(p.active) else 0.0


@inner
def _append(root: Array, size: int, change: Array, outside: float) -> None:
    scale = 1.0 / np.sqrt(outside)
    for a in range(size):
        root[size, a], root[a, size] = scale * change[a], 0.0
    root[size, size] = scale


@inner
def _release(p: Problem, size: int, place: int) -> None:
    """Replace the active atom at `place` by the last. A reflection moves its share of the root to the last row."""
    last, mirror, image = size - 1, p.work[0], p.work[1]
    for a in range(size):
        mirror[a], image[a] = p.root[a, place], 0.0
    length = np.sqrt(dot(mirror, mirror, size))
    mirror[last] += length if mirror[last] > 0.0 else -length
    subtract_rows(p.root, p.order, size, mirror, size, image)
    scale = 1.0 / (length * abs(mirror[last]))
    for a in range(last):
        row, weight = p.root[a], scale * mirror[a]
        for b in range(size):
            row[b] += weight * image[b]
        row[place] = row[last]
    p.active[place], p.sign[place], p.coefficient[place] = p.active[last], p.sign[last], p.coefficient[last]


@inner
def _settle(p: Problem, size: int) -> int:
    """Solve for the active coefficients, letting go of those whose sign comes out wrong, until none does."""
    while True:
        for a in range(size):
            p.coefficient[a] = p.sign[a] * p.penalty[p.active[a]] - p.target[p.active[a]]
        _apply_inverse(p.root, p.order, size, p.coefficient, p.work[1])
        before = size
        for a in range(before - 1, -1, -1):
            if p.coefficient[a] * p.sign[a] <= 0.0:
                _release(p, size, a)
                size -= 1
        if size == before:
            return size


@inner
def _admit(p: Problem, X: Array, atoms: int, size: int, atom: int) -> int:
    """Grow the coefficient of `atom` until its condition holds. Return the new number of active atoms."""
    sign = 1.0 if p.correlation[atom] > 0.0 else -1.0
    violation = abs(p.correlation[atom]) - p.penalty[atom]
    grown, change = 0.0, p.work[0]
    while True:
        outside = _project(p, X, atoms, size, atom)
        step = violation / outside if outside > 0.0 else FORBIDDEN
        leaving = -1
        for a in range(size):
            if -sign * change[a] * p.sign[a] * step > abs(p.coefficient[a]):
                step, leaving = abs(p.coefficient[a] / change[a]), a
        if leaving < 0 and outside == 0.0:
            p.penalty[atom] = FORBIDDEN  # only rounding made it look like a violator
            return size
        for a in range(size):
            p.coefficient[a] += sign * step * change[a]
        grown += step
        if leaving < 0:
            _append(p.root, size, change, outside)
            p.active[size], p.sign[size], p.coefficient[size] = atom, sign, sign * grown
            return size + 1
        violation -= step * outside
        _release(p, size, leaving)
        size -= 1


@inner
def solve(p: Problem, X: Array, atoms: int, guessed: int) -> int:
    """Solve over the first `atoms` atoms, from the first `guessed` entries of `active` and `sign`.

    Returns the number of non-zero coefficients, which are left in `active` and `coefficient`.
    """
    size: Any = np.int64(0)  # a plain 0 would make numba compile the callees once more, for that constant
    for a in range(guessed):
        outside = _project(p, X, atoms, size, p.active[a])
        if outside > 0.0:
            _append(p.root, size, p.work[0], outside)
            p.active[size], p.sign[size] = p.active[a], p.sign[a]
            size += 1
    size = _settle(p, size)
    for _ in range(50 * atoms):  # far more than it takes; rounding must not be able to make it cycle for ever
        for j in range(atoms):
            p.correlation[j] = p.target[j]
        subtract_rows(p.gram, p.active, size, p.coefficient, atoms, p.correlation)
        for a in range(size):
            p.correlation[p.active[a]] = 0.0
        worst, bar = -1, 0.0
        for j in range(atoms):
            violation = abs(p.correlation[j]) - p.penalty[j] * (1.0 + TOLERANCE)
            if violation > bar:
                # Ties go to the first atom, so that points on one line all choose the same hub.
                worst, bar = j, violation * (1.0 + TOLERANCE)
        if worst < 0:
            break
        # With many active atoms, checking the runners-up costs far less than finding the worst again.
        for turn in range(atoms if size >= _MANY else 1):
            j = worst + turn if worst + turn < atoms else worst + turn - atoms
            if turn and abs(p.correlation[j]) - p.penalty[j] > 0.4 * bar:
                correlation = p.target[j]
                for a in range(size):
                    correlation -= p.coefficient[a] * p.gram[p.active[a], j]
                p.correlation[j] = correlation
            if abs(p.correlation[j]) - p.penalty[j] * (1.0 + TOLERANCE) > 0.4 * bar:
                size = _admit(p, X, atoms, size, j)
    return size
