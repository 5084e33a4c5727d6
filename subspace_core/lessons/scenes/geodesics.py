"""A path through Isomap's graph, and the links that jump between the sheet's layers."""

import numpy as np
from scipy.linalg import orthogonal_procrustes

from subspace_core.arrays import Array
from subspace_core.figures.style import Trace
from subspace_core.lessons import marks
from subspace_core.lessons.marks import INK, WRONG
from subspace_core.lessons.scene import Drawing, Panel, Scene
from subspace_core.result import Result
from subspace_core.solvers.principal import centre
from subspace_core.solvers.shortest_paths import shortest_path

SHEETS = ("swiss-roll", "s-curve")
SIDE_ON = (0.22, 0.2)


def sheet_of(result: Result) -> Array:
    """Each point's true place on the flat sheet."""
    return result.data.meta[["along", "across"]].to_numpy()


def laid_like(embedding: Array, sheet: Array) -> Array:
    """Turn the embedding to lie as the sheet does, so that it does not flip as a slider moves."""
    axes = centre(embedding[:, :2])[0]
    return axes @ orthogonal_procrustes(axes, centre(sheet)[0])[0]


def _draw(result: Result) -> Drawing:
    assert result.embedding is not None
    X, graph, sheet = result.points, result.details["graph"], sheet_of(result)
    flat, pairs = laid_like(result.embedding, sheet), marks.pairs_of(graph)
    on_sheet, direct = (np.linalg.norm(each[pairs[:, 0]] - each[pairs[:, 1]], axis=1) for each in (sheet, X))
    short_cuts = pairs[on_sheet > np.maximum(3 * direct, 0.2 * np.ptp(sheet[:, 0]))]
    ends = [int(np.linalg.norm(sheet - sheet.max(axis=0) * (at, 0.5), axis=1).argmin()) for at in (0.02, 0.98)]
    path, length = shortest_path(graph, *ends)

    def drawn(points: Array) -> list[Trace]:
        return [
            marks.links(points, pairs, width=0.7),
            *marks.by_value(points, sheet[:, 0], 7),
            marks.line(points[path], INK, 3),
            marks.links(points, short_cuts, WRONG, 5),
            marks.dots(points[ends], INK, 15),
        ]

    return Drawing(
        [
            Panel("A shortest path through the graph", marks.space(drawn(X), camera=SIDE_ON)),
            Panel("Isomap's flat map of those lengths", marks.space(drawn(flat)), 1.7),
        ],
        {
            "hops": len(path) - 1,
            "path": length,
            "true": float(np.linalg.norm(np.subtract(*sheet[ends]))),
            "straight": float(np.linalg.norm(np.subtract(*X[ends]))),
            "short_cuts": len(short_cuts),
            "distortion": float(np.linalg.norm(flat - centre(sheet)[0]) / np.linalg.norm(centre(sheet)[0])),
        },
    )


GEODESICS = Scene(_draw, (), SHEETS, ("isomap",))
