"""The steps that a preparation is made of."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from subspace_core import limits
from subspace_core.arrays import Array, Matrix, unit_rows
from subspace_core.data.dataset import Dataset
from subspace_core.data.images import even_lighting, gradient_histograms
from subspace_core.errors import InputError
from subspace_core.solvers.principal import centre, column_spread


@dataclass(frozen=True)
class Step:
    title: str
    done: str  # how it is named beside a plot
    help: str
    apply: Callable[[Matrix, Dataset], Matrix]
    needs_images: bool = False
    # From its input and output: the factor for each row, and the factor and shift for each column, that lead back.
    undo: Callable[[Array, Array], tuple[Array, Array, Array]] | None = None
    keeps_columns: bool = True


def stays_sparse(X: Matrix) -> bool:
    return sparse.issparse(X) and X.shape[1] > limits.SPARSE_AXES and X.shape[0] * X.shape[1] > limits.SPARSE_CELLS


def dense(X: Matrix) -> Array:
    if not sparse.issparse(X):
        return X
    limits.check_cells(X.shape[0], X.shape[1], "reduce the sparse data first with prepare=pca")
    return X.toarray()


def _rescale(X: Matrix, _: Dataset) -> Array:
    if sparse.issparse(X):
        size, mean = abs(X).max(axis=0).toarray(), X.mean(axis=0)
        spread = np.sqrt(np.maximum(X.multiply(X).mean(axis=0) - mean**2, 0))
        return X @ sparse.diags_array(1 / np.where(spread > 1e-7 * size, spread, np.where(size > 0, size, 1.0)))
    spread, size = column_spread(*centre(X)), np.abs(X[0])  # a constant column becomes ±1 or 0
    return X / np.where(spread > 0, spread, np.where(size > 0, size, 1.0))


def _standardize(X: Matrix, data: Dataset) -> Matrix:
    """Large sparse data is centred by the PCA that has to follow."""
    X = _rescale(X, data)
    return X if stays_sparse(X) else centre(dense(X))[0]


def _unit(X: Matrix, _: Dataset) -> Matrix:
    if not sparse.issparse(X):
        return unit_rows(X)
    lengths = np.sqrt(X.multiply(X).sum(axis=1))
    return sparse.diags_array(1 / np.where(lengths > 0, lengths, 1.0)) @ X


def _on_images(change: Callable[[Array], Array], done: str) -> Callable[[Matrix, Dataset], Array]:
    def apply(X: Matrix, data: Dataset) -> Array:
        if not data.image_shape or X.shape[1] != np.prod(data.image_shape):
            raise InputError(f"{done} on images; give the data an image shape, and do it first.")
        return change(dense(X).reshape(-1, *data.image_shape))

    return apply


def _undo_by_column(before: Array, after: Array) -> tuple[Array, Array, Array]:
    spread = after.std(axis=0)
    factors = before.std(axis=0) / np.where(spread > 0, spread, 1)
    return np.ones(len(before)), factors, before.mean(axis=0) - after.mean(axis=0) * factors


def _undo_by_row(before: Array, after: Array) -> tuple[Array, Array, Array]:
    lengths = np.linalg.norm(after, axis=1)
    return np.linalg.norm(before, axis=1) / np.where(lengths > 0, lengths, 1), np.ones(1), np.zeros(1)


def _logarithm(X: Matrix, _: Dataset) -> Matrix:
    return X.sign() * abs(X).log1p() if sparse.issparse(X) else np.sign(X) * np.log1p(np.abs(X))


def _tfidf(X: Matrix, data: Dataset) -> Matrix:
    counts = sparse.csr_array(X)
    rarity = 1 + np.log((1 + X.shape[0]) / (1 + (counts != 0).sum(axis=0)))
    return _unit(counts @ sparse.diags_array(rarity), data)


STEPS = {
    "none": Step("None", "values as given", "Use the values as they are.", lambda X, _: X, undo=_undo_by_row),
    "standardize": Step(
        "Standardise",
        "columns standardised",
        "Give each column mean 0 and spread 1. For columns in different units.",
        _standardize,
        undo=_undo_by_column,
    ),
    "rescale": Step(
        "Rescale columns",
        "columns rescaled, not centred",
        "Give each column spread 1 but keep the origin, which linear subspaces pass through.",
        _rescale,
        undo=_undo_by_column,
    ),
    "unit": Step(
        "Unit length",
        "rows at unit length",
        "Scale each row to length 1, so only its direction counts.",
        _unit,
        undo=_undo_by_row,
    ),
    "lighting": Step(
        "Even out lighting",
        "lighting evened out",
        "Remove each image's local brightness and contrast, then scale it to unit length.",
        _on_images(even_lighting, "Lighting can only be evened out"),
        needs_images=True,
    ),
    "gradients": Step(
        "Edge directions",
        "edge directions",
        "Describe each image by the directions of its edges on a coarse grid, so that small shifts matter little.",
        _on_images(gradient_histograms, "Edge directions can only be found"),
        needs_images=True,
        keeps_columns=False,
    ),
    "log": Step("Logarithm", "logarithms", "Take log(1 + x), keeping the sign. For counts.", _logarithm),
    "tfidf": Step("TF-IDF", "TF-IDF weights", "Weight word counts by their rarity, at unit length.", _tfidf),
}
