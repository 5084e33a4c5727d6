"""Results as plotly figures. `VIEWS` lists those that explain a result; the catalog says which suit each method."""

from collections.abc import Callable
from dataclasses import dataclass

from subspace_core.data.preparation import keeps_columns
from subspace_core.figures import charts
from subspace_core.figures.coloring import Coloring, by_cluster
from subspace_core.figures.heatmap import affinity_heatmap
from subspace_core.figures.style import Figure
from subspace_core.result import Result


@dataclass(frozen=True)
class Look:
    """The reader's choices that views follow."""

    clusters: Coloring | None = None
    sorted: bool = True


@dataclass(frozen=True)
class View:
    title: str
    draw: Callable[[Result, Look], Figure]
    sortable: bool = False


def _affinity(result: Result, look: Look) -> Figure:
    return affinity_heatmap(result.affinity, result.labels if look.sorted else None)


def _spectrum(result: Result, _: Look) -> Figure:
    return charts.spectrum_chart(result.details["spectrum"], int(result.measures["n_clusters"]))


def _dimensions(result: Result, look: Look) -> Figure:
    assert result.labels is not None
    clusters = look.clusters or by_cluster(result.labels)
    return charts.dimensions_chart(result.details["singular_values"], result.details["dimensions"], clusters)


def _scree(result: Result, _: Look) -> Figure:
    return charts.scree_chart(result.details["variance_shares"], result.recipe["n_components"])


def _loadings(result: Result, _: Look) -> Figure:
    loadings = result.details["loadings"]
    if not keeps_columns(result.recipe["prepare"]):
        return charts.loadings_chart(loadings, tuple(f"PC {place + 1}" for place in range(loadings.shape[1])))
    if result.data.image_shape:
        return charts.loading_images(loadings, result.data.image_shape)
    return charts.loadings_chart(loadings, result.data.feature_names)


VIEWS = {
    "affinity": View("Affinity", _affinity, sortable=True),
    "spectrum": View("Spectrum", _spectrum),
    "dimensions": View("Dimensions", _dimensions),
    "scree": View("Scree", _scree),
    "loadings": View("Loadings", _loadings),
}
