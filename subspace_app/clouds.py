"""The workbench's two upper panels."""

import streamlit as st

from subspace_app import controls, panels, state
from subspace_app.controls import KEPT
from subspace_core.figures import Look, View, links, placements
from subspace_core.figures.coloring import Coloring
from subspace_core.measures.agreement import wrong_rows
from subspace_core.result import Result


def _embedding_dimensions(result: Result) -> int:
    """The 2D/3D switch of an embedding. Asking for 3D asks the method for a third axis, if it gave only two."""
    axes = next(p for p in result.method.parameters if p.name == "n_components")
    slider, switch = (
        controls.parameter_key(axes, controls.WORKBENCH, result.data.kind),
        state.key("embedding-dimensions"),
    )

    def widen() -> None:
        st.session_state[slider] = max(st.session_state.get(slider, 2), int(st.session_state[switch][0]))

    if st.session_state.get(slider, 2) < 3 or switch not in st.session_state:
        st.session_state[switch] = "2D"
    shown = st.segmented_control(
        "Dimensions", ("2D", "3D"), required=True, key=switch, on_change=widen, size="small", **panels.BARE
    )
    return int(shown[0])


def _graph(result: Result) -> list[links.Lines]:
    """A switch for the neighbour graph, if there is one, and its lines."""
    if "graph" in result.details and st.toggle("Graph", len(result.data) <= 3000, key=state.key("graph"), **KEPT):
        return [links.graph_lines(result.details["graph"])]
    return []


def geodesic(result: Result) -> list[links.Lines]:
    """The path that both panels draw, if the method has paths."""
    if not result.method.has_paths:
        return []
    return [links.path_lines(result.details["graph"], result.points, state.selection())]


def main_panel(page: str, result: Result, clusters: Coloring | None, path: list[links.Lines]) -> Coloring:
    """The result itself. Returns the colouring that the user chose."""
    with panels.bar():
        if page == "clusters":
            layouts = {"Data": placements.data_placement, "Clusters": placements.clusters_placement}
            if "spectral_coordinates" in result.details:
                layouts["Spectral"] = placements.spectral_placement
            moving = ["Motion"] * (result.data.kind == "tracks")
            default = "Data" if placements.data_shows_well(result) else "Clusters"
            layout = panels.tabs("layout", [*moving, *layouts], "Motion" if moving else default)
            placement = layouts.get(layout, placements.data_placement)(result)
            dimensions = 2 if layout == "Motion" else panels.dimensions_control(page, placement)
        else:
            layout, dimensions = "Embedding", _embedding_dimensions(result)
            placement = placements.embedding_placement(result)
        coloring = panels.coloring_control(
            page, result.data, [clusters] if clusters else [], result.details.get("neighbors_kept")
        )
        lines = _graph(result) if layout == "Data" else path
    if layout == "Motion":
        panels.listing("main", layout, coloring)
        return coloring
    wrong = (
        wrong_rows(result.data.classes[0], result.labels) if page == "clusters" and result.labels is not None else None
    )
    panels.cloud("main", placement, coloring, dimensions, wrong, lines, series=f"{layout}-{result.method.id}")
    return coloring


def side_panel(
    page: str,
    result: Result,
    views: dict[str, View],
    coloring: Coloring,
    clusters: Coloring | None,
    path: list[links.Lines],
) -> Look:
    """The data beside its embedding, or a view that explains the result."""
    is_sorted = True
    with panels.bar():
        title = panels.tabs(f"side-{page}", ["Data"] * (page != "clusters") + [*views])
        if title == "Data":
            placement = placements.data_placement(result)
            dimensions, lines = panels.dimensions_control("data", placement), _graph(result) + path
        elif views[title].sortable:
            is_sorted = st.toggle("Sorted", True, key="sorted", **KEPT)
    look = Look(clusters, is_sorted, state.selection())
    if title == "Data":
        panels.cloud("side", placement, coloring, dimensions, lines=lines)
    else:
        panels.explanation("side", views[title], result, look)
    return look
