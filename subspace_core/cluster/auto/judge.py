"""How clearly a clustering stands out, without labels."""

import numpy as np

from subspace_core.arrays import Array, Sparse
from subspace_core.cluster.flat_fit import fit_flat, squares_to
from subspace_core.measures.graph import weight_between
from subspace_core.solvers.threads import serial_blas

_DOUBT = 0.3  # of a link, added to each cluster's cut, so that a tiny island is not a perfect cluster
_EVENNESS = 2.0


def normalised_cut(affinity: Sparse, labels: Array) -> float:
    """The sum, over the clusters, of the share of their links that leave them."""
    links, doubt = weight_between(affinity, labels), _DOUBT * affinity.data.mean()
    volumes = links.sum(axis=1)
    return float(((volumes - links.diagonal() + doubt) / (volumes + doubt)).sum())


def leak(cuts: Array, labels: Array) -> float:
    """A cluster's typical leak, from its normalised cuts on several graphs.

    The mean is geometric, so a graph that is cut cleanly counts for much and one with no opinion for little.
    """
    return float(np.exp(np.log(cuts).mean()) / (labels.max() + 1))


def impartial(cuts: Array, makers: Array) -> Array:
    """Trials x graphs. A cut is fitted to the graph that made it, so there it is no better than an outsider's."""
    own = makers[:, None] == np.arange(cuts.shape[1])
    return cuts if own.all() else np.where(own, np.maximum(cuts, np.where(own, np.inf, cuts).min(axis=0)), cuts)


def handicap(labels: Array) -> float:
    """1 for equal sizes, and more for unequal ones: chipping off crumbs is the cheap way to cut any graph."""
    sizes = np.maximum(np.bincount(labels), 1)
    return float((sizes.mean() / np.exp(np.log(sizes).mean())) ** _EVENNESS)


def next_price(least: Array, further: Array, count: int) -> float:
    """What one more cluster adds to the normalised cut, from the least cuts into `count` and one more on each graph."""
    return float(np.exp(np.log(np.maximum(further - least, least / count)).mean()))


@serial_blas()
def flat_clarity(X: Array, labels: Array, dimensions: Array) -> float:
    """How many times farther the worst cluster is from the next flat than from its own, halved.

    Slicing shapeless data gives ratios up to about 4, and graphs' clarities up to about 2.
    """
    groups = [labels == label for label in range(len(dimensions))]
    dims = np.minimum(dimensions, X.shape[1] - 1)
    if len(groups) < 2 or any(rows.sum() < 3 * (dim + 1) for rows, dim in zip(groups, dims, strict=True)):
        return 0.0  # so few points lie on a flat whatever they are
    squares = squares_to(X, [fit_flat(X[rows], dim, True) for rows, dim in zip(groups, dims, strict=True)])
    own = np.take_along_axis(squares, labels[:, None], axis=1)[:, 0] + 1e-8 * X.var(axis=0).sum()
    np.put_along_axis(squares, labels[:, None], np.inf, axis=1)
    return min(float(np.sqrt(np.median(squares[rows].min(axis=1)) / own[rows].mean())) for rows in groups) / 2
