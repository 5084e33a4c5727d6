"""The views of the Outliers page."""

import streamlit as st

from subspace_app import downloads, history, inspector, linked, panels, state
from subspace_core.figures import Look, coloring, placements, views_of
from subspace_core.figures.coloring import Coloring
from subspace_core.result import Result
from subspace_core.wording import counted

_ABOVE = ("Why", "Cells")


def leave_out_button(result: Result) -> None:
    flags, ordinary = result.is_outlier, state.session().ordinary
    assert flags is not None
    done = bool(state.session().focused) or (
        ordinary is not None and ordinary.meta.index.equals(result.data.meta.index[~flags])
    )
    if flags.any() and (~flags).sum() >= 2 and not done:
        label, help = f"Leave out {counted(int(flags.sum()), 'outlier')}", "From the other pages. This one keeps them."
        st.button(
            label, icon=":material/filter_alt:", help=help, on_click=state.leave_out, args=(flags,), width="stretch"
        )


def _cloud(result: Result, scores: Coloring, flags: Coloring) -> Coloring:
    with panels.bar():
        layout = panels.tabs("layout-outliers", ["Map"] * ("cutoffs" in result.details) + ["Data"])
        placement = placements.outlier_map(result) if layout == "Map" else placements.data_placement(result)
        dimensions = panels.dimensions_control("outliers", placement)
        found = (flags, scores) if layout == "Map" else (scores, flags)
        colors = panels.coloring_control(f"outliers-{layout}", result.data, found)
    ringed = None if colors is flags else result.is_outlier
    panels.cloud("main", placement, colors, dimensions, ringed, ring_name="outlier")
    return colors


def show(result: Result) -> None:
    assert result.scores is not None and result.is_outlier is not None
    views, look = {view.title: view for view in views_of(result)}, Look(selection=state.selection())
    flags = coloring.by_flag(result.is_outlier)
    left, right = st.columns([11, 9], gap="small")
    with left:
        colors = _cloud(result, coloring.by_score(result.scores), flags)
        with panels.bar():
            listing = panels.tabs("below-outliers", ["Images"] * bool(result.data.image_shape) + ["Table"])
            linked.share(result.data, colors, result, inspector.company(result))
            inspector.focus_button()
        panels.listing("below", listing, flags)
    with right:
        with panels.bar():
            above = [title for title in views if title in _ABOVE]
            title = panels.tabs("side-outliers", [*above, *inspector.titles(), "History"])
        if title == "History":
            history.show("side", "outliers")
        elif title == inspector.TITLE:
            inspector.show("side", result, flags)
        else:
            panels.explanation("side", views[title], result, look)
        with panels.bar():
            title = panels.tabs("charts-outliers", [title for title in views if title not in _ABOVE])
            st.space("stretch")
            downloads.buttons(result)
        panels.explanation("below-right", views[title], result, look)
