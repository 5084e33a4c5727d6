"""From scores to a fit."""

from collections.abc import Callable

import numpy as np

from subspace_core.arrays import Array
from subspace_core.data.distinct import ALL_THE_SAME
from subspace_core.errors import InputError
from subspace_core.result import Details, Fit, Reason


def check_points(X: Array) -> None:
    if len(X) < 5:
        raise InputError(f"{len(X)} rows cannot say what is ordinary; give at least five.")
    if (X[:100] == X[0]).all() and (X[0] == X).all():
        raise InputError(ALL_THE_SAME)


def by_difference(point: Array, expected: Array, scale: Array | float = 1.0) -> Reason:
    return Reason(expected, ((point - expected) / scale) ** 2)


def outlier_fit(
    scores: Array,
    threshold: float,
    contamination: float | None,
    explain: Callable[[int], Reason],
    score: Callable[[Array], Array] | None = None,
    details: Details | None = None,
    notes: tuple[str, ...] = (),
    **measures: float,
) -> Fit:
    threshold = float(np.quantile(scores, 1 - contamination)) if contamination else threshold
    flags = scores > threshold
    return Fit(
        scores=scores,
        is_outlier=flags,
        explain=explain,
        score=score,
        measures={"flagged": float(flags.sum()), "threshold": threshold, **measures},
        details=details or {},
        notes=notes,
    )
