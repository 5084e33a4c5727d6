"""Sparse subspace clustering."""

from subspace_core.arrays import Array
from subspace_core.cluster.assemble import cluster_fit, with_graph
from subspace_core.cluster.estimator import GraphClustering
from subspace_core.cluster.flats import fit_flats, join_equal_subspaces, subspace_gaps
from subspace_core.cluster.spectral_cut import check_cluster_count, cut, spectrum_for
from subspace_core.data.distinct import distinct_rows
from subspace_core.result import Fit
from subspace_core.solvers.graphs import representation_affinity
from subspace_core.solvers.lasso import self_expression
from subspace_core.stages import Stage


def fit(points: Stage[Array], n_clusters: int | None, alpha: float, subspace_dim: int | None, random_state: int) -> Fit:
    distinct = points.then(distinct_rows)
    X = distinct.part("points")
    check_cluster_count(n_clusters, len(X.value), len(points.value))
    representation = X.then(self_expression, alpha)
    affinity = representation.then(representation_affinity)
    spectrum = spectrum_for(affinity, n_clusters)
    clusters = spectrum.then(cut, affinity, X, n_clusters, subspace_gaps, random_state)
    labels = clusters.part("labels")
    if n_clusters is None:
        labels = X.then(join_equal_subspaces, labels)
    found = cluster_fit(distinct.value, labels.value, X.then(fit_flats, labels, False, subspace_dim).value)
    found.details["representation"] = distinct.value.links(representation.value)
    return with_graph(found, distinct.value, affinity.value, spectrum.value, clusters.value.notes)


class SparseSubspaceClustering(GraphClustering):
    """Rebuild each point from a few others by the lasso of `self_expression`, then cut the graph |C| + |C|ᵀ.

    Fitted: `labels_`, `n_clusters_`, `representation_` (CSR; row i rebuilds point i), `affinity_matrix_`,
    `dimensions_`, and `embedding_` (each point's coordinates in its own subspace).

    Elhamifar and Vidal, "Sparse Subspace Clustering: Algorithm, Theory, and Applications", 2013.
    """

    method = "ssc"

    def __init__(
        self,
        n_clusters: int | None = None,
        alpha: float = 50,
        *,
        subspace_dim: int | None = None,
        random_state: int = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.alpha = alpha
        self.subspace_dim = subspace_dim
        self.random_state = random_state
