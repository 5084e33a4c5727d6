"""When exact SSC keeps to a point's own subspace: the two hulls, the sufficient condition, and the map of errors."""

from functools import lru_cache

import numpy as np
from scipy.spatial import ConvexHull

from subspace_core.arrays import Array
from subspace_core.data.generators import generate
from subspace_core.errors import InputError
from subspace_core.figures import style
from subspace_core.figures.study_charts import error_map
from subspace_core.figures.style import Figure
from subspace_core.lessons import marks
from subspace_core.lessons.marks import BLUE, GREEN, INK, ORANGE
from subspace_core.lessons.scene import Drawing, Panel, Scene
from subspace_core.result import Result
from subspace_core.solvers.principal import principal_axes, span_coordinates
from subspace_core.solvers.sparse_forms import Form, express
from subspace_core.theory import intersection_norms, recovery_error, sufficient_condition

ANGLES = 5, 10, 20, 30, 45, 60
COUNTS = 3, 4, 6, 10, 16, 24
_MIDDLE = 1


@lru_cache(maxsize=16)
def errors_by_cell(ambient_dim: int, seed: int) -> Array:
    """One draw a cell, so that a cell's number is that of the very data which a click opens."""

    def error(angle: float, count: int) -> float:
        data = generate("fan", angle=angle, n_points=count, dim=2, ambient_dim=ambient_dim, random_state=seed)
        return recovery_error(express(np.asarray(data.X), Form(1, "none")).representation, data.classes[0])

    return np.array([[error(angle, count) for count in COUNTS] for angle in ANGLES])


def _norms(points: Array, targets: Array) -> Array:
    """The least ℓ1 norm that rebuilds each target: how far the hull of ±points must grow to reach it."""
    facets = ConvexHull(np.r_[points, -points], qhull_options="QJ").equations
    return (targets @ (facets[:, :-1] / -facets[:, -1:]).T).max(axis=1)


def _map(errors: Array, angle: float, count: int) -> Figure:
    figure = error_map(100 * errors, ANGLES, COUNTS, ".0f")
    x, y = (np.interp(value, stops, range(len(stops))) for value, stops in ((count, COUNTS), (angle, ANGLES)))
    box = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
    figure["layout"]["shapes"] = [{"type": "rect", "line": {"color": BLUE, "width": 5}} | box]
    return figure


def _draw(result: Result) -> Drawing:
    options, classes = result.data.origin["options"], result.data.classes[0]
    if options["dim"] != 2:
        raise InputError("The hulls can be drawn only in planes; set dim = 2 under [data].")
    basis, lengths = span_coordinates(result.points)
    X, own = (basis * lengths)[:, :4], classes == _MIDDLE
    plane, around = principal_axes(X[own], 2).axes, marks.circle(count=360)
    inside, outside = _norms(X[own] @ plane.T, around), _norms(X[~own], around @ plane)
    hardest = around[np.argmax((inside / outside)[:180])]
    own_norm, other_norm = intersection_norms(hardest @ plane, X, classes, _MIDDLE)
    condition = sufficient_condition(X, classes)[_MIDDLE]
    corners = X[own] @ plane.T
    hulls = [
        marks.line(around, marks.FAINT, 1.5, "dot"),
        marks.line(around / inside[:, None], BLUE, 3, fill=marks.tint(BLUE, 0.2)),
        marks.line(around / outside[:, None], ORANGE, 3, fill=marks.tint(ORANGE, 0.2)),
        marks.dots(np.r_[corners, -corners], BLUE, 10),
        marks.line([(0, 0), hardest], INK, 2),
        marks.dots([hardest / own_norm, hardest / other_norm], [BLUE, ORANGE], 13, line={"color": INK, "width": 2}),
        marks.dots(hardest, INK, 13),
        marks.words(1.14 * hardest, ["<i>x</i>"]),
    ]
    names = ["own ‖c‖₁", "others' ‖c‖₁", " ", "σ₂", "√2 cos θ"]
    sides = [own_norm, other_norm, None, condition.spread, condition.closeness]
    look = {"orientation": "h", "texttemplate": "%{x:.2f}", "textposition": "outside", "cliponaxis": False}
    bars = marks.bars(sides, names, [BLUE, ORANGE, INK, GREEN, style.NEUTRAL], **look)
    x = {"visible": False, "range": [0, 1.3 * max(own_norm, other_norm, 1.5)]}
    compared = marks.chart([bars], x, {"autorange": "reversed", "showgrid": False, "dtick": 1, "ticklabelstandoff": 6})
    errors = errors_by_cell(options["ambient_dim"], options["random_state"])
    return Drawing(
        [
            Panel("Own hull (blue), the others' (orange)", marks.space(hulls, 1.1 * around)),
            Panel("The norms of x; the condition", compared, 0.9),
            Panel(
                "Weight astray, %: click a cell",
                _map(errors, options["angle"], options["n_points"]),
                1.1,
                lambda column, row: {"data.n_points": COUNTS[column], "data.angle": ANGLES[row]},
            ),
        ],
        {
            "own": own_norm,
            "others": other_norm,
            "spread": condition.spread,
            "closeness": condition.closeness,
            "astray": recovery_error(result.details["representation"], classes),
        },
    )


HULLS = Scene(_draw, (), ("fan",), ("ssc",))
