"""Cutting a video into shots. Within a shot a frame lies near the span of the few before it, and of the few after."""

import numpy as np
from scipy import ndimage

from subspace_core.arrays import Array, unit_rows
from subspace_core.cluster.assemble import cluster_fit
from subspace_core.cluster.flats import fit_flats
from subspace_core.data.distinct import Distinct
from subspace_core.errors import InputError
from subspace_core.result import Fit
from subspace_core.solvers.threads import map_blocks
from subspace_core.stages import Stage

_SPAN = 4  # frames that rebuild the next
_AROUND = 11  # frames that set the usual miss
_LEAST_MISS = 0.05  # keeps the flicker of a still scene from counting


def _misses(frames: Array) -> Array:
    """For each frame but the first, the sine of its angle to the span of those just before it."""

    def measure(start: int, stop: int) -> Array:
        places = np.arange(start, stop)
        earlier, frame = frames[np.maximum(places[:, None] - np.arange(_SPAN), 0)], frames[places + 1]
        products = earlier @ frame[..., None]
        weights = np.linalg.solve(earlier @ earlier.swapaxes(1, 2) + 1e-4 * np.eye(_SPAN), products)
        return np.linalg.norm(frame - (weights * earlier).sum(axis=1), axis=1)

    return np.concatenate(map_blocks(measure, len(frames) - 1, 128, "Comparing frames"))


def surprises(X: Array) -> Array:
    """For each gap between frames, how many times worse than usual the frames on either side rebuild each other."""
    frames = X - X.mean(axis=1, keepdims=True)  # so that a change of brightness is no cut
    frames = unit_rows(frames * (frames.std(axis=1, keepdims=True) > 0.02 * frames.std()))  # blank frames become 0
    misses = np.maximum(_misses(frames), _misses(frames[::-1])[::-1])
    # A flash or a blank frame is no cut if the scene goes on after it, so compare across wider gaps too.
    before, after = np.arange(len(misses)), np.arange(1, len(frames))
    for wider in (np.maximum(before - 1, 0), after), (before, np.minimum(after + 1, len(frames) - 1)):
        cosines = np.einsum("ij,ij->i", frames[wider[0]], frames[wider[1]])
        misses = np.minimum(misses, np.sqrt(np.maximum(1 - cosines**2, 0)))
    return misses / (ndimage.median_filter(misses, _AROUND, mode="mirror") + _LEAST_MISS)


def fit(points: Stage[Array], n_clusters: int | None, threshold: float) -> Fit:
    count = len(points.value)
    if n_clusters and n_clusters > count:
        raise InputError(f"{n_clusters:,} shots cannot be made from {count:,} frames; ask for at most {count:,}.")
    surprise = points.then(surprises).value
    peaks = surprise - 1e-9 * np.linspace(0, 1, count - 1)  # of equal neighbours, the first
    peaks = np.where(peaks == ndimage.maximum_filter(peaks, 5), peaks, -1)
    cuts = np.argsort(-peaks, kind="stable")[: n_clusters - 1] if n_clusters else np.flatnonzero(peaks > threshold)
    labels = Stage(np.isin(np.arange(count), cuts + 1).cumsum(), tuple(cuts))
    every = Distinct(points.value, np.arange(count), np.arange(count))  # equal frames may lie in different shots
    found = cluster_fit(every, labels.value, points.then(fit_flats, labels, False).value)
    found.details["surprises"] = surprise
    return found
