"""Assemble what a clustering method found, for the user's own rows."""

import dataclasses
from collections.abc import Callable
from typing import Any

from subspace_core.arrays import Array, Sparse
from subspace_core.cluster.anchors import with_anchors
from subspace_core.cluster.flats import Flats, fit_flats, join_equal_subspaces, lifted, subspace_gaps
from subspace_core.cluster.spectral_cut import (
    Graph,
    estimate_cluster_count,
    partition,
    spectral_coordinates,
    spectrum_for,
)
from subspace_core.data.distinct import Distinct, distinct_rows
from subspace_core.errors import InputError
from subspace_core.measures.graph import eigengap, inside_weight
from subspace_core.result import Fit
from subspace_core.solvers.graphs import representation_affinity, sparse_graph
from subspace_core.solvers.lloyd import in_order_of_appearance
from subspace_core.solvers.sparse_eigen import Spectrum
from subspace_core.stages import Stage
from subspace_core.wording import counted


def distinct_points(points: Stage[Array], n_clusters: int | None) -> tuple[Distinct, Stage[Array]]:
    """Merge repeated rows, and check that enough are left."""
    distinct = points.then(distinct_rows)
    count = len(distinct.value.first)
    if n_clusters is not None and n_clusters > count:
        left = counted(count, "point" if count == len(points.value) else "distinct point")
        raise InputError(f"{n_clusters:,} clusters cannot be made from {left}; ask for at most {count:,}.")
    return distinct.value, distinct.part("points")


def cluster_fit(distinct: Distinct, labels: Array, flats: Flats, axes: int | None = None) -> Fit:
    """`axes` limits how many of each cluster's own coordinates are kept."""
    return Fit(
        labels=labels[distinct.of_row],
        embedding=flats.coordinates[distinct.of_row, :axes],
        measures={"n_clusters": float(labels.max() + 1)},
        notes=distinct.notes,
        details={"dimensions": flats.dimensions, "profiles": flats.profiles},
    )


def with_graph(fit: Fit, distinct: Distinct, affinity: Sparse, spectrum: Spectrum, notes: tuple[str, ...]) -> Fit:
    assert fit.labels is not None
    count = int(fit.labels.max()) + 1
    return dataclasses.replace(
        fit,
        affinity=distinct.affinity(affinity),
        measures=fit.measures
        | {
            "inside_weight": inside_weight(affinity, fit.labels[distinct.first]),
            "eigengap": eigengap(spectrum.values, count),
        },
        notes=fit.notes + notes,
        details=fit.details
        | {
            "spectrum": spectrum.values,
            "spectral_coordinates": spectral_coordinates(spectrum, max(count, 2))[distinct.of_row],
        },
    )


def subspace_labels(
    graph: Graph, n_clusters: int | None, cut: str, random_state: int
) -> tuple[Stage[Array], tuple[str, ...]]:
    """Cut a graph over linear subspaces. Returns the labels and the cut's notes."""
    count = n_clusters or estimate_cluster_count(spectrum_for(graph.affinity, None).value)
    clusters = partition(graph, count, cut, random_state)
    labels = clusters.part("labels")
    return labels if n_clusters else graph.points.then(join_equal_subspaces, labels), clusters.value.notes


def subspace_graph_fit(
    distinct: Distinct,
    X: Stage[Array],
    affinity: Stage[Sparse],
    representation: Sparse,
    *,
    n_clusters: int | None,
    affine: bool,
    subspace_dim: int | None,
    cut: str,
    random_state: int,
) -> Fit:
    """The last stages of every method that links the points of one subspace."""
    labels, notes = subspace_labels(Graph(lifted(X, affine), affinity, subspace_gaps), n_clusters, cut, random_state)
    found = cluster_fit(distinct, labels.value, X.then(fit_flats, labels, affine, subspace_dim).value)
    found.details["representation"] = distinct.links(representation)
    return with_graph(found, distinct, affinity.value, spectrum_for(affinity, n_clusters).value, notes)


@dataclasses.dataclass(frozen=True)
class Grouping:
    """What a method that makes its own labels found."""

    labels: Array
    weights: Array | None = None  # the dense affinity that it cut, if any
    notes: tuple[str, ...] = ()


def grouping_fit(
    distinct: Distinct, X: Stage[Array], found: Stage[Grouping], affine: bool, subspace_dim: int | None, *notes: str
) -> Fit:
    labels = found.part("labels").then(in_order_of_appearance)
    fit = cluster_fit(distinct, labels.value, X.then(fit_flats, labels, affine, subspace_dim).value)
    fit = dataclasses.replace(fit, notes=fit.notes + notes + found.value.notes)
    if found.value.weights is None or not (affinity := found.part("weights").then(sparse_graph)).value.nnz:
        return fit
    return with_graph(fit, distinct, affinity.value, spectrum_for(affinity, int(labels.value.max()) + 1).value, ())


def self_expressive(
    represent: Callable[..., Sparse], *names: str, link: Callable[[Sparse], Sparse] = representation_affinity
) -> Callable[..., Fit]:
    """Make a catalog method of `represent(X, *values)`, where `names` are the parameters that it takes."""

    def fit(points: Stage[Array], **parameters: Any) -> Fit:
        distinct, X = distinct_points(points, parameters["n_clusters"])
        representation = lifted(X, parameters["affine"]).then(represent, *map(parameters.pop, names))
        affinity = representation.then(link)
        return subspace_graph_fit(distinct, X, affinity, representation.value, **parameters)

    return with_anchors(fit, linear=True)
