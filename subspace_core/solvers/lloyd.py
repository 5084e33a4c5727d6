"""k-means. Cuts make many small fits, on which scikit-learn spends longer checking than fitting."""

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array, row_blocks
from subspace_core.progress import report
from subspace_core.solvers.threads import map_blocks, serial_blas

_STAGE = "Grouping the points"
_MOST_STEPS = 300
_TOLERANCE = 1e-4  # of the centres' squared shift, relative to a column's variance


def in_order_of_appearance(labels: Array) -> Array:
    _, first, codes = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[codes]


def _seeds(X: Array, norms: Array, count: int, generator: np.random.RandomState) -> Array:
    """Greedy k-means++: of a few points drawn by their squared distance, take the one that lowers the error most."""

    def squares(rows: Array) -> Array:
        return np.maximum(norms[rows, None] - 2 * X[rows] @ X.T + norms, 0)

    chosen = [int(generator.uniform() * len(X))]
    nearest = squares(np.array(chosen))[0]
    for _ in range(count - 1):
        report(_STAGE)
        running = nearest.cumsum()
        drawn = np.searchsorted(running, generator.uniform(size=2 + int(np.log(count))) * running[-1])
        options = np.minimum(nearest, squares(drawn := drawn.clip(max=len(X) - 1)))
        best = options.sum(axis=1).argmin()
        chosen.append(drawn[best])
        nearest = options[best]
    return X[chosen]


def _assign(X: Array, centres: Array) -> Array:
    report(_STAGE)
    halves, across = np.einsum("ij,ij->i", centres, centres) / 2, centres.T.copy()
    blocks = row_blocks(len(X), 2 * len(centres))
    return np.concatenate([(X[rows] @ across - halves).argmax(axis=1) for rows in blocks])


def _sums(X: Array, labels: Array, count: int) -> Array:
    if len(X) * count < 20_000:  # making a sparse matrix would take longer
        return (np.arange(count)[:, None] == labels).astype(float) @ X
    return sparse.csc_array((np.ones(len(X)), labels, np.arange(len(X) + 1)), (count, len(X))) @ X


def _descend(X: Array, centres: Array, least_shift: float) -> tuple[Array, float]:
    """Return the labels, and the sum of squares that the centres explain."""
    count, labels = len(centres), _assign(X, centres)
    sums = _sums(X, labels, count)
    for _ in range(_MOST_STEPS):
        sizes = np.bincount(labels, minlength=count)
        before, centres = centres, sums / np.maximum(sizes, 1)[:, None]
        if not sizes.all():  # an empty cluster takes over one of the points that fit worst
            worst = np.argsort(-((X - before[labels]) ** 2).sum(axis=1), kind="stable")
            centres[sizes == 0] = X[worst[: (sizes == 0).sum()]]
        earlier, labels = labels, _assign(X, centres)
        if not len(moved := np.flatnonzero(labels != earlier)):
            break
        sums += _sums(X[moved], labels[moved], count) - _sums(X[moved], earlier[moved], count)
        if ((centres - before) ** 2).sum() <= least_shift:
            break
    return labels, float(((sums**2).sum(axis=1) / np.maximum(np.bincount(labels, minlength=count), 1)).sum())


@serial_blas()
def best_kmeans(X: Array, n_clusters: int, restarts: int, random_state: int, start: Array | None = None) -> Array:
    """Return the labels of least squared error, over the centres `start` and k-means++ restarts."""
    mean, generator = X.mean(axis=0), np.random.RandomState(random_state)
    X = X - mean
    norms = np.einsum("ij,ij->i", X, X)
    least_shift = _TOLERANCE * norms.mean() / X.shape[1]
    starts = [] if start is None else [start - mean]
    starts += [_seeds(X, norms, n_clusters, generator) for _ in range(restarts)]

    def descend(first: int, stop: int) -> list[tuple[Array, float]]:
        return [_descend(X, centres, least_shift) for centres in starts[first:stop]]

    each = 1 if X.size > 30_000 else len(starts)  # on small data, waking threads takes longer than the work
    fits = [fit for block in map_blocks(descend, len(starts), each, _STAGE) for fit in block]
    most = max(explained for _, explained in fits)
    return in_order_of_appearance(next(labels for labels, explained in fits if explained >= most * (1 - 1e-11)))
