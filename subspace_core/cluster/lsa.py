"""Local subspace affinity."""

import numpy as np

from subspace_core.arrays import Array, homogeneous, unit_rows
from subspace_core.cluster.assemble import Grouping
from subspace_core.cluster.dense_cut import dense_cut
from subspace_core.cluster.flat_fit import flat_method
from subspace_core.cluster.pilot import Shape
from subspace_core.solvers.principal import span_coordinates
from subspace_core.solvers.threads import map_blocks


def group(X: Array, shape: Shape, n_neighbors: int | None) -> Grouping:
    Z = unit_rows(span_coordinates(homogeneous(X) if shape.affine else X, shape.span)[0])
    dim = shape.dim + shape.affine
    near = np.argsort(-np.abs(Z @ Z.T), axis=1)[:, : max(n_neighbors or dim + 2, dim) + 1]
    _, sizes, bases = np.linalg.svd(Z[near], full_matrices=False)
    real = sizes[:, :dim] > 1e-6 * sizes[:, :1]  # a smaller subspace has fewer directions to compare
    bases, ranks = bases[:, :dim] * real[..., None], real.sum(axis=1)
    stacked = bases.reshape(-1, Z.shape[1])

    def affinities(start: int, stop: int) -> Array:
        cosines = (bases[start:stop].reshape(-1, Z.shape[1]) @ stacked.T).reshape(stop - start, -1, *real.shape)
        return np.exp(np.einsum("iajb,iajb->ij", cosines, cosines) - np.minimum(ranks[start:stop, None], ranks))

    weights = np.concatenate(map_blocks(affinities, len(Z), max(256 // dim, 1), "Comparing local subspaces"))
    return Grouping(dense_cut(weights, shape.count), weights)


fit = flat_method(group)
