"""Where ordinary distances end."""

import numpy as np

from subspace_core.arrays import Array


def _ordinary(values: Array, deviations: float) -> tuple[float, float]:
    """The median and robust deviation of the ordinary values.

    They grow from the lowest three fifths until no more come within reach, so a crowd beyond does not count.
    """
    values, count = np.sort(values), min(4 + len(values) * 3 // 5, len(values) - 1)
    for _ in range(12):
        middle = np.median(values[:count])
        offsets = np.abs(values[:count] - middle)
        # The mean steps in where most values are equal, and few values give an unsure spread.
        spread = max(1.4826 * np.median(offsets), offsets.mean()) * (1 + 8 / count)
        count, before = np.searchsorted(values, middle + deviations * spread, "right"), count
        if count <= before:
            break
    return float(middle), float(spread)


def cutoff(distances: Array, deviations: float = 2.7) -> float:
    """For lengths of Gaussian vectors, whose 2/3 powers are about normal (Wilson and Hilferty)."""
    middle, spread = _ordinary(distances ** (2 / 3), max(deviations, 3))
    return max((middle + deviations * spread) ** 1.5 * (1 + 1e-6), 1e-9 * float(np.median(distances)), 1e-100)


def sparseness_cutoff(distances: Array) -> float:
    """For distances from other points. The more their logarithms spread, the fewer dimensions and the longer a tail."""
    middle, spread = _ordinary(np.log(distances + 1e-100), 3.3)
    return float(np.exp(middle + (2.8 + 3 * min(spread, 0.6)) * spread + 1e-6))
