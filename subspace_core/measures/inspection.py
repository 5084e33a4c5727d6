"""What stands behind one point, and what sets a group of points apart."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array, row_blocks
from subspace_core.data.dataset import Dataset
from subspace_core.result import Result
from subspace_core.solvers.lasso import rebuild_row

_ALPHA = 20


@dataclass(frozen=True)
class Company:
    """The points that rebuild one point, heaviest first, and its nearest ones."""

    source: str  # "representation" or "weights" if they are the method's own, else "lasso"
    rows: Array
    weights: Array
    nearest: Array
    distances: Array


@dataclass(frozen=True)
class Contrast:
    """Each column's mean inside and outside a selection, and their difference in pooled standard deviations."""

    inside: Array
    outside: Array
    effects: Array


def company_of(result: Result, row: int, count: int) -> Company:
    X, own = result.points, dict(result.details)
    if source := next((name for name in ("representation", "weights") if name in own), None):
        links = sparse.csr_array(own[source])[[row]]
        rows, weights = links.indices, links.data
    else:
        rows, weights = rebuild_row(X, row, _ALPHA)
    order = np.argsort(-np.abs(weights), kind="stable")
    if result.data.kind == "distances" and result.used["prepare"] == "none":
        distances = result.data.X[row].copy()
    else:
        distances = np.concatenate([np.linalg.norm(X[part] - X[row], axis=1) for part in row_blocks(*X.shape)])
    distances[row] = np.inf
    nearest = np.argsort(distances, kind="stable")[: min(count, len(X) - 1)]
    return Company(source or "lasso", rows[order], weights[order], nearest, distances[nearest])


def _moments(data: Dataset, rows: Array) -> tuple[Array, Array]:
    part = data.X[rows]
    if sparse.issparse(part):
        part.data = np.nan_to_num(part.data)
        mean = part.mean(axis=0)
        return mean, np.maximum(part.multiply(part).mean(axis=0) - mean**2, 0)
    known = ~np.isnan(part)
    counts = known.sum(axis=0)
    mean = part.sum(axis=0, where=known) / np.where(counts, counts, np.nan)
    return mean, ((part - mean) ** 2).sum(axis=0, where=known) / np.maximum(counts, 1)


def contrast(data: Dataset, selection: Array) -> Contrast:
    """The selection must leave at least one row out."""
    chosen = np.isin(np.arange(len(data)), selection)
    (inside, own), (outside, other) = (_moments(data, np.flatnonzero(rows)) for rows in (chosen, ~chosen))
    difference = np.nan_to_num(inside - outside)
    difference[np.abs(difference) <= 1e-12 * np.abs(outside)] = 0
    # A column that parts the two perfectly has no spread within them; it gets an effect of 10.
    spread = np.maximum(np.sqrt((own + other) / 2), np.abs(difference) / 10)
    return Contrast(inside, outside, difference / np.where(spread > 0, spread, 1))
