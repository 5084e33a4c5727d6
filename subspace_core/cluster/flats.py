"""The flat that fits each cluster: its dimension, and the points' coordinates in it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from subspace_core.arrays import Array, homogeneous, unit_rows
from subspace_core.errors import InputError
from subspace_core.progress import report
from subspace_core.solvers.completion import complete_flat
from subspace_core.solvers.lloyd import in_order_of_appearance
from subspace_core.solvers.principal import Principal, centre, principal_axes
from subspace_core.solvers.threads import serial_blas
from subspace_core.stages import Stage

_MOST_DIMENSIONS = 60
_CLEAR_DROP = 3.0
_SHOWN = 30  # singular values kept for the plot


@dataclass(frozen=True)
class Flats:
    coordinates: Array  # each point on its own cluster's leading axes; clusters share no frame
    dimensions: Array
    profiles: Array  # the falling values that each dimension was read from, relative to the first


def lifted(X: Stage[Array], affine: bool) -> Stage[Array]:
    """The points in coordinates where their flats are linear."""
    return X.then(homogeneous) if affine else X


def _dimension_at_drop(principal: Principal, possible: int) -> int | None:
    """Return the last axis after which the points' spread drops clearly, if there is one.

    Medians keep a few stray points from adding a dimension. `possible` is the rank that any such points would have.
    """
    spread = np.median(np.abs(principal.scores[:, :possible]), axis=0)
    spread = np.maximum(np.maximum.accumulate(spread[::-1])[::-1], 0.003 * spread.max(initial=0))
    if len(spread) < 2 or not spread[0]:
        return None
    # The last few singular values of a nearly square matrix fall steeply by chance.
    nearly_square = max(len(principal.scores), principal.axes.shape[1]) < 2 * possible
    drops = (spread[:-1] / spread[1:])[: max(1, 2 * possible // 3) if nearly_square else None]
    return int(np.flatnonzero(drops >= _CLEAR_DROP)[-1]) + 1 if drops.max() >= _CLEAR_DROP else None


def _dimension_by_energy(principal: Principal) -> int:
    return min(int(np.searchsorted(np.cumsum(principal.energy), 0.9 * principal.total)) + 1, len(principal.energy))


def fit_flats(X: Array, labels: Array, affine: bool, dimension: int | None = None) -> Flats:
    """Fit each cluster by PCA, through the origin unless `affine`, and estimate its dimension unless it is given."""
    if dimension and dimension > X.shape[1]:
        raise InputError(f"subspace_dim is {dimension} but the points have {X.shape[1]} columns; give at most that.")
    count = labels.max() + 1
    fits, dimensions = [], []
    with serial_blas():
        for label in range(count):
            report("Fitting each cluster", label / count)
            points = X[labels == label]
            fit = principal_axes(centre(points)[0] if affine else points, max(_MOST_DIMENSIONS, dimension or 0))
            possible = min(len(points) - affine, X.shape[1])
            dimensions.append(dimension or _dimension_at_drop(fit, possible) or _dimension_by_energy(fit))
            fits.append(fit)
    coordinates = np.zeros((len(X), max(*dimensions, min(3, X.shape[1]))))
    singular_values = np.zeros((count, min(_SHOWN, X.shape[1])))
    for label, fit in enumerate(fits):
        coordinates[labels == label, : fit.scores.shape[1]] = fit.scores[:, : coordinates.shape[1]]
        singular_values[label, : len(fit.energy)] = np.sqrt(fit.energy[:_SHOWN] / (fit.energy[0] or 1.0))
    return Flats(coordinates, np.array(dimensions), singular_values)


@serial_blas()
def complete_clusters(X: Array, filled: Array, labels: Array, rank: int | None) -> Array:
    """Fill the gaps of X from each cluster's own flat, starting from `filled`."""
    completed = filled.copy()
    for rows in (labels == label for label in range(labels.max() + 1)):
        completed[rows] = complete_flat(filled[rows], ~np.isnan(X[rows]), rank)
    return completed


@serial_blas()
def _misfits(X: Array, groups: Array) -> tuple[Array, Array]:
    """Return the rms sine from each group's points (columns) to each group's subspace (rows), and which are clear."""
    directions, sizes = unit_rows(X), np.bincount(groups)
    misfits, clear = np.empty((len(sizes), len(sizes))), np.zeros(len(sizes), bool)
    for group, size in enumerate(sizes):
        report("Comparing subspaces", group / len(sizes))
        fit = principal_axes(X[groups == group], _MOST_DIMENSIONS)
        dimension = _dimension_at_drop(fit, min(size, X.shape[1]))
        clear[group] = dimension is not None
        basis = fit.axes[: dimension or min(_dimension_by_energy(fit), max(X.shape[1] - 1, 1))]
        inside = ((directions @ basis.T) ** 2).sum(axis=1)
        misfits[group] = np.sqrt(np.maximum(1 - np.bincount(groups, inside) / sizes, 0))
    return misfits, clear


def subspace_gaps(X: Array, groups: Array) -> Array:
    """Return how far each two groups are from lying in one subspace."""
    misfits, _ = _misfits(X, groups)
    return np.minimum(misfits, misfits.T)


def join_equal_subspaces(X: Array, labels: Array) -> Array:
    """Join clusters that fit each other's subspace about as well as their own: a sparse graph can split a subspace."""
    misfits, clear = _misfits(X, labels)
    own = np.diag(misfits)[:, None]
    fits = (misfits <= 1.5 * own + 1e-6) & clear[:, None] & (own < 0.15)
    return in_order_of_appearance(connected_components(fits, directed=False)[1][labels])
