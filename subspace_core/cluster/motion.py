"""Motion segmentation by two kinds of evidence: the tracks' subspaces, and the image motions that they share.

Subspaces alone confuse bodies whose motions are partly the same; local motions alone break a deep scene apart. A link
that needs both makes neither mistake. The second affinity is the ordered residual kernel of Chin, Wang and Suter.
"""

from dataclasses import replace

import numpy as np

from subspace_core.arrays import Array
from subspace_core.cluster import rsim
from subspace_core.cluster.assemble import Grouping
from subspace_core.cluster.dense_cut import dense_cut
from subspace_core.cluster.flat_fit import flat_method
from subspace_core.cluster.pilot import Shape
from subspace_core.result import Fit
from subspace_core.solvers.neighbors import nearest_neighbors
from subspace_core.solvers.threads import map_blocks
from subspace_core.stages import Stage

_MAPS = 4000
_FITTED = 6  # tracks that fix one map
_NEAR = 15
_BEST_SHARE = 0.1
_OFFSET = 0.05


def shared_maps(X: Array, rng: np.random.Generator) -> Array:
    """Fit affine maps between frames to a few near tracks each. Return the share of best maps that two tracks share."""
    frames = X.reshape(len(X), -1, 2).swapaxes(0, 1)
    sources = np.concatenate([frames, np.ones((*frames.shape[:2], 1))], axis=2)
    seeds, near = rng.integers(len(X), size=_MAPS), nearest_neighbors(X, min(_NEAR, len(X) - 1)).indices
    picks = np.c_[seeds, rng.permuted(near[seeds], axis=1)[:, : _FITTED - 1]]
    first = rng.integers(len(frames), size=_MAPS)
    second = (first + rng.integers(1, len(frames), size=_MAPS)) % len(frames)

    def misses(start: int, stop: int) -> Array:
        a, b, rows = first[start:stop], second[start:stop], picks[start:stop]
        maps = np.linalg.pinv(sources[a[:, None], rows]) @ frames[b[:, None], rows]
        offsets = sources[a] @ maps - frames[b]
        return np.einsum("mni,mni->mn", offsets, offsets).astype(np.float32)

    squares = np.concatenate(map_blocks(misses, _MAPS, 250, "Fitting local motions")).T
    kept = int(_MAPS * _BEST_SHARE)
    best = (squares <= np.partition(squares, kept, axis=1)[:, kept, None]).astype(np.float32)
    return best @ best.T / kept


def _group(X: Array, shape: Shape, random_state: int) -> Grouping:
    if X.shape[1] % 2 or X.shape[1] < 4:
        note = "The columns are not x1, y1, x2, y2, …, so only their subspaces were used."
        return replace(rsim.group(X, shape, 3.8), notes=(note,))
    tracks = (X.reshape(-1, 2) - X.reshape(-1, 2).mean(axis=0)).reshape(X.shape)  # wherever the image's origin was
    tracks /= np.abs(tracks).max()
    weights = rsim.group(tracks, shape, 3.8).weights * shared_maps(tracks, np.random.default_rng(random_state))
    return Grouping(dense_cut(weights, shape.count, _OFFSET), weights)


_fit = flat_method(_group)


def fit(points: Stage[Array], n_clusters: int | None, random_state: int) -> Fit:
    return _fit(points, n_clusters, min(3, points.value.shape[1] - 1), True, random_state=random_state)
