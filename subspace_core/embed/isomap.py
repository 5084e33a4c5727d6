"""Isomap (Tenenbaum, de Silva and Langford 2000), exact or by landmarks."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array, Sparse
from subspace_core.data.distinct import distinct_rows
from subspace_core.embed.axes import padded, spectrum_notes
from subspace_core.embed.pieces import describe_pieces
from subspace_core.result import Fit
from subspace_core.solvers.graphs import bridges, length_graph
from subspace_core.solvers.kernel_axes import KernelAxes, kernel_axes
from subspace_core.solvers.neighbors import Neighbors, nearest_to, neighbors_of
from subspace_core.solvers.principal import leading_signs
from subspace_core.solvers.shortest_paths import squared_geodesics, sweep_order
from subspace_core.solvers.sparse_eigen import pieces_by_size
from subspace_core.stages import Stage

_MOST_EXACT = 20_000  # points; 1.6 GB
_LANDMARKS = 256
_MOST_CELLS = _MOST_EXACT**2
_AXES = 8


@dataclass(frozen=True)
class Bridged:
    graph: Sparse
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Geodesics:
    squares: Array  # points x landmarks, in units of `unit`
    row_of: Array  # each point's row in `squares`
    landmarks: Array
    unit: float


@dataclass(frozen=True)
class Unrolled:
    coordinates: Array
    axes: KernelAxes
    signs: Array


def bridged_graph(neighbors: Neighbors, X: Array) -> Bridged:
    graph = length_graph(neighbors)
    pieces = pieces_by_size(graph)
    if not pieces.any():
        return Bridged(graph, ())
    pairs, lengths = bridges(X, pieces)
    links = sparse.csr_array((lengths, tuple(pairs.T)), graph.shape)
    return Bridged(
        (graph + links + links.T).tocsr(), (f"{describe_pieces(pieces)}; they were joined by their shortest links.",)
    )


def geodesics(graph: Sparse, n_landmarks: int | None, random_state: int) -> Geodesics:
    unit, order = 2.0 ** np.frexp(graph.data.mean())[1], sweep_order(graph)  # keeps float32 in range, without rounding
    places = np.arange(len(order))
    chosen = np.sort(np.random.default_rng(random_state).permutation(places)[:n_landmarks])
    return Geodesics(squared_geodesics(graph / unit, order[chosen], order), np.argsort(order), order[chosen], unit)


def unroll(found: Geodesics, wanted: int) -> Unrolled:
    """Classical MDS on the landmarks, which then places the other points by their distances to them."""
    squares, count = found.squares, max(wanted + 1, _AXES)
    if squares.shape[0] == squares.shape[1]:
        axes = kernel_axes(squares, -0.5, wanted, count)
        coordinates = axes.scores(count)
    else:
        axes = kernel_axes(squares[found.row_of[found.landmarks]], -0.5, wanted, count)
        coordinates = np.concatenate(
            [axes.project(part, count) for part in np.array_split(squares, len(squares) // 4000 + 1)]
        )
    coordinates = coordinates[found.row_of] * found.unit
    signs = leading_signs(coordinates)
    return Unrolled(coordinates * signs, axes, signs)


def residual_variances(found: Geodesics, unrolled: Unrolled) -> Array:
    """1 − r² between geodesic and embedded distances, for 1, 2, … axes, on at most 10,000 pairs."""
    count, sources = found.squares.shape
    if count * sources <= 10_000:
        points, columns = np.divmod(np.arange(count * sources), sources)
    else:
        points, columns = np.random.default_rng(0).integers((count, sources), size=(10_000, 2)).T
    points, columns = (part[points != found.landmarks[columns]] for part in (points, columns))
    offsets = (unrolled.coordinates[points] - unrolled.coordinates[found.landmarks[columns]]) / found.unit
    true, shown = (
        np.sqrt(found.squares[found.row_of[points], columns], dtype=float),
        np.sqrt((offsets**2).cumsum(axis=1)),
    )
    true, shown = true - true.mean(), shown - shown.mean(axis=0)
    return np.maximum(1 - (true @ shown) ** 2 / np.maximum((true @ true) * (shown**2).sum(axis=0), 1e-300), 0)


def place(X: Array, found: Geodesics, unrolled: Unrolled, n_neighbors: int, count: int, new: Array) -> Array:
    near, placed = nearest_to(X, new, min(n_neighbors, len(X))), []
    for indices, distances in zip(near.indices, near.distances, strict=True):
        paths = (np.sqrt(found.squares[found.row_of[indices]]) + distances[:, None] / found.unit).min(axis=0)
        placed.append(unrolled.axes.project(paths**2, count) * unrolled.signs[:count])
    return padded(np.array(placed) * found.unit, count)


def fit(points: Stage[Array], n_neighbors: int, n_components: int, n_landmarks: int | None, random_state: int) -> Fit:
    distinct = points.then(distinct_rows)
    X = distinct.part("points")
    neighbors, notes = neighbors_of(X, n_neighbors)
    bridged = neighbors.then(bridged_graph, X)
    notes += bridged.value.notes
    count = len(X.value)
    if count * min(n_landmarks or count, count) > _MOST_CELLS:
        n_landmarks = min(_LANDMARKS, _MOST_CELLS // count)
        notes += (f"{count:,} points are too many for so many shortest paths; used {n_landmarks} landmarks.",)
    found = bridged.part("graph").then(geodesics, n_landmarks, random_state)
    unrolled = found.then(unroll, n_components)
    residuals = found.then(residual_variances, unrolled).value
    return Fit(
        embedding=padded(unrolled.value.coordinates, n_components)[distinct.value.of_row],
        place=partial(place, X.value, found.value, unrolled.value, n_neighbors, n_components),
        measures={"residual_variance": float(residuals[:n_components][-1])},
        notes=distinct.value.notes + notes + spectrum_notes(unrolled.value.axes.values, n_components),
        details={
            "graph": distinct.value.affinity(bridged.value.graph),
            "residual_variances": residuals,
            "eigenvalues": unrolled.value.axes.values * found.value.unit**2,
        },
    )
