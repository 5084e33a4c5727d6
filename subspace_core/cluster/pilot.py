"""How many flats there are, and of what dimensions, for the methods that must be told."""

from dataclasses import dataclass

import numpy as np

from subspace_core.arrays import Array, homogeneous, sample_rows, unit_rows
from subspace_core.cluster import ssc
from subspace_core.cluster.assemble import subspace_labels
from subspace_core.cluster.counting import subspace_dimensions
from subspace_core.cluster.flats import fit_flats
from subspace_core.errors import InputError
from subspace_core.solvers.principal import narrowed
from subspace_core.stages import Stage
from subspace_core.wording import listed

_SAMPLE = 2000
_ALPHA = 20
_MOST_DIMENSIONS = 20


@dataclass(frozen=True)
class Shape:
    """The flats to look for."""

    dims: tuple[int, ...]  # rising
    affine: bool
    notes: tuple[str, ...] = ()
    counted: bool = False  # their number is an estimate

    @property
    def count(self) -> int:
        return len(self.dims)

    @property
    def dim(self) -> int:
        return self.dims[-1]

    @property
    def span(self) -> int:
        """The most dimensions that all the flats can fill."""
        return sum(self.dims) + self.affine * self.count

    def project(self, X: Array) -> Array:
        """X at about unit length, on twice as many leading axes as the flats can fill."""
        points = homogeneous(X)[:, :-1] if self.affine else X / np.abs(X).max()
        return narrowed(points, max(2 * self.span, 10))


def pilot_clusters(X: Array, n_clusters: int | None, affine: bool) -> tuple[Array, Array]:
    """Return a sample of the rows, and their clusters."""
    rows = sample_rows(len(X), max(_SAMPLE, n_clusters or 0))
    sample = Stage(unit_rows(homogeneous(X[rows]) if affine else X[rows]))
    return rows, subspace_labels(ssc.graph(sample, _ALPHA), n_clusters, "direct", 0)[0].value


def _estimate(X: Array, n_clusters: int | None, subspace_dim: int | None, affine: bool) -> Shape:
    dims = np.array(subspace_dimensions(homogeneous(X) if affine else X), int) - affine
    if not len(dims) or (n_clusters or len(dims)) != len(dims):
        rows, labels = pilot_clusters(X, n_clusters, affine)
        dims = np.resize(fit_flats(X[rows], labels, affine).dimensions, n_clusters or labels.max() + 1)
    dims = np.sort(
        np.full(len(dims), subspace_dim) if subspace_dim else dims.clip(1, min(X.shape[1] - 1, _MOST_DIMENSIONS))
    )
    found = [f"{len(dims)} flats"] * (not n_clusters) + [f"dimension {listed(np.unique(dims))}"] * (not subspace_dim)
    return Shape(tuple(dims.tolist()), affine, (f"A first look suggested {' of '.join(found)}.",), not n_clusters)


def shape_of(X: Stage[Array], n_clusters: int | None, subspace_dim: int | None, affine: bool) -> Shape:
    columns = X.value.shape[1]
    if (subspace_dim or 1) >= columns:
        raise InputError(
            f"A flat of dimension {subspace_dim or 1} would hold every point, as they have {columns} feature(s); "
            "lower subspace_dim, or use kmeans or spectral."
        )
    if n_clusters and subspace_dim:
        return Shape((subspace_dim,) * n_clusters, affine)
    return X.then(_estimate, n_clusters, subspace_dim, affine).value
