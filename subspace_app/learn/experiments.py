"""The published experiments, run through the job queue."""

import html
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from subspace_app import controls, linked, running, state, text
from subspace_app.jobs import QUEUE
from subspace_app.learn.lesson import paragraph
from subspace_core import InputError
from subspace_core.parameters import Parameter
from subspace_core.progress import Listener, listening
from subspace_core.studies import STUDIES, Table, reproduce
from subspace_core.studies.sources import HOPKINS, YALE_B, PublishedSet

_TITLES = {"synthetic": "Angles and points", "smce": "Close manifolds", "yaleb": "Faces", "hopkins": "Motion"}
_SETS = {"smce": YALE_B, "yaleb": YALE_B, "hopkins": HOPKINS}
_TRIALS = Parameter(
    "trials",
    "Trials",
    "At most this many sets, sequences or seeds for each figure.",
    2,
    low=1,
    usual=(1, 200),
    if_none="usual",
)
_ASKED, _TABLES = "experiment-asked", "experiment-tables"


def _place_of(wanted: PublishedSet) -> Path | None:
    path = state.launch_path()
    return path if path and (path.is_dir() or path.name == wanted.archive) and wanted.files_in(path) else None


def _run(name: str, path: Path | None, trials: int | None, request: str) -> None:
    def work(listen: Listener) -> list[Table]:
        with listening(listen):
            return reproduce(name, path, trials)

    try:
        job = running.finished(request, work, running.Watch(st.empty(), request), is_heavy=True)
        st.session_state[_TABLES][request] = job.future.result()
    except InputError as error:
        text.problem(error)
    st.session_state[_ASKED] = None


def _start(request: str) -> None:
    st.session_state[_ASKED], state.session().memory["paused"] = request, None


def _table(place: int, table: Table) -> None:
    st.html(paragraph("caption", table.title))
    plot, numbers = st.columns(2, gap="medium")
    if table.figure:
        with plot:
            linked.show(f"study-{place}", "lesson", table.figure)
    head, *rows = (
        "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row) + "</tr>"
        for tag, row in (("th", table.columns), *(("td", row) for row in table.cells()))
    )
    numbers.html(f'<table class="study-table">{head}{"".join(rows)}</table>{paragraph("note", table.note)}')


def show(heading: DeltaGenerator) -> None:
    heading.html(paragraph("question", "Do the published figures hold up?"))
    tables, session = st.session_state.setdefault(_TABLES, {}), state.session()
    which, how_many, start = st.columns([5, 3, 2], gap="medium", vertical_alignment="center")
    name = which.radio(
        "Experiment", _TITLES, 0, _TITLES.__getitem__, "experiment", horizontal=True, label_visibility="collapsed"
    )
    with how_many:
        trials = None if name == "smce" else controls.parameter_control(_TRIALS, "trials")
    wanted = _SETS.get(name)
    path = _place_of(wanted) if wanted else None
    request, can_run = repr(("study", name, path, trials)), bool(path or not wanted or name == "smce")
    start.button("Run", type="primary", disabled=not can_run or request in tables, on_click=_start, args=(request,))
    st.html(paragraph("idea", f"{STUDIES[name][0].upper()}{STUDIES[name][1:]}."))
    if wanted and not path:
        message = (
            f"{wanted.title} was not found{', so only the trefoils can run' * can_run}. Start the app as "
            f"“subspace-explorer FOLDER”, with {wanted.archive} or the {wanted.pattern} files in that folder."
        )
        st.html(paragraph("try", message))
    status = st.empty()
    if session.memory.get("paused") == request:
        QUEUE.leave(session.id)
        status.html(paragraph("note", "Cancelled."))
    elif st.session_state.get(_ASKED) == request:
        with status.container():
            _run(name, path, trials, request)
        if request in tables:
            st.rerun()
    elif request not in tables and can_run:
        status.html(paragraph("note", "Press Run. More trials take longer, and come closer to the published protocol."))
    for place, table in enumerate(tables.get(request, [])):
        _table(place, table)
