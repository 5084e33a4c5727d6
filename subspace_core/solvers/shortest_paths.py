"""Shortest paths from many sources at once.

Each point holds its distances from 64 sources side by side, so that one pass over an edge relaxes all 64 in vector
lanes. The points are swept forwards and backwards until nothing changes, in an order that keeps neighbours close.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from scipy.sparse.csgraph import dijkstra, reverse_cuthill_mckee

from subspace_core.arrays import Array, Sparse
from subspace_core.solvers.kernels import kernel
from subspace_core.solvers.threads import map_blocks, scratch

_LANES = 64


@intrinsic
def _relax(_: Any, reach: Any, point: Any, via: Any, length: Any) -> Any:
    """reach[point] = min(reach[point], reach[via] + length), and whether that changed anything.

    It is written on LLVM's portable vector type, since numba's own vectoriser makes it three times slower.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes, bits = ir.VectorType(ir.FloatType(), _LANES), ir.IntType(_LANES)
        first = builder.bitcast(context.make_array(reach)(context, builder, arguments[0]).data, lanes.as_pointer())
        own, other = (builder.gep(first, [row]) for row in arguments[1:3])
        spread = builder.insert_element(lanes(ir.Undefined), arguments[3], ir.IntType(32)(0))
        spread = builder.shuffle_vector(spread, spread, ir.VectorType(ir.IntType(32), _LANES)(None))
        old, new = builder.load(own, align=4), builder.fadd(builder.load(other, align=4), spread)
        shorter = builder.fcmp_ordered("<", new, old)
        builder.store(builder.select(shorter, new, old), own, align=4)
        return builder.icmp_unsigned("!=", builder.bitcast(shorter, bits), bits(0))

    return types.boolean(reach, types.int64, types.int64, types.float32), generate


@kernel
def _sweep(starts: Array, ends: Array, lengths: Array, sources: Array, reach: Array, stale: Array) -> None:
    """A point is stale when its distances have fallen since it last passed them on."""
    count, lanes = reach.shape
    for point in range(count):
        stale[point] = False
        for lane in range(lanes):
            reach[point, lane] = 1e18
    for lane in range(len(sources)):
        reach[sources[lane], lane] = 0.0
        stale[sources[lane]] = True
    forwards, changed = True, True
    while changed:
        changed = False
        for step in range(count):
            point = step if forwards else count - 1 - step
            if not stale[point]:
                continue
            stale[point] = False
            changed = True
            for edge in range(starts[point], starts[point + 1]):
                stale[ends[edge]] |= _relax(reach, ends[edge], point, lengths[edge])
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
        _sweep(*parts, place[sources[start:stop]], reach, np.empty(len(order), bool))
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
