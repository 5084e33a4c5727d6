"""Ways to lay the points out."""

import math

import numpy as np

from subspace_core.arrays import Array
from subspace_core.data.preparation import column_names
from subspace_core.embed.axes import padded
from subspace_core.embed.pieces import side_by_side
from subspace_core.figures.scatter import Placement
from subspace_core.progress import report
from subspace_core.result import Result
from subspace_core.solvers.principal import centre, principal_axes
from subspace_core.stages import Stage


def _overview(points: Array) -> tuple[Array, Array]:
    report("Laying out the points")
    principal = principal_axes(centre(points)[0], 3)
    return principal.scores, principal.energy / (principal.total or 1.0)


def points_placement(points: Stage[Array], names: tuple[str, ...]) -> Placement:
    """The points themselves if they have at most three columns, or else their first principal components."""
    if points.value.shape[1] <= 3:
        return Placement(points.value, names or ("PC 1", "PC 2", "PC 3")[: points.value.shape[1]])
    scores, shares = points.then(_overview).value
    return Placement(scores, [f"PC {place + 1} ({share:.0%})" for place, share in enumerate(shares)])


def flattened(coordinates: Array, columns: int) -> Array:
    """Two axes for a still picture: data of three `columns` is seen from a slant."""
    return padded(coordinates, 3) @ (
        np.array([[0.94, -0.1], [0.34, 0.28], [0, 0.95]]) if columns == 3 else np.eye(3, 2)
    )


def data_placement(result: Result) -> Placement:
    return points_placement(result.prepared, column_names(result.data, result.used["prepare"]))


def data_shows_well(result: Result) -> bool:
    """Whether three axes hold most of the data's variance."""
    return result.points.shape[1] <= 3 or bool(result.prepared.then(_overview).value[1].sum() > 0.8)


def embedding_placement(result: Result) -> Placement:
    assert result.embedding is not None
    if result.labels is not None:
        return (
            clusters_placement(result)
            if result.embedding.shape[1] < 3
            else Placement(side_by_side(result.embedding, result.labels))
        )
    if result.method.free_axes:
        return Placement(result.embedding)
    titles = list(result.details.get("axis_names", ["dim 1", "dim 2", "dim 3"]))[: min(result.embedding.shape[1], 3)]
    if "variance_shares" in result.details:
        shares = np.pad(result.details["variance_shares"], (0, 3))
        titles = [f"{title} ({share:.0%})" for title, share in zip(titles, shares, strict=False)]
    return Placement(result.embedding, titles)


def outlier_map(result: Result) -> Placement:
    """The distance inside the subspace against the distance from it, with each region named."""
    distances = np.c_[result.details["score_distances"], result.details["orthogonal_distances"]]
    cutoffs, titles = (
        np.array(result.details["cutoffs"]),
        ["distance inside the subspace", "distance from the subspace"],
    )
    for axis in np.flatnonzero(distances.max(axis=0) > 8 * cutoffs):  # or one wild row would squash all the others
        distances[:, axis], cutoffs[axis] = np.log10(1 + 9 * distances[:, axis] / cutoffs[axis]), 1
        titles[axis] += " (log scale; 1 is the cut-off)"
    right, top = np.maximum(distances.max(axis=0), 1.6 * cutoffs) * (1, 1.08)
    near, far, low = cutoffs[0] / 2, (cutoffs[0] + right) / 2, -0.05 * top
    captions = [
        (near, low, "ordinary"),
        (far, low, "far along it"),
        (near, top, "off it"),
        (far, top, "off it and far"),
    ]
    return Placement(distances, titles, captions, stretched=True, rules=(float(cutoffs[0]), float(cutoffs[1])))


def spectral_placement(result: Result) -> Placement:
    coordinates = result.details["spectral_coordinates"]
    return Placement(coordinates if coordinates.shape[1] <= 3 else _overview(coordinates)[0])


def clusters_placement(result: Result) -> Placement:
    """Each cluster on its own first two axes, in a cell of its own. Lengths compare only within a cell."""
    assert result.embedding is not None and result.labels is not None
    dimensions = result.details["dimensions"]
    across = math.ceil(math.sqrt(1.3 * len(dimensions)))
    coordinates, captions = padded(result.embedding, 2).copy(), []
    for label, dimension in enumerate(dimensions):
        rows = result.labels == label
        own = coordinates[rows] - (coordinates[rows].max(axis=0) + coordinates[rows].min(axis=0)) / 2
        x, y = 2.5 * (label % across), -2.8 * (label // across)
        coordinates[rows] = own / (np.abs(own).max() or 1.0) + (x, y)
        captions.append((x, y + 1.3, f"{label} · {dimension}D"))
    return Placement(coordinates, captions=captions)
