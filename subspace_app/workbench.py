"""The Embed, Cluster and Outliers pages: a method and its parameters at the side, and linked views of the result."""

import html

import streamlit as st

from subspace_app import (
    address,
    advice,
    clouds,
    controls,
    downloads,
    history,
    inspector,
    linked,
    outlier_panels,
    panels,
    running,
    slider,
    state,
    text,
)
from subspace_core.figures import views_of
from subspace_core.measures import MEASURES, shown_for
from subspace_core.result import Result

_FOLLOW_THE_SELECTION = "Table", "Bases", "Cleaned", "Rebuilt"  # so a selection does not swap them for the inspector


def _summary(page: str, result: Result, is_current: bool) -> None:
    tiles = "".join(
        f'<div class="measure" data-measure="{name}" title="{html.escape(MEASURES[name].help)}">'
        f"<span>{MEASURES[name].title}</span><b>{result.measures[name]:{MEASURES[name].format}}</b></div>"
        for name in shown_for(result.measures, page)
    )
    about = text.heading_html(result.data.name, panels.describe(result.data)) + text.notes_html(result.notes)
    lines = min(len(" ".join(result.notes)) // 105 + 1, 3)  # the style sheet takes their room from the views
    frame = f'class="summary lines-{lines}" data-method="{result.recipe["method"] * is_current}"'
    st.html(f'<div {frame}><div>{about}</div><div class="measures">{tiles}</div></div>')


def _views(page: str, result: Result) -> None:
    data = result.data
    if page == "outliers":
        outlier_panels.show(result)
        return
    clusters = None if result.labels is None else panels.cluster_coloring(data, result.labels)
    views = {view.title: view for view in views_of(result)}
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
        titles = [*inspector.titles(), *panels.listings(data), *below, "Table", "History"]
        title = panels.tabs(f"below-{page}", titles, holds=_FOLLOW_THE_SELECTION)
        linked.share(data, coloring, result, inspector.company(result))
        inspector.focus_button()
        downloads.buttons(result)
    if title in views:
        panels.explanation("below", views[title], result, look)
    elif title == "History":
        history.show("below", page)
    elif title == inspector.TITLE:
        inspector.show("below", result, clusters or panels.label_coloring(data))
    else:
        panels.listing("below", title, clusters or panels.label_coloring(data))


def workbench(yields: str) -> None:
    data, session = state.dataset(), state.session()
    if yields in session.waiting:
        controls.adopt(yields, session.waiting.pop(yields))
    with st.sidebar:
        method = controls.method_control(yields)
        parameters = controls.parameter_controls(
            method.parameters, controls.WORKBENCH, data.kind, running.is_quick(yields)
        )
        handover = st.container()
        prepare = controls.preparation_control(data)
    recipe = session.recipes[yields] = {"method": method.id, "prepare": prepare, **parameters}
    st.session_state["compare-what"] = yields
    if is_settled := not slider.is_held():
        address.remember(yields)
    with st.container(key="run-status"):
        run = running.result_for(yields, recipe)
    if run.result is not None:
        if run.current and is_settled:
            history.record(yields, recipe, run.result)
        with handover:
            if run.current and method.chooses:
                controls.take_over_button(yields, run.result)
            if run.current and yields == "outliers":
                outlier_panels.leave_out_button(run.result)
        with run.frame():
            _summary(yields, run.result, run.current)
            diagnosis = st.container(
                horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False, key="advice"
            )
            _views(yields, run.result)
        if run.current and is_settled:
            with diagnosis:  # last, since the views need not wait for it
                advice.show(yields, run.result)
    if run.rest:
        run.rest()
