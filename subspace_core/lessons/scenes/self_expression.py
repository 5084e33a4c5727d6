"""Three ways for one point to choose the others that stand for it."""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.cluster import lsr
from subspace_core.figures import style
from subspace_core.figures.style import Trace
from subspace_core.lessons import marks
from subspace_core.lessons.marks import INK, WRONG
from subspace_core.lessons.scene import Drawing, Panel, Scene
from subspace_core.parameters import N_NEIGHBORS, Parameter
from subspace_core.result import Result
from subspace_core.solvers.neighbors import nearest_neighbors
from subspace_core.solvers.principal import principal_axes

_RIDGE = 1e-4  # so small that the point is rebuilt all but exactly
_THICKNESSES = 5


def _flat(points: Array, slot: int) -> Trace:
    """A disc for a plane, or else a line."""
    found = principal_axes(points, 2)
    if found.energy[1] < 0.05 * found.energy[0]:
        return marks.line(np.outer((-1.05, 1.05), found.axes[0]), marks.tint(style.color(slot), 0.4), 2)
    shade = marks.tint(style.color(slot), 0.1)
    return marks.line(marks.circle(1.05, 60) @ found.axes, marks.tint(style.color(slot), 0.4), 1, fill=shade)


def _links(X: Array, point: int, weights: Array, foreign: Array) -> list[Trace]:
    levels = np.ceil(_THICKNESSES * weights / weights.max())
    return [
        marks.segments(X[point], X[rows], marks.tint(color, 0.9) if color == WRONG else color, width)
        for level in range(1, _THICKNESSES + 1)
        for color, side in ((INK, ~foreign), (WRONG, foreign))
        if (rows := (levels == level) & side).any()
        for width in [max(level / _THICKNESSES * 4 / max(np.count_nonzero(weights) / 8, 1) ** 0.4, 0.4)]
    ]


def _draw(result: Result, distance: float, n_neighbors: int) -> Drawing:
    X, classes = result.points, result.data.classes[0]
    own = np.flatnonzero(classes == classes.max())
    axis = principal_axes(X[own], 1).axes[0]
    point = int(own[np.linalg.norm(X[own] - distance * axis, axis=1).argmin()])
    nearest = nearest_neighbors(X, min(n_neighbors, len(X) - 1)).indices[point]
    choices = {
        "nearest": ("Nearest neighbours", np.isin(np.arange(len(X)), nearest).astype(float)),
        "l2": ("Least ℓ2 norm", lsr.represent(X, _RIDGE, None)[[point]].toarray()[0]),
        "l1": ("Least ℓ1 norm", result.details["representation"][[point]].toarray()[0]),
    }
    # In this frame the first subspace is the floor, and the last one rises to the right.
    up = np.cross(*principal_axes(X[classes == 0], 2).axes)
    right = axis - (axis @ up) * up
    right /= np.linalg.norm(right)
    frame = np.c_[right, np.cross(up, right), up * np.sign(axis @ up)]
    flats = [_flat(X[classes == label] @ frame, label) for label in range(classes.max() + 1)]
    X, foreign = X @ frame, classes != classes[point]
    panels = []
    numbers: dict[str, float] = {}
    for name, (title, signed) in choices.items():
        weights = np.abs(signed) * (np.abs(signed) > 1e-6 * np.abs(signed).max())
        numbers |= {name: weights[foreign].sum() / weights.sum(), f"{name}_count": int(np.count_nonzero(weights))}
        dots = marks.by_group(X, classes, np.where(weights > 0.2 * weights.max(), 11, 7))
        traces = [*flats, dots, *_links(X, point, weights, foreign), marks.dots(X[point], INK, 16)]
        panels.append(Panel(f"{title}: {numbers[name]:.0%} astray", marks.space(traces, camera=(0.1, 0.5))))
    return Drawing(panels, numbers)


_DISTANCE = Parameter("distance", "Distance from the intersection", "Of the large point.", 0.1, "float", 0.1, 0.9)
SELF_EXPRESSION = Scene(_draw, (_DISTANCE, N_NEIGHBORS), ("three-subspaces",), ("ssc",))
