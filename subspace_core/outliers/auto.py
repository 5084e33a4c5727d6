"""An outlier score that needs no tuning.

1. Set aside what a robust subspace finds far out, so that a tight group cannot vouch for itself.
2. Of the rest, the half that is least rare and hardest to isolate is the core. It sets each column's scale.
3. Ask how far a row is from the robust subspace, from the core's subspace and from other rows; how unusual its
   direction from the core's centre is; and how much sparser its place is than that of the core rows nearest to it.
4. Put the answers on one scale, and add their squares, so that one strong answer is enough.

What was set aside stays flagged, unless it lies on one of several flats or like clusters.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.ensemble import IsolationForest

from subspace_core.arrays import Array, unit_rows
from subspace_core.outliers.assemble import by_difference, check_points, outlier_fit
from subspace_core.outliers.local import ordinary_mean, others_near
from subspace_core.outliers.other_flats import FAR, other_flats
from subspace_core.outliers.pca import map_details
from subspace_core.outliers.subspace import Subspace, fair_distances, fit_subspace, least_variance, robust_subspace
from subspace_core.outliers.union import least_score
from subspace_core.result import Fit, Reason
from subspace_core.solvers.threads import serial_blas
from subspace_core.stages import Stage

_SAMPLE = 5000
_CORE = 0.5
_FITTING = 0.8
_LONELY = 3.0  # times the median distance to the neighbours
_NEIGHBORS, _PATCH = 10, 20
_REACH = 7.5  # the cut-off is this many times as far above the median as the 70th percentile is
_BINS = 10
_LEAST_SCALE = 0.3  # of a column's whole spread; a column that is constant in the core must not drown the others


@dataclass(frozen=True)
class Core:
    """The ordinary rows, centred, with each column in units of its spread among them."""

    mean: Array
    scale: Array
    points: Array
    flat: Subspace
    sparseness: Array  # each row's mean distance to its neighbours

    def express(self, X: Array) -> Array:
        return (X - self.mean) / self.scale

    def distances(self, X: Array) -> Array:
        Z = self.express(X)
        near = others_near(self.points, Z, _PATCH)
        around = self.sparseness[near.indices].mean(axis=1) + 0.01 * self.sparseness.mean() + 1e-100
        turn = others_near(unit_rows(self.points), unit_rows(Z), _NEIGHBORS // 2).distances.mean(axis=1)
        return np.c_[self.flat.distances(Z)[:, 2], near.distances.mean(axis=1) / around, turn]


@dataclass(frozen=True)
class Model:
    robust: Subspace
    union: tuple[Subspace, ...]
    core: Core
    ranges: Array
    rest: Array  # all rows but those set aside, in units of the ranges
    middles: Array
    spreads: Array  # of the logarithms
    cutoff: float = 1.0

    def distances(self, X: Array) -> Array:
        near = others_near(self.rest, X / self.ranges, _NEIGHBORS).distances.mean(axis=1)
        return np.c_[self.core.distances(X), near, least_score((self.robust, *self.union), X)]

    def combined(self, distances: Array) -> Array:
        # An answer far below the usual counts as none: it must not excuse the others, as at the centre of a ring.
        answers = np.log(distances / self.middles + 0.001) / self.spreads + 0.5
        return np.linalg.norm(np.logaddexp(0, 8 * answers) / 8, axis=1) / self.cutoff

    def score(self, X: Array, distances: Array | None = None) -> Array:
        distances = self.distances(X) if distances is None else distances
        far, own = distances[:, -1] / FAR, self.combined(distances)
        # The fringe of a cloud is odd beside the core, but no outlier if it fits the whole and has company.
        fringe = (distances[:, -1] < _FITTING) & (distances[:, -2] < _LONELY * self.middles[-2])
        own = np.where(fringe, own / (1 + own**8) ** 0.125, np.minimum(own, 1 + np.log(np.maximum(own, 1))))
        return np.maximum(own, (1 + np.log(np.maximum(far, 1))) * (far > 1))

    def reason(self, point: Array) -> Reason:
        expected = ordinary_mean(self.core.points, self.core.express(point)) * self.core.scale + self.core.mean
        return by_difference(point, expected, self.core.scale)


def _rarity(X: Array, rng: np.random.Generator) -> Array:
    """Minus the log of how full each value's histogram bin is, summed over the columns.

    It is blurred by its own sampling error, so that evenly spread data has an evenly spread core.
    """
    low, span = X.min(axis=0), np.ptp(X, axis=0)
    bins = np.minimum((X - low) / np.where(span > 0, span, 1) * _BINS, _BINS - 1).astype(int)
    bins += _BINS * np.arange(X.shape[1])
    counts = np.bincount(bins.ravel())[bins] + 0.01 * len(X)
    return -np.log(counts).sum(axis=1) + rng.normal(size=len(X)) * np.sqrt((1 / counts).sum(axis=1))


def _isolation(X: Array, seed: int) -> Array:
    unit = (X - X[0]) / np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), 1)  # the forest works in float32
    return -IsolationForest(random_state=seed).fit(unit).score_samples(unit)


def _tamed(X: Array) -> Array:
    """Pull each column's few wildest values in, unless nothing else varies in it."""
    low, high = np.quantile(X, 0.005, axis=0, method="higher"), np.quantile(X, 0.995, axis=0, method="lower")
    return np.where(high > low, np.clip(X, low - (high - low), high + (high - low)), X)


@serial_blas()
def learn(X: Array, rescale: bool, seed: int) -> tuple[Model, Array]:
    """Return the model, and the scores of X."""
    rng = np.random.default_rng(seed)
    rows = rng.permutation(len(X))[:_SAMPLE]
    sample, tame, ones = X[rows], _tamed(X[rows]), np.ones(X.shape[1])
    varies, unit = np.ptp(tame, axis=0) > 1e-14 * np.abs(tame).max(axis=0), np.abs(X).max()
    robust = robust_subspace(sample, None, seed)
    union = other_flats(robust, sample, seed)
    far = least_score((robust, *union), sample)
    far = far > max(FAR, np.quantile(far, 0.7))
    rarity = np.where(far, np.inf, rankdata(_rarity(tame, rng)) + rankdata(_isolation(tame, seed)))
    chosen = np.isin(np.arange(len(rows)), np.argsort(rarity, kind="stable")[: int(np.ceil(_CORE * (~far).sum()))])
    scale = np.maximum(sample[chosen].std(axis=0), _LEAST_SCALE * np.where(varies, tame.std(axis=0), unit))
    scale, ranges = (scale, np.where(varies, np.ptp(tame, axis=0), unit)) if rescale else (ones, ones)
    mean = sample[chosen].mean(axis=0)
    Z = (sample - mean) / scale
    least, points = 1e9 * least_variance(Z), Z[chosen]
    sparseness = others_near(points, points, _PATCH).distances.mean(axis=1)
    core = Core(mean, scale, points, fit_subspace(points, None, least), sparseness)
    model = Model(robust, union, core, ranges, sample[~far] / ranges, ones, ones)
    distances = model.distances(X)
    middles = np.maximum(np.median(distances, axis=0), 0.01 * np.quantile(distances, 0.99, axis=0)) + 1e-100
    spreads = np.ptp(np.quantile(np.log(distances / middles + 0.001), (0.25, 0.75), axis=0), axis=0) + 0.01
    model, fair = replace(model, middles=middles, spreads=spreads), distances[rows]
    fair[:, 0] = fair_distances(Z, chosen, core.flat, least)[:, 2]
    middle, upper = np.quantile(model.combined(fair[~far]), (0.5, 0.7))
    model = replace(model, cutoff=float(max(middle + _REACH * (upper - middle), 3.5 + 30 / len(X))))
    return model, model.score(X, distances)


def _map_distances(learnt: tuple[Model, Array], X: Array) -> Array:
    return learnt[0].robust.distances(X)


def fit(points: Stage[Array], rescale: bool, random_state: int, **flagging: Any) -> Fit:
    check_points(points.value)
    stage = points.then(learn, rescale, random_state)
    model, scores = stage.value
    return outlier_fit(
        scores,
        explain=lambda row: model.reason(points.value[row]),
        score=model.score,
        details=map_details(stage.then(_map_distances, points).value, model.robust),
        notes=(f"Every row was compared with a random {_SAMPLE:,}.",) * (len(scores) > _SAMPLE),
        **flagging,
    )
