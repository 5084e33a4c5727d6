"""The two distances of a point from a robustly fitted line."""

import numpy as np

from subspace_core.figures import style
from subspace_core.lessons import marks
from subspace_core.lessons.marks import BLUE, GREEN, ORANGE
from subspace_core.lessons.scene import Drawing, Panel, Scene
from subspace_core.result import Result
from subspace_core.solvers.principal import centred_axes
from subspace_core.theory import principal_angles


def _draw(result: Result) -> Drawing:
    X, details, strays = result.points, result.details, result.data.classes[0] != 0
    along, off, (most_along, most_off) = details["score_distances"], details["orthogonal_distances"], details["cutoffs"]
    axis, mean = details["loadings"][0], details["mean"]
    plain, plain_mean = centred_axes(X, 1)
    spread = np.abs((X - mean) @ axis).sum() / along.sum()
    sides = np.array([most_along * spread * axis, most_off * np.array([-axis[1], axis[0]])])
    box = mean + np.array([(1, 1), (1, -1), (-1, -1), (-1, 1), (1, 1)]) @ sides
    clump = X[strays].mean(axis=0)
    foot = mean + ((clump - mean) @ axis) * axis
    reach, groups = np.array([[-20], [20]]), strays.astype(int)
    cloud = [
        marks.line(box, marks.tint(GREEN, 0.6), 1.5, fill=marks.tint(GREEN, 0.12)),
        marks.line(plain_mean + reach * plain.axes[0], style.NEUTRAL, 3, "dash"),
        marks.line(mean + reach * axis, GREEN, 3),
        marks.by_group(X, groups),
        marks.line([mean, foot, clump], marks.INK, 2.5),
    ]
    right, top = max(7.5, 1.05 * along.max()), max(3.6, 1.05 * off.max())
    names = [(most_along / 2, 0.95 * top), ((most_along + right) / 2, 0.95 * top), ((most_along + right) / 2, -0.25)]
    placed = [
        marks.words(names, ["off it", "both", "far along it"], style.NEUTRAL),
        marks.dots(np.c_[along, off], [(BLUE, ORANGE)[group] for group in groups]),
    ]
    chart = marks.chart(
        placed,
        {"title": "along the line (SD)", "range": [0, right], "showgrid": False},
        {"title": "off the line (OD)", "range": [-0.5, top], "showgrid": False},
        shapes=[style.rule("x", most_along, GREEN), style.rule("y", most_off, GREEN)],
    )
    beyond = float(np.median(along[strays]) / most_along), float(np.median(off[strays]) / most_off)
    return Drawing(
        [
            Panel(
                "The robust line (green) and plain PCA's (dashed)", marks.space(cloud, [(-3, -1.7), (5.5, 5.6)]), 1.1
            ),
            Panel("The outlier map", chart),
        ],
        {
            "times_along": beyond[0],
            "times_off": beyond[1],
            "lesser": min(beyond),
            "tilt": float(principal_angles(plain.axes[0], axis)[0]),
        },
    )


OUTLIER_MAP = Scene(_draw, (), ("line-with-strays",), ("pca-outliers",))
