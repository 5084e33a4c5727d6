"""Spectral curvature clustering."""

import numpy as np
from scipy.spatial.distance import cdist

from subspace_core.arrays import Array
from subspace_core.cluster.assemble import Grouping
from subspace_core.cluster.dense_cut import best_attempt, dense_cut
from subspace_core.cluster.flat_fit import fitting_error, flat_method
from subspace_core.cluster.pilot import Shape
from subspace_core.errors import InputError
from subspace_core.solvers.threads import map_blocks

_TUPLES = 100  # for each flat
_MOST_ROUNDS = 10


def curvatures(X: Array, corners: Array) -> Array:
    """Tuples x points: the squared polar curvature of each point with each tuple of `corners`; zero within a flat."""

    def measure(start: int, stop: int) -> Array:
        tuples = corners[start:stop]
        bases, triangles = np.linalg.qr((tuples[:, 1:] - tuples[:, :1]).swapaxes(1, 2))
        sides = ((tuples[:, :, None] - tuples[:, None]) ** 2).sum(axis=3)
        spokes = cdist(tuples.reshape(-1, X.shape[1]), X, "sqeuclidean").reshape(len(tuples), -1, len(X)) + 1e-30
        inside = bases.swapaxes(1, 2) @ X.T - bases.swapaxes(1, 2) @ tuples[:, 0, :, None]
        heights = np.maximum(spokes[:, 0] - (inside**2).sum(axis=1), 0)
        # In logarithms, since products of many short sides underflow.
        base = np.log(np.einsum("tii->ti", triangles) ** 2 + 1e-300).sum(axis=1, keepdims=True)
        at_corners = np.exp(base - np.log(sides + np.eye(sides.shape[1]) + 1e-30).sum(axis=2))
        at_point = np.exp(np.minimum(base - np.log(spokes).sum(axis=1), 200))
        sines = heights * (at_point + (at_corners[..., None] / spokes).sum(axis=1))
        return np.maximum(spokes.max(axis=1), sides.max(axis=(1, 2))[:, None]) * sines

    return np.concatenate(map_blocks(measure, len(corners), 50, "Measuring curvatures"))


def _round(X: Array, shape: Shape, pools: list[Array], rng: np.random.Generator) -> tuple[float, Grouping]:
    """Draw tuples within each pool, try a few kernel widths, and return the best cut with its fitting error."""
    picked, each = shape.dim + shape.affine, _TUPLES * shape.count // len(pools)
    picks = np.vstack([pool[rng.random((each, len(pool))).argsort(axis=1)[:, :picked]] for pool in pools])
    corners = X[picks] if shape.affine else np.concatenate([np.zeros((len(picks), 1, X.shape[1])), X[picks]], axis=1)
    bends = curvatures(X, corners)
    np.put_along_axis(bends, picks, np.inf, axis=1)
    shares = np.maximum(float(shape.count) ** -np.arange(1, shape.dim + 2), 2 / len(picks))
    widths = np.unique(np.maximum(np.quantile(bends[np.isfinite(bends)], shares), 1e-12))

    def attempt(width: float) -> tuple[float, Grouping]:
        closeness = np.exp(-np.minimum(bends / (2 * width), 200))
        weights = closeness.T @ closeness
        labels = dense_cut(weights, shape.count)
        return fitting_error(X, labels, shape), Grouping(labels, weights)

    return best_attempt(attempt, widths.tolist())


def group(X: Array, shape: Shape, random_state: int) -> Grouping:
    X, rng, picked = shape.project(X), np.random.default_rng(random_state), shape.dim + shape.affine
    if len(X) <= picked:
        raise InputError(f"Any {len(X)} points lie on a flat of dimension {shape.dim}; lower subspace_dim.")
    least, best = _round(X, shape, [np.arange(len(X))], rng)
    last, failures = best, 0
    for _ in range(_MOST_ROUNDS):
        pools = [np.flatnonzero(last.labels == label) for label in range(shape.count)]
        error, last = _round(X, shape, [pool if len(pool) > picked else np.arange(len(X)) for pool in pools], rng)
        failures += not error < 0.99 * least
        if error < least:
            least, best = error, last
        if failures == 2 or least < 1e-20:
            break
    return best


fit = flat_method(group)
