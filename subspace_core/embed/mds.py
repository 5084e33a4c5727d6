"""Classical multidimensional scaling."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from subspace_core.arrays import Array, check_distances
from subspace_core.data.distinct import ALL_THE_SAME
from subspace_core.embed import pca
from subspace_core.embed.axes import padded, spectrum_notes
from subspace_core.embed.estimator import Embedding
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


class ClassicalMDS(Embedding):
    """Coordinates whose inner products best match those that the distances imply (Torgerson 1952).

    With `metric="precomputed"`, X holds distances, and `transform` takes distances to the fitted points.
    """

    method = "mds"

    def __init__(self, n_components: int = 2, *, metric: str = "euclidean") -> None:
        self.n_components = n_components
        self.metric = metric

    def _fit(self, X: ArrayLike, y: Any) -> Fit:
        if self.metric not in ("euclidean", "precomputed"):
            raise InputError(f"metric cannot be {self.metric!r}; give euclidean or precomputed.")
        given = Stage(check_distances(np.asarray(X, float))) if self.metric == "precomputed" else None
        return self._fit_method(X, distances=given)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.metric == "precomputed"
        return tags
