"""One flat, and how far points are from it and along it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtri

from subspace_core.arrays import Array
from subspace_core.outliers.cutoff import cutoff
from subspace_core.outliers.outlyingness import outlyingness
from subspace_core.progress import report
from subspace_core.result import Reason
from subspace_core.solvers.principal import centre, principal_axes
from subspace_core.solvers.threads import map_blocks, serial_blas

_MOST_DIMENSIONS = 50
_CLEAR_DROP = 6.0  # between one variance and the next
_KEPT_VARIANCE = 0.9
_CORE = 0.75
_SAMPLE = 20_000
_FOLDS = 5


@dataclass(frozen=True)
class Subspace:
    mean: Array
    axes: Array
    variances: Array
    noise: float  # the mean variance across it
    cutoffs: tuple[float, float, float] = (1.0, 1.0, 1.0)  # of the three distances

    def distances(self, X: Array) -> Array:
        """Points x 3: the score distance, the orthogonal distance, and the Mahalanobis distance that combines them."""

        def measure(start: int, stop: int) -> Array:
            offsets = X[start:stop] - self.mean
            scores = offsets @ self.axes.T
            offsets -= scores @ self.axes
            along, across = scores**2 @ (1 / self.variances), np.einsum("ij,ij->i", offsets, offsets)
            return np.sqrt(np.c_[along, across, along + across / self.noise])

        return np.concatenate(map_blocks(measure, len(X), max(2**18 // X.shape[1], 256), "Measuring distances"))

    def score(self, X: Array) -> Array:
        return self.distances(X)[:, 2] / self.cutoffs[2]

    def reason(self, point: Array) -> Reason:
        """The expected point is the nearest ordinary one on the flat. The parts add up to the squared distance."""
        offset = point - self.mean
        scores = self.axes @ offset
        residual, along = offset - scores @ self.axes, np.sqrt(scores**2 @ (1 / self.variances))
        parts = residual**2 / self.noise + offset * ((scores / self.variances) @ self.axes)
        return Reason(self.mean + scores @ self.axes * min(1.0, self.cutoffs[0] / (along + 1e-300)), parts)


def _dimension(variances: Array, total: float, rows: int) -> int:
    """At the largest clear drop that leaves little behind; if there is none, enough for most of the variance."""
    most, shares = max(min(len(variances) - 1, rows // 5), 1), variances.cumsum() / total
    floored = np.maximum(variances, 1e-12 * variances[0])
    drops = (floored[:-1] / floored[1:] * (shares[:-1] > 0.6))[:most]
    if drops.max(initial=0) > _CLEAR_DROP:
        return int(drops.argmax()) + 1
    return min(int(np.searchsorted(shares, _KEPT_VARIANCE)) + 1, most)


def fit_subspace(points: Array, dimension: int | None, least: float) -> Subspace:
    """Plain PCA. No variance is below `least`."""
    centred, mean = centre(points)
    principal = principal_axes(centred, (dimension or _MOST_DIMENSIONS) + 1)
    variances, total = np.maximum(principal.energy / len(points), least), principal.total / len(points) + least
    dimension = min(dimension or _dimension(variances, total, len(points)), len(variances))
    left = (total - variances[:dimension].sum()) / max(points.shape[1] - dimension, 1)
    return Subspace(mean, principal.axes[:dimension], variances[:dimension], max(left, least, 1e-12 * variances[0]))


def fair_distances(X: Array, kept: Array, model: Subspace, least: float) -> Array:
    """With few rows, those that shaped the fit lie much nearer to it than others; so measure them from fits without."""
    distances, rows, dimension = model.distances(X), np.flatnonzero(kept), len(model.axes)
    for fold in range(_FOLDS if 2 * _FOLDS <= len(rows) < 100 * dimension else 0):
        out = np.arange(len(rows)) % _FOLDS == fold
        distances[rows[out]] = fit_subspace(X[rows[~out]], dimension, least).distances(X[rows[out]])
    return distances


def least_variance(X: Array) -> float:
    """What counts as no spread at all: far below the typical row's, whatever a few wild rows do."""
    squares = ((X[:: len(X) // 500 + 1] - np.median(X[:: len(X) // 500 + 1], axis=0)) ** 2).mean(axis=1)
    return 1e-12 * float(np.median(squares) or X.var(axis=0).mean() or 1.0)


def _blurred(X: Array, rng: np.random.Generator) -> Array:
    """A column that is mostly one value, such as a yes or no, would be constant in the core, and any other value
    infinitely odd. Blurring it by its own spread leaves only the rare values odd."""
    sample = X[:2000]
    coded = (sample == np.median(sample, axis=0)).mean(axis=0) >= _CORE - 0.1
    X[:, coded] += rng.normal(size=(len(X), coded.sum())) * centre(X[:, coded])[0].std(axis=0)
    return X


@serial_blas()
def robust_subspace(X: Array, dimension: int | None, random_state: int) -> Subspace:
    """PCA of the least outlying three quarters, then of all rows within that fit's cut-off, a few times (ROBPCA)."""
    rng = np.random.default_rng(random_state)
    X = _blurred(X[rng.permutation(len(X))[:_SAMPLE]], rng)
    least, odd = least_variance(X), outlyingness(X, rng)
    kept = odd <= np.quantile(odd, _CORE)
    for turn in range(5):
        report("Fitting a robust subspace", turn / 5)
        model = fit_subspace(X[kept], dimension, least)
        distances = fair_distances(X, kept, model, least)
        floor = np.sqrt(chdtri(len(model.axes), 0.005))  # points of equal length would leave no room otherwise
        kept, before = distances[:, 2] <= max(cutoff(distances[:, 2], 3.1), floor), kept
        if (kept != before).mean() < 0.002:
            break
    along = np.sqrt(chdtri(len(model.axes), 0.025))
    across = max(cutoff(distances[:, 1], 1.96), np.sqrt(least * X.shape[1]))
    return replace(model, cutoffs=(float(along), float(across), float(max(cutoff(distances[:, 2]), floor))))
