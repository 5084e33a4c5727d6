"""Damaged data, SSC's weights on it, and one point as it was, as it is seen and as it is rebuilt."""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.data.dataset import Dataset
from subspace_core.data.generators import generate
from subspace_core.figures import style
from subspace_core.figures.study_charts import LEGEND_ABOVE
from subspace_core.lessons import marks
from subspace_core.lessons.marks import BLUE, ORANGE
from subspace_core.lessons.scene import Drawing, Panel, Scene
from subspace_core.result import Result
from subspace_core.theory import recovery_error


def undamaged(data: Dataset) -> Array:
    """The rows before any damage. Corruption changes their order, so they are matched by the cells that it spared."""
    name, options = data.origin["generator"], data.origin["options"] | {"corrupted": 0, "missing": 0}
    noisy, clean = generate(name, **options), generate(name, **options | {"noise": 0})
    return clean.X[[(row == noisy.X).sum(axis=1).argmax() for row in data.X]]


def _draw(result: Result) -> Drawing:
    seen, truth, classes = np.asarray(result.data.X), undamaged(result.data), result.data.classes[0]
    weights = result.details["representation"]
    rebuilt, top = weights @ result.points, float(np.abs(truth).max())
    order = np.lexsort((truth[:, 0], classes))
    colors = (
        marks.tint(BLUE, 1),
        marks.tint(BLUE, 0.55),
        marks.tint(style.NEUTRAL, 0.12),
        marks.tint(ORANGE, 0.55),
        ORANGE,
    )
    gaps = marks.cells(np.where(np.isnan(seen[order]), 1, np.nan), (style.NEUTRAL, style.NEUTRAL), 0, 1)
    table = marks.picture([marks.cells(seen[order], colors, -0.6 * top, 0.6 * top), gaps], square=False)
    point = int(np.linalg.norm(truth, axis=1).argmax())
    columns, places = truth[point].argsort(), np.arange(seen.shape[1])
    entries = [
        marks.line(np.c_[places, truth[point, columns]], style.NEUTRAL, 6) | {"name": "true"},
        marks.dots(np.c_[places, seen[point, columns]], ORANGE, 10) | {"name": "seen"},
        marks.line(np.c_[places, rebuilt[point, columns]], BLUE, 3) | {"name": "rebuilt"},
    ]
    x = {"title": "its entries, sorted by true value", "showticklabels": False, "showgrid": False}
    one = marks.chart(entries, x, {"range": [-1.2 * top, 1.2 * top], "showticklabels": False}, **LEGEND_ABOVE)
    return Drawing(
        [
            Panel("The data, a point to a row", table, 0.9),
            Panel("The weights; red is astray", marks.weights_picture(weights, classes), 0.9),
            Panel("One point, rebuilt by the others", one, 1.2),
        ],
        {
            "astray": recovery_error(weights, classes),
            "seen_error": float(np.linalg.norm(np.nan_to_num(seen) - truth) / np.linalg.norm(truth)),
            "rebuilt_error": float(np.linalg.norm(rebuilt - truth) / np.linalg.norm(truth)),
        },
    )


DAMAGE = Scene(_draw, (), ("subspaces",), ("ssc",))
