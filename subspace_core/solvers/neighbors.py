"""Exact nearest neighbours."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from subspace_core.arrays import Array, Sparse
from subspace_core.solvers.kernels import insert_sorted, kernel
from subspace_core.solvers.products import centring_for, mirrored, read_only, squared_distance
from subspace_core.solvers.threads import map_blocks, scratch
from subspace_core.stages import Stage
from subspace_core.wording import counted

_STAGE = "Finding neighbours"
_MOST_MIRRORED = 5000  # points; up to here, holding all products (100 MB) halves the work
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


@kernel
def _select(
    X: Array, queries: Array, products: Array, halves: Array, slack: Array, found: Array, squares: Array, near: Array
) -> None:
    """Find each query's nearest points. The float32 `products` only bound the distances; float64 decides."""
    for row in range(len(queries)):
        product, best, index, own = products[row], squares[row], found[row], slack[row]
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
                            insert_sorted(best, index, upper, np.int64(0))
                            bar = np.float32(best[-1])
        best[:] = 1e300
        for j in near[:count]:
            if halves[j] - product[j] <= bar:
                square = squared_distance(X[j], queries[row])
                if square < best[-1]:
                    insert_sorted(best, index, square, j)


def nearest_to(X: Array, queries: Array, count: int) -> Neighbors:
    """Return the `count` rows of X that are nearest to each query."""
    if X.shape[1] <= _TREE_WIDTH:
        tree = KDTree(X, balanced_tree=False)
        size = int(np.clip(len(queries) // 4, 500, 10_000))

        def search(start: int, stop: int) -> tuple[Array, Array]:
            return tree.query(queries[start:stop], range(1, count + 1))
    else:
        centring = centring_for(X) if queries is X else centring_for(X, queries)
        points, halves = centring.express(X)
        asked, own_halves = (points, halves) if queries is X else centring.express(queries)
        halves, slack = (halves * (1 - _ROUNDING)).astype(np.float32), 2 * _ROUNDING * own_halves + 1e-36
        size, whole = int(np.clip(2**22 // len(X), 64, 256)), None
        if queries is X and len(X) <= _MOST_MIRRORED and points.shape[1] > 200:
            whole = mirrored(len(X), np.float32, lambda a, b, out: np.matmul(points[a], points[b].T, out=out), _STAGE)

        def search(start: int, stop: int) -> tuple[Array, Array]:
            rows = slice(start, stop)
            products = (
                np.matmul(asked[rows], points.T, out=scratch("products", (stop - start, len(X)), np.float32))
                if whole is None
                else whole[rows]
            )
            found, squares = np.empty((stop - start, count), np.int64), np.empty((stop - start, count))
            _select(
                read_only(X),
                read_only(queries[rows]),
                products,
                halves,
                slack[rows],
                found,
                squares,
                np.empty(len(X), int),
            )
            return np.sqrt(squares), found

    distances, indices = zip(*map_blocks(search, len(queries), size, _STAGE), strict=True)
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
    searched = max(10, -(-asked // 5) * 5)  # a round number, so that small moves of the slider reuse the search
    return X.then(nearest_neighbors, min(searched, most)).then(_first, min(asked, most)), notes
