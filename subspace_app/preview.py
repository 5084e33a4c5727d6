"""The open dataset, as the Data page shows it."""

import streamlit as st

from subspace_app import ROOT, linked, panels, running, state, text
from subspace_core.data import preparation
from subspace_core.data.dataset import Dataset
from subspace_core.data.preparation import prepared_stage
from subspace_core.figures.placements import Placement, points_placement
from subspace_core.progress import Listener, listening


def preview(data: Dataset, prepare: str) -> None:
    steps = preparation.spell_out(data, prepare, linear=False)
    notes = (state.session().source.idea, *data.notes, f"Preparation: {preparation.describe(steps)}.")
    st.html(text.heading_html(data.name, panels.describe(data)) + text.notes_html(notes))

    def place(listen: Listener) -> Placement:
        with listening(listen):
            points = prepared_stage(data, steps, linear=False).part("points")
            return points_placement(points, preparation.column_names(data, steps))

    with st.container(key="run-status"):
        run = running.outcome_of("preview", ("preview", steps), place, lambda: 0)
    if not run.current or (placement := run.result) is None:
        return
    with panels.bar():
        dimensions = panels.dimensions_control("preview", placement)
        coloring = panels.coloring_control("preview", data)
        st.page_link(ROOT / "pages/embed.py", label="Embed", icon=":material/arrow_forward:", icon_position="right")
        st.page_link(ROOT / "pages/cluster.py", label="Cluster", icon=":material/arrow_forward:", icon_position="right")
    panels.cloud("preview", placement, coloring, dimensions)
    with panels.bar():
        listing = panels.tabs("preview-rows", [*panels.listings(data), *["Motion"] * (data.kind == "tracks"), "Table"])
        linked.share(data, coloring)
    panels.listing("preview-rows", listing, panels.label_coloring(data))
