"""One lesson on the page."""

import html
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from subspace_app import address, controls, linked, sources, state, text
from subspace_core import InputError
from subspace_core.lessons import Answer, Case, read_lesson
from subspace_core.lessons.scene import Panel
from subspace_core.result import Result


def paragraph(style: str, words: str, lead: str = "") -> str:
    return f'<p class="lesson-{style}">{f"<b>{html.escape(lead)}</b> " * bool(lead)}{html.escape(words)}</p>'


def _open_in_workbench(result: Result) -> None:
    origin, page = result.data.origin, result.method.yields[0]
    address.open_view(sources.generator_source(origin["generator"]), result.data, origin["options"])
    state.send_to_workbench(page, result.recipe)
    state.follow_to_workbench()


def _follow_click(view: str, panel: Panel, keys: dict[str, str]) -> None:
    cell = st.session_state[f"view-{view}"].get("click")
    if cell and panel.click:
        st.session_state.update({keys[name]: value for name, value in panel.click(*cell).items() if name in keys})


def _figures(answer: Answer, keys: dict[str, str]) -> None:
    columns = st.columns([panel.width for panel in answer.panels], gap="small")
    for place, (column, panel) in enumerate(zip(columns, answer.panels, strict=True)):
        with column:
            st.html(paragraph("caption", panel.caption))
            view, content = f"lesson-{place}", panel.figure | {"clickable": bool(panel.click)}
            linked.show(view, "lesson", content, on_click_change=partial(_follow_click, view, panel, keys))
    verdict = f"<b>{html.escape(answer.verdict)}</b>"
    st.html(f'<p class="lesson-says" role="status"><span>{html.escape(answer.sentence)} {verdict}</span></p>')


def _case(name: str, cases: tuple[Case, ...]) -> int:
    if len(cases) == 1:
        return 0
    titles = [text.literal(case.title) for case in cases]
    key = f"case-{name}"
    return st.radio(
        "Case",
        range(len(cases)),
        0,
        titles.__getitem__,
        key,
        horizontal=True,
        label_visibility="collapsed",
        **controls.KEPT,
    )


def show(name: str, path: Path, heading: DeltaGenerator) -> None:
    try:
        lesson = read_lesson(path)
    except InputError as error:
        heading.html(paragraph("question", "This lesson cannot be opened"))
        text.problem(error)
        return
    heading.html(paragraph("question", lesson.question))
    figures = st.container(key="lesson-figures")
    theory, knobs, task = st.container(key="lesson-desk").columns([10, 6, 6], gap="medium")
    with knobs:
        place = _case(name, lesson.cases)
        case = lesson.cases[place]
        # The default is part of the key, so that an edited file starts afresh.
        keys = {c.name: f"{name}-{place}-{c.name}-{c.default}".replace("__", "_") for c in case.controls}
        values = {c.name: controls.parameter_control(c, keys[c.name], live=True) for c in case.controls}
    with theory:
        st.latex(case.formula)
        st.html(paragraph("idea", case.idea))
    task.html(paragraph("try", case.task, "Try this."))
    with figures:
        try:
            answer = case.answer(values)
        except InputError as error:
            text.problem(f"{path.name}: {error}")
            return
        _figures(answer, keys)
    if task.button("Open in the workbench", icon=":material/open_in_new:"):
        _open_in_workbench(answer.result)
