"""Lines between points: the neighbour graph, and a path through it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array, Sparse
from subspace_core.figures import style
from subspace_core.solvers.shortest_paths import shortest_path

MOST_LINKS = 150_000


@dataclass(frozen=True)
class Lines:
    pairs: Array  # of rows
    color: str
    width: float
    caption: str = ""


def graph_lines(graph: Sparse) -> Lines:
    upper = sparse.triu(graph).tocoo()
    if upper.nnz > MOST_LINKS:
        return Lines(np.empty((0, 2), int), style.NEUTRAL, 1, f"The graph's {upper.nnz:,} links are too many to draw.")
    return Lines(np.c_[upper.row, upper.col], "rgba(125,133,145,0.5)", 0.7)


def path_lines(graph: Sparse, points: Array, chosen: Array) -> Lines:
    """The geodesic between two `chosen` rows; otherwise a long one, as an example."""
    if len(chosen) == 2:
        path, length = shortest_path(graph, chosen[0], chosen[1])
    else:
        path, length = shortest_path(graph, shortest_path(graph, 0)[0][-1])
    straight = np.linalg.norm(points[path[0]] - points[path[-1]])
    hint = "" if len(chosen) == 2 else " Ctrl-click two points for theirs."
    caption = f"Geodesic {length * bool(straight):.3g}, straight {straight:.3g}.{hint}"
    return Lines(np.c_[path[:-1], path[1:]], "#e0245e", 2.5, caption)
