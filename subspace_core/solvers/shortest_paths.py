"""Shortest paths from many sources at once.

Each point holds its distances from 64 sources side by side, so that one pass over an edge relaxes all 64 in vector
lanes. The points are swept forwards and backwards until nothing changes, in an order that keeps neighbours close.
"""

import numpy as np
from scipy.sparse.csgraph import dijkstra, reverse_cuthill_mckee

from subspace_core.arrays import Array, Sparse
from subspace_core.solvers.kernels import kernel
from subspace_core.solvers.threads import map_blocks, scratch

_LANES = 64


@kernel
def _sweep(starts: Array, ends: Array, lengths: Array, sources: Array, reach: Array, stale: Array, best: Array) -> None:
    count, lanes = reach.shape
    for point in range(count):
        stale[point] = False
        for lane in range(lanes):
            reach[point, lane] = 1e18
    for lane in range(len(sources)):
        reach[sources[lane], lane] = 0.0
        for edge in range(starts[sources[lane]], starts[sources[lane] + 1]):
            stale[ends[edge]] = True
    forwards, changed = True, True
    while changed:
        changed = False
        for step in range(count):
            point = step if forwards else count - 1 - step
            if not stale[point]:
                continue
            stale[point] = False
            own, last = reach[point], starts[point + 1] - 1
            for lane in range(lanes):
                best[lane] = own[lane]
            for a in range(starts[point], last + 1, 4):
                b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
                via_a, via_b, via_c, via_d = reach[ends[a]], reach[ends[b]], reach[ends[c]], reach[ends[d]]
                to_a, to_b, to_c, to_d = lengths[a], lengths[b], lengths[c], lengths[d]
                for lane in range(lanes):
                    one, other = min(via_a[lane] + to_a, via_b[lane] + to_b), min(via_c[lane] + to_c, via_d[lane] + to_d)
                    best[lane] = min(best[lane], min(one, other))
            gain = np.float32(0.0)
            for lane in range(lanes):
                gain = max(gain, own[lane] - best[lane])
                own[lane] = best[lane]
            if gain > 0.0:
                changed = True
                for edge in range(starts[point], last + 1):
                    stale[ends[edge]] = True
        forwards = not forwards


def sweep_order(graph: Sparse) -> Array:
    return reverse_cuthill_mckee(graph, symmetric_mode=True)


def squared_geodesics(graph: Sparse, sources: Array, order: Array) -> Array:
    """Return the squared path lengths in a connected symmetric graph, in float32, with a column for each source.

    Its rows follow `order`, the `sweep_order`. Sources that lie close together go fastest.
    """
    arranged, place = graph[order][:, order], np.argsort(order)
    parts = arranged.indptr.astype(np.int64), arranged.indices.astype(np.uint32), arranged.data.astype(np.float32)
    out = np.empty((len(order), len(sources)), np.float32)

    def fill(start: int, stop: int) -> None:
        reach = scratch("reach", (len(order), _LANES), np.float32)
        _sweep(*parts, place[sources[start:stop]], reach, np.empty(len(order), bool), np.empty(_LANES, np.float32))
        np.square(reach[:, : stop - start], out=out[:, start:stop])

    map_blocks(fill, len(sources), _LANES, "Finding shortest paths")
    return out


def shortest_path(graph: Sparse, start: int, end: int | None = None) -> tuple[Array, float]:
    """Return the rows along the shortest path from `start` to `end` (by default the farthest row), and its length."""
    lengths, previous = dijkstra(graph, indices=start, return_predecessors=True)
    path = [int(lengths.argmax()) if end is None else end]
    while previous[path[-1]] >= 0:
        path.append(previous[path[-1]])
    return np.array(path[::-1]), float(lengths[path[0]])
