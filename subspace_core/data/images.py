"""Descriptions of grey images that hide what should not matter. Both take images x height x width, and give rows."""

import numpy as np
from scipy import ndimage

from subspace_core.arrays import Array, unit_rows
from subspace_core.solvers.threads import map_blocks

_STAGE = "Preparing the images"
_DIRECTIONS = 8
_GRID = 7


def even_lighting(images: Array) -> Array:
    """Light multiplies the grey level, so take its logarithm, then remove the local mean and contrast."""
    darkest = min(images.min(), 0.0)
    scale = 255 / (images.max() - darkest or 1.0)

    def even(start: int, stop: int) -> Array:
        logs = np.log1p((images[start:stop] - darkest) * scale)
        logs -= ndimage.gaussian_filter(logs, 1.0, axes=(1, 2))
        logs /= np.sqrt(ndimage.gaussian_filter(logs**2, 1.0, axes=(1, 2)) + 1e-4)
        return unit_rows(logs.reshape(len(logs), -1))

    return np.concatenate(map_blocks(even, len(images), 128, _STAGE))


def _pooling(side: int) -> Array:
    """Grid cells x pixels: overlapping Gaussian windows along one side."""
    cells = min(_GRID, side)
    centres = (np.arange(cells) + 0.5) * side / cells - 0.5
    return np.exp(-2 * ((np.arange(side) - centres[:, None]) * cells / side) ** 2).astype(np.float32)


def gradient_histograms(images: Array) -> Array:
    """The square root of the edge strength in each direction and grid cell, at unit length, then centred."""
    down, across, scale = _pooling(images.shape[1]), _pooling(images.shape[2]).T, np.abs(images).max() or 1.0

    def describe(start: int, stop: int) -> Array:
        block = (images[start:stop] / scale).astype(np.float32)
        dy, dx = (np.gradient(block, axis=a) if block.shape[a] > 1 else np.zeros_like(block) for a in (1, 2))
        strength, turn = np.hypot(dx, dy), np.arctan2(dy, dx) * np.float32(_DIRECTIONS / 2 / np.pi)
        pooled = []
        for direction in range(-_DIRECTIONS // 2, _DIRECTIONS // 2):
            apart = np.abs(turn - direction)
            share = np.maximum(1 - np.minimum(apart, _DIRECTIONS - apart), 0)
            pooled.append((down @ (strength * share) @ across).reshape(len(block), -1))
        return unit_rows(np.sqrt(np.hstack(pooled), dtype=float))

    rows = np.concatenate(map_blocks(describe, len(images), 128, _STAGE))
    return rows - rows.mean(axis=0)
