"""Exact nearest neighbours."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from subspace_core.arrays import Array, Sparse
from subspace_core.solvers.kernels import inner, kernel
from subspace_core.solvers.principal import centre, varying_columns
from subspace_core.solvers.threads import map_blocks
from subspace_core.stages import Stage
from subspace_core.wording import counted

_TREE_WIDTH = 7  # above this many columns a tree prunes too little to beat a matrix product
_ROUNDING = 4e-6  # covers the relative error of a float32 dot product


@dataclass(frozen=True)
class Neighbors:
    """Row i lists the points nearest to query i, nearest first."""

    indices: Array
    distances: Array

    def graph(self, weights: Array) -> Sparse:
        """Return the square matrix with weights[i, a] at (i, indices[i, a])."""
        count, each = self.indices.shape
        parts = weights.ravel(), self.indices.ravel().astype(np.int32), np.arange(count + 1, dtype=np.int32) * each
        graph = sparse.csr_array(parts, (count, count), copy=True)
        graph.sort_indices()
        return graph


@inner
def _insert(values: Array, indices: Array, value: float, index: int) -> None:
    """Put `value` into the rising list `values`, whose last entry falls out."""
    place = len(values) - 1
    while place > 0 and values[place - 1] > value:
        values[place], indices[place] = values[place - 1], indices[place - 1]
        place -= 1
    values[place], indices[place] = value, index


@kernel
def _select(
    X: Array, queries: Array, products: Array, halves: Array, found: Array, squares: Array, near: Array
) -> None:
    """Find each query's nearest points. The float32 `products` only bound the distances; float64 decides."""
    for row in range(len(queries)):
        product, best, index = products[row], squares[row], found[row]
        own = np.float32(0.0)
        for value in queries[row]:
            own += _ROUNDING * value * value
        best[:] = 1e30
        count, bar = 0, np.float32(1e30)
        for start in range(0, len(X), 64):
            chunk, half = product[start : start + 64], halves[start : start + 64]
            lowest = np.float32(1e30)
            for j in range(len(chunk)):
                lowest = min(lowest, half[j] - chunk[j])
            if lowest <= bar:
                for j in range(len(chunk)):
                    if half[j] - chunk[j] <= bar:
                        near[count] = start + j
                        count += 1
                        upper = half[j] * (1 + 3 * _ROUNDING) - chunk[j] + own
                        if upper < best[-1]:
                            _insert(best, index, upper, np.int64(0))
                            bar = np.float32(best[-1])
        best[:] = 1e300
        for j in near[:count]:
            if halves[j] - product[j] <= bar:
                square = 0.0
                for column in range(X.shape[1]):
                    square += (X[j, column] - queries[row, column]) ** 2
                if square < best[-1]:
                    _insert(best, index, square, j)


def nearest_to(X: Array, queries: Array, count: int) -> Neighbors:
    """Return the `count` rows of X that are nearest to each query."""
    if X.shape[1] <= _TREE_WIDTH:
        tree = KDTree(X, balanced_tree=False)
        size = int(np.clip(len(queries) // 4, 500, 10_000))

        def search(start: int, stop: int) -> tuple[Array, Array]:
            return tree.query(queries[start:stop], range(1, count + 1))
    else:
        points, mean = (varying_columns(X), 0.0) if queries is X else centre(X)
        unit = 2.0 ** np.frexp(max(points.max(), -points.min()))[1]  # a power of two, so that ties stay ties
        points /= unit
        asked = points if queries is X else (queries - mean) / unit
        single = points.astype(np.float32)
        halves = (np.einsum("ij,ij->i", points, points) * (0.5 - _ROUNDING / 2)).astype(np.float32)
        size = int(np.clip(2**22 // len(X), 64, 256))

        def search(start: int, stop: int) -> tuple[Array, Array]:
            block = asked[start:stop]
            found, squares = np.empty((len(block), count), np.int64), np.empty((len(block), count))
            _select(points, block, block.astype(np.float32) @ single.T, halves, found, squares, np.empty(len(X), int))
            return np.sqrt(squares) * unit, found

    distances, indices = zip(*map_blocks(search, len(queries), size, "Finding neighbours"), strict=True)
    return Neighbors(np.concatenate(indices), np.concatenate(distances))


def nearest_neighbors(X: Array, count: int) -> Neighbors:
    """Return each row's `count` nearest other rows."""
    found = nearest_to(X, X, count + 1)
    own = found.indices == np.arange(len(X))[:, None]
    own[~own.any(axis=1), -1] = True  # a point with many copies can be crowded out of its own list
    return Neighbors(found.indices[~own].reshape(-1, count), found.distances[~own].reshape(-1, count))


def _first(neighbors: Neighbors, count: int) -> Neighbors:
    return Neighbors(neighbors.indices[:, :count].copy(), neighbors.distances[:, :count].copy())


def neighbors_of(X: Stage[Array], asked: int) -> tuple[Stage[Neighbors], tuple[str, ...]]:
    """Return the neighbour stage, and a note if there are too few points for `asked` neighbours."""
    most = len(X.value) - 1
    notes = (f"{most + 1} distinct points allow at most {counted(most, 'neighbour')}; used {most}.",) * (asked > most)
    searched = -(-asked // 15) * 15  # a round number, so that most moves of the slider reuse the search
    return X.then(nearest_neighbors, min(searched, most)).then(_first, min(asked, most)), notes
