"""Kernel PCA (Schölkopf, Smola and Müller 1998)."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from subspace_core.arrays import Array, unit_rows
from subspace_core.data.distinct import ALL_THE_SAME
from subspace_core.embed.axes import padded, spectrum_notes
from subspace_core.errors import InputError
from subspace_core.result import Fit, MatrixSample
from subspace_core.solvers.kernel_axes import KernelAxes, kernel_axes
from subspace_core.solvers.principal import centre
from subspace_core.solvers.products import mirrored
from subspace_core.solvers.threads import map_blocks, serial_blas
from subspace_core.stages import Stage

_MOST_POINTS = 12_000
_SAMPLE = 4000
_STAGE = "Computing the kernel"
_SHOWN = 160


@dataclass(frozen=True)
class Kernel:
    name: str
    gamma: float
    degree: int
    coef0: float
    origin: Array

    def sides(self, X: Array, dtype: type = np.float64) -> tuple[Array, Array]:
        """Return L and R such that L Rᵀ is the argument of the kernel's entrywise function."""
        if self.name == "cosine":
            return (unit_rows(X).astype(dtype),) * 2
        left = np.ones((len(X), X.shape[1] + 2), dtype)
        if self.name == "rbf":
            np.multiply(X - self.origin, np.sqrt(2 * self.gamma), out=left[:, :-2], casting="same_kind")
            right = left.copy()
            left[:, -2] = right[:, -1] = -np.einsum("ij,ij->i", left[:, :-2], left[:, :-2], dtype=float) / 2
        else:
            left[:, :-2] = X * np.sqrt(self.gamma)
            right = left.copy()
            right[:, -2:] = self.coef0, 0
        return left, right

    def between(self, left: Array, right: Array, out: Array | None = None) -> Array:
        values = np.matmul(left, right.T, out=out)
        with np.errstate(over="ignore"):
            match self.name:
                case "rbf":  # the floor keeps out denormal numbers, which are very slow
                    np.exp(np.clip(values, -60, 0, out=values), out=values)
                case "sigmoid":
                    np.tanh(values, out=values)
                case "polynomial":
                    base = values.copy()
                    for _ in range(self.degree - 1):
                        values *= base
        return values

    def matrix(self, X: Array, dtype: type) -> Array:
        left, right = self.sides(X, dtype)
        if X.shape[1] > 100:  # then copying half the matrix is quicker than computing it
            return mirrored(len(X), dtype, lambda a, b, out: self.between(left[a], right[b], out), _STAGE)
        whole: Array = np.empty((len(X), len(X)), dtype)
        map_blocks(lambda a, b: self.between(left[a:b], right, whole[a:b]), len(X), max(2**17 // len(X), 16), _STAGE)
        return whole


@dataclass(frozen=True)
class Model:
    kernel: Kernel
    axes: KernelAxes
    points: Array


def median_square(X: Array) -> float:
    """The median squared distance between distinct points, on a sample."""
    sample = centre(X[:: max(len(X) // 250, 1)] if len(X) > 1000 else X)[0]
    products = sample @ sample.T
    lengths = np.diag(products)
    squares = (lengths + lengths[:, None] - 2 * products)[np.triu_indices(len(sample), 1)]
    squares = squares[squares > 1e-12 * lengths.max()]
    return float(np.median(squares)) if len(squares) else float(2 * X.var(axis=0).sum())


@serial_blas()
def learn(X: Array, count: int, name: str, width: float, gamma: float | None, degree: int, coef0: float) -> Model:
    if not (usual := median_square(X)):
        raise InputError(ALL_THE_SAME)
    if len(X) > _MOST_POINTS:
        X = X[np.random.default_rng(0).permutation(len(X))[:_SAMPLE]]
    gamma = gamma or 1 / (width**2 * (usual if name == "rbf" else np.einsum("ij,ij->", X, X) / len(X)))
    kernel = Kernel(name, gamma, degree, coef0, X.mean(axis=0))
    # Single precision serves unless centring cancels most digits, or the exponent's terms are large.
    single = name == "rbf" and len(X) > 1000 and 0.05 < gamma * usual < 30
    matrix = kernel.matrix(X, np.float32 if single else np.float64)
    if name == "polynomial" and not np.abs(matrix).max() < 1e100:
        raise InputError("The kernel's values overflow; lower gamma or the degree, or standardise the data.")
    axes = kernel_axes(matrix, 1.0, count, count + 6)
    if not axes.values.any():
        raise InputError("The kernel sees all points alike; change its width, or standardise the data.")
    return Model(kernel, axes, X)


def place(model: Model, count: int, X: Array) -> Array:
    right = model.kernel.sides(model.points)[1]

    def project(start: int, stop: int) -> Array:
        return model.axes.project(model.kernel.between(model.kernel.sides(X[start:stop])[0], right), count)

    return padded(np.concatenate(map_blocks(project, len(X), 256, "Placing the points")), count)


def fit(
    points: Stage[Array], kernel: str, width: float, n_components: int, gamma: float | None, degree: int, coef0: float
) -> Fit:
    X, model = points.value, points.then(learn, n_components, kernel, width, gamma, degree, coef0).value
    notes = spectrum_notes(model.axes.values, n_components)
    if model.axes.lowest:
        notes += (f"This kernel has negative eigenvalues (the lowest is {model.axes.lowest:.4g}); they are left out.",)
    if len(model.points) < len(X):
        notes += (f"The axes were fitted to a random {_SAMPLE:,} of the points.",)
        embedding = place(model, n_components, X)
    else:
        embedding = padded(model.axes.scores(n_components), n_components)
    order = np.argsort(embedding[:, 0], kind="stable")
    cells = min(len(X), _SHOWN)
    shown = X[order[((np.arange(cells) + 0.5) * len(X) / cells).astype(int)]]
    return Fit(
        embedding=embedding,
        place=partial(place, model, n_components),
        measures={} if kernel == "cosine" else {"gamma": float(model.kernel.gamma)},
        notes=notes,
        details={
            "eigenvalues": model.axes.values,
            "kernel": MatrixSample(model.kernel.between(*model.kernel.sides(shown)), order),
        },
    )
