"""Troubles with the prepared points themselves."""

import numpy as np

from subspace_core.arrays import Array, sample_rows
from subspace_core.data.preparation import column_names
from subspace_core.diagnosis.finding import Finding
from subspace_core.result import Result
from subspace_core.solvers.neighbors import nearest_neighbors
from subspace_core.solvers.principal import centre, narrowed, principal_axes
from subspace_core.solvers.threads import serial_blas
from subspace_core.wording import counted, quoted

_SAMPLE = 1000
_LIKE_NOISE = 0.96


def dominant_column(result: Result) -> Finding | None:
    names = column_names(result.data, result.used["prepare"])
    if len(names) < 2 or result.data.same_units or result.method.ignores_units:
        return None
    variances = result.points.var(axis=0)
    top, others = variances.argmax(), np.sort(variances[variances > 0])[:-1]
    if not len(others) or variances[top] < max(2 * others.sum(), 20 * np.median(others)):
        return None
    step = "rescale" if result.method.linear else "standardize"
    text = f"The column {quoted(names[top])} holds {variances[top] / variances.sum():.0%} of the variance, so the "
    text += "others hardly count."
    return Finding("dominant column", text, "Rescale the columns", result.recipe | {"prepare": step})


def _spacing(X: Array) -> float:
    return float(np.median(nearest_neighbors(X, 3).distances[:, -1]))


@serial_blas()
def _against_noise(X: Array) -> tuple[float, int]:
    """How close neighbours are compared with those in noise, and how many directions stand out from it.

    The noise is the data, turned at random and with each column shuffled.
    """
    rng, X = np.random.default_rng(0), centre(X[sample_rows(len(X), _SAMPLE)])[0]
    leading = narrowed(X, 200)
    turned = leading @ np.linalg.qr(rng.normal(size=(leading.shape[1],) * 2))[0]
    closeness = _spacing(leading) / (_spacing(rng.permuted(turned, axis=0)) or 1.0)
    if closeness < _LIKE_NOISE:
        return closeness, 0
    floor = principal_axes(rng.permuted(X, axis=0), 1).energy[0]
    return closeness, int((principal_axes(X, 50).energy > 1.15 * floor).sum())


def no_structure(result: Result) -> Finding | None:
    if result.scores is not None or len(result.data) < 60 or result.points.shape[1] < 2:
        return None
    closeness, directions = result.prepared.then(_against_noise).value
    if closeness < _LIKE_NOISE:
        return None
    if directions:
        if not result.used.get("n_neighbors") or result.points.shape[1] < 4 * directions:
            return None
        text = f"Distances here are nearly all noise: only {counted(directions, 'direction')} can be told from it."
        steps = f"{result.recipe['prepare']}+pca:{max(directions, 2)}"
        return Finding("no structure", text, "Keep only those", result.recipe | {"prepare": steps})
    # In a few columns, points can fill a square or a cube evenly and still be worth a picture.
    if result.labels is None and result.points.shape[1] > 3:
        return Finding("no structure", "The data looks like noise, so any pattern in this picture is chance.")
    if result.labels is None or not result.labels.any():
        return None
    text = "Neighbours are no closer here than in noise, so these clusters are probably arbitrary."
    return Finding("no structure", text, "Keep one cluster", result.recipe | {"n_clusters": 1})
