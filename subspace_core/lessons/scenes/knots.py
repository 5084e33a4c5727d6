"""A fixed number of neighbours against the neighbours that SMCE chooses."""

import numpy as np

from subspace_core.figures import style
from subspace_core.lessons import marks
from subspace_core.lessons.marks import GREEN, INK, WRONG
from subspace_core.lessons.scene import Drawing, Panel, Scene
from subspace_core.measures.agreement import best_match
from subspace_core.parameters import Parameter
from subspace_core.result import Result
from subspace_core.runner import run

_MOST = 8


def _graph(result: Result, title: str) -> tuple[Panel, int]:
    assert result.affinity is not None and result.labels is not None
    X, classes, pairs = result.points[:, :3], result.data.classes[0], marks.pairs_of(result.affinity)
    crossing = classes[pairs[:, 0]] != classes[pairs[:, 1]]
    traces = [
        marks.links(X, pairs[~crossing], style.NEUTRAL, 1.5),
        marks.by_group(X, best_match(classes, result.labels)[result.labels], 8),
        marks.links(X, pairs[crossing], WRONG, 4),
    ]
    return Panel(title, marks.space(traces, camera=(0, 1.1)), 1.3), int(crossing.sum())


def _draw(result: Result, n_neighbors: int) -> Drawing:
    counts = np.arange(1, _MOST + 1)
    fixed = [run(result.data, "spectral", n_neighbors=int(count), n_clusters=2) for count in counts]
    errors, own = np.array([each.measures["clustering_error"] for each in fixed]), result.measures["clustering_error"]
    left, fixed_crossing = _graph(fixed[n_neighbors - 1], f"The nearest {n_neighbors}, and the clusters")
    right, crossing = _graph(result, "SMCE's choice, and the clusters")
    traces = [
        marks.bars(counts, 100 * errors, [INK if count == n_neighbors else marks.FAINT for count in counts]),
        marks.line([(0.5, 100 * own), (_MOST + 0.5, 100 * own)], GREEN, 5),
        marks.words([_MOST / 2 + 0.5, 47], [f"<b>SMCE: {own:.0%}</b>"], GREEN),
    ]
    chart = marks.chart(traces, {"title": "neighbours", "dtick": 1}, {"range": [-1.5, 51], "ticksuffix": "%"})
    return Drawing(
        [left, right, Panel("Clustering error", chart)],
        {
            "fixed_error": errors[n_neighbors - 1],
            "least_fixed_error": errors.min(),
            "fixed_crossing": fixed_crossing,
            "crossing": crossing,
        },
    )


_NEIGHBORS = Parameter("n_neighbors", "Neighbours", "How many nearest points each is linked to.", 4, low=1, high=_MOST)
KNOTS = Scene(_draw, (_NEIGHBORS,), ("trefoils",), ("smce",))
