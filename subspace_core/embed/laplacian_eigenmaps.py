"""Laplacian eigenmaps (Belkin and Niyogi 2002)."""

import numpy as np

from subspace_core.arrays import Array, Sparse
from subspace_core.embed.axes import padded, tie_notes
from subspace_core.embed.pieces import Piece, fit_by_pieces
from subspace_core.result import Fit
from subspace_core.solvers.neighbors import Neighbors
from subspace_core.solvers.principal import leading_signs
from subspace_core.solvers.sparse_eigen import laplacian_spectrum
from subspace_core.stages import Stage


def eigenmap(affinity: Sparse, count: int) -> Piece:
    """Embed a connected graph."""
    spectrum = laplacian_spectrum(affinity, count + 2)
    axes = spectrum.vectors[:, 1 : count + 1] / np.sqrt(affinity.sum(axis=1))[:, None]
    notes = tie_notes(spectrum.values[1:], count)
    return Piece(padded(axes * leading_signs(axes), count), affinity, notes, details={"spectrum": spectrum.values})


def embed(_: Array, neighbors: Neighbors, count: int, weights: str) -> Piece:
    squares = neighbors.distances**2
    # The floor keeps a remote point from coming loose and taking an axis for itself.
    links = neighbors.graph(
        np.maximum(np.exp(-squares / squares.mean()), 1e-3) if weights == "heat" else np.ones(squares.shape)
    )
    return eigenmap(((links + links.T) / 2).tocsr(), count)


def fit(points: Stage[Array], n_neighbors: int, n_components: int, weights: str) -> Fit:
    return fit_by_pieces(points, n_neighbors, embed, n_components, weights)
