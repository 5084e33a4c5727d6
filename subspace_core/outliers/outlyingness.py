"""Stahel and Donoho's outlyingness: how far out a point is in the direction where it is farthest."""

import numpy as np

from subspace_core.arrays import Array, unit_rows
from subspace_core.solvers.principal import centre, principal_axes

_PAIRS = 150
_WHITE_POINTS = 30
_WHITE_AXES = 50
_SAMPLE = 1500  # sets each direction's centre and scale


def _revealing_directions(X: Array, rng: np.random.Generator) -> Array:
    """A group of outliers can hide from pairs of points behind the main axes. Once whitened, it lies in the direction
    of each of its members if it is tight, and in that of most skewness if it is not."""
    principal = principal_axes(centre(X)[0], min(_WHITE_AXES, max(len(X) // 10, 1)))
    real = principal.energy > 0
    scale = np.sqrt(len(X) / principal.energy[real])
    white = principal.scores[:, real] * scale
    through = skewed = unit_rows(white[rng.permutation(len(X))[: min(_WHITE_POINTS, len(X) // 8)]])
    for _ in range(10):
        skewed = unit_rows((skewed @ white.T) ** 2 @ white)
    return np.r_[through, skewed, np.eye(len(scale))] * scale @ principal.axes[real]


def outlyingness(X: Array, rng: np.random.Generator) -> Array:
    """The rows must be in random order."""
    sample, pairs = X[:_SAMPLE], rng.integers(len(X), size=(2, _PAIRS))
    directions = unit_rows(np.r_[X[pairs[0]] - X[pairs[1]], _revealing_directions(X[: 4 * _SAMPLE], rng)])
    offsets = X - np.median(sample[:200], axis=0)
    places = directions.astype(np.float32) @ (offsets / (np.abs(offsets).max() or 1.0)).astype(np.float32).T
    places -= np.median(places[:, :_SAMPLE], axis=1, keepdims=True)
    np.abs(places, out=places)
    scales = np.quantile(places[:, :_SAMPLE], 0.6, axis=1, method="higher")
    places /= np.maximum(scales, 1e-6 * (scales.max() or places.max()) + 1e-30)[:, None]
    return places.max(axis=0)
