"""Principal component pursuit: a low-rank matrix plus a few corrupt cells."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from subspace_core.arrays import Array
from subspace_core.outliers.assemble import by_difference, check_points, outlier_fit
from subspace_core.progress import report
from subspace_core.result import Fit
from subspace_core.solvers.principal import principal_axes
from subspace_core.solvers.shrinkage import shrink_singular_values
from subspace_core.stages import Stage
from subspace_core.wording import counted

_MOST_STEPS = 200
_CLEAR = 7.0  # times the upper quartile of the sparse part, into which plain noise leaks too


@dataclass(frozen=True)
class Split:
    low_rank: Array
    oddness: Array  # each cell's error over its cut-off


def pursue(X: Array, sparsity: float) -> Array:
    """Minimise ‖L‖* + λ‖X − L‖₁ with λ = sparsity / √max(n, D), by the inexact augmented Lagrangian method."""
    price, size = sparsity / np.sqrt(max(X.shape)), np.linalg.norm(X)
    first = penalty = 1.25 / np.sqrt(principal_axes(X, 1).energy[0])
    errors, duals = np.zeros((2, *X.shape))
    for step in range(_MOST_STEPS):
        report("Separating the corrupt cells", min(step / 45, 1))
        low_rank = shrink_singular_values(X - errors + duals, 1 / penalty)
        errors = X - low_rank + duals
        duals, before = np.clip(errors, -price / penalty, price / penalty), duals
        errors -= duals
        if np.linalg.norm(duals - before) < 1e-7 * size:
            break
        penalty, lower = min(1.4 * penalty, 1e7 * first), penalty
        duals *= lower / penalty
    return low_rank


def split(X: Array, sparsity: float) -> Split:
    low_rank = pursue(X, sparsity)
    sizes = np.abs(X - low_rank)
    # Each column is judged by its own noise, but no more strictly than the whole matrix.
    usual = np.maximum(np.quantile(sizes, 0.75, axis=0), np.quantile(sizes, 0.75))
    return Split(low_rank, sizes / (_CLEAR * usual + 1e-3 * (np.abs(low_rank).mean() or sizes.max())))


def fit(points: Stage[Array], sparsity: float, **flagging: Any) -> Fit:
    check_points(X := points.value)
    parts = points.then(split, sparsity).value
    found = outlier_fit(
        parts.oddness.max(axis=1), explain=lambda row: by_difference(X[row], parts.low_rank[row]), **flagging
    )
    corrupt = parts.oddness > found.measures["threshold"]
    found.details.update(
        {"low_rank": parts.low_rank, "corrupt": corrupt, "repaired": np.where(corrupt, parts.low_rank, X)}
    )
    return replace(found, notes=(f"Found {counted(int(corrupt.sum()), 'corrupt cell')}.",))
