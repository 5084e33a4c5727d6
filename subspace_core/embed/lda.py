"""Fisher's linear discriminant analysis."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.covariance import ledoit_wolf_shrinkage

from subspace_core.arrays import Array
from subspace_core.data.distinct import ALL_THE_SAME
from subspace_core.embed.axes import padded, project
from subspace_core.errors import InputError
from subspace_core.progress import report
from subspace_core.result import Fit
from subspace_core.solvers.principal import centre, column_spread, leading_signs, principal_axes
from subspace_core.stages import Stage
from subspace_core.wording import name_columns

_FOLDS = 5
_MOST_CLASSES = 1000
_LEAST_WITHIN = 1e-4  # of an axis's variance, for scaling an axis on which the classes have no spread at all


@dataclass(frozen=True)
class Discriminants:
    mean: Array
    spread: Array  # of each column; infinite for a constant one
    axes: Array  # on the standardised columns, scaled to unit variance within classes
    fisher: Array
    class_means: Array  # on the standardised columns
    shrinkage: float
    constant_within: Array


def discriminants(X: Array, classes: Array, shrinkage: float | None) -> Discriminants:
    """Solve S_b w = μ S_t w within the data's span. It has Fisher's axes, and survives a singular S_w."""
    report("Finding the discriminants")
    known = classes >= 0
    X, classes = (X, classes) if known.all() else (X[known], classes[known])
    centred, mean = centre(X)
    count, sizes = len(X), np.bincount(classes)
    spread = column_spread(centred, mean)
    spread[spread == 0] = np.inf
    if np.isinf(spread).all():
        raise InputError(ALL_THE_SAME)
    members = (
        (classes == np.arange(len(sizes))[:, None]) / np.maximum(sizes, 1)[:, None]
        if len(sizes) <= 16
        else sparse.csc_array((1 / sizes[classes], classes, np.arange(count + 1)), (len(sizes), count))
    )
    means = members @ centred / spread
    between = means * np.sqrt(sizes / count)[:, None]
    if count > X.shape[1]:
        used = np.isfinite(spread)
        total, vectors = np.linalg.eigh((centred.T @ centred / count / spread / spread[:, None])[np.ix_(used, used)])
        span = np.zeros((len(total), len(spread)))
        span[:, used] = vectors.T
    else:
        principal = principal_axes(centred / spread, count)
        total, span = principal.energy / count, principal.axes
    span, total = span[total > 1e-12 * total.max()], total[total > 1e-12 * total.max()]
    if shrinkage is None:
        shrinkage = 0.0
        if 2 * len(total) > count - np.count_nonzero(sizes):  # too few rows to trust S_w
            residuals = (centred / spread - means[classes]) @ span.T
            shrinkage = max(float(ledoit_wolf_shrinkage(residuals, assume_centered=True)), 1e-4)
    # (1 − s) S_w + s (tr S_w / dim) I is diag(D) − (1 − s) S_b, so whitening by D leaves one small SVD.
    reduced = between @ span.T
    whitener = 1 / np.sqrt(
        (1 - shrinkage) * total + shrinkage * max(total.sum() - (reduced**2).sum(), 1e-9) / len(total)
    )
    _, strengths, directions = np.linalg.svd(reduced * whitener, full_matrices=False)
    found = min(np.count_nonzero(sizes) - 1, np.count_nonzero(strengths > 1e-7))
    share = strengths[:found] ** 2
    within = np.maximum(1 - (1 - shrinkage) * share, 1e-12)
    axes = (directions[:found] * whitener / np.sqrt(np.maximum(within, _LEAST_WITHIN))[:, None]) @ span
    flat = np.flatnonzero((between**2).sum(axis=0) > 1 - 1e-10)
    return Discriminants(mean, spread, axes * leading_signs(axes.T)[:, None], share / within, means, shrinkage, flat)


def held_out_accuracy(X: Array, classes: Array, shrinkage: float | None) -> float:
    """Fit without each fifth of the rows in turn, and give those rows the class whose mean is nearest."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(classes >= 0))
    rows = rows[np.argsort(classes[rows], kind="stable")]
    right = 0
    for fold in range(min(_FOLDS, len(rows))):
        held, taught = rows[fold::_FOLDS], classes.copy()
        taught[held] = -1
        try:
            found = discriminants(X, taught, shrinkage)
        except InputError:  # the remaining rows are all alike
            continue
        centres, scores = found.class_means @ found.axes.T, project(found.mean, found.axes / found.spread, X[held])
        nearness = scores @ centres.T - (centres**2).sum(axis=1) / 2
        nearness[:, np.bincount(taught[taught >= 0]) == 0] = -np.inf
        right += (nearness.argmax(axis=1) == classes[held]).sum()
    return right / len(rows)


def _fillers(X: Array, found: Discriminants, count: int) -> Array:
    """The principal axes of what the discriminants leave, scaled like them to unit variance."""
    standard = (X - found.mean) / found.spread
    scores = standard @ found.axes.T
    explained = np.linalg.lstsq(scores, standard)[0]
    rest = principal_axes(standard - scores @ explained, count)
    real = rest.energy > 1e-10 * len(X)
    axes = rest.axes[real] / np.sqrt(rest.energy[real] / len(X))[:, None]
    return axes - axes @ explained.T @ found.axes


def fit(
    points: Stage[Array],
    n_components: int,
    shrinkage: float | None,
    classes: Stage[Array],
    names: tuple[str, ...] = (),
    validate: bool = True,
) -> Fit:
    sizes = np.bincount(classes.value[classes.value >= 0])
    if (kinds := np.count_nonzero(sizes)) < 2:
        raise InputError("LDA needs labels with at least two classes; choose a label column, or another method.")
    if kinds > _MOST_CLASSES or sizes.max() < 2:
        raise InputError(f"The labels have {kinds:,} values in {sizes.sum():,} rows; choose a column with fewer.")
    stage = points.then(discriminants, classes, shrinkage)
    found = stage.value
    axes, notes = found.axes[:n_components], []
    titles = [f"discriminant {place + 1}" for place in range(len(axes))]
    if spare := n_components - len(axes):
        axes = padded(np.r_[axes, points.then(_fillers, stage, spare).value].T, n_components).T
        notes.append(
            f"{kinds} classes give {len(titles)} discriminant {'axis' if len(titles) == 1 else 'axes'} here; "
            "the rest are fillers that show the remaining variance."
        )
        titles += [f"filler {place + 1} (not a discriminant)" for place in range(spare)]
    if len(found.constant_within):
        notes.append(
            f"Constant inside each class, so enough to separate them: {name_columns(found.constant_within, names)}."
        )
    measures = {}
    if validate:
        measures["held_out_accuracy"] = float(points.then(held_out_accuracy, classes, shrinkage).value)
    if shrinkage is None and found.shrinkage:
        notes.append(
            f"With so few rows for the columns, even random labels would look apart: go by the held-out accuracy "
            f"(guessing gives {sizes.max() / sizes.sum():.0%}). Shrinkage is {found.shrinkage:.2g}."
        )
    place = partial(project, found.mean, axes / found.spread)
    return Fit(
        embedding=place(points.value),
        place=place,
        measures=measures,
        notes=tuple(notes),
        details={"fisher": found.fisher, "loadings": axes, "axis_names": tuple(titles)},
    )
