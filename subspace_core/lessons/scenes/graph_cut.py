"""The four stages of spectral clustering."""

import numpy as np
from scipy.sparse.csgraph import connected_components, laplacian

from subspace_core.figures import style
from subspace_core.figures.study_charts import LEGEND_ABOVE
from subspace_core.lessons import marks
from subspace_core.lessons.marks import BLUE, GREEN, WRONG
from subspace_core.lessons.scene import Drawing, Panel, Scene
from subspace_core.measures.agreement import best_match, wrong_rows
from subspace_core.result import Result


def _draw(result: Result) -> Drawing:
    assert result.affinity is not None and result.labels is not None
    X, classes, pairs = result.points, result.data.classes[0], marks.pairs_of(result.affinity)
    crossing = pairs[classes[pairs[:, 0]] != classes[pairs[:, 1]]]
    graph = [marks.links(X, pairs, marks.tint(BLUE, 0.6), 1.2), marks.links(X, crossing, WRONG, 2.5)]
    coordinates, wrong = result.details["spectral_coordinates"], wrong_rows(classes, result.labels)
    second = coordinates[:, 1] * np.sign(coordinates[classes == 0, 1].mean() - coordinates[:, 1].mean())
    rows = np.arange(len(X))
    vectors = [
        marks.dots(np.c_[rows, np.abs(coordinates[:, 0])], style.NEUTRAL, 6) | {"name": "u₁"},
        marks.dots(np.c_[rows, second], GREEN, 7) | {"name": "u₂"},
    ]
    x = {"title": "points, in order", "showticklabels": False, "showgrid": False}
    by_point = marks.chart(vectors, x, {"range": [-1.1, 1.1], "dtick": 1}, **LEGEND_ABOVE)
    clusters = [marks.by_group(X, best_match(classes, result.labels)[result.labels]), marks.rings(X[wrong], WRONG, 13)]
    return Drawing(
        [
            Panel("1. Similarity", marks.space([*graph, marks.dots(X, marks.INK, 5)], X), 1.15),
            Panel("2. Laplacian", marks.weights_picture(laplacian(result.affinity, normed=True), classes)),
            Panel("3. Eigenvectors", by_point),
            Panel("4. k-means on them", marks.space(clusters, X), 1.15),
        ],
        {
            "crossing": len(crossing),
            "pieces": connected_components(result.affinity)[0],
            "second": max(float(result.details["spectrum"][1]), 0.0),
            "third": max(float(result.details["spectrum"][2]), 0.0),
        },
    )


GRAPH_CUT = Scene(_draw, (), ("moons", "rings", "blobs"), ("spectral",))
