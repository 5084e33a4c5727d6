"""Median K-flats: the unsquared distances of unit-length points, by stochastic gradient descent."""

import numpy as np

from subspace_core.arrays import Array, homogeneous, unit_rows
from subspace_core.cluster.assemble import Grouping
from subspace_core.cluster.flat_fit import Flat, flat_method, search_flats, squares_to
from subspace_core.cluster.pilot import Shape
from subspace_core.solvers.kernels import dot, kernel

_STEPS = 2500  # for each flat
_RATES = 0.03, 0.0005  # the first and the last step


@kernel
def _descend(X: Array, draws: Array, rates: Array, bases: Array, ends: Array, inside: Array, outside: Array) -> None:
    """The rows ends[f] to ends[f + 1] of `bases` span flat f."""
    width = X.shape[1]
    for step in range(len(draws)):
        x, nearest, most = X[draws[step]], 0, -1.0
        for flat in range(len(ends) - 1):
            kept = 0.0
            for a in range(ends[flat], ends[flat + 1]):
                inside[a] = dot(bases[a], x, width)
                kept += inside[a] ** 2
            if kept > most:
                nearest, most = flat, kept
        for i in range(width):
            outside[i] = x[i]
        for a in range(ends[nearest], ends[nearest + 1]):
            for i in range(width):
                outside[i] -= inside[a] * bases[a, i]
        # A step never turns the flat past the point, which also guards the root.
        rate = rates[step] / max(np.sqrt(dot(outside, outside, width)), rates[step])
        for a in range(ends[nearest], ends[nearest + 1]):
            for i in range(width):
                bases[a, i] += rate * inside[a] * outside[i]
            for b in range(ends[nearest], a):
                shared = dot(bases[a], bases[b], width)
                for i in range(width):
                    bases[a, i] -= shared * bases[b, i]
            scale = 1.0 / np.sqrt(dot(bases[a], bases[a], width))
            for i in range(width):
                bases[a, i] *= scale


def group(X: Array, shape: Shape, n_starts: int, random_state: int) -> Grouping:
    linear = Shape(tuple(dim + shape.affine for dim in shape.dims), False)
    X = np.ascontiguousarray(unit_rows(linear.project(homogeneous(X) if shape.affine else X)))
    rng, rates = np.random.default_rng(random_state), np.geomspace(*_RATES, _STEPS * shape.count)

    def descend(flats: list[Flat]) -> tuple[list[Flat], float]:
        bases = np.ascontiguousarray(np.vstack([flat.basis for flat in flats]))
        ends = np.cumsum([0, *(len(flat.basis) for flat in flats)])
        _descend(X, rng.integers(len(X), size=len(rates)), rates, bases, ends, np.empty(len(bases)), X[0].copy())
        flats = [Flat(np.zeros(X.shape[1]), basis) for basis in np.split(bases, ends[1:-1])]
        return flats, float(np.sqrt(squares_to(X, flats).min(axis=1)).sum())

    return Grouping(squares_to(X, search_flats(X, linear, descend, n_starts, random_state)).argmin(axis=1))


fit = flat_method(group)
