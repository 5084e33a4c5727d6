"""What methods return."""

from dataclasses import dataclass, field
from typing import Any, TypedDict

from subspace_core.arrays import Array, Sparse
from subspace_core.data.dataset import Dataset


class Details(TypedDict, total=False):
    """The extras that explain a result. `figures.VIEWS` draws them."""

    representation: Sparse  # row i rebuilds point i
    spectrum: Array  # the normalised Laplacian's smallest eigenvalues, rising
    spectral_coordinates: Array  # the points that k-means sees in a spectral cut
    dimensions: Array  # of each cluster
    singular_values: Array  # clusters x leading values, each row relative to its first
    variance_shares: Array  # of the leading axes, falling
    loadings: Array  # axes x prepared columns
    mean: Array  # of the prepared columns


@dataclass(frozen=True, kw_only=True)
class Fit:
    """What a method found. Arrays are row for row with its input, and None where it yields none."""

    embedding: Array | None = None
    labels: Array | None = None
    scores: Array | None = None
    is_outlier: Array | None = None
    affinity: Sparse | None = None
    measures: dict[str, float] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    details: Details = field(default_factory=Details)


@dataclass(frozen=True, kw_only=True, repr=False)
class Result(Fit):
    """A fit with its data, the prepared points that the method saw, and the recipe that repeats it."""

    data: Dataset
    points: Array
    recipe: dict[str, Any]

    def __repr__(self) -> str:
        measures = "".join(f", {name}={value:.3g}" for name, value in self.measures.items())
        return f"Result({self.recipe['method']!r}, {len(self.data)} rows{measures})"
