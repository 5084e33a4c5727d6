"""t-SNE and UMAP, from their libraries."""

import warnings
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np

from subspace_core.arrays import Array
from subspace_core.data.distinct import distinct_rows
from subspace_core.embed.axes import padded
from subspace_core.errors import InputError
from subspace_core.result import Fit
from subspace_core.solvers.apart import call_apart
from subspace_core.solvers.principal import centre, principal_axes
from subspace_core.stages import Stage


def _tsne(X: Array, count: int, perplexity: float, random_state: int) -> Array:
    from sklearn.manifold import TSNE

    # Its own PCA start fails on data with fewer columns than axes.
    start = padded(principal_axes(X, count).scores, count)
    start = 1e-4 * (start / start[:, 0].std() + 0.01 * np.random.default_rng(random_state).standard_normal(start.shape))
    return TSNE(count, perplexity=perplexity, init=start, random_state=random_state).fit_transform(X)


def _umap(X: Array, count: int, n_neighbors: int, min_dist: float, random_state: int) -> Array:
    with warnings.catch_warnings(
        action="ignore"
    ):  # it warns of its own optional parts, and that a seed means one thread
        from umap import UMAP

        return UMAP(n_neighbors, count, min_dist=min_dist, random_state=random_state).fit_transform(X)


def _embed(X: Array, title: str, function: Callable[..., Array], *options: Any) -> Array:
    centred = centre(X)[0]  # both compute in float32, where an offset or an odd unit would lose the data
    return call_apart(f"Running {title}", function, centred / np.abs(centred).max(), *options).astype(float)


def _fit(
    points: Stage[Array],
    title: str,
    function: Callable[..., Array],
    count: int,
    reach: tuple[str, float],
    *options: Any,
) -> Fit:
    """`reach` names and gives the parameter that may not exceed a third of the points."""
    distinct = points.then(distinct_rows)
    size = len(distinct.value.first)
    if size < 7 or count > 3:
        raise InputError(f"{title} needs at least 7 distinct points and gives at most 3 axes; change that, or use PCA.")
    name, asked = reach
    used = min(asked, (size - 1) // 3)
    Y = distinct.part("points").then(_embed, title, function, count, used, *options).value
    notes = (f"{size} distinct points allow {name} of at most {used}; used that.",) * (used < asked)
    return Fit(embedding=Y[distinct.value.of_row], notes=distinct.value.notes + notes)


def fit_tsne(points: Stage[Array], perplexity: float, n_components: int, random_state: int) -> Fit:
    return _fit(points, "t-SNE", _tsne, n_components, ("a perplexity", perplexity), random_state)


def fit_umap(points: Stage[Array], n_neighbors: int, min_dist: float, n_components: int, random_state: int) -> Fit:
    if not find_spec("umap"):
        raise InputError("UMAP is an optional extra; add it with: pip install umap-learn")
    return _fit(points, "UMAP", _umap, n_components, ("a neighbour count", max(n_neighbors, 2)), min_dist, random_state)
