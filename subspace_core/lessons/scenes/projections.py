"""Points in the plane, and their shadows on a line that the reader turns."""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.figures import style
from subspace_core.figures.study_charts import LEGEND_ABOVE
from subspace_core.figures.style import Figure, Trace
from subspace_core.lessons import marks
from subspace_core.lessons.marks import BLUE, GREEN, INK, ORANGE
from subspace_core.lessons.scene import Drawing, Panel, Scene
from subspace_core.lessons.separation import threshold_error
from subspace_core.parameters import Parameter
from subspace_core.result import Result
from subspace_core.solvers.principal import centre, top_eigenpairs

_TURN = Parameter("turn", "Turn the line, in degrees", "From the horizontal.", 100, "float", high=180)
_SLOPES = np.arange(181)
_DIRECTIONS = marks.direction(_SLOPES)


def _through_origin(X: Array, slope: float, color: str = INK, dash: str = "solid") -> Trace:
    return marks.line(np.outer((-3, 3), marks.direction(slope)) * np.abs(X).max(), color, 3, dash)


def _by_slope(traces: list[Trace], turn: float, top: float) -> Figure:
    x = {"title": "the line's angle", "tickvals": [0, 45, 90, 135, 180], "ticksuffix": "°", "range": [-4, 192]}
    y = {"range": [0, 1.2 * top]}
    return marks.chart(traces, x, y, shapes=[style.rule("x", turn, INK)])


def _variance(result: Result, turn: float) -> Drawing:
    X, unit = centre(result.points)[0], marks.direction(turn)
    shadows, variance = np.outer(X @ unit, unit), float((X @ unit).var())
    best = marks.degrees_of(result.details["loadings"][0])
    by_covariance, by_gram = (top_eigenpairs(product / len(X), 4)[0] for product in (X.T @ X, X @ X.T))
    cloud = [marks.segments(X, shadows), _through_origin(X, turn), marks.dots(X, BLUE, 9), marks.dots(shadows, ORANGE)]
    curve = [
        marks.line(np.c_[_SLOPES, (X @ _DIRECTIONS).var(axis=0)], BLUE, 4),
        marks.words([best, by_covariance[0] * 1.1], ["λ₁"]),
        marks.dots([turn, variance], ORANGE, 20),
    ]
    routes = [
        marks.bars(["λ₁", "λ₂", "λ₃", "λ₄"][: len(values)], values.clip(0), color, name=name, texttemplate="%{y:.1f}")
        | {"textposition": "outside", "constraintext": "none"}
        for values, color, name in (
            (by_covariance, BLUE, "covariance, 2 × 2"),
            (by_gram[:3], GREEN, f"Gram, {len(X)} × {len(X)}"),
        )
    ]
    heights = {"visible": False, "range": [0, 1.15 * by_gram[0]]}
    return Drawing(
        [
            Panel("Points and their shadows", marks.space(cloud, np.r_[X, -X, X[:, ::-1]]), 1.1),
            Panel("The shadows' variance", _by_slope(curve, turn, by_covariance[0])),
            Panel("Two routes, the same eigenvalues", marks.chart(routes, {}, heights, **LEGEND_ABOVE)),
        ],
        {
            "variance": variance,
            "kept": variance / X.var(axis=0).sum(),
            "best": best,
            "away": abs((turn - best + 90) % 180 - 90),
            "by_covariance": by_covariance[0],
            "by_gram": by_gram[0],
        },
    )


def _discriminant(result: Result, turn: float) -> Drawing:
    X, classes = centre(result.points)[0], result.data.classes[0]
    shadows, every = X @ marks.direction(turn), X @ _DIRECTIONS
    slopes = {
        "PCA": marks.degrees_of(top_eigenpairs(X.T @ X, 1)[1][:, 0]),
        "LDA": marks.degrees_of(result.details["loadings"][0] / X.std(axis=0)),
    }
    within = sum(every[classes == each].var(axis=0) * np.mean(classes == each) for each in (0, 1))
    goals = {"PCA": every.var(axis=0), "LDA": every.var(axis=0) / within - 1}
    cloud, curves = [marks.by_group(X, classes)], []
    for name, color in (("PCA", style.color(7)), ("LDA", GREEN)):
        tip = marks.direction(slopes[name]) * np.abs(X).max() * 0.75
        cloud += [
            _through_origin(X, slopes[name], color, "dot"),
            marks.words(tip, [f"<b>{name}</b>"], color, "top left"),
        ]
        curves += [
            marks.line(np.c_[_SLOPES, goals[name] / goals[name].max()], color, 4),
            marks.words([np.clip(slopes[name], 25, 155), 1.1], [{"PCA": "variance", "LDA": "separation"}[name]], color),
        ]
    edges = np.linspace(-1, 1, 31) * np.abs(shadows).max()
    heaps = [
        marks.bars((edges[1:] + edges[:-1]) / 2, np.histogram(shadows[classes == each], edges)[0], color, opacity=0.7)
        for each, color in enumerate((BLUE, ORANGE))
    ]
    heaped = marks.chart(heaps, {"title": "place on your line"}, {"visible": False}, barmode="overlay", bargap=0.05)
    return Drawing(
        [
            Panel("Two classes, and your line", marks.space([*cloud, _through_origin(X, turn)], np.r_[X, -X]), 1.2),
            Panel("Their shadows on it", heaped),
            Panel("Two goals, each scaled to 1", _by_slope(curves, turn, 1)),
        ],
        {"kept": shadows.var() / X.var(axis=0).sum(), "error": threshold_error(shadows, classes)}
        | {f"{name.lower()}_error": threshold_error(X @ marks.direction(at), classes) for name, at in slopes.items()}
        | {name.lower(): at for name, at in slopes.items()},
    )


VARIANCE = Scene(_variance, (_TURN,), ("cigars", "line-with-strays", "moons"), ("pca",))
DISCRIMINANT = Scene(_discriminant, (_TURN,), ("cigars", "moons"), ("lda",))
