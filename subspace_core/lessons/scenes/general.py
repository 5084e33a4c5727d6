"""Any method on any generator: the data, and what the method yields."""

import numpy as np

from subspace_core.lessons import marks
from subspace_core.lessons.scene import Drawing, Panel, Scene
from subspace_core.result import Result
from subspace_core.solvers.principal import centred_axes

_MOST_DRAWN = 2000
_MOST_CELLS = 400  # along each side of a matrix


def _draw(result: Result) -> Drawing:
    count, yields = len(result.data), result.method.yields
    rows, truth, points = slice(None, None, count // _MOST_DRAWN + 1), result.data.classes[0], result.points
    caption = "The data"
    if points.shape[1] > 3:
        caption, points = "The data, on three principal axes", centred_axes(points, 3)[0].scores
    points = (points if points.shape[1] > 1 else np.c_[points, np.zeros(count)])[rows]
    panels = [Panel(caption, marks.space([marks.by_group(points, truth[rows])]))]
    if result.labels is not None:
        panels.append(Panel("The clusters found", marks.space([marks.by_group(points, result.labels[rows])])))
    if result.affinity is not None and "clusters" in yields:
        few = slice(None, None, count // _MOST_CELLS + 1)
        if (graph := result.affinity[few, few]).nnz:
            panels.append(Panel("The graph; red links two classes", marks.weights_picture(graph, truth[few])))
    if result.embedding is not None and "embedding" in yields:
        axes = np.c_[result.embedding, np.zeros(count)][rows, :2]
        panels.append(Panel("The embedding", marks.space([marks.by_group(axes, truth[rows])])))
    if result.scores is not None and result.is_outlier is not None:
        flagged = marks.rings(points[result.is_outlier[rows]], marks.WRONG)
        scores = marks.space([*marks.by_value(points, result.scores[rows]), flagged])
        panels.append(Panel("The scores, with outliers ringed", scores))
    return Drawing(panels)


RESULT = Scene(_draw)
