"""Spectral local best-fit flats."""

import numpy as np

from subspace_core.arrays import Array, row_blocks, unit_rows
from subspace_core.cluster.assemble import Grouping
from subspace_core.cluster.dense_cut import best_attempt, dense_cut
from subspace_core.cluster.flat_fit import fit_flat, fitting_error, flat_method
from subspace_core.cluster.pilot import Shape
from subspace_core.progress import report
from subspace_core.solvers.neighbors import nearest_to

_WIDTHS = 2 * np.exp(np.arange(7))
_MOST_NEIGHBORS = 80


def _best_sizes(X: Array, near: Array, radii: Array, shape: Shape) -> Array:
    """Grow each neighbourhood up to the first local minimum of its residual over its radius."""
    sizes = range(min(2 * shape.dim + 2, near.shape[1]), near.shape[1] + 1, 2)
    chosen, growing, before = np.full(len(X), sizes[0]), np.arange(len(X)), np.full(len(X), np.inf)
    for size in sizes:
        report("Fitting neighbourhoods", size / near.shape[1])
        patches = X[near[growing, :size]]
        patches -= patches.mean(axis=1, keepdims=True) * shape.affine
        outside = (np.linalg.svd(patches, compute_uv=False)[:, shape.dim :] ** 2).sum(axis=1)
        flatness = np.sqrt(outside / size) / (radii[growing, size - 1] + 1e-100)
        better = (flatness < before[growing]) & (before[growing] > 1e-9)
        before[growing], growing = flatness, growing[better]
        chosen[growing] = size
        if not len(growing):
            break
    return chosen


def group(X: Array, shape: Shape) -> Grouping:
    X = shape.project(X) if shape.affine else unit_rows(shape.project(X))  # linear flats all crowd at the origin
    near = nearest_to(X, X, min(len(X), max(_MOST_NEIGHBORS, 4 * shape.dim)))
    patches = [
        rows[:size]
        for rows, size in zip(near.indices, _best_sizes(X, near.indices, near.distances, shape), strict=True)
    ]
    squares = np.array([fit_flat(X[rows], shape.dim, shape.affine).squares(X) for rows in patches])
    noise = np.array([own[rows].mean() for own, rows in zip(squares, patches, strict=True)])[:, None] + 1e-14
    apart = np.sqrt(squares * squares.T)
    del squares

    def attempt(width: float) -> tuple[float, Grouping]:
        rates, weights = 1 / (2 * noise * width**2), np.empty_like(apart)
        for rows in row_blocks(*apart.shape):
            weights[rows] = sum(np.exp(-np.minimum(apart[rows] * rate, 200)) for rate in (rates[rows], rates.T))
        labels = dense_cut(weights, shape.count)
        return fitting_error(X, labels, shape), Grouping(labels, weights)

    return best_attempt(attempt, _WIDTHS.tolist())[1]


fit = flat_method(group)
