"""Two factors' axes, turned by the reader."""

import numpy as np

from subspace_core.embed.rotation import rotate
from subspace_core.figures import style
from subspace_core.lessons import marks
from subspace_core.lessons.marks import BLUE, INK, ORANGE
from subspace_core.lessons.scene import Drawing, Panel, Scene
from subspace_core.parameters import Parameter
from subspace_core.result import Result

_SIGNED = ("#f08c4f", "#f4f4f2", "#4fa3dc")  # light enough for black figures


def _draw(result: Result, turn: float) -> Drawing:
    loadings, names = result.details["loadings"].T, list(result.data.feature_names)
    axes = np.array([marks.direction(turn), marks.direction(turn - 90)])
    turned = loadings @ axes.T
    fitted = turned @ turned.T + np.diag(1 - result.details["communalities"])
    varimax = marks.degrees_of(np.linalg.lstsq(loadings, rotate(loadings, "varimax")[0])[0][:, 0]) % 90
    plane = [marks.segments(np.zeros(2), loadings, marks.FAINT, 2)]
    for place, color in enumerate((BLUE, ORANGE)):
        plane += [
            marks.line(np.outer((-2, 1.05), axes[place]), color, 4),
            marks.words(1.17 * axes[place], [f"<b>f<sub>{place + 1}</sub></b>"], color),
        ]
    heights = np.linspace(-0.8, 0.8, len(names))[loadings[:, 1].argsort().argsort()]
    tags = np.c_[np.full(len(names), 1.35), heights]
    plane += [marks.segments(loadings, tags - (0.04, 0), marks.tint(style.NEUTRAL, 0.25))]
    plane += [marks.dots(loadings, INK, 12), marks.words(tags, names, position="middle right")]
    look = {"y": names, "xgap": 2, "ygap": 2, "texttemplate": "%{z:.2f}", "textfont": {"color": "#111111"}}
    rows = {"autorange": "reversed", "showgrid": False, "dtick": 1, "ticks": ""}
    table = marks.cells(turned.round(2) + 0.0, _SIGNED, -1, 1, x=["f<sub>1</sub>", "f<sub>2</sub>"], **look)
    matrix = marks.cells(fitted, _SIGNED, -1, 1, x=[name[:3] for name in names], **look)
    columns = {"showgrid": False, "dtick": 1, "ticks": ""}
    return Drawing(
        [
            Panel("The exams stay; the axes turn", marks.space(plane, [(-0.2, -1.15), (2, 1.15)]), 1.15),
            Panel("The loadings change", marks.chart([table], columns, rows), 0.75),
            Panel("The fitted correlations do not", marks.chart([matrix], columns, rows), 1.2),
        ],
        {
            "misfit": float(np.abs(fitted - np.corrcoef(result.points.T)).max()),
            "lesser": float(np.abs(turned).min(axis=1).mean()),
            "varimax": varimax,
            "away": abs((turn - varimax + 45) % 90 - 45),
        },
    )


_TURN = Parameter("turn", "Turn the axes, in degrees", "From where the fit left them.", 0, "float", high=90)
FACTORS = Scene(_draw, (_TURN,), ("exam-marks",), ("factor-analysis",))
