"""Rotations that make factor loadings easier to read. None of them changes the fit."""

import numpy as np

from subspace_core.arrays import Array, unit_rows


def _orthomax(loadings: Array, weight: float) -> Array:
    """Weight 1 is varimax and 0 is quartimax. Rows count equally (Kaiser's normalisation)."""
    rows, turn = unit_rows(loadings), np.eye(loadings.shape[1])
    for _ in range(2000):
        turned = rows @ turn
        left, _, right = np.linalg.svd(rows.T @ (turned**3 - weight * turned * (turned**2).mean(axis=0)))
        turn, before = left @ right, turn
        if np.abs(turn - before).max() < 1e-10:
            break
    return loadings @ turn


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
