"""One method over many values of one or two parameters."""

import math
from typing import Any

import numpy as np
import streamlit as st

import subspace_core as sc
from subspace_app import controls, linked, panels, running, state, text
from subspace_app.controls import KEPT
from subspace_core.catalog.method import Method
from subspace_core.data import preparation
from subspace_core.figures import coloring, placements
from subspace_core.figures.miniatures import miniatures
from subspace_core.measures import MEASURES, shown_for
from subspace_core.parameters import Parameter
from subspace_core.progress import Listener
from subspace_core.tuning.sweep import Cell, Sweep, spaced_values

_OWNER = "swept"
_ONE, _EACH_OF_TWO = 20, 6


def _values(parameter: Parameter, count: int, method: Method) -> list[Any]:
    if not parameter.is_number:
        return spaced_values(parameter, count)
    stops, key = spaced_values(parameter, 40), state.key(f"span-{method.id}-{parameter.name}")
    ends = stops[0], stops[-1] if parameter.name != "n_clusters" else _ONE
    span = st.select_slider(f"{parameter.title}, from and to", stops, ends, parameter.label, key=key, **KEPT)
    return spaced_values(parameter, count, span)


def _controls(yields: str) -> tuple[dict[str, Any], dict[str, list[Any]]]:
    """The fixed settings, and the grid. They start from the workbench's, and follow when those change."""
    session, owner, key = state.session(), f"{_OWNER}-{yields}", state.key(f"followed-{yields}")
    recipe, result = session.recipes.get(yields), running.last_result(yields)
    recipe = result.used if recipe and result and sc.METHODS[recipe["method"]].chooses else recipe
    if recipe and st.session_state.get(key) != recipe:
        st.session_state[key] = recipe
        controls.adopt(yields, recipe, owner)
    method = controls.method_box(yields, owner, "Method", "visible")
    named = {parameter.title: parameter for parameter in method.parameters}
    first = st.selectbox("Sweep", named, key=state.key(f"sweep-{method.id}"), **KEPT)
    others = [title for title in named if title != first]
    second = st.selectbox("And", others, None, key=state.key(f"and-{method.id}-{first}"), placeholder="Nothing", **KEPT)
    swept = [named[title] for title in (second, first) if title]
    grid = {each.name: _values(each, _ONE if len(swept) == 1 else _EACH_OF_TWO, method) for each in swept}
    with st.expander("The other settings", type="compact"):
        return controls.recipe_controls(method, owner, without=grid), grid


def _content(found: Sweep, yields: str, heatmaps: bool) -> dict[str, Any]:
    data, done = state.dataset(), [cell for cell in found.cells if cell]
    method = sc.METHODS[done[0].recipe["method"]]
    named = {parameter.name: parameter for parameter in method.parameters}
    classes = coloring.as_groups(panels.label_coloring(data))
    steps = preparation.spell_out(data, done[0].recipe["prepare"], method.linear)
    points = preparation.prepared_stage(data, steps, method.linear).part("points")
    places = placements.flattened(placements.points_placement(points, ()).coordinates[found.rows], data.X.shape[1])

    def about(cell: Cell, picture: dict[str, Any] | None) -> dict[str, Any]:
        shown = shown_for(cell.measures, yields)[:4]
        return {
            "title": ", ".join(f"{named[name].title} {named[name].label(cell.recipe[name])}" for name in found.grid),
            "measures": " · ".join(f"{MEASURES[n].title} {cell.measures[n]:{MEASURES[n].format}}" for n in shown),
            "problem": cell.problem,
            "picture": picture,
        }

    curves = [
        {
            "name": f"{name} ({kind.replace('_', ' ')})",
            "values": np.array([getattr(cell, kind).get(name, np.nan) if cell else np.nan for cell in found.cells]),
        }
        for kind in ("without_labels", "with_labels")
        for name in dict.fromkeys(name for cell in done for name in getattr(cell, kind))
    ]
    *down, across = ([*map(named[name].label, values)] for name, values in found.grid.items())
    pictures, suggested = miniatures(found, yields, heatmaps, classes), found.suggested
    return {
        "cells": [cell and about(cell, picture) for cell, picture in zip(found.cells, pictures, strict=True)],
        "name": named[[*found.grid][-1]].title,
        "across": across,
        "down": down[0] if down else [""],
        "curves": curves,
        "suggested": next((place for place, cell in enumerate(found.cells) if cell and cell is suggested), None),
        "places": places.T,
        "groups": classes.values[found.rows],
    }


def show(yields: str) -> None:
    data = state.dataset()
    with st.sidebar:
        fixed, grid = _controls(yields)

    def work(listen: Listener) -> Sweep:
        return sc.sweep(data, grid=grid, yields=yields, progress=listen, **fixed)

    def estimate() -> float:
        return running.seconds_for(fixed) * math.prod(map(len, grid.values())) / 2

    with st.container(key="run-status"):
        run = running.outcome_of(f"sweep-{yields}", (yields, fixed, grid), work, estimate)
    if found := run.result:

        def adopt() -> None:
            if (pressed := st.session_state["view-sweep"].get("adopted")) and (cell := found.cells[pressed["place"]]):
                state.send_to_workbench(yields, cell.recipe | {"prepare": fixed["prepare"]})

        with run.frame():
            with panels.bar():
                hint = "Point at a value to see it; click to adopt it."
                hint += f" The pictures show {len(found.rows):,} random rows." * (len(found.rows) < len(data))
                st.html(text.heading_html(data.name, hint))
                has_graph = yields == "clusters" and any(cell and cell.blocks is not None for cell in found.cells)
                heatmaps = has_graph and panels.tabs("sweep-view", ["Affinity", "Data"]) == "Affinity"
            linked.show("sweep", "sweep", _content(found, yields, heatmaps), on_adopted_change=adopt)
    if run.rest:
        run.rest()
