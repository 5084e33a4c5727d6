"""The page's address names the data and the settings, unless the data was uploaded."""

import json
from dataclasses import replace
from typing import Any

import streamlit as st

from subspace_app import controls, sources, state
from subspace_core import InputError
from subspace_core.data.dataset import Dataset
from subspace_core.data.readers.failures import parsing
from subspace_core.data.settings import checked_recipe
from subspace_core.export.recipes import Recipe, kept_rows

_LONGEST = 6000  # servers refuse addresses from about 8,000 characters


def remember(page: str) -> None:
    session = state.session()
    options, rows = session.whole.origin.get("options", {}), kept_rows(session.data)
    view = {"data": session.source.title, "options": options, "rows": rows, "page": page, "run": session.recipes[page]}
    text = json.dumps(view, separators=(",", ":"))
    if session.source.id == "upload" or 2 * len(text) > _LONGEST:
        st.query_params.pop("view", None)
    elif st.query_params.get("view") != text:
        st.query_params["view"] = text


def open_view(source: sources.Source, data: Dataset, options: dict[str, Any]) -> None:
    """Open `data`, which `source` made with these options."""
    state.open_source(replace(source, open=lambda: data, workspace=None))
    state.session().source = source
    controls.set_controls(source.parameters, "generator", "", options)


def restore() -> None:
    """Follow the address with which the session was opened. It can name only what the gallery offers."""
    is_new, session = "session" not in st.session_state, state.session()
    if not is_new or "view" not in st.query_params:
        return
    launched = state.launch_path()
    offered = (
        sources.generator_sources() + sources.sample_sources() + (sources.folder_sources(launched) if launched else [])
    )
    try:
        with parsing("a view of this app's data", "The address"):
            view = json.loads(st.query_params["view"])
            source = next(each for each in offered if each.title == view["data"])
            data = Recipe({}, rows=view["rows"]).rows_of(source.open(**view["options"]))
            waiting = {view["page"]: checked_recipe(view["run"], data.kind, view["page"])}
    except InputError as error:
        st.toast("The address could not be followed, so this is the opening view.")
        session.problem = str(error)
        return
    open_view(source, data, view["options"])
    session.waiting = waiting
