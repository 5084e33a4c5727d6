"""K-subspaces: k-means with flats for centres."""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.cluster.assemble import Grouping
from subspace_core.cluster.flat_fit import Flat, fit_flat, flat_method, search_flats, squares_to
from subspace_core.cluster.pilot import Shape

_SAMPLE = 3000  # the starts compete on this many points


def descend(X: Array, flats: list[Flat], affine: bool, steps: int = 30) -> tuple[list[Flat], float]:
    """Assign and refit in turn. Returns the flats and their summed squared distances, which never rise."""
    squares = squares_to(X, flats)
    for _ in range(steps):
        labels, before = squares.argmin(axis=1), squares.min(axis=1).sum()
        groups = [X[labels == label] for label in range(len(flats))]
        flats = [
            fit_flat(points, len(flat.basis), affine) if len(points) > len(flat.basis) else flat
            for points, flat in zip(groups, flats, strict=True)
        ]
        squares = squares_to(X, flats)
        if squares.min(axis=1).sum() >= before * (1 - 1e-3):
            break
    return flats, float(squares.min(axis=1).sum())


def group(X: Array, shape: Shape, n_starts: int, random_state: int) -> Grouping:
    X = shape.project(X)
    sample = X[np.random.default_rng(random_state).permutation(len(X))[:_SAMPLE]]
    best = search_flats(sample, shape, lambda flats: descend(sample, flats, shape.affine), n_starts, random_state)
    return Grouping(squares_to(X, descend(X, best, shape.affine)[0]).argmin(axis=1))


fit = flat_method(group)
