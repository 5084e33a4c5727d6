"""What to say, and return, when the axes asked for are missing or not unique."""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.wording import counted


def padded(Y: Array, count: int) -> Array:
    """The first `count` columns, with zeros for any that are missing."""
    return Y[:, :count] if Y.shape[1] >= count else np.pad(Y, ((0, 0), (0, count - Y.shape[1])))


def tie_notes(values: Array, count: int, rounding: float = 0.0) -> tuple[str, ...]:
    """`values` are the eigenvalues of the axes, best first."""
    if len(values) > count and abs(values[count - 1] - values[count]) < 1e-5 * abs(values[count]) + rounding:
        return (f"Axes {count} and {count + 1} are equally good, so this picture is one of many; ask for more axes.",)
    return ()


def spectrum_notes(values: Array, count: int) -> tuple[str, ...]:
    """`values` are the axes' variances, falling."""
    if (rank := np.count_nonzero(values)) < count:
        return (f"The data spans only {counted(int(rank), 'dimension')}; further axes are zero.",)
    return tie_notes(values, count)


def project(mean: Array, axes: Array, X: Array) -> Array:
    return (X - mean) @ axes.T
