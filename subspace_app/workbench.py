"""The Embed, Cluster and Outliers pages: a method and its parameters at the side, and linked views of the result."""

import html

import streamlit as st

from subspace_app import address, clouds, controls, downloads, linked, outlier_panels, panels, running, state, text
from subspace_core.figures import views_of
from subspace_core.measures import MEASURES
from subspace_core.result import Result

_EMBEDDING_ONLY = ("trustworthiness", "continuity", "intrinsic_dimension")
_CLUSTERS_ONLY = ("clustering_error", "ari", "nmi", "inside_weight", "eigengap")


def _summary(page: str, result: Result) -> None:
    # A method that both clusters and embeds shows on each page the measures of that page.
    hidden = () if result.labels is None else _EMBEDDING_ONLY if page == "clusters" else _CLUSTERS_ONLY
    tiles = "".join(
        f'<div class="measure" data-measure="{name}" title="{html.escape(MEASURES[name].help)}">'
        f"<span>{MEASURES[name].title}</span><b>{value:{MEASURES[name].format}}</b></div>"
        for name, value in result.measures.items()
        if name not in hidden
    )
    about = text.heading_html(result.data.name, panels.describe(result.data)) + text.notes_html(result.notes)
    lines = min(len(" ".join(result.notes)) // 105 + 1, 3)  # the style sheet takes their room from the views
    st.html(f'<div class="summary lines-{lines}"><div>{about}</div><div class="measures">{tiles}</div></div>')


def _views(page: str, result: Result) -> None:
    data = result.data
    if page == "outliers":
        _summary(page, result)
        outlier_panels.show(result)
        return
    clusters = None if result.labels is None else panels.cluster_coloring(data, result.labels)
    views = {view.title: view for view in views_of(result)}
    _summary(page, result)
    path = clouds.geodesic(result)
    left, right = st.columns([11, 9], gap="small")
    with left:
        coloring = clouds.main_panel(page, result, clusters, path)
    with right:
        look = clouds.side_panel(page, result, views, coloring, clusters, path)
    with panels.bar():
        below = [title for title, view in views.items() if not view.square]
        below = below[1:] if page == "clusters" and below == list(views) else below
        below.sort(key=lambda title: title != "Tried")
        title = panels.tabs(f"below-{page}", [*panels.listings(data), *below, "Table"])
        linked.share(data, coloring, result)
        downloads.buttons(result)
    if title in views:
        panels.explanation("below", views[title], result, look)
    else:
        panels.listing("below", title, clusters or panels.label_coloring(data))


def workbench(yields: str) -> None:
    data, session = state.dataset(), state.session()
    if yields in session.waiting:
        controls.adopt(yields, session.waiting.pop(yields))
    with st.sidebar:
        method = controls.method_control(yields)
        parameters = controls.parameter_controls(method.parameters, "method", data.kind, live=True)
        handover = st.container()
        prepare = controls.preparation_control(data)
    session.recipes[yields] = {"method": method.id, "prepare": prepare, **parameters}
    address.remember(yields)
    with st.container(key="run-status"):
        run = running.result_for(yields, method, prepare, parameters)
    if run.result is not None:
        with handover:
            if run.current and method.chooses:
                controls.take_over_button(yields, run.result)
            if run.current and yields == "outliers":
                outlier_panels.leave_out_button(run.result)
        with st.container(key="views" if run.current or run.rest else "views-outdated", gap="xsmall"):
            _views(yields, run.result)
    if run.rest:
        run.rest()
