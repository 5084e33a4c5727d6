"""Assemble what a clustering method found, for the user's own rows."""

import dataclasses

from subspace_core.arrays import Array, Sparse
from subspace_core.cluster.flats import Flats
from subspace_core.cluster.spectral_cut import spectral_coordinates
from subspace_core.data.distinct import Distinct
from subspace_core.measures.graph import eigengap, inside_weight
from subspace_core.result import Fit
from subspace_core.solvers.sparse_eigen import Spectrum


def cluster_fit(distinct: Distinct, labels: Array, flats: Flats, axes: int | None = None) -> Fit:
    """`axes` limits how many of each cluster's own coordinates are kept."""
    return Fit(
        labels=labels[distinct.of_row],
        embedding=flats.coordinates[distinct.of_row, :axes],
        measures={"n_clusters": float(labels.max() + 1)},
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
        notes=distinct.notes + notes,
        details=fit.details
        | {
            "spectrum": spectrum.values,
            "spectral_coordinates": spectral_coordinates(spectrum, max(count, 2))[distinct.of_row],
        },
    )
