"""Kernel PCA with and without centring."""

import numpy as np

from subspace_core.embed.kernel_pca import Kernel
from subspace_core.figures import style
from subspace_core.figures.study_charts import LEGEND_ABOVE
from subspace_core.lessons import marks
from subspace_core.lessons.marks import GREEN, INK
from subspace_core.lessons.scene import Drawing, Panel, Scene
from subspace_core.lessons.separation import threshold_error
from subspace_core.parameters import Parameter
from subspace_core.result import Result
from subspace_core.solvers.principal import top_eigenpairs


def _draw(result: Result, centred: bool) -> Drawing:
    assert result.embedding is not None
    X, classes, used = result.points, result.data.classes[0], result.used
    kernel = Kernel(used["kernel"], result.measures["gamma"], used["degree"], used["coef0"], X.mean(axis=0))
    matrix, scores = kernel.matrix(X, np.float64), result.embedding
    if not centred:
        values, vectors = top_eigenpairs(matrix, scores.shape[1])
        scores = vectors * np.sqrt(values.clip(0))
    errors = [threshold_error(axis, classes) for axis in scores.T]
    best, spread, offset = int(np.argmin(errors)), scores.var(axis=0), scores.mean(axis=0) ** 2

    ticks = np.linspace(-1.6, 1.6, 51) * np.abs(X).max()
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    likeness = kernel.between(kernel.sides(grid)[0], kernel.sides(X[:1])[1]).reshape(len(ticks), -1)
    glow = marks.cells(
        likeness, (marks.tint(GREEN, 0), marks.tint(GREEN, 0.75)), 0, 1, x=ticks, y=ticks, zsmooth="best"
    )
    flat = marks.space([glow, marks.by_group(X, classes), marks.rings(X[0])], 1.1 * X)

    order = [*[axis for axis in range(3) if axis != best][:2], best]  # the axis that parts the classes points up
    tips = np.diag(np.where(scores.max(axis=0) > 0, 1.15, -1.15) * np.abs(scores).max(axis=0))[np.ix_(order, order)]
    lifted = [
        marks.segments(np.zeros(3), tips, style.NEUTRAL, 2),
        marks.by_group(scores[:, order], classes),
        marks.dots(np.zeros(3), INK, 10),
        marks.words(1.1 * tips, [str(axis + 1) for axis in order]),
    ]
    names = np.arange(1, len(spread) + 1)
    parts = [marks.bars(names, spread, GREEN, name="variance"), marks.bars(names, offset, style.NEUTRAL, name="mean²")]
    return Drawing(
        [
            Panel("Likeness to the ringed point", flat),
            Panel("Three axes of feature space", marks.space(lifted, camera=(0.6, 0.3)), 1.15),
            Panel(
                "What each axis holds",
                marks.chart(parts, {"title": "axis", "dtick": 1}, {}, barmode="stack", **LEGEND_ABOVE),
            ),
        ],
        {
            "axis": best + 1,
            "error": errors[best],
            "flat_error": min(threshold_error(X @ marks.direction(slope), classes) for slope in range(0, 180, 5)),
            "offset": offset[0] / (offset[0] + spread[0]),
            "kept": spread.sum() / (np.trace(matrix) / len(X) - matrix.mean()),
            "height": float(np.sqrt(spread[best] / spread.max())),
        },
    )


_CENTRED = Parameter("centred", "Centre the kernel", "Move the origin of feature space to the mean.", True, "bool")
KERNEL = Scene(_draw, (_CENTRED,), ("rings", "moons"), ("kernel-pca",))
