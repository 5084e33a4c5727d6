"""Structure preserving embedding (Shaw and Jebara 2009, 2011).

    maximise tr(GA) − cξ   over centred G ⪰ 0 with tr G ≤ 1, and ξ ≥ 0,
    with δ_il ≥ δ_ij + margin − ξ   for each neighbour j and each non-neighbour l of i

A is the graph's 0/1 adjacency matrix and δ a squared distance under G.
"""

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from subspace_core.arrays import Array, Sparse
from subspace_core.embed.pieces import Piece, fit_by_pieces
from subspace_core.embed.unfolding import STAGE, Frame, frame_of, kernel_piece, solves_exactly
from subspace_core.result import Fit
from subspace_core.solvers.descent import descend
from subspace_core.solvers.neighbors import Neighbors, nearest_neighbors
from subspace_core.solvers.principal import centre, principal_axes
from subspace_core.solvers.sdp import Program, centred_objective, differences, gram_factor, solve_program
from subspace_core.solvers.threads import serial_blas
from subspace_core.stages import Stage

SLACK_PRICE = 1000.0  # c
_ROUNDS = 12
_PULL = 0.02  # the weight of tr(GA) beside the violations, in the low-rank form


def margin_for(adjacency: Array) -> float:
    """1% of a link's mean δ under the graph's two smoothest eigenvectors."""
    values = np.linalg.eigvalsh(np.diag(adjacency.sum(axis=1)) - adjacency)
    return float(0.01 * values[1:3].mean() / (adjacency.sum() / 2))


def _program(near: Array, far: Array, count: int, margin: float) -> Program:
    """A radius r_i stands between i's neighbours and its non-neighbours. The variables are r, ξ, then slacks."""
    pairs, index = np.unique(np.sort(np.r_[near, far], axis=1), axis=0, return_inverse=True)
    signs, rows = np.r_[np.ones(len(near)), -np.ones(len(far))], np.arange(len(near) + len(far))
    reads = sparse.csr_array((signs, (rows, index.ravel())), (len(rows), len(pairs)))
    radii = sparse.csr_array((-signs, (rows, np.r_[near[:, 0], far[:, 0]])), (len(rows) + 1, count))
    relief = sparse.csr_array(np.r_[np.minimum(signs, 0), 0][:, None])
    return Program(
        V=sparse.vstack([differences(pairs, count), sparse.eye_array(count)], "csr"),
        T=sparse.block_diag([reads, sparse.csr_array(np.ones((1, count)))], "csr"),
        B=sparse.hstack([radii, relief, sparse.eye_array(len(rows) + 1)], "csr"),
        b=np.r_[np.zeros(len(near)), np.full(len(far), -margin), 1.0],
        c=np.r_[np.full(count, -1e-6), -SLACK_PRICE, np.zeros(len(rows) + 1)],
    )


def solve_exactly(adjacency: Array) -> Array:
    """Start with the non-neighbours two links away, and add the violated constraints in rounds."""
    count, linked, margin = len(adjacency), adjacency > 0, margin_for(adjacency)
    strangers = ~linked & ~np.eye(count, dtype=bool)
    watched = strangers & (adjacency @ adjacency > 0)
    C = centred_objective(adjacency)
    while True:
        program = _program(np.argwhere(linked), np.argwhere(watched), count, margin)
        Y = gram_factor(solve_program(program, C, 1.0, STAGE, tolerance=1e-7))
        squares = cdist(Y, Y, "sqeuclidean")
        short = (squares * linked).max(axis=1, keepdims=True) + margin - squares
        violated = strangers & ~watched & (short > short[watched].max(initial=0) + 0.01 * margin)
        if not violated.any():
            return Y
        watched |= violated


def _nearest_pairs(Y: Array, adjacency: Sparse, extra: int) -> tuple[Array, Array, Array]:
    """Pair each point with its nearest few. Also return each pair's rank, and whether the graph links it."""
    each = min(int(np.quantile(np.diff(adjacency.indptr), 0.99)) + extra, len(Y) - 1)
    pairs = np.c_[np.repeat(np.arange(len(Y)), each), nearest_neighbors(Y, each).indices.ravel()]
    return pairs, np.tile(np.arange(each), len(Y)), adjacency[pairs[:, 0], pairs[:, 1]] > 0


@serial_blas()
def solve_low_rank(frame: Frame, adjacency: Sparse, rank: int) -> Array:
    """Trade tr(GA) against squared violations, with G = YYᵀ. Each round looks afresh for intruding non-neighbours."""
    count, Y = adjacency.shape[0], frame.unrolled(rank)
    near, smoother = np.c_[adjacency.nonzero()], frame.smoother(np.ones(len(frame.pairs)))
    for done in range(_ROUNDS):
        Y /= np.sqrt(np.mean(np.sum((frame.rods @ Y) ** 2, axis=1)))
        pairs, _, linked = _nearest_pairs(Y, adjacency, 6)
        far = pairs[~linked]
        rods, owners = differences(np.r_[near, far], count), np.r_[near[:, 0], far[:, 0]]
        signs, trace = np.r_[np.ones(len(near)), -np.ones(len(far))], float(np.vdot(Y, Y))

        def cost(
            state: Array, rods: Sparse = rods, owners: Array = owners, signs: Array = signs, trace: float = trace
        ) -> tuple[float, Array]:
            # The last column holds the radii. Y is rescaled to a fixed trace, as the program demands.
            scale = np.sqrt(trace / np.vdot(state[:, :-1], state[:, :-1]))
            Y = state[:, :-1] * scale
            offsets, pulled = rods @ Y, adjacency @ Y * (_PULL * count / trace)
            lengths = np.sqrt(np.einsum("ij,ij->i", offsets, offsets) + 1e-12)
            excess = np.maximum(signs * (lengths - state[owners, -1]) + 0.05, 0)
            slope = rods.T @ (offsets * (2 * excess * signs / lengths)[:, None]) - 2 * (pulled - pulled.mean(axis=0))
            slope = scale * (slope - Y * (np.vdot(slope, Y) / trace))
            return excess @ excess - np.vdot(Y, pulled), np.c_[slope, -2 * np.bincount(owners, excess * signs, count)]

        radii = np.maximum.reduceat(np.linalg.norm(Y[near[:, 0]] - Y[near[:, 1]], axis=1), adjacency.indptr[:-1])
        state = descend(
            cost, np.c_[Y, radii], lambda s: np.c_[smoother(s[:, :-1]), s[:, -1] / 4], 12, (STAGE, done / _ROUNDS)
        )
        Y = centre(state[:, :-1])[0]
    return Y / np.linalg.norm(Y)


def wrong_links(Y: Array, adjacency: Sparse) -> Array:
    """For each point of degree k, the share of its k nearest points that are not its neighbours in the graph."""
    degrees = np.diff(adjacency.indptr)
    pairs, ranks, linked = _nearest_pairs(Y, adjacency, 0)
    counted = ranks < degrees[pairs[:, 0]]
    return np.bincount(pairs[:, 0], counted & ~linked) / np.bincount(pairs[:, 0], counted)


def embed(X: Array, neighbors: Neighbors, count: int, solver: str) -> Piece:
    frame = frame_of(neighbors)
    adjacency = (frame.graph > 0).astype(float)
    exact = solves_exactly(solver, len(X), 60, 150, "points")
    Y = solve_exactly(adjacency.toarray()) if exact else solve_low_rank(frame, adjacency, count + 2)
    scores = principal_axes(Y, Y.shape[1]).scores
    by_axes = [
        wrong_links(scores[:, :axes].copy(), adjacency).mean() for axes in range(1, min(Y.shape[1], max(count, 8)) + 1)
    ]
    measures = {"wrong_links": float(by_axes[:count][-1])}
    return kernel_piece(frame, Y, count, exact, measures, {"wrong_links": np.array(by_axes)})


def fit(points: Stage[Array], n_neighbors: int, n_components: int, solver: str) -> Fit:
    return fit_by_pieces(points, n_neighbors, embed, n_components, solver)
