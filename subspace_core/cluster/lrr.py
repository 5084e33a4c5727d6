"""Low-rank representation."""

from typing import Any

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array, Sparse, typical_length, unit_rows
from subspace_core.cluster.anchors import with_anchors
from subspace_core.cluster.assemble import distinct_points, subspace_graph_fit
from subspace_core.cluster.flats import lifted
from subspace_core.progress import report
from subspace_core.result import Fit
from subspace_core.solvers.graphs import sparse_graph
from subspace_core.solvers.principal import span_coordinates
from subspace_core.solvers.shrinkage import shrink_rows, shrink_singular_values
from subspace_core.solvers.threads import serial_blas
from subspace_core.stages import Stage

_MOST_STEPS = 300
_HIGHEST_RANK = 400


def _with_row_errors(points: Array, lengths: Array, fidelity: float) -> Array:
    """The inexact augmented Lagrangian method, in the basis where the matrix to invert is diagonal."""
    C, errors, fit_duals, copy_duals = np.zeros((4, *points.shape))
    penalty = 0.1
    for step in range(_MOST_STEPS):
        report("Finding the low-rank representation", min(step / 100, 1))
        copy = shrink_singular_values(C + copy_duals / penalty, 1 / penalty)
        C = ((points - errors + fit_duals / penalty) * lengths + copy - copy_duals / penalty) / (1 + lengths**2)
        errors = shrink_rows(points - C * lengths + fit_duals / penalty, fidelity / penalty)
        misses = points - C * lengths - errors, C - copy
        if max(np.abs(miss).max() for miss in misses) < 1e-6:
            break
        fit_duals, copy_duals, penalty = (
            fit_duals + penalty * misses[0],
            copy_duals + penalty * misses[1],
            1.1 * penalty,
        )
    return copy


@serial_blas()
def factors(X: Array, fidelity: float, error: str) -> tuple[Array, Array]:
    """Return L and U with C = LUᵀ, for X scaled to a typical length of 1."""
    U, lengths = span_coordinates(X / typical_length(X), _HIGHEST_RANK)
    if error == "noise":
        return U * np.maximum(1 - 1 / (fidelity * lengths**2), 0), U
    return _with_row_errors(U * lengths, lengths, fidelity), U


def _representation(parts: tuple[Array, Array]) -> Sparse:
    return sparse.csr_array(parts[0] @ parts[1].T)


def _affinity(parts: tuple[Array, Array]) -> Sparse:
    """The fourth power of the cosines between the points in C's row space, which the authors found best."""
    _, sizes, axes = np.linalg.svd(parts[0], full_matrices=False)
    rows = unit_rows(parts[1] @ axes.T * np.sqrt(sizes * (sizes > 1e-4 * sizes[0])))
    return sparse_graph(np.square(np.square(rows @ rows.T)))


def _fit(points: Stage[Array], fidelity: float, error: str, **cutting: Any) -> Fit:
    distinct, X = distinct_points(points, cutting["n_clusters"])
    parts = lifted(X, cutting["affine"]).then(factors, fidelity, error)
    return subspace_graph_fit(distinct, X, parts.then(_affinity), parts.then(_representation).value, **cutting)


fit = with_anchors(_fit, linear=True)
