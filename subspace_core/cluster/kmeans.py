"""k-means."""

import numpy as np
from scipy.spatial.distance import cdist

from subspace_core.arrays import Array
from subspace_core.cluster.assemble import cluster_fit, distinct_points
from subspace_core.cluster.flats import fit_flats
from subspace_core.data.distinct import distinct_rows
from subspace_core.result import Fit
from subspace_core.solvers.lloyd import best_kmeans
from subspace_core.solvers.principal import leading_scores
from subspace_core.stages import Stage

_MOST_ESTIMATED = 20
_SAMPLE = 1000


def _silhouette(distances: Array, labels: Array) -> float:
    """scikit-learn's takes ten times as long, checking the same distances again for every candidate."""
    own = labels[:, None] == np.arange(labels.max() + 1)
    sizes, sums = own.sum(axis=0), distances @ own
    within = sums[own] / np.maximum(sizes[labels] - 1, 1)
    between = np.where(own, np.inf, sums / sizes).min(axis=1)
    return float(np.mean((between - within) / np.maximum(between, within) * (sizes[labels] > 1)))


def estimate_cluster_count(X: Array, random_state: int) -> int:
    """Return the count with the best silhouette, on a sample of the distinct points."""
    sample = leading_scores(X[np.random.default_rng(random_state).permutation(len(X))[:_SAMPLE]], 50, centred=True)
    distances = cdist(sample, sample)
    counts = range(2, min(_MOST_ESTIMATED, len(sample) // 2) + 1)
    return max(counts, key=lambda k: _silhouette(distances, best_kmeans(sample, k, 2, random_state)), default=1)


def fit(points: Stage[Array], n_clusters: int | None, random_state: int) -> Fit:
    distinct, X = distinct_points(points, n_clusters)
    count = n_clusters or X.then(estimate_cluster_count, random_state).value
    # Repeated rows stay in here, since they pull the means towards them.
    labels = points.then(best_kmeans, count, 10, random_state).then(np.take, points.then(distinct_rows).part("first"))
    return cluster_fit(distinct, labels.value, X.then(fit_flats, labels, True).value, axes=3)
