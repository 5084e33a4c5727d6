"""Rotations that make factor loadings easier to read. None of them changes the fit."""

from itertools import combinations

import numpy as np

from subspace_core.arrays import Array, unit_rows
from subspace_core.progress import report


def _orthomax(loadings: Array, weight: float) -> Array:
    """Weight 1 is varimax and 0 is quartimax. Rows count equally (Kaiser's normalisation)."""
    rows, turned = unit_rows(loadings), loadings.copy()
    # One plane at a time, each to its best angle. The usual SVD iteration can swing for ever on balanced factors.
    for _ in range(200):
        report("Rotating the factors")
        largest = 0.0
        for plane in map(list, combinations(range(loadings.shape[1]), 2)):
            squares = (rows[:, plane] @ (1, 1j)) ** 2
            angle = np.angle((squares**2).sum() - weight * squares.sum() ** 2 / len(rows)) / 4
            turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
            rows[:, plane], turned[:, plane] = rows[:, plane] @ turn, turned[:, plane] @ turn
            largest = max(largest, abs(angle))
        if largest < 1e-9:
            break
    return turned


def rotate(loadings: Array, rotation: str | None) -> tuple[Array, Array]:
    """Return the pattern (columns x factors) and the factors' correlations. `loadings` must have full rank."""
    correlations = np.eye(loadings.shape[1])
    if rotation is None or loadings.shape[1] < 2:
        return loadings, correlations
    pattern = _orthomax(loadings, 0.0 if rotation == "quartimax" else 1.0)
    if rotation == "promax":
        shear = np.linalg.lstsq(pattern, pattern * np.abs(pattern) ** 3)[0]
        shear = unit_rows(shear.T).T
        if np.linalg.cond(shear) < 1e6:  # otherwise the oblique factors would coincide
            shear *= np.sqrt(np.diag(np.linalg.inv(shear.T @ shear)))
            pattern, correlations = pattern @ shear, np.linalg.inv(shear.T @ shear)
    order = np.argsort(-(pattern**2).sum(axis=0), kind="stable")
    return pattern[:, order], correlations[np.ix_(order, order)]
