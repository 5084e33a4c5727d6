"""The reconstruction error of kernel PCA (Hoffmann 2007)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from subspace_core.arrays import Array
from subspace_core.embed.kernel_pca import Kernel, median_square
from subspace_core.outliers.assemble import by_difference, check_points, outlier_fit
from subspace_core.outliers.cutoff import sparseness_cutoff
from subspace_core.outliers.local import ordinary_mean
from subspace_core.outliers.subspace import robust_subspace
from subspace_core.result import Fit
from subspace_core.solvers.kernel_axes import KernelAxes, kernel_axes
from subspace_core.solvers.threads import map_blocks, serial_blas
from subspace_core.stages import Stage

_SAMPLE = 1200
_FOLDS = 3
_LEAST_CUTOFF = 0.55  # in few dimensions residuals span many powers of ten, and one below this is a good fit
_FAR = 1.1  # on the robust subspace's score; such rows are never fitted


def residuals(kernel: Kernel, axes: KernelAxes, points: Array, X: Array) -> Array:
    """The distance in feature space from the flat that `axes` span, for a kernel with κ(x, x) = 1."""
    right = kernel.sides(points)[1]

    def measure(start: int, stop: int) -> Array:
        rows = kernel.between(kernel.sides(X[start:stop])[0], right)
        whole = 1 - 2 * rows.mean(axis=1) + axes.column_means.mean()
        return np.sqrt(np.maximum(whole - (axes.project(rows, len(axes.values)) ** 2).sum(axis=1), 1e-12))

    return np.concatenate(map_blocks(measure, len(X), 256, "Measuring residuals"))


@dataclass(frozen=True)
class Model:
    """Kernel PCA can fit any point that it is shown, so there are several fits, and each row is left out of one."""

    kernel: Kernel
    fits: tuple[tuple[KernelAxes, Array], ...]
    cutoff: float = 1.0

    def score(self, X: Array) -> Array:
        return np.max([residuals(self.kernel, *fit, X) for fit in self.fits], axis=0) / self.cutoff


def _model(points: Array, kernel: Kernel, count: int) -> Model:
    parts = [points[np.arange(len(points)) % _FOLDS != fold] for fold in range(_FOLDS)]
    count = max(min(count, len(parts[0]) // 4), 1)
    return Model(
        kernel, tuple((kernel_axes(kernel.matrix(part, np.float64), 1, 1 + count // 3, count), part) for part in parts)
    )


@serial_blas()
def learn(X: Array, width: float, count: int, seed: int) -> tuple[Model, Array]:
    sample = X[np.random.default_rng(seed).permutation(len(X))[:_SAMPLE]]
    far = robust_subspace(sample, None, seed).score(sample)
    sample = sample[far <= max(_FAR, np.quantile(far, 0.7))]
    kernel = Kernel("rbf", 1 / (width**2 * (median_square(sample) or median_square(X))), 1, 0, sample.mean(axis=0))
    first = _model(sample, kernel, count).score(sample)
    model = _model(sample[first <= sparseness_cutoff(first)], kernel, count)
    distances = model.score(X)
    # Residuals stop growing near 1, so the cut-off must stay below those of the points that are nothing like the rest.
    bar = min(
        max(sparseness_cutoff(distances), _LEAST_CUTOFF), (np.quantile(first, 0.98) + max(distances.max(), 1)) / 2
    )
    bar = min(bar, 8 * np.quantile(first, 0.95) + 0.01)  # a thin curve is fitted far better than that
    return replace(model, cutoff=float(bar)), distances / bar


def fit(points: Stage[Array], width: float, n_components: int, random_state: int, **flagging: Any) -> Fit:
    check_points(X := points.value)
    model, scores = points.then(learn, width, n_components, random_state).value
    return outlier_fit(
        scores,
        explain=lambda row: by_difference(X[row], ordinary_mean(model.fits[0][1], X[row])),
        score=model.score,
        notes=(f"The axes were fitted to a random {_SAMPLE:,} of the points.",) * (len(X) > _SAMPLE),
        **flagging,
    )
