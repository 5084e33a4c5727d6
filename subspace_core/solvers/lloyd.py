"""k-means, from scikit-learn, with restarts that report and labels in a fixed order."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

from subspace_core.arrays import Array
from subspace_core.progress import report
from subspace_core.solvers.threads import serial_blas

_OPENMP = ThreadpoolController().select(user_api="openmp")


def in_order_of_appearance(labels: Array) -> Array:
    _, first, codes = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[codes]


def best_kmeans(X: Array, n_clusters: int, restarts: int, random_state: int, start: Array | None = None) -> Array:
    """Return the labels of least squared error, over k-means++ restarts and the centres `start`."""
    starts = ([] if start is None else [start]) + ["k-means++"] * restarts
    generator = np.random.RandomState(random_state)
    fits = []
    # scikit-learn sets and restores the BLAS limit itself, which is only safe among threads inside our own limit.
    threads = _OPENMP.limit(
        limits=1 if X.size < 500_000 else None
    )  # on small data, waking threads takes longer than the work
    with serial_blas(), threads, warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for done, init in enumerate(starts):
            report("Grouping the points", done / len(starts))
            fits.append(KMeans(n_clusters, init=init, n_init=1, random_state=generator).fit(X))
    least = min(fit.inertia_ for fit in fits)
    return in_order_of_appearance(next(fit.labels_ for fit in fits if fit.inertia_ <= least * (1 + 1e-9)))
