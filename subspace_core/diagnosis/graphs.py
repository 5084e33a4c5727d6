"""Graphs with too few links, or with wrong ones."""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from subspace_core.arrays import Array
from subspace_core.data.distinct import distinct_rows
from subspace_core.diagnosis.finding import Finding
from subspace_core.progress import report
from subspace_core.result import Result
from subspace_core.solvers.graphs import length_graph
from subspace_core.solvers.neighbors import neighbors_of
from subspace_core.solvers.sparse_eigen import pieces_by_size
from subspace_core.stages import Stage
from subspace_core.wording import counted

_LANDMARKS = 8


def _is_shattered(result: Result) -> int:
    """The number of the graph's pieces, if that is more than can be meant; otherwise 0."""
    if "graph" in result.details and "n_neighbors" in result.used:  # the method may have bridged the pieces since
        sizes = np.bincount(_pieces(_distinct(result), result.used["n_neighbors"]))
    elif result.affinity is not None:
        sizes = np.bincount(pieces_by_size(result.affinity))
    else:
        return 0
    meant = 1 if result.labels is None else result.used["n_clusters"]
    # With no number given, a few large pieces are simply the clusters.
    too_many = len(sizes) > meant if meant else len(sizes) > 5 and np.median(sizes) < 25
    return len(sizes) * bool(too_many)


def small_alpha(result: Result) -> Finding | None:
    if result.used.get("alpha", np.inf) >= 10 or "representation" not in result.details:
        return None
    lonely = np.mean(np.diff(result.details["representation"].indptr) <= 1)
    if lonely < 0.5 or not _is_shattered(result):
        return None
    text = f"alpha is so small that {lonely:.0%} of the points take one neighbour or none, and the graph falls apart."
    return Finding("small alpha", text, "Raise alpha to 20", result.used | {"alpha": 20})


def _distinct(result: Result) -> Stage[Array]:
    return result.prepared.then(distinct_rows).part("points")


def _pieces(X: Stage[Array], n_neighbors: int) -> Array:
    return neighbors_of(X, n_neighbors)[0].then(length_graph).then(pieces_by_size).value


def many_pieces(result: Result) -> Finding | None:
    if small_alpha(result) or not (count := _is_shattered(result)):
        return None
    used, text = result.used, f"The graph falls into {count:,} pieces, and nothing says how they belong together."
    if used.get("sparsity", 0) > 10:
        return Finding("many pieces", text, "Lower the sparsity to 10", used | {"sparsity": 10})
    if used.get("alpha", np.inf) < 50:
        return Finding("many pieces", text, "Raise alpha to 50", used | {"alpha": 50})
    if not (now := used.get("n_neighbors")):
        return None
    more = [each for each in (6, 8, 10, 15, 20, 30) if each > now]
    if more and not result.method.linear:  # these are nearest neighbours, so the graph can be tried without a run
        X = _distinct(result)
        enough = max(_pieces(X, more[-1]).max() + 1, used.get("n_clusters") or 1)
        more = [each for each in more if _pieces(X, each).max() < enough < count]
    if not more:
        return None
    return Finding("many pieces", text, f"Use {more[0]} neighbours", used | {"n_neighbors": more[0]})


def short_cuts(result: Result) -> Finding | None:
    """Find links between points that a sparser graph joins only by a long way round."""
    if "graph" not in result.details or result.labels is not None:
        return None
    X, now = _distinct(result), result.used["n_neighbors"]
    sparser = next((each for each in range(5, min(now, 11)) if np.mean(_pieces(X, each) == 0) > 0.98), None)
    if sparser is None or len(X.value) <= now:
        return None
    graph, near = neighbors_of(X, sparser)[0].then(length_graph).value, neighbors_of(X, now)[0].value
    inside = _pieces(X, sparser) == 0
    around, from_landmarks = np.zeros(near.indices.shape), np.where(inside, np.inf, -1.0)
    for _ in range(_LANDMARKS):
        report("Looking for short cuts")
        lengths = np.where(inside, dijkstra(graph, indices=from_landmarks.argmax()), np.nan)
        around = np.fmax(around, np.abs(lengths[:, None] - lengths[near.indices]))  # the way round is at least this
        from_landmarks = np.fmin(from_landmarks, lengths)
    wrong = around > np.maximum(8 * near.distances, 0.25 * np.nanmax(lengths))
    if not wrong.any():
        return None
    safe = max(int(wrong.any(axis=0).argmax()), sparser)
    text = f"{counted(int(wrong.sum()), 'link')} cut across the manifold, joining points that are far apart along it."
    return Finding("short cuts", text, f"Use {safe} neighbours", result.used | {"n_neighbors": safe})
