"""The robust shape interaction matrix."""

import numpy as np

from subspace_core.arrays import Array, row_blocks, typical_length, unit_rows
from subspace_core.cluster.assemble import Grouping
from subspace_core.cluster.dense_cut import best_attempt, dense_cut, leading_walks
from subspace_core.cluster.flat_fit import flat_method
from subspace_core.cluster.pilot import Shape
from subspace_core.solvers.principal import span_coordinates

_OFFSET = 0.5  # of the regularised cut that the authors call; the published error depends on it
_HEIGHT = 2.0  # of the constant column, in typical lengths: about what image coordinates in ±1 give
_MOST_RANKS = 16


def shape_interaction(U: Array, power: float) -> Array:
    """The real part of (UUᵀ)^power, entry by entry, for rows at unit length."""
    U, weights = unit_rows(U), np.empty((len(U), len(U)))
    for rows in row_blocks(len(U), len(U)):
        cosines = U[rows] @ U.T
        weights[rows] = np.abs(cosines) ** power * np.where(cosines < 0, max(np.cos(np.pi * power), 0), 1)
    return weights


def group(X: Array, shape: Shape, power: float) -> Grouping:
    U = span_coordinates(np.c_[X, np.full(len(X), _HEIGHT * typical_length(X))] if shape.affine else X, shape.span)[0]
    ranks = np.unique(np.linspace(min(shape.count, U.shape[1]), U.shape[1], _MOST_RANKS).round().astype(int))

    def attempt(rank: int) -> tuple[float, Grouping]:
        weights = shape_interaction(U[:, :rank], power)
        labels, values = dense_cut(weights, shape.count, _OFFSET), leading_walks(weights, shape.count + 1)[0]
        members = labels[:, None] == np.arange(shape.count)
        cut = (weights @ members.astype(float))[~members].sum() + 1e-12
        score = cut / max(values[-2] - values[-1], 1e-15) if len(np.unique(labels)) == shape.count else np.inf
        return score, Grouping(labels, weights, (f"Rank {rank} gave the clearest cut.",))

    return best_attempt(attempt, ranks.tolist())[1]


fit = flat_method(group)
