"""The largest entries in each row of a product that is too large to hold."""

import numpy as np

from subspace_core.arrays import Array, Sparse
from subspace_core.solvers.kernels import insert_sorted, kernel
from subspace_core.solvers.lasso import STAGE
from subspace_core.solvers.neighbors import Neighbors
from subspace_core.solvers.threads import map_blocks


@kernel
def _select(products: Array, start: int, sizes: Array, indices: Array) -> None:
    for row in range(len(products)):
        values, best = products[row], sizes[row]
        for j in range(len(values)):
            if -abs(values[j]) < best[-1] and j != start + row:
                insert_sorted(best, indices[row], -abs(np.float64(values[j])), j)


def strongest_products(left: Array, right: Array, count: int) -> Sparse:
    """Return left · rightᵀ with only the `count` largest magnitudes off the diagonal in each row."""
    left, right = left.astype(np.float32), right.astype(np.float32)

    def select(start: int, stop: int) -> tuple[Array, Array]:
        products, indices = left[start:stop] @ right.T, np.zeros((stop - start, count), int)
        _select(products, start, np.ones(indices.shape), indices)
        return indices, np.take_along_axis(products, indices, axis=1).astype(float)

    indices, values = map(np.concatenate, zip(*map_blocks(select, len(left), 256, STAGE), strict=True))
    graph = Neighbors(indices, values).graph(values * (np.abs(values) > 1e-6 * np.abs(values[:, :1])))
    graph.eliminate_zeros()
    return graph
