"""The list of lessons, and which one is open. The address names it."""

from pathlib import Path

import streamlit as st

from subspace_app import ASSETS
from subspace_app.controls import KEPT
from subspace_core import InputError
from subspace_core.lessons import lesson_files, read_lesson

EXPERIMENTS = "experiments"
_KEY, _FOLLOWED = "lesson", "lesson-address"


def files() -> dict[str, Path]:
    """Read afresh each time, so that a teacher sees an edit at once."""
    return {name: path for name, path in lesson_files(ASSETS / "lessons").items() if name != EXPERIMENTS}


def _title(path: Path) -> str:
    try:
        return read_lesson(path).title
    except InputError:
        return f"{path.name} (broken)"


def _open(name: str) -> None:
    st.session_state[_KEY] = name


def choose() -> str:
    titles = {name: f"{number}. {_title(path)}" for number, (name, path) in enumerate(files().items(), 1)}
    titles[EXPERIMENTS] = "Published experiments"
    names, asked = list(titles), st.query_params.get("lesson")
    if asked and asked != st.session_state.get(_FOLLOWED):
        if asked in titles:
            _open(asked)
        else:
            st.toast("The address names no lesson that is here.")
    chosen = st.selectbox(
        "Lesson", names, format_func=titles.__getitem__, key=_KEY, label_visibility="collapsed", **KEPT
    )
    for label, step in (("Previous", -1), ("Next", 1)):
        place = names.index(chosen) + step
        st.button(label, disabled=not 0 <= place < len(names), on_click=_open, args=(names[place % len(names)],))
    st.session_state[_FOLLOWED] = chosen
    if asked != chosen:
        st.query_params["lesson"] = chosen
    return chosen
