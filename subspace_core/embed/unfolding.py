"""What the methods that learn a kernel share: MVU, MVE and SPE."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array, Sparse
from subspace_core.embed import isomap
from subspace_core.embed.axes import padded
from subspace_core.embed.pieces import Piece
from subspace_core.errors import InputError
from subspace_core.result import Details
from subspace_core.solvers.descent import descend
from subspace_core.solvers.graphs import length_graph
from subspace_core.solvers.neighbors import Neighbors
from subspace_core.solvers.principal import centre, leading_signs, principal_axes
from subspace_core.solvers.sdp import Program, centred_objective, differences, gram_factor, solve_program
from subspace_core.solvers.sparse_eigen import factorize
from subspace_core.solvers.threads import serial_blas

STAGE = "Learning the kernel"
_SPARE_RANK = 6  # beyond the axes asked for
_STIFFENINGS = 4


@dataclass(frozen=True)
class Frame:
    """The neighbour graph as rods, in units of their rms length."""

    graph: Sparse
    pairs: Array
    squares: Array
    unit: float

    @cached_property
    def rods(self) -> Sparse:
        return differences(self.pairs, self.graph.shape[0])

    def smoother(self, stiffness: Array) -> Callable[[Array], Array]:
        """The inverse of the graph's Laplacian, as a preconditioner: it moves whole regions at once."""
        laplacian = self.rods.T @ sparse.diags_array(stiffness) @ self.rods
        solve = factorize(laplacian, 1e-9 * stiffness.mean(), stiff=False)
        if solve is None:  # a graph that fills in when factorised is also well conditioned
            degrees = laplacian.diagonal()[:, None]
            return lambda slope: slope / degrees
        return lambda slope: centre(solve(centre(slope)[0]))[0]

    def unrolled(self, rank: int) -> Array:
        """Isomap's coordinates, as a start that has no folds."""
        Y = padded(isomap.unroll(isomap.geodesics(self.graph, 128, 0), 1).coordinates, rank)
        return centre(Y + 0.01 * np.random.default_rng(0).standard_normal(Y.shape))[0]


def frame_of(neighbors: Neighbors) -> Frame:
    graph = length_graph(neighbors)
    upper = sparse.triu(graph).tocoo()
    unit = float(np.sqrt(np.mean(upper.data**2)))
    return Frame(graph / unit, np.c_[upper.row, upper.col], (upper.data / unit) ** 2, unit)


def solves_exactly(solver: str, size: int, quick: int, most: int, what: str) -> bool:
    if solver == "exact" and size > most:
        raise InputError(f"The exact program takes at most {most:,} {what}, not {size:,}; use solver=low-rank.")
    return solver == "exact" or (solver == "auto" and size <= quick)


def exact_unfolding(frame: Frame, gain: Array) -> Array:
    """Maximise ⟨gain, G⟩ over centred G that keep every rod's length."""
    return gram_factor(
        solve_program(Program(frame.rods, frame.squares), centred_objective(gain), float(len(gain)), STAGE)
    )


@serial_blas()
def low_rank_unfolding(frame: Frame, count: int, gain: Callable[[Array], tuple[float, Array]]) -> Array:
    """Maximise `gain(Y)`, a value and its gradient, under an ever stiffer penalty on the rods' errors."""
    Y = frame.unrolled(count + _SPARE_RANK)
    rods, back = frame.rods, frame.rods.T.tocsr()
    weights = 1 / np.maximum(frame.squares, 1.0)  # or a few long rods would take all the attention
    smoother = frame.smoother(weights * frame.squares + 0.05)
    softest = np.vdot(Y[:, 0], Y[:, 0]) / np.sum((rods @ Y[:, 0]) ** 2)  # about 1 / λ₂ of the Laplacian
    for power in range(_STIFFENINGS):

        def cost(Y: Array, stiffness: float = softest * 10.0**power) -> tuple[float, Array]:
            offsets = rods @ Y
            errors = np.einsum("ij,ij->i", offsets, offsets) - frame.squares
            value, slope = gain(Y)
            slope = back @ (offsets * (4 * weights * errors)[:, None]) - (slope - slope.mean(axis=0)) / stiffness
            return weights @ errors**2 - value / stiffness, slope

        Y = descend(cost, Y, smoother, 150, (STAGE, power / _STIFFENINGS))
    return centre(Y)[0]


def kernel_piece(
    frame: Frame, Y: Array, count: int, exact: bool, measures: dict[str, float], details: Details
) -> Piece:
    """Embed by the learned kernel's leading eigenvectors."""
    principal = principal_axes(Y, max(count, 12))
    shares, axes = principal.energy / principal.total, principal.scores[:, :count]
    return Piece(
        padded(axes * leading_signs(axes), count),
        (frame.graph > 0).astype(float),
        () if exact else (f"Solved in the low-rank form, with rank {Y.shape[1]}.",),
        measures | {"explained_variance": float(shares[:count].sum())},
        details | {"variance_shares": shares, "trace": principal.total},
    )


def rod_piece(frame: Frame, Y: Array, count: int, exact: bool) -> Piece:
    lengths = np.c_[np.sqrt(frame.squares), np.linalg.norm(frame.rods @ Y, axis=1)]
    violation = float(np.sqrt(np.mean((lengths[:, 1] - lengths[:, 0]) ** 2)))
    return kernel_piece(
        frame, Y * frame.unit, count, exact, {"violation": violation}, {"edge_lengths": lengths * frame.unit}
    )
