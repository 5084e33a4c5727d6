"""Outliers from the nearest of several subspaces."""

from functools import partial
from typing import Any

import numpy as np

from subspace_core.arrays import Array, homogeneous
from subspace_core.cluster import mppca
from subspace_core.cluster.counting import find_subspaces
from subspace_core.errors import InputError
from subspace_core.outliers.assemble import outlier_fit
from subspace_core.outliers.pca import check_dimension
from subspace_core.outliers.subspace import Subspace, robust_subspace
from subspace_core.result import Fit
from subspace_core.stages import Stage
from subspace_core.wording import counted

_LEAST_COVER = 0.4
_TIGHT = 0.15  # of the widest flat's variance
_SMALLEST = 0.15  # of an equal share of the rows; a smaller cluster is taken for outliers


def plain_union(X: Array, least_cover: float = _LEAST_COVER) -> list[tuple[Array, int]]:
    """The rows and dimension of each flat, if there are plainly several. A tight group is not one."""
    found = find_subspaces(X, least_cover)
    found = found or [(rows, max(dim - 1, 1)) for rows, dim in find_subspaces(homogeneous(X), least_cover)]
    spreads = [X[rows].var(axis=0).sum() for rows, _ in found]
    found = [flat for flat, own in zip(found, spreads, strict=True) if own > _TIGHT * max(spreads)]
    return found * (len(found) > 1)


def _groups(X: Array, n_clusters: int | None, dimension: int | None, seed: int) -> list[tuple[Array, int | None]]:
    """The rows of each subspace, and its dimension if known. Outliers may be among them."""
    found = plain_union(X)
    if found and len(found) == (n_clusters or len(found)):
        return [(rows, dimension or dim) for rows, dim in found]
    if (n_clusters or 1) == 1:
        return [(np.arange(len(X)), dimension)]
    settings = {"affine": True, "start": "ssc", "n_starts": 1, "random_state": seed}
    labels = mppca.fit(Stage(X), dimension, n_clusters=n_clusters, **settings).labels
    assert labels is not None
    sizes = np.bincount(labels)
    if not (large := sizes >= max(_SMALLEST * sizes.mean(), 5, 2 * (dimension or 0))).any():
        raise InputError(f"{len(X):,} rows are too few for {n_clusters} subspaces; ask for fewer.")
    return [(np.flatnonzero(labels == label), dimension) for label in np.flatnonzero(large)]


def fit_union(X: Array, n_clusters: int | None, dimension: int | None, seed: int) -> tuple[Subspace, ...]:
    return tuple(robust_subspace(X[rows], dim, seed) for rows, dim in _groups(X, n_clusters, dimension, seed))


def nearest_distances(models: tuple[Subspace, ...], X: Array) -> tuple[Array, Array]:
    """Each point's three distances, over their cut-offs, from the subspace where it is least odd; and which that is."""
    best, nearest = np.full((len(X), 3), np.inf), np.zeros(len(X), int)
    for place, model in enumerate(models):
        distances = model.distances(X) / model.cutoffs
        nearer = distances[:, 2] < best[:, 2]
        best[nearer], nearest[nearer] = distances[nearer], place
    return best, nearest


def least_score(models: tuple[Subspace, ...], X: Array) -> Array:
    return nearest_distances(models, X)[0][:, 2]


def fit(
    points: Stage[Array], n_clusters: int | None, subspace_dim: int | None, random_state: int, **flagging: Any
) -> Fit:
    check_dimension(points.value, subspace_dim)
    stage = points.then(fit_union, n_clusters, subspace_dim, random_state)
    models, (distances, nearest) = stage.value, stage.then(nearest_distances, points).value
    note = f"Fitted {counted(len(models), 'subspace')}, of dimension {', '.join(str(len(m.axes)) for m in models)}."
    return outlier_fit(
        distances[:, 2],
        explain=lambda row: models[nearest[row]].reason(points.value[row]),
        score=partial(least_score, models),
        details={"score_distances": distances[:, 0], "orthogonal_distances": distances[:, 1], "cutoffs": (1.0, 1.0)},
        notes=(note,),
        **flagging,
    )
