"""What methods return."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypedDict

from subspace_core.arrays import Array, Sparse
from subspace_core.catalog import METHODS
from subspace_core.catalog.method import Method
from subspace_core.data.dataset import Dataset
from subspace_core.stages import Stage


@dataclass(frozen=True)
class MatrixSample:
    """Evenly spaced rows and columns of a matrix over the points, with the points in `order`."""

    values: Array
    order: Array


@dataclass(frozen=True)
class Trial:
    """One clustering that `auto-cluster` tried."""

    recipe: dict[str, Any]
    title: str
    labels: Array = field(repr=False)  # of the anchors, if there are many rows
    clarity: float  # about 2 for an arbitrary cut, and far more for a natural one
    leak: float | None  # the share of a cluster's links that leave it; None for a fit of flats


@dataclass(frozen=True)
class Reason:
    """Why a point is odd, column by column, in prepared units."""

    expected: Array
    parts: Array  # each column's part of the squared distance


class Details(TypedDict, total=False):
    """The extras that explain a result. `figures.VIEWS` draws them."""

    representation: Sparse  # row i rebuilds point i
    completed: Array  # the data with its gaps filled
    trials: tuple[Trial, ...]  # the best first
    surprises: Array  # how much each gap between frames looks like a cut
    score_distances: Array  # how far out each point is inside the subspace
    orthogonal_distances: Array  # and how far off it
    cutoffs: tuple[float, float]  # of those two
    low_rank: Array  # of the prepared points
    corrupt: Array  # which cells are wrong
    repaired: Array  # the data with those cells replaced
    spectrum: Array  # the normalised Laplacian's smallest eigenvalues, rising
    spectral_coordinates: Array  # the points that k-means sees in a spectral cut
    dimensions: Array  # of each cluster
    profiles: Array  # what the dimensions are read from: singular values, or SMCE's median weights; a row a cluster
    variance_shares: Array  # of the leading axes, falling
    loadings: Array  # axes x prepared columns
    mean: Array  # of the prepared columns
    spread: Array  # their standard deviations
    axis_names: tuple[str, ...]
    neighbors_kept: Array  # the share of each point's nearest neighbours that are still so in the embedding
    eigenvalues: Array  # of the centred kernel, falling
    fisher: Array  # between-class over within-class variance, on each discriminant axis
    communalities: Array  # the share of each column's variance that the factors explain
    noise_variances: Array
    factor_correlations: Array
    kernel: MatrixSample
    graph: Sparse  # the links that the method used; for Isomap it holds their lengths
    weights: Sparse  # row i holds the signed weights of point i's neighbours
    residual_variances: Array  # for 1, 2, … axes
    trace: float  # of the learned kernel
    edge_lengths: Array  # each link's length in the data and under the learned kernel
    wrong_links: Array  # the share of the graph that is misread from 1, 2, … axes


@dataclass(frozen=True, kw_only=True)
class Fit:
    """What a method found. Arrays are row for row with its input, and None where it yields none."""

    embedding: Array | None = None
    labels: Array | None = None
    scores: Array | None = None
    is_outlier: Array | None = None
    affinity: Sparse | None = None
    place: Callable[[Array], Array] | None = None  # embeds new points that are prepared like the old
    score: Callable[[Array], Array] | None = None  # scores such points
    explain: Callable[[int], Reason] | None = None  # says why a row has its score
    measures: dict[str, float] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    details: Details = field(default_factory=Details)


@dataclass(frozen=True, kw_only=True, repr=False)
class Result(Fit):
    """A fit with its data, the prepared points that the method saw, and the recipe that repeats it."""

    data: Dataset
    prepared: Stage[Array]
    recipe: dict[str, Any]
    used: dict[str, Any]  # the recipe, or the one that it chose
    seconds: float = 0.0  # what the run takes when none of its stages is cached

    @property
    def points(self) -> Array:
        return self.prepared.value

    @property
    def method(self) -> Method:
        """The method that made the fit."""
        return METHODS[self.used["method"]]

    def __repr__(self) -> str:
        measures = "".join(f", {name}={value:.3g}" for name, value in self.measures.items())
        return f"Result({self.recipe['method']!r}, {len(self.data)} rows{measures})"
