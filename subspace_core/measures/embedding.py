"""The measures and warnings that every embedding gets."""

import dataclasses
from collections.abc import Hashable

import numpy as np

from subspace_core.arrays import Array, sample_rows
from subspace_core.data.distinct import distinct_rows
from subspace_core.embed.pieces import side_by_side
from subspace_core.measures.neighborhoods import intrinsic_dimension, rank_score, ranks_in
from subspace_core.result import Fit
from subspace_core.solvers.neighbors import nearest_neighbors, neighbors_of
from subspace_core.stages import CACHE, Stage

_NEIGHBORS = 10
_MOST_POINTS = 12_000
_SAMPLE = 5000


def _sample(X: Array) -> Array:
    return sample_rows(len(X), _SAMPLE)


def _collapse_notes(Y: Array, trustworthiness: float) -> tuple[str, ...]:
    low, bulk_low, bulk_high, high = np.quantile(Y[:, :3], (0, 0.05, 0.95, 1), axis=0)
    remedy = "try more neighbours, another preparation or another method."
    if len(Y) >= 20 and (crushed := np.flatnonzero(bulk_high - bulk_low < 0.02 * (high - low))).size:
        return (
            f"Axis {crushed[0] + 1} has collapsed: a few points take nearly all of it. Leave them out, or {remedy}",
        )
    if len(Y) >= 50 and trustworthiness < 0.6:
        return (f"Points that are close here are hardly closer in the data than by chance; {remedy}",)
    return ()


def with_quality(fit: Fit, points: Stage[Array], distances: Array | None, settings: Hashable) -> Fit:
    """Score `fit` against the prepared points, or against `distances` if that is what the user gave."""
    quality = CACHE.get((with_quality, points.key, settings), lambda: _quality(fit, points, distances))
    return dataclasses.replace(
        fit,
        measures=fit.measures | quality.measures,
        notes=fit.notes + quality.notes,
        details=fit.details | quality.details,
    )


def _quality(fit: Fit, points: Stage[Array], distances: Array | None) -> Fit:
    assert fit.embedding is not None
    notes: tuple[str, ...] = ()
    distinct = points.then(distinct_rows)
    X, chosen = distinct.part("points"), np.arange(len(distinct.value.first))
    if len(chosen) > _MOST_POINTS:
        chosen = X.then(_sample).value
        X = X.then(np.take, X.then(_sample), 0)
        notes = (f"Neighbourhoods are measured on a random {_SAMPLE:,} of the points.",)
    each = min(_NEIGHBORS, (len(chosen) - 1) // 2)
    if each < 2:
        return Fit()
    rows = distinct.value.first[chosen]
    Y = (fit.embedding if fit.labels is None else side_by_side(fit.embedding, fit.labels))[rows]
    near, shown = neighbors_of(X, each)[0].value, nearest_neighbors(Y, each).indices
    if distances is None:
        ranks, true = ranks_in(X.value, shown), near.indices
    else:
        order = np.argsort(distances[np.ix_(rows, rows)] - np.eye(len(rows)), axis=1)
        ranks, true = np.take_along_axis(np.argsort(order, axis=1), shown, axis=1), order[:, 1 : each + 1]
    kept = np.full(len(distinct.value.first), np.nan)
    kept[chosen] = (ranks <= each).mean(axis=1)
    measures = {
        "trustworthiness": rank_score(ranks),
        "continuity": rank_score(ranks_in(Y, true)),
        "intrinsic_dimension": intrinsic_dimension(near, X.value.shape[1]),
    }
    notes += _collapse_notes(Y, measures["trustworthiness"])
    return Fit(measures=measures, notes=notes, details={"neighbors_kept": kept[distinct.value.of_row]})
