"""Spectral clustering on a self-tuning neighbour graph."""

from subspace_core.arrays import Array
from subspace_core.cluster.anchors import with_anchors
from subspace_core.cluster.assemble import cluster_fit, distinct_points, with_graph
from subspace_core.cluster.flats import fit_flats
from subspace_core.cluster.spectral_cut import Graph, estimate_cluster_count, partition, spectrum_for
from subspace_core.result import Fit
from subspace_core.solvers.graphs import gaps_between, self_tuning_affinity
from subspace_core.solvers.neighbors import neighbors_of
from subspace_core.stages import Stage


def graph(X: Stage[Array], n_neighbors: int) -> Graph:
    return Graph(X, neighbors_of(X, n_neighbors)[0].then(self_tuning_affinity), gaps_between)


def _fit(points: Stage[Array], n_clusters: int | None, n_neighbors: int, cut: str, random_state: int) -> Fit:
    distinct, X = distinct_points(points, n_clusters)
    linked, notes = graph(X, n_neighbors), neighbors_of(X, n_neighbors)[1]
    affinity = linked.affinity
    spectrum = spectrum_for(affinity, n_clusters)
    count = n_clusters or estimate_cluster_count(spectrum.value)
    clusters = partition(linked, count, cut, random_state)
    labels = clusters.part("labels")
    found = cluster_fit(distinct, labels.value, X.then(fit_flats, labels, True).value, axes=3)
    return with_graph(found, distinct, affinity.value, spectrum.value, notes + clusters.value.notes)


fit = with_anchors(_fit, linear=False)
