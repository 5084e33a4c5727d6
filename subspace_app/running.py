"""Waiting for a run on the page, with an estimate, progress and a way to cancel."""

import time
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import subspace_core as sc
from subspace_app import state, text
from subspace_app.jobs import QUEUE, Job
from subspace_core.catalog.method import Method
from subspace_core.data import preparation
from subspace_core.result import Result

_QUIET = 0.4  # seconds. A run that ends sooner shows no progress bar, which would only flicker.
_ASK_FIRST = 60
_WORTH_A_PREVIEW = 1.0  # seconds. A run that ends sooner shows no best answer so far.
_DRAWING = 3.0


@dataclass(frozen=True)
class Run:
    result: Result | None
    current: bool = False  # it is the one asked for, not an earlier one
    rest: Callable[[], None] | None = None  # set if `result` is the best so far; call it, once drawn, to wait on


def _duration(seconds: float) -> str:
    return f"{max(round(seconds), 1)} s" if seconds < 100 else f"{seconds / 60:,.0f} min"


def watch(job: Job, request: str, estimate: float = 0, shown: Result | None = None) -> None:
    """Wait for the end of the job, or for a better answer than the one `shown`."""
    session, bar, key = state.session(), None, "-later" * bool(shown)
    while not wait([job.future], 0.05).done:
        QUEUE.renew(session.id, job)
        elapsed = time.monotonic() - job.started
        if job.best is not shown and elapsed > _WORTH_A_PREVIEW:
            return
        if bar is None and elapsed > _QUIET:
            with st.container(horizontal=True, vertical_alignment="center", key=f"progress{key}"):
                bar = st.empty()
                st.button("Cancel", key=f"cancel{key}", on_click=session.memory.update, kwargs={"paused": request})
        if bar is not None:
            expected = f" of about {_duration(estimate)}" if estimate > max(2, elapsed) else ""
            # Drawing is also when Streamlit stops this script for a newer one.
            bar.progress(
                job.progress.fraction,
                "Showing the best so far · " * bool(shown) + f"{job.progress.stage} · {_duration(elapsed)}{expected}",
            )


def _offer(message: str, request: str) -> None:
    QUEUE.leave(state.session().id)
    with st.container(horizontal=True, vertical_alignment="center", key="progress"):
        st.caption(message)
        st.button(
            "Run", type="primary", on_click=state.session().memory.update, kwargs={"paused": None, "agreed": request}
        )


def _so_far(page: str, job: Job, estimate: float, request: str, status: DeltaGenerator) -> Run:
    best = job.best
    state.session().memory["result", page] = None, best  # it stays if the run is cancelled
    QUEUE.renew(state.session().id, job, ahead=_DRAWING)

    def rest() -> None:
        with status:
            watch(job, request, estimate, best)
        if job.future.done() and not job.future.exception():
            state.session().memory["result", page] = request, job.future.result()
        st.rerun()

    return Run(best, rest=rest)


def result_for(page: str, method: Method, prepare: str, parameters: dict[str, Any]) -> Run:
    """Return the page's newest result."""
    session, data = state.session(), state.dataset()
    request = repr((data.digest, method.id, prepare, parameters))
    done, result = session.memory.get(("result", page), (None, None))
    if request == done:
        QUEUE.leave(session.id)
        return Run(result, True)
    sizes = [size for _, size in preparation.parse(preparation.spell_out(data, prepare, method.linear)) if size]
    estimate = method.seconds(len(data), min([data.X.shape[1], *sizes]))
    if session.memory.get("paused") == request:
        _offer("Cancelled. Change a setting, or run it again.", request)
        return Run(result)
    if estimate > _ASK_FIRST and session.memory.get("agreed") != request:
        _offer(f"This takes about {_duration(estimate)}. Fewer rows or PCA first would make it quicker.", request)
        return Run(result)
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
                    watch(job, request, estimate)
            if not job.future.done():
                return _so_far(page, job, estimate, request, status)
            if not isinstance(job.future.exception(), sc.Cancelled):  # it may have been given up just as we joined
                break
        session.memory["result", page] = request, job.future.result()
    except sc.InputError as error:
        with status:
            text.problem(error)
        return Run(result)
    status.empty()
    return Run(job.future.result(), True)
