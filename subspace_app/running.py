"""Waiting for a run on the page, with an estimate, progress and a way to cancel."""

import time
from concurrent.futures import wait
from typing import Any

import streamlit as st

import subspace_core as sc
from subspace_app import state, text
from subspace_app.jobs import QUEUE, Job
from subspace_core.catalog.method import Method
from subspace_core.data import preparation
from subspace_core.result import Result

_QUIET = 0.4  # seconds. A run that ends sooner shows no progress bar, which would only flicker.
_ASK_FIRST = 60


def _duration(seconds: float) -> str:
    return f"{max(round(seconds), 1)} s" if seconds < 100 else f"{seconds / 60:,.0f} min"


def _watch(job: Job, estimate: float, request: str) -> None:
    session, bar = state.session(), None
    while not wait([job.future], 0.05).done:
        QUEUE.renew(session.id, job)
        elapsed = time.monotonic() - job.started
        if bar is None and elapsed > _QUIET:
            with st.container(horizontal=True, vertical_alignment="center", key="progress"):
                bar = st.empty()
                st.button("Cancel", on_click=session.memory.update, kwargs={"paused": request})
        if bar is not None:
            expected = f" of about {_duration(estimate)}" if estimate > max(2, elapsed) else ""
            # Drawing is also when Streamlit stops this script for a newer one.
            bar.progress(job.progress.fraction, f"{job.progress.stage} · {_duration(elapsed)}{expected}")


def _offer(message: str, request: str) -> None:
    QUEUE.leave(state.session().id)
    with st.container(horizontal=True, vertical_alignment="center", key="progress"):
        st.caption(message)
        st.button(
            "Run", type="primary", on_click=state.session().memory.update, kwargs={"paused": None, "agreed": request}
        )


def result_for(page: str, method: Method, prepare: str, parameters: dict[str, Any]) -> tuple[Result | None, bool]:
    """Return the page's newest result, and whether it is the one asked for rather than an earlier one."""
    session, data = state.session(), state.dataset()
    request = repr((data.digest, method.id, prepare, parameters))
    done, result = session.memory.get(("result", page), (None, None))
    if request == done:
        QUEUE.leave(session.id)
        return result, True
    sizes = [size for _, size in preparation.parse(preparation.spell_out(data, prepare, method.linear)) if size]
    estimate = method.seconds(len(data), min([data.X.shape[1], *sizes]))
    if session.memory.get("paused") == request:
        _offer("Cancelled. Change a setting, or run it again.", request)
        return result, False
    if estimate > _ASK_FIRST and session.memory.get("agreed") != request:
        _offer(f"This takes about {_duration(estimate)}. Fewer rows or PCA first would make it quicker.", request)
        return result, False
    status = st.empty()
    try:
        while True:
            job = QUEUE.ask(
                session.id,
                request,
                lambda listen: sc.run(data, method.id, prepare=prepare, progress=listen, **parameters),
            )
            if not wait([job.future], 0.1).done:
                with status:
                    _watch(job, estimate, request)
            if not isinstance(job.future.exception(), sc.Cancelled):  # it may have been given up just as we joined
                break
        session.memory["result", page] = request, job.future.result()
    except sc.InputError as error:
        with status:
            text.problem(error)
        return result, False
    status.empty()
    return job.future.result(), True
