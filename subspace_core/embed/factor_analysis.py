"""Maximum-likelihood factor analysis (Jöreskog 1967)."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import minimize

from subspace_core.arrays import Array
from subspace_core.data.distinct import ALL_THE_SAME
from subspace_core.embed.axes import padded, project
from subspace_core.embed.rotation import rotate
from subspace_core.errors import InputError
from subspace_core.progress import report
from subspace_core.result import Fit
from subspace_core.solvers.principal import centre, column_spread, leading_signs, principal_axes, top_eigenpairs
from subspace_core.solvers.threads import serial_blas
from subspace_core.stages import Stage
from subspace_core.wording import counted, name_columns

_LEAST = 1e-6  # uniqueness


@dataclass(frozen=True)
class Correlation:
    """The varying columns' correlation matrix R; or, if that would be larger than the data, a root A with AᵀA = R."""

    matrix: Array
    is_root: bool
    mean: Array
    spread: Array

    def top(self, uniqueness: Array, count: int) -> tuple[Array, Array]:
        """The leading eigenpairs of Ψ^−½ R Ψ^−½."""
        scale = 1 / np.sqrt(uniqueness)
        if not self.is_root:
            return top_eigenpairs(self.matrix * scale * scale[:, None], count)
        principal = principal_axes(self.matrix * scale, count)
        return principal.energy, principal.axes.T


def correlate(X: Array) -> Correlation:
    centred, mean = centre(X)
    spread = column_spread(centred, mean)
    if not (used := spread > 0).any():
        raise InputError(ALL_THE_SAME)
    scale = 1 / (spread[used] * np.sqrt(len(X)))
    if len(X) < used.sum():
        return Correlation(centred[:, used] * scale, True, mean, spread)
    return Correlation((centred.T @ centred)[np.ix_(used, used)] * scale * scale[:, None], False, mean, spread)


def _loadings(R: Correlation, uniqueness: Array, count: int) -> tuple[Array, Array]:
    values, vectors = R.top(uniqueness, count)
    values = np.maximum(values, 1.0)
    return vectors * np.sqrt(values - 1) * np.sqrt(uniqueness)[:, None], values


@serial_blas()
def fit_factors(R: Correlation, count: int) -> tuple[Array, Array]:
    """Return the loadings and uniquenesses. The best loadings for given uniquenesses are an eigenproblem."""

    def cost(logs: Array) -> tuple[float, Array]:
        report("Fitting the factors")
        uniqueness = np.exp(logs)
        loadings, values = _loadings(R, uniqueness, count)
        value = (logs + 1 / uniqueness).sum() + (np.log(values) - values + 1).sum()
        return value, ((loadings**2).sum(axis=1) + uniqueness - 1) / uniqueness

    size = R.matrix.shape[1]
    values, vectors = R.top(np.ones(size), count)
    starts = [np.maximum(1 - vectors**2 @ values, 0.01)]
    if not R.is_root and size <= 100:  # the likelihood can have several maxima, and small problems are cheap
        alone = 1 / np.diag(np.linalg.inv(R.matrix + _LEAST * np.eye(size)))
        starts += [
            alone * max(1 - count / (2 * size), 0.5),
            np.full(size, 0.5),
            *np.random.default_rng(0).uniform(0.05, 1, (2, size)),
        ]
    bounds, options = [(np.log(_LEAST), 0.0)] * size, {"ftol": 1e-13, "gtol": 1e-6, "maxiter": 500}
    fits = [
        minimize(cost, np.log(s.clip(_LEAST, 1)), jac=True, method="L-BFGS-B", bounds=bounds, options=options)
        for s in starts
    ]
    least = min(found.fun for found in fits)
    uniqueness = np.exp(next(found.x for found in fits if found.fun <= least + 1e-7))
    loadings, values = _loadings(R, uniqueness, count)
    return loadings[:, values > 1 + 1e-6], uniqueness


def fit(points: Stage[Array], n_components: int, rotation: str | None, names: tuple[str, ...] = ()) -> Fit:
    stage = points.then(correlate)
    R, (unrotated, uniqueness) = stage.value, stage.then(fit_factors, n_components).value
    used, size, found = R.spread > 0, len(uniqueness), unrotated.shape[1]
    pattern, correlations = rotate(unrotated, rotation)
    signs = leading_signs(pattern)
    pattern, correlations = pattern * signs, correlations * signs * signs[:, None]
    weighted = pattern / uniqueness[:, None]
    scorer = np.linalg.solve(np.linalg.inv(correlations) + pattern.T @ weighted, weighted.T)
    loadings, axes = np.zeros((2, n_components, len(used)))
    loadings[:found, used], axes[:found, used] = pattern.T, scorer / R.spread[used]
    unique = np.zeros(len(used))
    unique[used] = uniqueness

    notes = []
    heywood = (uniqueness < 2 * _LEAST) | (uniqueness < min(0.005, 0.05 * np.median(uniqueness)))
    if heywood.any():
        columns = name_columns(np.flatnonzero(used)[heywood], names)
        notes.append(f"Heywood case: the factors leave no noise of its own in {columns}; fewer factors may fit better.")
    if n_components >= size or (size - n_components) ** 2 < size + n_components:
        notes.append(
            f"{counted(size, 'column')} cannot pin down {counted(n_components, 'factor')}; other loadings fit as well."
        )
    if found < n_components:
        notes.append(f"The correlations support only {counted(found, 'factor')}; further axes are zero.")
    if not used.all():
        notes.append(f"Left out as constant: {name_columns(np.flatnonzero(~used), names)}.")
    place = partial(project, R.mean, axes)
    return Fit(
        embedding=place(points.value),
        place=place,
        measures={"explained_variance": float(1 - uniqueness.mean())},
        notes=tuple(notes),
        details={
            "loadings": loadings,
            "communalities": used - unique,
            "noise_variances": unique * R.spread**2,
            "factor_correlations": padded(padded(correlations, n_components).T, n_components)
            + np.diag(np.arange(n_components) >= found),
            "mean": R.mean,
            "spread": R.spread,
            "axis_names": tuple(f"factor {place + 1}" for place in range(n_components)),
        },
    )
