"""Hessian LLE (Donoho and Grimes 2003)."""

import dataclasses

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array
from subspace_core.embed.axes import padded
from subspace_core.embed.null_space import flattest_axes
from subspace_core.embed.pieces import Piece, fit_by_pieces
from subspace_core.errors import InputError
from subspace_core.result import Fit
from subspace_core.solvers.local_fits import block_rows
from subspace_core.solvers.neighbors import Neighbors
from subspace_core.solvers.threads import map_blocks
from subspace_core.stages import Stage
from subspace_core.wording import counted

_MOST_AXES = 10


def _hessians(patches: Array, count: int) -> Array:
    """Return, for each patch of points, orthonormal rows that read the second derivatives off a function."""
    patches = patches - patches.mean(axis=1, keepdims=True)
    if patches.shape[2] < patches.shape[1]:
        tangent = patches @ np.linalg.eigh(patches.swapaxes(1, 2) @ patches)[1][:, :, -count:]
        tangent /= np.linalg.norm(tangent, axis=1, keepdims=True) + 1e-300
    else:
        tangent = np.linalg.eigh(patches @ patches.swapaxes(1, 2))[1][:, :, -count:]
    first, second = np.triu_indices(count)
    terms = np.concatenate(
        [np.ones((*tangent.shape[:2], 1)), tangent, tangent[..., first] * tangent[..., second]], axis=2
    )
    # On a curve, one second derivative a patch is too few to hold the points, so the higher ones count too.
    return np.linalg.qr(terms, "complete" if count == 1 else "reduced")[0][:, :, count + 1 :].swapaxes(1, 2)


def _local_rank(X: Array, members: Array) -> int:
    """How many directions a typical neighbourhood spans at all."""
    patches = X[members[:: max(len(X) // 30, 1)]]
    values = np.linalg.svd(patches - patches[:, :1], compute_uv=False)
    return int(np.median((values > 1e-6 * values[:, :1]).sum(axis=1)))


def embed(X: Array, neighbors: Neighbors, count: int) -> Piece:
    # A point belongs to its own patch: if it were in none, it could be moved at no cost and would take an axis.
    members = np.c_[np.arange(len(X)), neighbors.indices]
    each = members.shape[1]
    found = min(count, _local_rank(X, members))
    while found and found * (found + 3) // 2 >= each:
        found -= 1
    if not found:
        raise InputError("Hessian LLE needs at least three distinct points; give more, or choose another method.")
    blocks = map_blocks(
        lambda a, b: _hessians(X[members[a:b]], found), len(X), block_rows(each, X.shape[1]), "Fitting neighbourhoods"
    )
    rows = np.concatenate(blocks)
    parts = (
        rows.ravel(),
        np.repeat(members.astype(np.int32), rows.shape[1], axis=0).ravel(),
        np.arange(0, rows.size + 1, each, dtype=np.int32),
    )
    axes, notes = flattest_axes(sparse.csr_array(parts, (rows.size // each, len(X))), X, found)
    notes += (f"The neighbourhoods allow only {counted(found, 'dimension')}; further axes are zero.",) * (found < count)
    return Piece(padded(axes, count), neighbors.graph(np.linalg.norm(rows[:, :, 1:], axis=1)), notes)


def fit(points: Stage[Array], n_neighbors: int, n_components: int) -> Fit:
    if n_components > _MOST_AXES:
        raise InputError(f"Hessian LLE's patches grow with the square of the axes; ask for at most {_MOST_AXES}.")
    least = n_components * (n_components + 3) // 2 + 1
    found = fit_by_pieces(points, max(n_neighbors, least), embed, n_components)
    note = f"With n_components={n_components}, Hessian LLE needs at least {least} neighbours; used {least}."
    return dataclasses.replace(found, notes=(note,) * (n_neighbors < least) + found.notes)
