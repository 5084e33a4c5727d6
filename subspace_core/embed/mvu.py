"""Maximum variance unfolding (Weinberger and Saul 2004)."""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.embed.pieces import Piece, fit_by_pieces
from subspace_core.embed.unfolding import (
    Frame,
    exact_unfolding,
    frame_of,
    low_rank_unfolding,
    rod_piece,
    solves_exactly,
)
from subspace_core.result import Fit
from subspace_core.solvers.neighbors import Neighbors
from subspace_core.stages import Stage


def unfold(frame: Frame, count: int, exact: bool) -> Array:
    if exact:
        return exact_unfolding(frame, np.eye(frame.graph.shape[0]))
    return low_rank_unfolding(frame, count, lambda Y: (float(np.vdot(Y, Y)), 2 * Y))


def embed(_: Array, neighbors: Neighbors, count: int, solver: str) -> Piece:
    frame = frame_of(neighbors)
    exact = solves_exactly(solver, len(frame.pairs), 1300, 5000, "links")
    return rod_piece(frame, unfold(frame, count, exact), count, exact)


def fit(points: Stage[Array], n_neighbors: int, n_components: int, solver: str) -> Fit:
    return fit_by_pieces(points, n_neighbors, embed, n_components, solver)
