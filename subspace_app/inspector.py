"""The panel that explains the selection, and the buttons that step into it and back out."""

from typing import Any

import streamlit as st

from subspace_app import linked, payloads, state
from subspace_core.figures.coloring import Coloring, as_groups
from subspace_core.figures.contrast import contrast_chart
from subspace_core.measures.inspection import company_of
from subspace_core.result import Result
from subspace_core.wording import counted

TITLE = "Inspect"
_SHOWN = 10
_SOURCES = {"representation": "Rebuilt from", "weights": "Its weights", "lasso": "As SSC would rebuild it"}


def titles() -> list[str]:
    return [TITLE] * (0 < len(state.selection()) < len(state.dataset()))


def company(result: Result) -> dict[str, Any] | None:
    """What the browser draws for the one selected point."""
    if len(state.selection()) != 1:
        return None
    found = company_of(result, row := int(state.selection()[0]), _SHOWN)
    count = len(found.rows)
    how_many = f"the {_SHOWN} heaviest of {count:,} points" if count > _SHOWN else counted(count, "point")
    return {
        "row": row,
        "links": {"title": f"{_SOURCES[found.source]}: {how_many}", "rows": found.rows[:_SHOWN]}
        | {"values": found.weights[:_SHOWN]},
        "nearest": {"title": "Nearest neighbours, by distance", "rows": found.nearest, "values": found.distances},
    }


def show(name: str, result: Result, groups: Coloring) -> None:
    """Points outside the selected one's group are marked."""
    if len(rows := state.selection()) > 1:
        linked.show(name, "chart", contrast_chart(result.data, rows))
    else:
        linked.show(name, "inspector", payloads.groups(as_groups(groups)))


def focus_button() -> None:
    if 1 < len(state.selection()) < len(state.dataset()):
        help = "Run on the selected rows alone, on every page."
        st.button("Only these", icon=":material/zoom_in:", help=help, size="small", on_click=state.focus)


def step_out_button() -> None:
    session = state.session()
    if session.focused:
        label = f"Back to {counted(len(session.levels[-2]), 'row')}"
        st.sidebar.button(label, on_click=state.step_out, icon=":material/zoom_out:", width="stretch")
