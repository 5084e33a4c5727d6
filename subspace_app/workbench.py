"""The Embed and Cluster pages: a method and its parameters at the side, and linked views of the result."""

import html
from functools import partial

import streamlit as st

from subspace_app import controls, linked, panels, running, state, text
from subspace_app.controls import KEPT
from subspace_core import METHODS
from subspace_core.export.table import csv_text, result_table
from subspace_core.figures import VIEWS, Look, placements
from subspace_core.figures.coloring import Coloring
from subspace_core.measures import MEASURES
from subspace_core.measures.agreement import wrong_rows
from subspace_core.result import Result


def _summary(result: Result) -> None:
    tiles = "".join(
        f'<div class="measure" data-measure="{name}" title="{html.escape(MEASURES[name].help)}">'
        f"<span>{MEASURES[name].title}</span><b>{value:{MEASURES[name].format}}</b></div>"
        for name, value in result.measures.items()
    )
    about = text.heading_html(result.data.name, panels.describe(result.data)) + text.notes_html(result.notes)
    st.html(f'<div class="summary"><div>{about}</div><div class="measures">{tiles}</div></div>')


def _downloads(result: Result) -> None:
    rows = state.selection()
    name = f"{result.recipe['method']}.csv"

    def content(only_selected: bool) -> bytes:
        table = result_table(result)
        return csv_text(table.iloc[rows] if only_selected else table).encode()

    button = partial(st.download_button, mime="text/csv", on_click="ignore", icon=":material/download:", size="small")
    if len(rows):
        button("Selection", partial(content, True), f"selection-{name}")
    button("CSV", partial(content, False), name, help="Every row, with its other columns, cluster and coordinates.")


def _embedding_dimensions(result: Result) -> int:
    """The 2D/3D switch of an embedding. Asking for 3D asks the method for a third axis, if it gave only two."""
    axes = next(p for p in METHODS[result.recipe["method"]].parameters if p.name == "n_components")
    slider, switch = controls.parameter_key(axes, "method", result.data.kind), state.key("embedding-dimensions")

    def widen() -> None:
        st.session_state[slider] = max(st.session_state[slider], int(st.session_state[switch][0]))

    if st.session_state[slider] < 3 or switch not in st.session_state:
        st.session_state[switch] = "2D"
    shown = st.segmented_control(
        "Dimensions", ("2D", "3D"), required=True, key=switch, on_change=widen, size="small", **panels.BARE
    )
    return int(shown[0])


def _main_cloud(page: str, result: Result, clusters: Coloring | None) -> Coloring:
    """The left panel. Returns the colouring that the user chose."""
    with panels.bar():
        if clusters:
            layouts = {"Data": placements.data_placement, "Clusters": placements.clusters_placement}
            if "spectral_coordinates" in result.details:
                layouts["Graph"] = placements.spectral_placement
            layout = panels.tabs("layout", list(layouts), "Data" if placements.data_shows_well(result) else "Clusters")
            placement = layouts[layout](result)
            dimensions = panels.dimensions_control(page, placement)
        else:
            layout, placement, dimensions = (
                "Embedding",
                placements.embedding_placement(result),
                _embedding_dimensions(result),
            )
        coloring = panels.coloring_control(page, result.data, clusters)
    wrong = None if result.labels is None else wrong_rows(result.data.classes[0], result.labels)
    panels.cloud("main", placement, coloring, dimensions, wrong, series=layout)
    return coloring


def _side_panel(
    page: str, result: Result, views: dict[str, str], coloring: Coloring, clusters: Coloring | None
) -> Look:
    placement = placements.data_placement(result)
    with panels.bar():
        title = panels.tabs(f"side-{page}", [*views] if clusters else ["Data", *views])
        dimensions = panels.dimensions_control("data", placement) if title == "Data" else 2
        sortable = clusters and title in views and VIEWS[views[title]].sortable
        look = Look(clusters, st.toggle("Sort by cluster", True, key="sorted", **KEPT) if sortable else True)
    if title == "Data":
        panels.cloud("side", placement, coloring, dimensions)
    else:
        panels.explanation("side", views[title], result, look)
    return look


def _views(page: str, result: Result) -> None:
    data = result.data
    clusters = None if result.labels is None else panels.cluster_coloring(data, result.labels)
    views = {VIEWS[name].title: name for name in METHODS[result.recipe["method"]].views}
    _summary(result)
    left, right = st.columns([11, 9], gap="small")
    with left:
        coloring = _main_cloud(page, result, clusters)
    with right:
        look = _side_panel(page, result, views, coloring, clusters)
    with panels.bar():
        below = [title for title, name in views.items() if not VIEWS[name].sortable]
        below = below[1:] if clusters and below == list(views) else below
        title = panels.tabs(f"below-{page}", ["Images"] * bool(data.image_shape) + [*below, "Table"])
        linked.share(data, coloring, result)
        _downloads(result)
    if title in views:
        panels.explanation("below", views[title], result, look)
    else:
        panels.listing("below", title, clusters or panels.label_coloring(data))


def workbench(yields: str) -> None:
    data = state.dataset()
    with st.sidebar:
        method = controls.method_control(yields)
        parameters = controls.parameter_controls(method.parameters, "method", data.kind)
        prepare = controls.preparation_control(data)
    with st.container(key="run-status"):
        result, current = running.result_for(yields, method, prepare, parameters)
    if result is not None:
        with st.container(key="views" if current else "views-outdated", gap="xsmall"):
            _views(yields, result)
