"""Inner products of all points with all points, as cheaply as distances allow."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from subspace_core.arrays import Array
from subspace_core.solvers.kernels import inner, kernel
from subspace_core.solvers.threads import map_blocks

_TILE = 128


@inner
def squared_distance(a: Array, b: Array) -> float:
    total = 0.0
    for i in range(len(a)):
        total += (a[i] - b[i]) ** 2
    return total


def read_only(array: Array) -> Array:
    """A view that kernels all see as one type, so that they are compiled once."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


@kernel
def _shift(X: Array, columns: Array, origin: Array, scale: float, out: Array, halves: Array) -> None:
    for row in range(len(X)):
        source, target, total = X[row], out[row], 0.0
        for a in range(len(columns)):
            value = (source[columns[a]] - origin[a]) * scale
            target[a] = value
            total += value * value
        halves[row] = total / 2


@kernel
def _widen(X: Array, low: Array, high: Array) -> None:
    for row in range(len(X)):
        values = X[row]
        for i in range(len(values)):
            low[i], high[i] = min(low[i], values[i]), max(high[i], values[i])


@dataclass(frozen=True)
class Centring:
    """Coordinates that keep all distances up to `unit`, and suit float32: centred, near 1, without constant columns."""

    columns: Array
    origin: Array
    unit: float

    def express(self, X: Array, dtype: type = np.float32) -> tuple[Array, Array]:
        """Return the points in these coordinates, and half their squared lengths."""
        points: Array = np.empty((len(X), len(self.columns)), dtype)
        halves = np.empty(len(X))
        _shift(read_only(X), self.columns, self.origin, 1 / self.unit, points, halves)
        return points, halves


def centring_for(*sets: Array) -> Centring:
    low, high = np.full(sets[0].shape[1], 1e300), np.full(sets[0].shape[1], -1e300)
    for X in sets:
        _widen(read_only(X), low, high)
    columns = np.flatnonzero(high > low).astype(np.uint32)
    return Centring(
        columns, sets[0][:: len(sets[0]) // 100 + 1].mean(axis=0)[columns], float((high - low).max()) or 1.0
    )


def mirrored(count: int, dtype: type, fill: Callable[[slice, slice, Array], object], stage: str) -> Array:
    """Return a symmetric matrix, of which `fill(rows, columns, out)` computes only the upper half."""
    out: Array = np.empty((count, count), dtype)

    def fill_band(start: int, stop: int) -> None:
        fill(slice(start, stop), slice(start, None), out[start:stop, start:])
        for below in range(stop, count, _TILE):
            out[below : below + _TILE, start:stop] = out[start:stop, below : below + _TILE].T

    map_blocks(fill_band, count, _TILE if count < 4000 else 2 * _TILE, stage)
    return out
