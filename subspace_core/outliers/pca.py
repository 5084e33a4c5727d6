"""Outliers from one robustly fitted subspace."""

from typing import Any

from subspace_core.arrays import Array
from subspace_core.errors import InputError
from subspace_core.outliers.assemble import check_points, outlier_fit
from subspace_core.outliers.subspace import Subspace, robust_subspace
from subspace_core.result import Details, Fit
from subspace_core.stages import Stage


def check_dimension(X: Array, dimension: int | None) -> None:
    check_points(X)
    if dimension and dimension > (most := min(X.shape[1], len(X) // 2)):
        raise InputError(f"subspace_dim is {dimension}, but these rows and columns allow {most}; give at most that.")


def map_details(distances: Array, model: Subspace) -> Details:
    return {"score_distances": distances[:, 0], "orthogonal_distances": distances[:, 1], "cutoffs": model.cutoffs[:2]}


def fit(points: Stage[Array], subspace_dim: int | None, random_state: int, **flagging: Any) -> Fit:
    check_dimension(points.value, subspace_dim)
    stage = points.then(robust_subspace, subspace_dim, random_state)
    model, distances = stage.value, stage.then(Subspace.distances, points).value
    return outlier_fit(
        distances[:, 2] / model.cutoffs[2],
        explain=lambda row: model.reason(points.value[row]),
        score=model.score,
        details=map_details(distances, model) | {"loadings": model.axes, "mean": model.mean},
        subspace_dim=len(model.axes),
        **flagging,
    )
