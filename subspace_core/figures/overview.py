"""All of a result's figures, for notebooks and reports."""

import plotly.graph_objects as go

from subspace_core.figures import Look, coloring, placements, views_of
from subspace_core.figures.scatter import scatter
from subspace_core.result import Result


def plotly_figures(result: Result) -> dict[str, go.Figure]:
    """The app's figures of `result`, by their titles."""
    colors = coloring.uniform(len(result.data)) if result.data.y is None else coloring.by_label(result.data)
    layouts = {"Data": placements.data_placement}
    if result.labels is not None:
        colors, layouts["Clusters"] = coloring.by_cluster(result.labels), placements.clusters_placement
    if "embedding" in result.method.yields:
        layouts = {"Embedding": placements.embedding_placement} | layouts
    if result.is_outlier is not None:
        colors = coloring.by_flag(result.is_outlier)
        layouts |= {"Map": placements.outlier_map} if "cutoffs" in result.details else {}
    figures = {title: scatter(place(result), colors) for title, place in layouts.items()}
    figures |= {view.title: view.draw(result, Look()) for view in views_of(result)}
    return {title: go.Figure(figure).update_layout(template="plotly_white") for title, figure in figures.items()}
