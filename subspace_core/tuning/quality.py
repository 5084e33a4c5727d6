"""Qualities, near 1 at best, that can be compared from one setting of a method to the next."""

import numpy as np

from subspace_core.arrays import sample_rows
from subspace_core.measures.detection import known_outliers
from subspace_core.result import Result
from subspace_core.solvers.neighbors import nearest_neighbors
from subspace_core.solvers.principal import centre, principal_axes

SAMPLE = 3000


def _separation(result: Result) -> float:
    """The mean silhouette, with distances to each cluster's flat, or to its centre if the method fits no flats."""
    assert result.labels is not None
    rows = sample_rows(len(result.data), SAMPLE)
    X, (present, labels) = result.points[rows], np.unique(result.labels[rows], return_inverse=True)
    if len(present) < 2:
        return 0.0
    flats, distances = result.method.linear, np.empty((len(X), len(present)))
    for place, dimension in enumerate(result.details["dimensions"][present]):
        moved = X if flats and not result.used.get("affine") else X - centre(X[labels == place])[1]
        axes = principal_axes(moved[labels == place], dimension).axes[: dimension * flats]
        distances[:, place] = np.linalg.norm(moved - moved @ axes.T @ axes, axis=1)
    own = np.take_along_axis(distances, labels[:, None], axis=1)[:, 0]
    other = np.where(labels[:, None] == np.arange(len(present)), np.inf, distances).min(axis=1)
    # Two subspaces together fit one larger flat just as well, so large flats count for less.
    economy = 1 - flats * result.details["dimensions"][result.labels].mean() / (min(X.shape) + 1)
    return float(economy * np.mean((other - own) / (np.maximum(own, other) + 1e-300)))


def without_labels(result: Result, yields: str) -> dict[str, float]:
    """Outlier scores have no such quality of their own, only their agreement with others."""
    measures = result.measures
    if yields == "embedding" and "continuity" in measures:
        return {"neighbourhoods kept": (measures["trustworthiness"] + measures["continuity"]) / 2}
    if yields != "clusters":
        return {}
    if "spectrum" not in result.details:
        return {"separation": _separation(result)}
    roots, count = np.sqrt(result.details["spectrum"]), int(measures["n_clusters"])
    has_gap = 1 < count < len(roots) and roots[count] > 0
    return {"spectral gap": float(1 - roots[count - 1] / roots[count]) if has_gap else 0.0}


def with_labels(result: Result, yields: str) -> dict[str, float]:
    if yields == "clusters":
        return {"accuracy": 1 - result.measures["clustering_error"]} if "clustering_error" in result.measures else {}
    if yields == "outliers":
        if not (known := known_outliers(result.data)) or result.is_outlier is None:
            return {}
        flags, truth = result.is_outlier[known[0]], known[1]
        overlap = float(2 * (flags & truth).sum() / (flags.sum() + truth.sum()))
        return {"ROC AUC": result.measures["roc_auc"], "F1": overlap}
    classes = result.data.classes[0]
    rows = np.flatnonzero(classes >= 0)
    if len(rows := rows[sample_rows(len(rows), SAMPLE)]) < 6 or result.embedding is None:
        return {}
    near = nearest_neighbors(result.embedding[rows], 5).indices
    return {"neighbours of one class": float(np.mean(classes[rows][near] == classes[rows, None]))}
