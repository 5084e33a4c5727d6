"""Neighbours, a number on each link, and an eigenproblem."""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.figures.style import Trace
from subspace_core.lessons import marks
from subspace_core.lessons.marks import BLUE, INK, ORANGE
from subspace_core.lessons.scene import Drawing, Panel, Scene
from subspace_core.lessons.scenes.geodesics import SHEETS, SIDE_ON, laid_like, sheet_of
from subspace_core.result import Result
from subspace_core.solvers.principal import centre

_MOST_NUMBERED = 12


def _draw(result: Result) -> Drawing:
    assert result.embedding is not None
    X, sheet = result.points, sheet_of(result)
    point = int(np.linalg.norm(sheet - sheet.max(axis=0) * (0.5, 0.5), axis=1).argmin())
    row = result.details.get("weights", result.details["graph"])[[point]].tocoo()
    near, values = row.col, row.data
    offsets, flat = sheet[near] - sheet[point], laid_like(result.embedding, sheet)
    reach = np.linalg.norm(offsets, axis=1)
    offsets = offsets / reach.max()
    star = [
        marks.line([(0, 0), offset], BLUE if value > 0 else ORANGE, 1 + 7 * abs(value) / np.abs(values).max())
        for offset, value in zip(offsets, values, strict=True)
    ]
    star += [marks.dots(offsets, BLUE, 13), marks.dots([0, 0], INK, 20)]
    tags: list[Array] = []
    for place in np.argsort(-np.abs(values))[:_MOST_NUMBERED]:
        tag = offsets[place] + (0.24, 0.15) * offsets[place] / np.linalg.norm(offsets[place])
        if all((np.abs(tag - other) > (0.42, 0.18)).any() for other in tags):
            tags.append(tag)
            star.append(marks.words(tag, [f"{values[place]:.2f}".replace("-", "−")]))

    def drawn(points: Array) -> list[Trace]:
        own = marks.segments(points[point], points[near], INK, 2.5)
        return [*marks.by_value(points, sheet[:, 0], 7), own, marks.dots(points[point], INK, 13)]

    graph = marks.links(X, marks.pairs_of(result.details["graph"]), width=0.7)
    basis, truth = np.c_[flat, np.ones(len(X))], centre(sheet)[0]
    missed = (truth - basis @ np.linalg.lstsq(basis, truth)[0]).var(axis=0) / truth.var(axis=0)
    return Drawing(
        [
            Panel("1. Link near neighbours", marks.space([graph, *drawn(X)], camera=SIDE_ON)),
            Panel("2. Put a number on each link", marks.space(star, [(-1.25, -1.1), (1.25, 1.1)])),
            Panel("3. Let eigenvectors keep the numbers", marks.space(drawn(flat)), 1.15),
        ],
        {"links": len(near), "total": float(values.sum()), "along": 1 - missed[0], "across": 1 - missed[1]},
    )


THREE_STEPS = Scene(_draw, (), SHEETS, ("lle", "laplacian-eigenmaps", "isomap"))
