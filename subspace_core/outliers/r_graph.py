"""A random walk on the self-expression graph. Inliers cite only inliers, so the walk drains away from outliers."""

from typing import Any

import numpy as np
from scipy import sparse

from subspace_core.arrays import Array, Sparse, unit_rows
from subspace_core.cluster import ensc
from subspace_core.data.distinct import distinct_rows
from subspace_core.outliers.assemble import by_difference, check_points, outlier_fit
from subspace_core.outliers.cutoff import sparseness_cutoff
from subspace_core.progress import report
from subspace_core.result import Fit, Reason
from subspace_core.stages import Stage


def visits(representation: Sparse, steps: int) -> Array:
    """The mean share of walkers at each point over `steps` steps, from a uniform start. It sums to 1."""
    sizes = abs(representation)
    sums, count = sizes.sum(axis=1), sizes.shape[0]
    moves, stuck = (sparse.diags_array(1 / np.where(sums > 0, sums, 1)) @ sizes).T.tocsr(), np.flatnonzero(sums == 0)
    shares, total = np.full(count, 1 / count), np.zeros(count)
    for step in range(steps):
        if step % 50 == 0:
            report("Walking the graph", step / steps)
        shares = moves @ shares + shares[stuck].sum() / count
        total += shares
    return total / steps


def _scores(representation: Sparse, steps: int) -> Array:
    rarity = (len(shares := visits(representation, steps)) * shares + 0.01 / steps) ** -0.25
    return rarity / sparseness_cutoff(rarity)


def fit(points: Stage[Array], alpha: float, l1_ratio: float, n_steps: int, **flagging: Any) -> Fit:
    check_points(points.value)
    distinct = points.then(distinct_rows)  # copies would cite only each other, and keep their walkers for ever
    X, of_row = distinct.part("points"), distinct.value.of_row
    representation = X.then(ensc.represent, alpha, l1_ratio)

    def explain(row: int) -> Reason:
        point, weights = points.value[row], representation.value[[of_row[row]]]
        return by_difference(point, weights.data @ unit_rows(X.value[weights.indices]) * np.linalg.norm(point))

    return outlier_fit(
        representation.then(_scores, n_steps).value[of_row],
        explain=explain,
        details={"representation": distinct.value.links(representation.value)},
        notes=distinct.value.notes,
        **flagging,
    )
