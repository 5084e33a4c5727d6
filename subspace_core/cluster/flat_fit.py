"""What the methods that look for flats of a known shape share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from subspace_core.arrays import Array, unit_rows
from subspace_core.cluster.assemble import Grouping, distinct_points, grouping_fit
from subspace_core.cluster.pilot import Shape, shape_of
from subspace_core.progress import report
from subspace_core.result import Fit
from subspace_core.solvers.threads import serial_blas
from subspace_core.stages import Stage


@dataclass(frozen=True)
class Flat:
    origin: Array
    basis: Array  # orthonormal rows

    def squares(self, X: Array) -> Array:
        """Each point's squared distance from the flat."""
        offsets = X - self.origin
        offsets -= offsets @ self.basis.T @ self.basis
        return np.einsum("ij,ij->i", offsets, offsets)


def fit_flat(points: Array, dim: int, affine: bool) -> Flat:
    origin = points.mean(axis=0) if affine else np.zeros(points.shape[1])
    offsets = points - origin
    if dim <= len(points) < points.shape[1]:
        return Flat(origin, np.linalg.svd(offsets, full_matrices=False)[2][:dim])
    return Flat(origin, np.linalg.eigh(offsets.T @ offsets)[1][:, ::-1][:, :dim].T)


def squares_to(X: Array, flats: list[Flat]) -> Array:
    """Points x flats."""
    return np.column_stack([flat.squares(X) for flat in flats])


def fitting_error(X: Array, labels: Array, shape: Shape) -> float:
    """The summed squared distance of the points from their own cluster's flat; infinite if a cluster is empty."""
    groups = [X[labels == label] for label in range(shape.count)]
    if not all(map(len, groups)):
        return np.inf
    errors = np.zeros((shape.count, shape.count))
    for row, points in zip(errors, groups, strict=True):
        sizes = np.linalg.svd(points - points.mean(axis=0) * shape.affine, compute_uv=False)
        row[:] = [(sizes[dim:] ** 2).sum() for dim in shape.dims]
    return float(errors[linear_sum_assignment(errors)].sum())  # each cluster gets the dimension that suits it


def _seed(X: Array, others: list[Flat], dim: int, affine: bool, rng: np.random.Generator) -> Flat:
    """Fit the flattest of a few neighbourhoods that the `others` fit badly, drawn as k-means++ would draw them."""
    misfit = squares_to(X, others).min(axis=1) + 1e-300 if others else np.ones(len(X))
    size, compared = rng.integers(dim + 2, 3 * dim + 8), X if affine else unit_rows(X)

    def around(point: Array) -> tuple[float, Flat]:
        far = ((X - point) ** 2).sum(axis=1) if affine else -np.abs(compared @ point)
        patch = X[np.argsort(far)[:size]]
        flat = fit_flat(patch, dim, affine)
        return flat.squares(patch).sum(), flat

    return min(map(around, rng.choice(X, rng.integers(1, 6), p=misfit / misfit.sum())), key=lambda seed: seed[0])[1]


def search_flats(
    X: Array, shape: Shape, descend: Callable[[list[Flat]], tuple[list[Flat], float]], starts: int, seed: int
) -> list[Flat]:
    """Return the flats of least cost. Most starts keep the best so far but for a flat or two that are needed least."""
    rng = np.random.default_rng(seed)
    best: list[Flat] = []
    least = np.inf
    for start in range(starts):
        report("Fitting flats", start / starts)
        flats = dict(enumerate(best)) if start % 5 and shape.count > 1 else {}
        if flats:
            squares = squares_to(X, best)
            nearest, second = np.partition(squares, 1, axis=1)[:, :2].T
            needed = np.bincount(squares.argmin(axis=1), second - nearest, shape.count)
            for place in {int(needed.argmin()), int(rng.integers(shape.count))}:
                del flats[place]
        for place in range(shape.count):
            if place not in flats:
                flats[place] = _seed(X, list(flats.values()), shape.dims[place], shape.affine, rng)
        found, cost = descend([flats[place] for place in range(shape.count)])
        if cost < least * (1 - 1e-9):
            best, least = found, cost
        if least < 1e-20 * len(X):
            break
    return best


def flat_method(group: Callable[..., Grouping]) -> Callable[..., Fit]:
    """Make a catalog method of `group(X, shape, **own)`, which labels the distinct points."""

    @serial_blas()
    def grouped(X: Array, shape: Shape, own: tuple[tuple[str, Any], ...]) -> Grouping:
        return group(X, shape, **dict(own)) if shape.count > 1 else Grouping(np.zeros(len(X), int))

    def fit(points: Stage[Array], n_clusters: int | None, subspace_dim: int | None, affine: bool, **own: Any) -> Fit:
        distinct, X = distinct_points(points, n_clusters)
        shape = shape_of(X, n_clusters, subspace_dim, affine)
        found = X.then(grouped, shape, tuple(own.items()))
        used = len(np.unique(found.value.labels))
        fewer = (f"Could tell only {used} of the {shape.count} flats apart.",) * (used < shape.count)
        return grouping_fit(distinct, X, found, affine, subspace_dim, *shape.notes, *fewer)

    return fit
