"""Two to six runs on the same data, aligned and in matched colours."""

import html
import uuid
from functools import partial
from typing import Any

import streamlit as st

from subspace_app import controls, history, linked, panels, payloads, running, state, text
from subspace_core.catalog import describe_recipe
from subspace_core.figures import coloring, placements, steady
from subspace_core.figures.coloring import Coloring
from subspace_core.figures.heatmap import Window, affinity_heatmap
from subspace_core.figures.scatter import Placement
from subspace_core.figures.style import Figure
from subspace_core.progress import Listener
from subspace_core.result import Result
from subspace_core.tuning.comparison import Comparison, compare
from subspace_core.wording import counted

MOST = 6
_LETTERS = "ABCDEF"
_RIVALS = {
    "clusters": ("ssc", "spectral", "kmeans", "smce", "k-subspaces", "lsr"),
    "embedding": ("pca", "isomap", "lle", "laplacian-eigenmaps", "kernel-pca", "hessian-lle"),
    "outliers": ("auto-outliers", "pca-outliers", "kernel-pca-outliers", "union-outliers", "r-graph", "robust-pca"),
}


def _seats(yields: str) -> list[str]:
    """The owners of the runs' controls."""
    return st.session_state.setdefault(state.key(f"seats-{yields}"), [])


def _seat(yields: str, recipe: dict[str, Any]) -> None:
    _seats(yields).append(owner := uuid.uuid4().hex)
    controls.adopt(yields, recipe, owner)


def _add_rival(yields: str, taken: list[dict[str, Any]]) -> None:
    """Add the first of the usual rivals that is not there yet, with the first run's number of clusters."""
    method = next(each for each in _RIVALS[yields] if each not in [recipe["method"] for recipe in taken])
    shared = {"n_clusters": taken[0].get("n_clusters")} if taken else {}
    taken.append({"method": method, "prepare": "auto", **shared})
    _seat(yields, taken[-1])


def _start(yields: str, recipes: list[dict[str, Any]], least: int) -> None:
    _seats(yields).clear()
    for recipe in recipes:
        _seat(yields, recipe)
    while len(_seats(yields)) < least:
        _add_rival(yields, recipes)


def _recipes(yields: str) -> list[dict[str, Any]]:
    session, seats, recipes = state.session(), _seats(yields), []
    if not seats:
        _start(yields, [session.recipes[yields]] if yields in session.recipes else [], 3)
    for letter, owner in zip(_LETTERS, seats, strict=False):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            st.markdown(f"**{letter}**", width="content")
            method = controls.method_box(yields, owner, f"Method {letter}", "collapsed")
            with st.popover("", icon=":material/tune:", help=f"Settings of {letter}", key=f"seat-{letter}"):
                recipes.append(controls.recipe_controls(method, owner))
                st.button(
                    "Remove", key=f"remove-{owner}", on_click=seats.remove, args=(owner,), disabled=len(seats) < 3
                )
    wide: dict[str, Any] = {"width": "stretch"}
    full = len(seats) == MOST
    st.button("Add a run", icon=":material/add:", on_click=_add_rival, args=(yields, recipes), disabled=full, **wide)
    pinned = [entry.recipe for entry in history.entries(yields) if entry.pinned][:MOST]
    help = "Pin runs under History, on the workbench."
    arguments = yields, pinned, 2
    st.button("Compare the pinned runs", help=help, on_click=_start, args=arguments, disabled=not pinned, **wide)
    return recipes


def _aligned(places: list[Placement], dimensions: int) -> list[Placement]:
    """Embeddings, each turned to face as the first does."""
    own = [Placement(place.coordinates) for place in places]
    first = steady.on_screen(own[0], dimensions)
    return [steady.steady_placement(placement, dimensions, first) for placement in own]


def _colorings(results: list[Result], yields: str) -> list[Coloring]:
    if yields == "embedding":
        return [panels.coloring_control("compare", results[0].data)] * len(results)
    if yields == "outliers":
        return [coloring.by_flag(result.is_outlier) for result in results if result.is_outlier is not None]
    first, *others = (result.labels for result in results if result.labels is not None)
    colors = panels.cluster_coloring(results[0].data, first)
    slots = state.session().memory["slots"]
    return [colors, *(coloring.by_cluster(labels, steady.steady_slots(labels, slots)) for labels in others)]


def _affinity(result: Result, clusters: Coloring, window: Window | None) -> Figure:
    return affinity_heatmap(result.affinity, result.labels, window) | {"groups": payloads.groups(clusters)}


def _panels(found: Comparison, yields: str) -> None:
    results, data = list(found.results), found.results[0].data
    with panels.bar():
        layouts = ["Data", "Clusters", "Affinity"] if yields == "clusters" else ["Data"]
        default = "Data" if yields != "clusters" or placements.data_shows_well(results[0]) else "Clusters"
        layout = panels.tabs("compare-layout", layouts, default) if len(layouts) > 1 else "Data"
        if yields == "embedding":
            places = [placements.embedding_placement(result) for result in results]
        elif layout == "Data":
            places = [placements.data_placement(results[0])] * len(results)
        else:
            places = [placements.clusters_placement(result) for result in results]
        dimensions = panels.dimensions_control("compare", min(places, key=lambda each: each.coordinates.shape[1]))
        places = _aligned(places, dimensions) if yields == "embedding" else places
        colors = _colorings(results, yields)
        linked.share(data, colors[0])
        label = f"Select the {counted(len(found.disputed), 'disputed point')}"
        st.button(label, size="small", on_click=state.select, args=(found.disputed,), disabled=not len(found.disputed))
    across = 2 if len(results) == 4 else min(len(results), 3)
    with st.container(key=f"compared-{-(-len(results) // across)}", gap="xsmall"):
        for place, result in enumerate(results):
            if place % across == 0:
                columns = st.columns(across, gap="xsmall")
            with columns[place % across]:
                title = html.escape(describe_recipe(found.recipes[place], data.kind))
                st.html(f'<div class="caption" title="{title}"><b>{_LETTERS[place]}</b> {title}</div>')
                if layout == "Affinity" and result.affinity is not None:
                    panels.heatmap(f"run-{place}", partial(_affinity, result, colors[place]))
                else:
                    ringed = found.differs[place] if yields != "embedding" else None
                    panels.cloud(f"run-{place}", places[place], colors[place], dimensions, ringed, ring_name="unlike A")


def _table(found: Comparison, yields: str) -> None:
    def take() -> None:
        if pressed := st.session_state["view-compared"].get("pressed"):
            state.send_to_workbench(yields, found.recipes[pressed["id"]])

    kind = found.results[0].data.kind
    rows = [
        {"id": place, "title": f"{_LETTERS[place]}  {describe_recipe(recipe, kind)}", "actions": {"open": "Open"}}
        for place, recipe in enumerate(found.recipes)
    ]
    content = payloads.runs(rows, [each.measures for each in found.results], [r.seconds for r in found.results], yields)
    shares = ["", *(f"{share:.1%}" for share in found.differs.mean(axis=1)[1:])]
    content["columns"].append({"name": "Unlike A", "help": "The points on which it disagrees with A.", "cells": shares})
    with st.container(key=f"table-of-{len(rows)}"):
        linked.show("compared", "runs", content, on_pressed_change=take)


def show(yields: str) -> None:
    data = state.dataset()
    with st.sidebar:
        recipes = _recipes(yields)

    def work(listen: Listener) -> Comparison:
        return compare(data, recipes, yields, listen)

    with st.container(key="run-status"):
        run = running.outcome_of(
            f"compare-{yields}", (yields, recipes), work, lambda: sum(map(running.seconds_for, recipes))
        )
    if run.result:
        with run.frame():
            rings = " · a ring marks where a run disagrees with A" * (yields != "embedding")
            st.html(text.heading_html(data.name, panels.describe(data) + rings))
            with st.container(gap="xsmall"):  # one element, which a sweep's view replaces whole
                _panels(run.result, yields)
                _table(run.result, yields)
