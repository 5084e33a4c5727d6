"""Fits within each point's neighbourhood."""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.solvers.threads import map_blocks


def block_rows(each: int, columns: int) -> int:
    """How many neighbourhoods of `each` points to gather at a time, so that they stay in the CPU's cache."""
    return int(np.clip(2**18 // (each * max(columns, each)), 1, 500))


def barycentric_weights(X: Array, queries: Array, indices: Array, ridge: float = 1e-3) -> Array:
    """Row i sums to 1 and best rebuilds queries[i] from X[indices[i]]. The ridge is relative to the Gram's trace."""
    each = indices.shape[1]

    def solve(start: int, stop: int) -> Array:
        offsets = X[indices[start:stop]]
        offsets -= queries[start:stop, None]
        gram = offsets @ offsets.swapaxes(1, 2)
        trace = np.einsum("ijj->i", gram)[:, None, None]
        weights = np.linalg.solve(gram / np.where(trace > 0, trace, 1) + ridge * np.eye(each), np.ones(each))
        return weights / weights.sum(axis=1, keepdims=True)

    return np.concatenate(map_blocks(solve, len(queries), block_rows(each, X.shape[1]), "Fitting neighbourhoods"))
