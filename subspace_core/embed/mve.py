"""Minimum volume embedding (Shaw and Jebara 2007)."""

from functools import partial

import numpy as np

from subspace_core.arrays import Array
from subspace_core.embed.mvu import unfold
from subspace_core.embed.pieces import Piece, fit_by_pieces
from subspace_core.embed.unfolding import exact_unfolding, frame_of, low_rank_unfolding, rod_piece, solves_exactly
from subspace_core.result import Fit
from subspace_core.solvers.neighbors import Neighbors
from subspace_core.stages import Stage

_MOST_ROUNDS = 20


def _flatness(count: int, Y: Array) -> tuple[float, Array]:
    """The variance on the leading `count` axes less that on the others, and its gradient."""
    values, axes = np.linalg.eigh(Y.T @ Y)
    signs = np.where(np.arange(len(values)) < len(values) - count, -1.0, 1.0)
    return float(signs @ values), Y @ (2 * (axes * signs) @ axes.T)


def embed(_: Array, neighbors: Neighbors, count: int, solver: str) -> Piece:
    frame = frame_of(neighbors)
    exact = solves_exactly(solver, len(frame.pairs), 500, 3000, "links")
    if not exact:
        return rod_piece(frame, low_rank_unfolding(frame, count, partial(_flatness, count)), count, exact)
    Y = unfold(frame, count, exact)
    for _round in range(_MOST_ROUNDS):
        # With the leading eigenvectors held, the objective is linear in the kernel: a lower bound that touches it.
        leading = np.linalg.qr(Y[:, :count])[0]
        flatter = exact_unfolding(frame, 2 * leading @ leading.T - np.eye(len(Y)))
        gained = _flatness(count, flatter)[0] - _flatness(count, Y)[0]
        Y = flatter if gained > 0 else Y
        if gained < 1e-4 * np.vdot(Y, Y):
            break
    return rod_piece(frame, Y, count, exact)


def fit(points: Stage[Array], n_neighbors: int, n_components: int, solver: str) -> Fit:
    return fit_by_pieces(points, n_neighbors, embed, n_components, solver)
