"""k-means. Cuts make many small fits, on which scikit-learn spends longer checking than fitting.

The private functions take centred points with a last column of ones, so one product gives distances, and one sum sizes.
"""

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array, row_blocks
from subspace_core.progress import report
from subspace_core.solvers.threads import map_blocks, serial_blas

_STAGE = "Grouping the points"
_MOST_STEPS = 300
_CENTRES_IN_STEP, _LABELS_IN_STEP = 64, 500_000  # over all the fits that share each pass through the points
_TOLERANCE = 1e-4  # of the centres' squared shift, relative to a column's variance


def in_order_of_appearance(labels: Array) -> Array:
    _, first, codes = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[codes]


def _lifted(centres: Array) -> Array:
    """Rows whose product with a point is the squared distance between them, less the point's squared length."""
    return np.concatenate([-2 * centres, np.einsum("...i,...i", centres, centres)[..., None]], axis=-1)


def _seeds(X: Array, norms: Array, count: int, generator: np.random.RandomState) -> Array:
    """Greedy k-means++: of a few points drawn by their squared distance, take the one that lowers the error most."""

    def squares(rows: Array) -> Array:
        return np.maximum(_lifted(X[rows, :-1]) @ X.T + norms, 0)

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
    return X[chosen, :-1]


def _assign(X: Array, centres: Array) -> Array:
    """Fits x points: the first of each point's nearest centres."""
    report(_STAGE)
    fits, count, _ = centres.shape
    lifted = _lifted(centres).reshape(fits * count, -1)
    countdown = np.arange(count - 1, -1, -1, dtype=np.min_scalar_type(count))[:, None]
    labels = np.empty((fits, len(X)), countdown.dtype)
    for rows in row_blocks(len(X), min(len(lifted), 256)):
        squares = (lifted @ X[rows].T).reshape(fits, count, -1)
        # `argmin` takes several times as long over so short an axis.
        labels[:, rows] = count - 1 - ((squares == squares.min(axis=1, keepdims=True)) * countdown).max(axis=1)
    return labels


def _sums(X: Array, clusters: Array, rows: Array, weights: Array, count: int) -> Array:
    if len(X) * count < 20_000:  # making a sparse matrix would take longer
        return np.bincount(clusters * len(X) + rows, weights, count * len(X)).reshape(count, -1) @ X
    return sparse.coo_array((weights, (clusters, rows)), (count, len(X))) @ X


def _descend(X: Array, centres: Array, least_shift: float) -> list[tuple[Array, float]]:
    """Run several fits in step. Return the labels of each, and the sum of squares that its centres explain."""
    fits, count, _ = centres.shape
    labels, going = _assign(X, centres), np.arange(fits)
    clusters, rows = (going[:, None] * count + labels).ravel(), np.tile(np.arange(len(X)), fits)
    sums = _sums(X, clusters, rows, np.ones(len(rows)), fits * count).reshape(fits, count, -1)  # the sizes come last
    for _ in range(_MOST_STEPS):
        sizes = sums[going, :, -1]
        before, centres = centres, sums[going, :, :-1] / np.maximum(sizes, 1)[..., None]
        for fit in np.flatnonzero(~sizes.all(axis=1)):  # an empty cluster takes over one of the points that fit worst
            worst = np.argsort(-((X[:, :-1] - before[fit, labels[going[fit]]]) ** 2).sum(axis=1), kind="stable")
            centres[fit, sizes[fit] == 0] = X[worst[: (sizes[fit] == 0).sum()], :-1]
        old, new = labels[going], _assign(X, centres)
        labels[going], differs = new, old != new
        places, rows = np.divmod(moved := np.flatnonzero(differs), len(X))
        clusters = (going[places] * count + np.stack([new.take(moved), old.take(moved)])).ravel()
        signs = np.repeat([1.0, -1.0], len(rows))
        sums += _sums(X, clusters, np.concatenate([rows, rows]), signs, fits * count).reshape(sums.shape)
        goes_on = differs.any(axis=1) & (((centres - before) ** 2).sum(axis=(1, 2)) > least_shift)
        going, centres = going[goes_on], centres[goes_on]
        if not len(going):
            break
    explained = ((sums[..., :-1] ** 2).sum(axis=2) / np.maximum(sums[..., -1], 1)).sum(axis=1)
    return list(zip(labels, explained, strict=True))


@serial_blas()
def best_kmeans(X: Array, n_clusters: int, restarts: int, random_state: int, start: Array | None = None) -> Array:
    """Return the labels of least squared error, over the centres `start` and k-means++ restarts."""
    mean, generator = X.mean(axis=0), np.random.RandomState(random_state)
    X = np.column_stack([X, np.ones(len(X))])
    X[:, :-1] -= mean
    norms = np.einsum("ij,ij->i", X[:, :-1], X[:, :-1])
    least_shift = _TOLERANCE * norms.mean() / len(mean)
    starts = [] if start is None else [start - mean]
    starts += [_seeds(X, norms, n_clusters, generator) for _ in range(restarts)]

    def descend(first: int, stop: int) -> list[tuple[Array, float]]:
        return _descend(X, np.array(starts[first:stop]), least_shift)

    each = len(starts)
    if X.size > 200_000:  # on less, threads spend their time waiting for each other
        each = 1 + min(_CENTRES_IN_STEP // n_clusters, _LABELS_IN_STEP // len(X), (len(starts) - 1) // 2)
    fits = [fit for block in map_blocks(descend, len(starts), each, _STAGE) for fit in block]
    most = max(explained for _, explained in fits)
    return in_order_of_appearance(next(labels for labels, explained in fits if explained >= most * (1 - 1e-11)))
