"""The panels that pages are made of, each a bar of small controls above a view."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from subspace_app import linked, payloads, state
from subspace_app.controls import KEPT
from subspace_core.arrays import Array
from subspace_core.data.dataset import Dataset
from subspace_core.figures import Look, View, coloring, steady
from subspace_core.figures.coloring import Coloring
from subspace_core.figures.heatmap import Window
from subspace_core.figures.links import Lines
from subspace_core.figures.scatter import Placement, scatter
from subspace_core.figures.style import Figure
from subspace_core.result import Result
from subspace_core.wording import unique_names

_MOST_COLUMNS = 3000
BARE: dict[str, Any] = {"label_visibility": "collapsed", **KEPT}


def describe(data: Dataset) -> str:
    size = "{} × {} pixels".format(*data.image_shape) if data.image_shape else f"{data.X.shape[1]:,} columns"
    classes = len(data.classes[1])
    return f"{len(data):,} rows · {size}" + f" · {classes:,} classes" * (classes > 1)


def bar() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False)


def tabs(name: str, titles: Sequence[str], default: str | None = None, holds: Sequence[str] = ()) -> str:
    """A change in the titles leads back to the default, unless the choice is one that `holds`."""
    key, last = state.key(f"{name}-{'-'.join(titles)}"), state.key(f"{name}-last")
    if (held := st.session_state.get(last, (key, None)))[0] != key and held[1] in {*holds} & {*titles}:
        st.session_state[key] = held[1]
    chosen = st.segmented_control(
        name, titles, default=default or titles[0], required=True, key=key, size="small", **BARE
    )
    st.session_state[last] = key, chosen
    return chosen


def dimensions_control(name: str, placement: Placement) -> int:
    if placement.coordinates.shape[1] < 3:
        return 2
    return int(tabs(f"dimensions-{name}", ("2D", "3D"), "3D")[0])


def label_coloring(data: Dataset) -> Coloring:
    return coloring.uniform(len(data)) if data.y is None else coloring.by_label(data)


def cluster_coloring(data: Dataset, labels: Array) -> Coloring:
    """Clusters keep the colours that their rows last had; at first, those of their true classes."""
    memory = state.session().memory
    slots = steady.steady_slots(labels, memory.get("slots", data.classes[0]))
    memory["slots"] = slots[labels]
    return coloring.by_cluster(labels, slots)


def coloring_control(name: str, data: Dataset, found: Sequence[Coloring] = (), kept: Array | None = None) -> Coloring:
    """`found` are the colourings by the result, the first being the default."""
    titles = {f"found:{place}": each.title for place, each in enumerate(found)}
    titles |= {"label": data.label_name} if data.y is not None else {"none": "nothing"}
    titles |= {} if kept is None else {"kept": "neighbours kept"}
    titles |= {f"meta:{column}": column for column in data.meta if column != data.label_name or data.y is None}
    titles |= {f"feature:{place}": title for place, title in enumerate(data.feature_names[:_MOST_COLUMNS])}
    # Streamlit tells options apart by their text, so a column that is called "cluster" needs another.
    shown = dict(zip(titles, unique_names(f"Colour: {title}" for title in titles.values()), strict=True))
    key = state.key(f"color-{name}-{len(found)}-{kept is None}")
    kind, _, column = st.selectbox(
        "Colour by", shown, format_func=shown.__getitem__, key=key, width=200, **BARE
    ).partition(":")
    if kind == "kept" and kept is not None:
        return Coloring("kept", kept)
    if kind == "meta":
        return coloring.by_meta(data, column)
    if kind == "feature":
        return coloring.by_feature(data, int(column))
    return found[int(column)] if kind == "found" else label_coloring(data)


def cloud(
    name: str,
    placement: Placement,
    colors: Coloring,
    dimensions: int,
    wrong: Array | None = None,
    lines: Sequence[Lines] = (),
    series: str = "",
    ring_name: str = "wrong",
) -> None:
    """A scatter plot. Placements of one `series` keep their orientation from one result to the next."""
    memory = state.session().memory
    if series:
        if (name, series) in memory:
            placement = steady.steady_placement(placement, dimensions, memory[name, series])
        memory[name, series] = steady.on_screen(placement, dimensions)
    figure = scatter(placement, colors, dimensions, wrong, lines, ring_name)
    for trace in figure["data"]:
        if trace["mode"] == "lines":  # the browser has the points' places already, and needs only the rows
            trace.update(x=None, y=None, z=None)
    linked.show(name, "cloud", figure)


def listings(data: Dataset) -> list[str]:
    """The views of the rows themselves that suit this kind of data, the best first."""
    return ["Timeline"] * (data.kind == "video") + ["Images"] * bool(data.image_shape)


def listing(name: str, title: str, groups: Coloring) -> None:
    groups = coloring.as_groups(groups)
    content = {} if title == "Table" else payloads.groups(groups)
    if title == "Timeline":
        content["shots"] = payloads.shots(state.dataset(), groups.values)
    linked.show(
        name, {"Images": "gallery", "Timeline": "timeline", "Motion": "player", "Table": "table"}[title], content
    )


def explanation(name: str, view: View, result: Result, look: Look) -> None:
    if view.square:
        heatmap(name, lambda window: view.draw(result, replace(look, window=window)))
    else:
        linked.show(name, "chart", view.draw(result, look))


def heatmap(name: str, draw: Callable[[Window | None], Figure]) -> None:
    """A heatmap that is drawn anew, and so sharper, for the part that the user zooms in on."""
    memory, count = state.session().memory, len(state.dataset())

    def zoom() -> None:
        if window := st.session_state[f"view-{name}"].get("zoomed"):
            span = min(max(int(window[2]), 2), count)
            memory["window", name] = (*(min(max(int(start), 0), count - span) for start in window[:2]), span)

    linked.show(name, "heatmap", draw(memory.get(("window", name))), on_zoomed_change=zoom)
