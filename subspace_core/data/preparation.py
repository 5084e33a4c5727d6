"""From a dataset to the dense, complete points that a method sees.

A preparation is one or more steps joined by "+", such as "lighting+pca:100". "pca:N" centres unless the
method is linear; "svd:N" never does.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from subspace_core import limits
from subspace_core.arrays import Array, Matrix, with_means
from subspace_core.data.dataset import Dataset
from subspace_core.data.steps import STEPS, dense, stays_sparse
from subspace_core.errors import InputError
from subspace_core.progress import report
from subspace_core.solvers.kernel_axes import distance_axes
from subspace_core.solvers.principal import leading_scores, top_eigenpairs
from subspace_core.stages import Stage
from subspace_core.wording import counted, listed

PCA_DIMENSIONS = 50


@dataclass(frozen=True)
class Prepared:
    points: Array
    notes: tuple[str, ...]
    gaps: int  # cells that were filled with their column's mean


def automatic(data: Dataset, linear: bool, scoring: bool = False) -> str:
    """Return the preparation that suits `data`.

    `linear` says that the method's subspaces pass through the origin. For `scoring` outliers, every column of a table
    must count, however small its values.
    """
    if data.kind == "text":
        return "log+tfidf+pca:100+unit"
    if sparse.issparse(data.X):
        return "pca:100+unit" if linear else "pca:100"
    if data.image_shape and linear and not scoring:
        return "unit"  # otherwise every image would be rebuilt from the brightest ones
    if not data.same_units:
        ranges = np.fmax.reduce(data.X) - np.fmin.reduce(data.X)
        ranges = ranges[ranges > 1e-14 * np.fmax.reduce(np.abs(data.X))]
        if scoring or (len(ranges) and ranges.max() > 10 * ranges.min()):
            return "rescale" if linear else "standardize"
    return "none"


def parse(preparation: str) -> list[tuple[str, int]]:
    """Return each step's name, with the number of dimensions for "pca" and "svd"."""
    steps = []
    for text in str(preparation).lower().replace("standardise", "standardize").split("+"):
        name, _, size = text.strip().partition(":")
        if name in ("pca", "svd") and (not size or (size.isdecimal() and int(size) > 0)):
            steps.append((name, int(size or PCA_DIMENSIONS)))
        elif name in ("auto", *STEPS) and not size:
            steps.append((name, 0))
        else:
            known = listed(["auto", *STEPS, "pca:N", "svd:N"], most=20)
            raise InputError(f"There is no preparation {text!r}; choose from {known}, or join some with +.")
    return steps


def spell_out(data: Dataset, preparation: str, linear: bool, scoring: bool = False) -> str:
    """Return the preparation in its standard spelling, with "auto" replaced by what it stands for."""
    words = (f"{name}:{size}" if size else name for name, size in parse(preparation))
    return "+".join(automatic(data, linear, scoring) if word == "auto" else word for word in words)


def keeps_columns(preparation: str) -> bool:
    """Whether the prepared columns are still the dataset's own."""
    return all(not size and (name == "auto" or STEPS[name].keeps_columns) for name, size in parse(preparation))


def column_names(data: Dataset, preparation: str) -> tuple[str, ...]:
    """The prepared columns' names; none if they are no longer the dataset's own."""
    return data.feature_names if keeps_columns(preparation) and not data.is_pairwise else ()


def describe(preparation: str) -> str:
    steps = [step for step in parse(preparation) if step[0] != "none"] or [("none", 0)]
    return ", ".join(
        f"{name.upper()} to {counted(size, 'dimension')}" if size else STEPS[name].done for name, size in steps
    )


def prepare(data: Dataset, preparation: str, linear: bool) -> Prepared:
    """Fill the gaps, then apply a preparation that `spell_out` returned."""
    report("Preparing the data")
    X, gaps = _fill_gaps(data.X)
    if data.kind == "distances":
        X = _coordinates(X)
    if data.kind == "affinities":
        X = _walk_coordinates(X)
    for name, size in parse(preparation):
        report("Preparing the data")
        X = leading_scores(X, size, centred=name == "pca" and not linear) if size else STEPS[name].apply(X, data)
    notes: tuple[str, ...] = (
        f"The {data.kind} stand for points with {counted(X.shape[1], 'coordinate')}.",
    ) * data.is_pairwise
    if stays_sparse(X):
        X = leading_scores(X, limits.SPARSE_AXES, centred="standardize" in preparation)
        notes += (f"The sparse columns were reduced to their {X.shape[1]} leading axes.",)
    return Prepared(np.ascontiguousarray(dense(X)), notes, gaps)


def prepared_stage(data: Dataset, steps: str, linear: bool) -> Stage[Prepared]:
    # Only the PCA step reads `linear`, so otherwise all methods share the stage.
    return Stage(data, data.digest).then(prepare, steps, linear and "pca" in steps)


def can_undo(data: Dataset, preparation: str) -> bool:
    plain = not data.is_pairwise and not sparse.issparse(data.X)
    return plain and all(not size and STEPS[name].undo for name, size in parse(preparation))


def _undoings(data: Dataset, preparation: str) -> list[tuple[Array, Array, Array]]:
    X, found = _fill_gaps(data.X)[0], []
    for step in (STEPS[name] for name, _ in parse(preparation)):
        assert step.undo
        X, before = step.apply(X, data), X
        found.append(step.undo(before, X))
    return found[::-1]


def undo(data: Dataset, preparation: str, values: Array, rows: Any = slice(None)) -> Array:
    """Express `values`, which are laid out like those `rows` of the prepared points, in the dataset's own units."""
    for by_row, by_column, shift in Stage(data, data.digest).then(_undoings, preparation).value:
        values = values * by_row[rows, None] * by_column + shift
    return values


def _with_gaps(points: Array, data: Dataset) -> Array:
    return np.where(np.isnan(data.X), np.nan, points)


def points_for(data: Dataset, steps: str, linear: bool, takes_gaps: bool) -> tuple[Stage[Array], tuple[str, ...]]:
    """The points that a method is given, with notes on how they were made."""
    prepared = prepared_stage(data, steps, linear)
    points, notes, gaps = prepared.part("points"), prepared.value.notes, prepared.value.gaps
    if gaps and takes_gaps and can_undo(data, steps):
        return points.then(_with_gaps, Stage(data, data.digest)), notes
    return points, (f"Filled {counted(gaps, 'missing cell')} with the mean of the column.",) * bool(gaps) + notes


def _walk_coordinates(affinities: Array) -> Array:
    """Points that are close if a few steps of a random walk lead from them to the same places (a diffusion map)."""
    scale = 1 / np.sqrt(affinities.sum(axis=1) + 1e-300)
    values, vectors = top_eigenpairs(affinities * scale[:, None] * scale, PCA_DIMENSIONS)
    return vectors * np.maximum(values, 0) ** 3 * np.where(affinities.any(axis=1), scale, 0)[:, None]


def _coordinates(distances: Array) -> Array:
    """Points that have these distances as nearly as can be, by classical MDS."""
    axes = distance_axes(distances, 10, PCA_DIMENSIONS)
    return axes.scores(max(int(np.count_nonzero(axes.values)), 1))


def _fill_gaps(X: Matrix) -> tuple[Matrix, int]:
    gaps = np.isnan(X.data if sparse.issparse(X) else X)
    if not gaps.any():
        return X, 0
    return with_means(dense(X)), int(gaps.sum())
