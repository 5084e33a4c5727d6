"""L-BFGS with a preconditioner, which SciPy's does not take."""

from collections import deque
from collections.abc import Callable

import numpy as np

from subspace_core.arrays import Array
from subspace_core.progress import report


def descend(
    cost: Callable[[Array], tuple[float, Array]],
    start: Array,
    precondition: Callable[[Array], Array],
    steps: int,
    progress: tuple[str, float],
) -> Array:
    """Minimise `cost`, which returns a value and its gradient. `precondition` approximates the inverse Hessian."""
    here, (value, slope) = start, cost(start)
    history: deque[tuple[Array, Array, float]] = deque(maxlen=6)
    scale = 1.0
    for step in range(steps):
        report(*progress)
        direction, shares = slope.copy(), []
        for moved, turned, curvature in reversed(history):
            shares.append(np.vdot(moved, direction) / curvature)
            direction -= shares[-1] * turned
        direction = scale * precondition(direction)
        for (moved, turned, curvature), share in zip(history, reversed(shares), strict=True):
            direction += (share - np.vdot(turned, direction) / curvature) * moved
        promised = np.vdot(slope, direction)
        for length in 0.4 ** np.arange(40):
            new_value, new_slope = cost(here - length * direction)
            if new_value < value - 1e-4 * length * promised:
                break
        else:
            break
        moved, turned = -length * direction, new_slope - slope
        if (curvature := float(np.vdot(moved, turned))) > 0:
            history.append((moved, turned, curvature))
            if step % 10 == 0:
                scale = curvature / float(np.vdot(turned, precondition(turned)))
        gained = value - new_value
        here, value, slope = here + moved, new_value, new_slope
        if step > 5 and gained < 1e-8 * abs(value):
            break
    return here
