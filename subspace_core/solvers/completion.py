"""Filling the gaps of a matrix whose rows lie near one flat."""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.progress import report
from subspace_core.solvers.principal import principal_axes

_MOST_RANK = 30
_SWEEPS = 40


def _regress(values: Array, seen: Array, factors: Array, ridge: float) -> Array:
    """Each row's coordinates on `factors`, from its seen cells alone."""
    rank = factors.shape[1]
    grams = (seen @ np.einsum("ja,jb->jab", factors, factors).reshape(len(factors), -1)).reshape(-1, rank, rank)
    return np.linalg.solve(grams + ridge * np.eye(rank), ((values * seen) @ factors)[..., None])[..., 0]


def _low_rank(start: Array, seen: Array, rank: int) -> Array:
    """Alternating least squares. The ridge follows the misfit, so sparse rows stay tame and exact data exact."""
    principal = principal_axes(start, rank)
    sizes = np.maximum(principal.energy, 1e-30) ** 0.25
    left, right, misfit = principal.scores / sizes, principal.axes.T * sizes, np.inf
    for _ in range(_SWEEPS):
        before, misfit = misfit, np.sqrt((((start - left @ right.T) * seen) ** 2).sum() / max(seen.sum(), 1))
        if misfit > 0.995 * before:
            break
        ridge = misfit + 1e-10 * sizes[0] ** 2
        left = _regress(start, seen, right, ridge)
        right = _regress(start.T, seen.T, left, ridge)
    return left @ right.T


def complete_flat(start: Array, observed: Array, rank: int | None) -> Array:
    """Improve the filled cells of `start`. Unless given, the rank is the one that best predicts hidden cells."""
    most = min(_MOST_RANK, min(start.shape) - 1)
    if observed.all() or most < 1:
        return start
    if rank is None:
        hidden = observed & (np.random.default_rng(0).random(start.shape) < 0.1)
        errors: list[float] = []
        while len(errors) < most and (len(errors) < 3 or len(errors) - np.argmin(errors) < 3):
            report("Filling the gaps")
            guess = _low_rank(start, (observed & ~hidden).astype(float), len(errors) + 1)
            errors.append(np.linalg.norm((guess - start)[hidden]) + 1e-6 * np.linalg.norm(start) * (1 + len(errors)))
        rank = int(np.argmin(errors)) + 1
    return np.where(observed, start, _low_rank(start, observed.astype(float), min(rank, most)))
