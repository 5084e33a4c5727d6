"""The leading eigenpairs of a doubly centred matrix: the last step of MDS, Isomap and kernel PCA."""

from dataclasses import dataclass

import numpy as np

from subspace_core.arrays import Array
from subspace_core.solvers.principal import leading_signs
from subspace_core.solvers.threads import CORES, map_blocks, serial_blas

_STAGE = "Finding eigenvectors"
_DENSE = 400
_MOST_STEPS = 40


@dataclass(frozen=True)
class KernelAxes:
    values: Array  # falling; zero where negative or lost in rounding
    vectors: Array
    lowest: float  # the most negative eigenvalue found, or 0
    factor: float
    column_means: Array

    def scores(self, count: int) -> Array:
        return self.vectors[:, :count] * np.sqrt(self.values[:count])

    def project(self, rows: Array, count: int) -> Array:
        """The scores of new points, from their `rows` of the matrix."""
        values = self.values[:count]
        weights = self.vectors[:, :count] * (self.factor * (values > 0) / np.sqrt(np.where(values > 0, values, 1)))
        return (rows - self.column_means) @ weights


def _multiply(matrix: Array, vectors: Array) -> Array:
    size = max(-(-len(matrix) // CORES), 800)
    return np.concatenate(map_blocks(lambda start, stop: matrix[start:stop] @ vectors, len(matrix), size, _STAGE))


def _block_lanczos(matrix: Array, factor: float, wanted: int, count: int) -> tuple[Array, Array]:
    """A block of vectors costs little more than one, as reading the matrix takes the time. It also finds ties."""
    size, width = len(matrix), max(count, wanted + 6)
    steps = min(_MOST_STEPS, (size - 1) // width)
    basis, images = np.empty((2, steps * width, size))
    block = np.random.default_rng(0).standard_normal((width, size))
    tolerance = max(1e-11, 4 * float(np.finfo(matrix.dtype).eps))
    for step in range(steps):
        start, stop = step * width, (step + 1) * width
        for _ in range(2):
            block = block - block.mean(axis=1, keepdims=True) - (block @ basis[:start].T) @ basis[:start]
            block = np.linalg.qr(block.T)[0].T
        basis[start:stop] = block
        block = factor * _multiply(matrix, np.ascontiguousarray(block.T, matrix.dtype)).T.astype(float)
        images[start:stop] = block = block - block.mean(axis=1, keepdims=True)
        small = basis[:stop] @ images[:stop].T
        values, mix = np.linalg.eigh((small + small.T) / 2)
        top = mix[:, ::-1][:, :wanted].T
        misses = np.linalg.norm(top @ images[:stop] - values[::-1][:wanted, None] * (top @ basis[:stop]), axis=1)
        if step > 1 and misses.max() <= 4 * tolerance * np.abs(values).max():
            break
    return values, basis[:stop].T @ mix[:, -count:]


def kernel_axes(matrix: Array, factor: float, wanted: int, count: int) -> KernelAxes:
    """Decompose factor · H matrix H without forming it. The first `wanted` of the `count` axes are accurate."""
    size = len(matrix)
    if size <= max(_DENSE, 12 * count):
        means = matrix.mean(axis=0, dtype=float)
        values, vectors = np.linalg.eigh(factor * (matrix - means - means[:, None] + means.mean()))
    else:
        with serial_blas():
            means = _multiply(matrix, np.full(size, 1 / size, matrix.dtype)).astype(float)
            values, vectors = _block_lanczos(matrix, factor, wanted, count)
    rounding = 8 * float(np.finfo(matrix.dtype).eps) * max(np.abs(values).max(), size**0.5 * np.abs(means).max())
    rounding = max(rounding, 1e-12 * np.abs(values).max())
    lowest = float(values[0]) if values[0] < -100 * rounding else 0.0
    values, vectors = values[::-1][:count], vectors[:, ::-1][:, :count]
    return KernelAxes(values * (values > rounding), vectors * leading_signs(vectors), lowest, factor, means)


def distance_axes(distances: Array, wanted: int, count: int) -> KernelAxes:
    """Classical MDS of a matrix of distances, which rounding may have left slightly asymmetric."""
    return kernel_axes(((distances + distances.T) / 2) ** 2, -0.5, wanted, count)
