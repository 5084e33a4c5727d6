"""The frame of the neighbour-graph embeddings.

Repeated rows are merged. Nothing ties the pieces of a broken graph together, and an eigenproblem on all of them would
shrink each to a dot, so each piece is embedded alone and they are laid side by side.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array, Sparse, either_way
from subspace_core.data.distinct import distinct_rows
from subspace_core.embed.axes import padded
from subspace_core.progress import report
from subspace_core.result import Details, Fit
from subspace_core.solvers.graphs import length_graph
from subspace_core.solvers.local_fits import barycentric_weights
from subspace_core.solvers.neighbors import Neighbors, nearest_to, neighbors_of
from subspace_core.solvers.sparse_eigen import pieces_by_size
from subspace_core.stages import Stage
from subspace_core.wording import listed


@dataclass(frozen=True)
class Piece:
    coordinates: Array
    weights: Sparse  # the graph that the method used
    notes: tuple[str, ...] = ()
    measures: dict[str, float] = field(default_factory=dict)
    details: Details = field(default_factory=Details)


def describe_pieces(pieces: Array) -> str:
    sizes = np.bincount(pieces)
    return f"The neighbour graph falls into {len(sizes):,} pieces ({listed(sizes)} points)"


def side_by_side(Y: Array, groups: Array) -> Array:
    """Move each group to a cell of its own in a grid."""
    sizes = np.bincount(groups)
    if len(sizes) == 1:
        return Y
    low, high = np.full((len(sizes), Y.shape[1]), np.inf), np.full((len(sizes), Y.shape[1]), -np.inf)
    np.minimum.at(low, groups, Y)
    np.maximum.at(high, groups, Y)
    cell = (high - low).max(axis=0) + 0.3 * ((high - low).max() or 1.0)
    line, column = np.divmod(groups, math.ceil(math.sqrt(len(sizes))) if Y.shape[1] > 1 else len(sizes))
    moved = Y - (low + high)[groups] / 2 + padded(np.c_[column, -line], Y.shape[1]) * cell
    return moved - moved.mean(axis=0)


def _embed_pieces(neighbors: Neighbors, X: Array, embed: Callable[..., Piece], count: int, *options: Any) -> Piece:
    pieces = pieces_by_size(length_graph(neighbors))
    if not pieces.any():
        return embed(X, neighbors, count, *options)
    order = np.argsort(pieces, kind="stable")
    place, Y = np.empty(len(X), int), np.empty((len(X), count))
    found: list[Piece] = []
    for rows in np.split(order, np.bincount(pieces).cumsum()[:-1]):
        report("Embedding each piece", len(found) / (pieces.max() + 1))
        place[rows] = np.arange(len(rows))
        piece = embed(X[rows], Neighbors(place[neighbors.indices[rows]], neighbors.distances[rows]), count, *options)
        # Each piece gets the size that it has in the data, whatever scale the method fixes.
        size = np.sqrt(X[rows].var(axis=0).sum() / (piece.coordinates.var(axis=0).sum() or 1.0))
        Y[rows] = piece.coordinates * (1.0 if "edge_lengths" in piece.details else size)
        found.append(piece)
    back = np.argsort(order)
    weights = sparse.block_diag([piece.weights for piece in found], "csr")[back][:, back]
    note = f"{describe_pieces(pieces)}. Each is embedded alone, so the gaps between them mean nothing."
    note += " The charts show the largest." * bool(found[0].details)
    return Piece(side_by_side(Y, pieces), weights, (note, *found[0].notes), found[0].measures, found[0].details)


def place_among_neighbors(X: Array, Y: Array, n_neighbors: int, new: Array) -> Array:
    """Give each new point the mix of its neighbours' coordinates that rebuilds it from them."""
    near = nearest_to(X, new, min(n_neighbors, len(X)))
    weights = barycentric_weights(X, new, near.indices)
    weights[near.distances[:, 0] == 0] = np.arange(weights.shape[1]) == 0
    return np.einsum("ia,iad->id", weights, Y[near.indices])


def fit_by_pieces(
    points: Stage[Array], n_neighbors: int, embed: Callable[..., Piece], count: int, *options: Any
) -> Fit:
    """Call `embed(X, neighbors, count, *options)` on each connected piece of the distinct points."""
    distinct = points.then(distinct_rows)
    X = distinct.part("points")
    neighbors, notes = neighbors_of(X, n_neighbors)
    found = neighbors.then(_embed_pieces, X, embed, count, *options).value
    affinity = distinct.value.affinity(either_way(abs(found.weights)))
    return Fit(
        embedding=found.coordinates[distinct.value.of_row],
        affinity=affinity,
        place=partial(place_among_neighbors, X.value, found.coordinates, n_neighbors),
        measures=found.measures,
        notes=distinct.value.notes + notes + found.notes,
        details=found.details | {"graph": affinity, "weights": distinct.value.links(found.weights)},
    )
