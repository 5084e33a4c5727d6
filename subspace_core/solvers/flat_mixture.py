"""Mixtures of Gaussians that are wide along a flat and thin across it (probabilistic PCA)."""

from collections.abc import Iterator

import numpy as np
from scipy.special import logsumexp

from subspace_core.arrays import Array
from subspace_core.progress import report


def likeliest_dimension(variances: Array, size: float) -> tuple[int, float]:
    """Return the dimension of least Bayesian information criterion, and that criterion. `variances` fall."""
    width = len(variances)
    dims = np.arange(max(min(width, int(size / 2)), 1))
    noise = variances[::-1].cumsum()[::-1][dims] / (width - dims)
    misfit = np.r_[0, np.log(variances).cumsum()][dims] + (width - dims) * np.log(noise)
    criteria = size * misfit + np.log(max(size, 2)) * dims * (width - (dims - 1) / 2)
    return int(criteria.argmin()), float(criteria.min())


def _log_density(X: Array, weights: Array, dim: int | None, affine: bool, floor: float) -> Array:
    """Fit one component to the weighted points, and return its log density at each, up to a constant."""
    size = weights.sum() + 1e-100
    offsets = X - weights @ X / size if affine else X
    held = weights > 1e-9
    variances, axes = np.linalg.eigh((offsets[held].T * weights[held]) @ offsets[held] / size)
    variances, axes = np.maximum(variances[::-1], floor), axes[:, ::-1]
    dim = likeliest_dimension(variances, size)[0] if dim is None else min(dim, len(variances) - 1)
    noise, scores = variances[dim:].mean(), (offsets @ axes[:, :dim]) ** 2
    outside = np.einsum("ij,ij->i", offsets, offsets) - scores.sum(axis=1)
    volume = np.log(variances[:dim]).sum() + (len(variances) - dim) * np.log(noise)
    return np.log(size / len(X)) - (volume + scores @ (1 / variances[:dim]) + outside / noise) / 2


def mixture_steps(
    X: Array, shares: Array, dim: int | None, affine: bool, floor: float, most: int
) -> Iterator[tuple[Array, float]]:
    """Expectation-maximisation. Yields each point's share in each component, and the mean log likelihood.

    With no `dim`, each component takes its likeliest. No variance falls below `floor`.
    """
    before = -np.inf
    for step in range(most):
        report("Fitting the mixture", step / most)
        logs = np.column_stack([_log_density(X, weights, dim, affine, floor) for weights in shares.T])
        totals = logsumexp(logs, axis=1, keepdims=True)
        shares = np.exp(logs - totals)
        yield shares, float(totals.mean())
        if abs(totals.mean() - before) < 1e-3:
            return
        before = totals.mean()


def likeliest_components(X: Array, shares: Array, dim: int | None, affine: bool, floor: float, most: int) -> Array:
    for outcome in mixture_steps(X, shares, dim, affine, floor, most):
        shares = outcome[0]
    return shares.argmax(axis=1)
