"""Spectral clustering on a self-tuning neighbour graph."""

from subspace_core.arrays import Array
from subspace_core.cluster.assemble import cluster_fit, with_graph
from subspace_core.cluster.estimator import GraphClustering
from subspace_core.cluster.flats import fit_flats
from subspace_core.cluster.spectral_cut import check_cluster_count, cut, spectrum_for
from subspace_core.data.distinct import distinct_rows
from subspace_core.result import Fit
from subspace_core.solvers.graphs import gaps_between, self_tuning_affinity
from subspace_core.solvers.neighbors import neighbors_of
from subspace_core.stages import Stage


def fit(points: Stage[Array], n_clusters: int | None, n_neighbors: int, random_state: int) -> Fit:
    distinct = points.then(distinct_rows)
    X = distinct.part("points")
    check_cluster_count(n_clusters, len(X.value), len(points.value))
    neighbors, notes = neighbors_of(X, n_neighbors)
    affinity = neighbors.then(self_tuning_affinity)
    spectrum = spectrum_for(affinity, n_clusters)
    clusters = spectrum.then(cut, affinity, X, n_clusters, gaps_between, random_state)
    labels = clusters.part("labels")
    found = cluster_fit(distinct.value, labels.value, X.then(fit_flats, labels, True).value, axes=3)
    return with_graph(found, distinct.value, affinity.value, spectrum.value, notes + clusters.value.notes)


class SpectralClustering(GraphClustering):
    """Link each point to its nearest neighbours, with a kernel width of its own, then cut that graph.

    Fitted: `labels_`, `n_clusters_`, `affinity_matrix_`, `dimensions_`, and `embedding_` (each cluster's own PCA).

    Ng, Jordan and Weiss, "On Spectral Clustering", 2002; Zelnik-Manor and Perona, "Self-Tuning Spectral
    Clustering", 2004.
    """

    method = "spectral"

    def __init__(self, n_clusters: int | None = None, n_neighbors: int = 10, *, random_state: int = 0) -> None:
        self.n_clusters = n_clusters
        self.n_neighbors = n_neighbors
        self.random_state = random_state
