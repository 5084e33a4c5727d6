"""Classical multidimensional scaling."""

from functools import partial

from subspace_core.arrays import Array
from subspace_core.data.distinct import ALL_THE_SAME
from subspace_core.embed import pca
from subspace_core.embed.axes import padded, spectrum_notes
from subspace_core.errors import InputError
from subspace_core.result import Fit
from subspace_core.solvers.kernel_axes import KernelAxes, distance_axes
from subspace_core.stages import Stage


def _place(axes: KernelAxes, n_components: int, distances: Array) -> Array:
    return padded(axes.project(distances**2, n_components), n_components)


def fit(points: Stage[Array], n_components: int, distances: Stage[Array] | None = None) -> Fit:
    if distances is None:  # Euclidean distances give PCA's scores, and PCA needs no n x n matrix
        return pca.fit(points, n_components)
    axes = distances.then(distance_axes, n_components + 1, n_components + 8).value
    if not axes.values.any():
        raise InputError(ALL_THE_SAME)
    notes = spectrum_notes(axes.values, n_components)
    if axes.lowest:
        share = -axes.lowest / axes.values[0]
        notes += (
            f"No points have just these distances; dropped negative eigenvalues up to {share:.1%} of the largest.",
        )
    return Fit(
        embedding=padded(axes.scores(n_components), n_components),
        place=partial(_place, axes, n_components),
        notes=notes,
        details={"eigenvalues": axes.values},
    )
