"""The Data page's sidebar: how the open dataset is generated or read, and which rows are kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from subspace_app import controls, state, text
from subspace_app.controls import KEPT
from subspace_core import InputError
from subspace_core.data.dataset import KINDS
from subspace_core.data.options import CHOICES

_SAMPLE_SIZES = (100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)
_MOST_LISTED = 500
_READING = {
    "points": ("Points are in", "A gene table has them in columns."),
    "missing": ("Missing cells", "Fill them with the column's mean, its median or zero, or drop their rows."),
    "categories": ("Categories", "Keep them aside, or make a 0/1 feature of each."),
    "encoding": ("Encoding", "Of a text file. UTF-8, UTF-16 and Windows-1252 are recognised."),
}
_ROLES = {"feature": "Use as features", "name": "Use as names", "text": "Use as texts", "ignored": "Ignore"}


@contextmanager
def _shown_in(problems: DeltaGenerator) -> Iterator[None]:
    """Show bad input as a sentence; the dataset stays as it was."""
    try:
        yield
    except InputError as error:
        with problems:
            text.problem(error)


def _reopen(options: dict[str, Any], problems: DeltaGenerator) -> None:
    session = state.session()
    if options != session.settings.setdefault("open", options):
        with _shown_in(problems):
            session.whole = session.source.open(**options)
            session.settings = {"open": options}


def generator_controls(problems: DeltaGenerator) -> None:
    session = state.session()
    if session.problem:
        with problems:
            text.problem(session.problem)
    if session.source.parameters:
        _reopen(controls.parameter_controls(session.source.parameters, "generator"), problems)


def reading_controls(problems: DeltaGenerator) -> None:
    """Let the user overrule what the reader guessed."""
    session = state.session()
    if not session.source.parts:
        return
    options: dict[str, Any] = {}
    with _shown_in(problems):
        if parts := session.source.parts():
            options["part"] = st.selectbox("Sheet or dataset in the file", parts, key=state.key("part"), **KEPT)
    data = session.whole
    columns = [*data.meta.columns, *(data.feature_names if data.kind == "table" else ())][:_MOST_LISTED]
    # The first list stays, or a column that an option turns into several would vanish from the controls.
    columns = st.session_state.setdefault(state.key(f"columns-{options.get('part')}"), sorted(columns))
    guessed = {"index": None, "placeholder": "As guessed", **KEPT}
    with st.expander("How the file is read", type="compact"):
        options["label"] = st.selectbox(
            "Labels", ["", *columns], format_func=lambda name: name or "(none)", key=state.key("label"), **guessed
        )
        options["kind"] = st.selectbox("Kind of data", KINDS, key=state.key("kind"), **guessed)
        options["header"] = st.number_input(
            "Header line", 0, None, None, key=state.key("header"), placeholder="As guessed", help="0 for none.", **KEPT
        )
        for name, (title, help) in _READING.items():
            options[name] = st.selectbox(title, CHOICES[name], key=state.key(name), help=help, **guessed)
    roles: dict[str, str] = {}
    with st.expander("Columns' roles", type="compact"):
        for role, title in _ROLES.items():
            chosen = st.multiselect(title, columns, key=state.key(f"role-{role}"), placeholder="As guessed", **KEPT)
            roles |= dict.fromkeys(chosen, role)
    _reopen(options | {"roles": roles or None}, problems)


def keep_controls(problems: DeltaGenerator) -> None:
    session = state.session()
    data = session.whole
    codes, names = data.classes
    # A change in the number of rows or classes makes new widgets, which start from keeping everything.
    class_key, row_key = state.key(f"classes-{hash(tuple(names))}"), state.key(f"rows-{len(data)}")
    first, last, left_out, most = 1, len(names), [], None
    if len(names) > 2 and not session.source.parameters:
        help = "Classes are counted from 1, in the order of their labels."
        first, last = st.slider("Keep classes", 1, last, (1, last), key=f"range-{class_key}", help=help, **KEPT)
    with st.expander("Keep fewer rows", type="compact"):
        if 1 < len(names) <= _MOST_LISTED:
            left_out = st.multiselect("Leave out classes", names, key=class_key, placeholder="None", **KEPT)
        start, stop = st.slider("Keep rows", 1, len(data), (1, len(data)), key=row_key, **KEPT)
        if sizes := [size for size in _SAMPLE_SIZES if size < len(data)]:
            most = st.selectbox("Random sample", sizes, None, key=f"most-{row_key}", placeholder="All rows", **KEPT)
    choice = first, last, left_out, start, stop, most
    if choice == session.settings.get("keep"):
        return
    rows = np.arange(start - 1, stop)
    if (first, last) != (1, len(names)):
        rows = rows[(codes[rows] >= first - 1) & (codes[rows] < last)]
    rows = rows[~np.isin(codes[rows], [names.index(name) for name in left_out])]
    rows = np.sort(np.random.default_rng(0).permutation(rows)[:most])
    with _shown_in(problems):
        if len(rows) < 2:
            raise InputError("Fewer than two rows would be left; keep more classes or rows.")
        state.keep(data if len(rows) == len(data) else data.subset(rows))
        session.settings["keep"] = choice
