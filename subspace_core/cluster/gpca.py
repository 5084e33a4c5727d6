"""Generalised PCA: a union of k subspaces is the zero set of polynomials of degree k."""

import math
from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np

from subspace_core import limits
from subspace_core.arrays import Array, homogeneous, unit_rows
from subspace_core.cluster.assemble import Grouping
from subspace_core.cluster.dense_cut import dense_cut
from subspace_core.cluster.flat_fit import fitting_error, flat_method
from subspace_core.cluster.pilot import Shape
from subspace_core.errors import InputError
from subspace_core.progress import report
from subspace_core.solvers.principal import span_coordinates

_MOST_MONOMIALS = 1500
_MOST_POLYNOMIALS = 20
_SAMPLE = 20_000  # points that the polynomials are fitted to


def vanishing_gradients(Z: Array, degree: int) -> tuple[Array, Array]:
    """Fit the polynomials that vanish on Z. Return their values, and their gradients (points x polynomials x axes)."""
    factors = np.array(list(combinations_with_replacement(range(Z.shape[1]), degree)))

    def products(places: Array) -> Array:
        return math.prod((Z[:, column] for column in places.T), start=np.ones((len(Z), len(factors))))

    monomials = products(factors)
    scale = np.linalg.norm(monomials, axis=0) + 1e-100
    _, sizes, vectors = np.linalg.svd(np.linalg.qr(monomials / scale, mode="r"))
    count = np.clip(len(factors) - (sizes > 1e-11 * sizes[0]).sum(), 1, _MOST_POLYNOMIALS)
    polynomials = (vectors[-count:] / scale).T
    gradients = np.zeros((len(Z), count, Z.shape[1]))
    for place in range(degree):  # the product rule
        report("Fitting polynomials", place / degree)
        rest = products(np.delete(factors, place, axis=1))
        for axis in range(Z.shape[1]):
            has = factors[:, place] == axis
            gradients[:, :, axis] += rest[:, has] @ polynomials[has]
    return monomials @ polynomials, gradients


def _by_best_points(Z: Array, sample: Array, values: Array, gradients: Array, count: int) -> Array:
    """Take each subspace's normals from the point nearest the zero set and farthest from those already found."""
    steepness = np.linalg.norm(gradients, axis=(1, 2))
    doubt = (np.linalg.norm(values, axis=1) + 1e-12 * steepness.max()) / (steepness + 1e-100)
    apart, distances = np.ones(len(sample)), []
    for _ in range(count):
        _, sizes, normals = np.linalg.svd(gradients[((doubt + np.median(doubt)) / (apart + 1e-100)).argmin()])
        normals = normals[: max((sizes > 1e-4 * sizes[0]).sum(), 1)]
        apart *= np.linalg.norm(sample @ normals.T, axis=1)
        distances.append(np.linalg.norm(Z @ normals.T, axis=1))
    return np.argmin(distances, axis=0)


def group(X: Array, shape: Shape) -> Grouping:
    width = min(shape.dim + 1, X.shape[1]) + shape.affine
    monomials = math.comb(shape.count + width - 1, shape.count)
    if shape.counted and len(X) + 1 < monomials <= _MOST_MONOMIALS and shape.count > 1:
        return group(X, replace(shape, dims=shape.dims[1:]))  # so few points cannot tell so many flats apart
    if monomials > min(_MOST_MONOMIALS, len(X) + 1):
        limit = f"the limit of {_MOST_MONOMIALS:,}" if monomials > _MOST_MONOMIALS else f"{len(X):,} points can fix"
        raise InputError(
            f"GPCA needs {monomials:,} monomials for {shape.count} flats of dimension {shape.dim}, more than {limit}; "
            "lower n_clusters or subspace_dim, or use ssc."
        )
    Z = unit_rows(span_coordinates(homogeneous(X) if shape.affine else X, width)[0])
    sample = Z[:: len(Z) // _SAMPLE + 1]
    values, gradients = vanishing_gradients(sample, shape.count)
    tried = [_by_best_points(Z, sample, values, gradients, shape.count)]
    if len(Z) <= limits.PAIRWISE_POINTS:  # with noise, all the gradients together are surer than any one
        normals = unit_rows(gradients[:, -1])
        tried += [dense_cut(np.abs(normals @ normals.T) ** power, shape.count) for power in (2, 16)]
    points = shape.project(X)
    return Grouping(min(tried, key=lambda labels: fitting_error(points, labels, shape)))


fit = flat_method(group)
