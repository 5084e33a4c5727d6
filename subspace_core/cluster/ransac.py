"""RANSAC: take out one flat after another, each the best of many through a few random points."""

import math

import numpy as np

from subspace_core.arrays import Array, typical_length
from subspace_core.cluster.assemble import Grouping
from subspace_core.cluster.flat_fit import Flat, fit_flat, fitting_error, flat_method, squares_to
from subspace_core.cluster.pilot import Shape
from subspace_core.solvers.neighbors import nearest_neighbors
from subspace_core.solvers.threads import map_blocks

_MOST_DRAWS = 10_000
_SAMPLE = 600  # points that vote on a draw
_REACHES = 2, 3, 5, 8  # the thresholds that are tried if none is given, in units of the noise


def _draws_needed(flats_left: int, picked: int) -> float:
    """For a 99% chance that one draw lies on one flat."""
    clean = float(flats_left) ** (1 - picked)
    return math.log(0.01) / math.log1p(-min(clean, 0.02))


def _squares_to_draws(X: Array, picks: Array, affine: bool) -> Array:
    """Draws x points: the squared distance from the flat through each row of `picks`."""

    def measure(start: int, stop: int) -> Array:
        spans = X[picks[start:stop]]
        origins = spans[:, 0] * affine
        bases = np.linalg.qr((spans[:, int(affine) :] - origins[:, None]).swapaxes(1, 2))[0].swapaxes(1, 2)
        inside = (bases.reshape(-1, X.shape[1]) @ X.T).reshape(len(bases), -1, len(X)) - bases @ origins[..., None]
        whole = (X**2).sum(axis=1) - 2 * origins @ X.T + (origins**2).sum(axis=1, keepdims=True)
        return whole - np.einsum("mdn,mdn->mn", inside, inside)

    return np.concatenate(map_blocks(measure, len(picks), 100, "Drawing flats"))


def _draw(X: Array, picked: int, needed: float, rng: np.random.Generator) -> Array:
    picks = rng.integers(len(X), size=(int(min(needed, _MOST_DRAWS)), picked))
    if needed > _MOST_DRAWS and len(X) > 3 * picked:  # near points share a flat far more often than random ones
        near = nearest_neighbors(X, 3 * picked).indices[picks[::2, 0]]
        picks[::2, 1:] = rng.permuted(near, axis=1)[:, : picked - 1]
    return picks


def _peel(X: Array, shape: Shape, threshold: float | None, reach: float, rng: np.random.Generator) -> Grouping:
    left, notes = X, set()
    flats: list[Flat] = []
    for dim in shape.dims:  # the smallest first, since a large flat can cover two small ones
        picked, flats_left = dim + shape.affine, shape.count - len(flats)
        if len(left) <= picked:
            break
        if (needed := _draws_needed(flats_left, picked)) > _MOST_DRAWS:
            notes.add(f"Random draws would be too many, so half of the {_MOST_DRAWS:,} were made among neighbours.")
        sample = left[rng.permutation(len(left))[:_SAMPLE]]
        squares = _squares_to_draws(sample, _draw(sample, picked, needed, rng), shape.affine)
        # Unless given, the noise is read from the draw that best fits half a flat's share of the points.
        place = min(max(len(sample) // (2 * flats_left), picked + 1), len(sample) - 1)
        noise = max(np.partition(squares, place, axis=1)[:, place].min(), 1e-13)
        bar = (threshold * typical_length(X)) ** 2 if threshold else noise * reach**2
        best = squares[np.minimum(squares, bar).sum(axis=1).argmin()]
        flats.append(fit_flat(sample[best <= max(bar, best.min())], dim, shape.affine))
        left = left[flats[-1].squares(left) > bar]
    return Grouping(squares_to(X, flats).argmin(axis=1) if flats else np.zeros(len(X), int), notes=tuple(notes))


def group(X: Array, shape: Shape, threshold: float | None, random_state: int) -> Grouping:
    X, rng = shape.project(X), np.random.default_rng(random_state)
    tried = (_peel(X, shape, threshold, reach, rng) for reach in _REACHES[: 1 if threshold else None])
    return min(tried, key=lambda found: fitting_error(X, found.labels, shape))


fit = flat_method(group)
