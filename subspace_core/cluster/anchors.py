"""Clustering many rows: a random sample, the anchors, is clustered, and every other row joins the anchors that
rebuild it or that lie nearest."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from subspace_core import limits
from subspace_core.arrays import Array, Sparse, sample_rows, unit_rows, with_means
from subspace_core.cluster.flats import complete_clusters, fit_flats, lifted
from subspace_core.measures.graph import inside_weight
from subspace_core.result import Fit
from subspace_core.solvers.graphs import representation_affinity
from subspace_core.solvers.lasso import lasso_on_leading
from subspace_core.solvers.lloyd import in_order_of_appearance
from subspace_core.solvers.neighbors import nearest_to
from subspace_core.solvers.principal import narrowed
from subspace_core.stages import Stage

_ALPHA = 10  # only the heaviest weights decide, and a closer fit costs far more
_WIDEST = 300
_NEAREST = 5


def _order(count: int, anchors: int) -> Array:
    """The anchors, then the other rows."""
    chosen = sample_rows(count, anchors)
    return np.r_[chosen, np.delete(np.arange(count), chosen)]


def _anchor_points(X: Array, anchors: int) -> Array:
    return X[sample_rows(len(X), anchors)]


def _rebuilding_weights(X: Array, anchors: int) -> Sparse:
    points = narrowed(X, _WIDEST)[_order(len(X), anchors)]
    lengths = np.sqrt(np.einsum("ij,ij->i", points, points)) + 1e-300
    points /= lengths[:, None]
    weights = lasso_on_leading(points, anchors, _ALPHA)
    return (sparse.diags_array(lengths[anchors:]) @ weights @ sparse.diags_array(1 / lengths[:anchors])).tocsr()


def _nearness_weights(X: Array, anchors: int) -> Sparse:
    points = X[_order(len(X), anchors)]
    near = nearest_to(points[:anchors], points[anchors:], _NEAREST)
    weights = (near.distances[:, :1] + 1e-300) / (near.distances + 1e-300)
    weights /= weights.sum(axis=1, keepdims=True)
    starts = np.arange(len(weights) + 1) * weights.shape[1]
    return sparse.csr_array((weights.ravel(), near.indices.ravel(), starts), (len(weights), anchors))


def _extended(found: Fit, weights: Sparse) -> Fit:
    """`weights` has a row for each other point, and a column for each anchor."""
    assert found.labels is not None and found.embedding is not None
    anchors, count = len(found.labels), sum(weights.shape)
    order, sizes = _order(count, anchors), abs(weights).tocoo()
    votes = sparse.csr_array((sizes.data, (sizes.row, found.labels[sizes.col])), (count - anchors, anchors))
    joined, back = votes.argmax(axis=1), np.argsort(order)
    sizes.data *= joined[sizes.row] == found.labels[sizes.col]
    shares = sparse.diags_array(1 / (sizes.sum(axis=1) + 1e-300)) @ sizes

    def spread(values: Array) -> Array:
        return np.r_[values, shares @ values][back]

    def links(own: Sparse) -> Sparse:
        both = sparse.vstack([own, weights], "csr")[back]
        return sparse.csr_array((both.data, order[both.indices], both.indptr), (count, count))

    labels = np.r_[found.labels, joined][back]
    by_appearance = np.argsort(np.unique(labels, return_index=True)[1])
    details, representation = found.details.copy(), links(found.details.get("representation", found.affinity))
    affinity = representation_affinity(representation)
    details["dimensions"], details["profiles"] = (
        details["dimensions"][by_appearance],
        details["profiles"][by_appearance],
    )
    details["spectral_coordinates"] = unit_rows(spread(details["spectral_coordinates"]))
    if "representation" in details:
        details["representation"] = representation
    if "graph" in details:
        details["graph"] = affinity
    return replace(
        found,
        labels=in_order_of_appearance(labels),
        embedding=spread(found.embedding),
        affinity=affinity,
        measures=found.measures | {"inside_weight": inside_weight(affinity, labels)},
        details=details,
    )


def with_anchors(fit: Callable[..., Fit], linear: bool) -> Callable[..., Fit]:
    """Give a graph method the parameter `n_anchors`. A `linear` one takes anchors unasked when there are many rows."""

    def anchored(points: Stage[Array], n_anchors: int | None, **parameters: Any) -> Fit:
        count = len(points.value)
        anchors = n_anchors or (limits.anchors_for(count) if linear else count)
        if anchors >= count:
            return fit(points, **parameters)
        sample = points.then(_anchor_points, anchors)
        found = Stage(fit(sample, **parameters), sample.key and (fit, sample.key, *parameters.items()))
        has_gaps = bool(np.isnan(points.value).any())
        X = points.then(with_means) if has_gaps else points
        if linear:
            affine, dimension = parameters["affine"], parameters["subspace_dim"]
            stage = found.then(_extended, lifted(X, affine).then(_rebuilding_weights, anchors))
            labels, details = stage.part("labels"), stage.value.details.copy()
            if has_gaps:
                X = points.then(complete_clusters, X, labels, dimension and dimension + affine)
                details["completed"] = X.value
            # A point need not lie near those that rebuild it, so its place is found anew.
            places = X.then(fit_flats, labels, affine, dimension).value.coordinates
            whole = replace(stage.value, embedding=places, details=details)
        else:
            whole = found.then(_extended, X.then(_nearness_weights, anchors)).value
        how = "that rebuild it" if linear else "nearest to it"
        note = f"Clustered {anchors:,} random anchors; each other row joined the anchors {how}."
        return replace(whole, notes=(note, *whole.notes))

    return anchored
