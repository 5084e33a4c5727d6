"""How well an embedding keeps neighbourhoods (Venna and Kaski 2001), and the data's intrinsic dimension."""

import numpy as np
from numpy.typing import ArrayLike

from subspace_core.arrays import Array, complete_matrix
from subspace_core.errors import InputError
from subspace_core.solvers.kernels import kernel
from subspace_core.solvers.neighbors import Neighbors, nearest_neighbors
from subspace_core.solvers.products import centring_for, read_only, squared_distance
from subspace_core.solvers.threads import map_blocks, scratch, serial_blas

_ROWS, _COLUMNS = 256, 1024  # of a tile


@kernel
def _squares(X: Array, indices: Array, out: Array) -> None:
    for i in range(len(indices)):
        for a in range(indices.shape[1]):
            out[a, i] = squared_distance(X[i], X[indices[i, a]])


@kernel
def _count_nearer(tile: Array, top: int, left: int, halves: Array, bars: Array, counts: Array) -> None:
    """Count the pairs above the diagonal, for the tile's rows and for its columns, so that each is computed once."""
    for row in range(len(tile)):
        i = top + row
        start, stop = max(left, i + 1), left + tile.shape[1]
        values, others = tile[row, start - left :], halves[start:stop]
        for j in range(len(values)):
            values[j] = halves[i] + others[j] - values[j]
        for a in range(len(bars)):
            bar, their_bars, their_counts = bars[a, i], bars[a, start:stop], counts[a, start:stop]
            nearer = np.float32(0.0)
            for j in range(len(values)):
                nearer += np.float32(values[j] < bar)
                their_counts[j] += np.float32(values[j] < their_bars[j])
            counts[a, i] += nearer


def ranks_in(X: Array, indices: Array) -> Array:
    """Return the rank of X[indices[i, a]] among the other points by distance from X[i]. The nearest has rank 1."""
    centring = centring_for(X)
    points, halves = centring.express(X)
    bars: Array = np.empty(indices.T.shape)
    _squares(read_only(X), read_only(indices), bars)
    bars /= 2 * centring.unit**2
    # Single precision is twice as fast, and will do unless neighbours are very close beside the data's extent.
    single = np.quantile(bars[:, ::7].max(axis=0) / (halves[::7] + 1e-300), 0.2) > 1e-4
    dtype = np.float32 if single else np.float64
    bars -= (
        8 * np.finfo(dtype).eps * (halves + halves[indices.T])
    )  # so that rounding does not rank a point behind itself
    points, halves, bars = points if single else centring.express(X, dtype)[0], halves.astype(dtype), bars.astype(dtype)

    def count(top: int, bottom: int) -> Array:
        counts = np.zeros(bars.shape, np.float32)
        for left in range(top, len(points), _COLUMNS):
            columns = points[left : left + _COLUMNS]
            tile = np.matmul(points[top:bottom], columns.T, out=scratch("tile", (bottom - top, len(columns)), dtype))
            _count_nearer(tile, top, left, halves, bars, counts)
        return counts

    size = max(_ROWS if len(points) > 4000 else _ROWS // 2, len(points) // 64)
    return 1 + np.sum(map_blocks(count, len(points), size, "Measuring the embedding"), axis=0).T.astype(np.int64)


def rank_score(ranks: Array) -> float:
    """1 if no listed point ranks beyond the number listed, and 0 if all rank as badly as can be."""
    count, each = ranks.shape
    return float(1 - 2 * np.maximum(ranks - each, 0).sum() / (count * each * (2 * count - 3 * each - 1)))


@serial_blas()
def trustworthiness(X: ArrayLike, embedding: ArrayLike, n_neighbors: int = 5) -> float:
    """How far each point's neighbours in `embedding` are also near it in X. Swap the two for continuity."""
    X, embedding = complete_matrix(X), complete_matrix(embedding)
    if len(X) != len(embedding) or not 0 < n_neighbors < len(X) / 2:
        raise InputError(
            "The score needs equally many rows on both sides, and fewer neighbours than half of them; check both."
        )
    return rank_score(ranks_in(X, nearest_neighbors(embedding, n_neighbors).indices))


def intrinsic_dimension(neighbors: Neighbors, columns: int) -> float:
    """Levina and Bickel's estimate, from how fast the distances to the neighbours grow."""
    distances = np.maximum(neighbors.distances, 1e-300)
    return float(1 / max(np.log(distances[:, -1:] / distances[:, :-1]).mean(), 1 / columns))
