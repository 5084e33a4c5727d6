"""Waiting for work on the page, with an estimate, progress and a way to cancel."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import wait
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import subspace_core as sc
from subspace_app import state, text
from subspace_app.jobs import QUEUE, Job
from subspace_core.catalog import sizing
from subspace_core.data import preparation
from subspace_core.progress import Listener
from subspace_core.result import Result

T = TypeVar("T")
_QUIET = 0.4  # seconds. A run that ends sooner shows no progress bar, which would only flicker.
_ASK_FIRST = 60
_WORTH_A_PREVIEW = 0.7  # seconds. A run that ends sooner shows no best answer so far.
_DRAWING = 0.5


@dataclass(frozen=True)
class Run(Generic[T]):
    result: T | None
    current: bool = False  # it is the one asked for, not an earlier one
    rest: Callable[[], None] | None = None  # set if `result` is the best so far; call it, once drawn, to wait on

    def frame(self) -> DeltaGenerator:
        """The container for the result's views, which dims an outdated one."""
        return st.container(key="views" if self.current or self.rest else "views-outdated", gap="xsmall")


def _duration(seconds: float) -> str:
    return f"{max(round(seconds), 1)} s" if seconds < 100 else f"{seconds / 60:,.0f} min"


def _is_running(job: Job) -> bool:
    """Wait a moment. Reading the session is also when Streamlit stops this script for a newer one."""
    if wait([job.future], 0.05).done:
        return False
    QUEUE.renew(state.session().id, job)
    return True


@dataclass
class Watch:
    """A progress bar with a Cancel button, which appears in `place` once a job has lasted a moment."""

    place: DeltaGenerator
    request: str
    estimate: float = 0
    bar: DeltaGenerator | None = None

    def _show(self, job: Job, elapsed: float) -> None:
        if self.bar is None:
            with self.place.container(horizontal=True, vertical_alignment="center", key="progress"):
                self.bar, paused = st.empty(), {"paused": self.request}
                st.button("Cancel", key="cancel", on_click=state.session().memory.update, kwargs=paused)
        expected = f" of about {_duration(self.estimate)}" if self.estimate > max(2, elapsed) else ""
        so_far = "Showing the best so far · " * isinstance(job.best, Result)
        self.bar.progress(job.progress.fraction, f"{so_far}{job.progress.stage} · {_duration(elapsed)}{expected}")

    def __call__(self, job: Job, shown: Any = None) -> None:
        """Wait for the end of the job, or for a better answer than the one `shown`."""
        while True:
            if (elapsed := time.monotonic() - job.started) > _QUIET:
                self._show(job, elapsed)
            if not _is_running(job) or (job.best is not shown and elapsed > _WORTH_A_PREVIEW):
                return


def _offer(message: str, request: str) -> None:
    QUEUE.leave(state.session().id)
    with st.container(horizontal=True, vertical_alignment="center", key="progress"):
        st.caption(message)
        st.button(
            "Run", type="primary", on_click=state.session().memory.update, kwargs={"paused": None, "agreed": request}
        )


def _so_far(slot: str, job: Job, watch: Watch) -> Run[Any]:
    best, session = job.best, state.session()
    session.memory["result", slot] = None, best  # it stays if the run is cancelled
    QUEUE.renew(session.id, job, ahead=_DRAWING + 1e-4 * len(session.data))

    def rest() -> None:
        watch(job, best)
        if job.future.done() and not job.future.exception():
            session.memory["result", slot] = watch.request, job.future.result()
        QUEUE.renew(session.id, job, ahead=_DRAWING)
        st.rerun()

    return Run(best, rest=rest)


def finished(key: Hashable, work: Callable[[Listener], Any], wait_for: Callable[[Job], None], is_heavy: bool) -> Job:
    """Ask for a job, and return it once `wait_for` does."""
    while True:
        wait_for(job := QUEUE.ask(state.session().id, key, work, is_heavy))
        # A job may have been given up just as we joined it.
        if not job.future.done() or not isinstance(job.future.exception(), sc.Cancelled):
            return job


def quietly(request: str, work: Callable[[Listener], T]) -> T:
    """Do a small piece of work through the queue, with no progress bar."""

    def wait_for(job: Job) -> None:
        while _is_running(job):
            pass

    return finished(request, work, wait_for, False).future.result()


def _is_heavy(seconds: float) -> bool:
    """Whether a run takes so much time or memory that it must wait its turn."""
    data = state.dataset()
    return seconds > 20 or data.X.size > 20_000_000 or (seconds > 2 and len(data) > 3000)


def outcome_of(slot: str, settings: object, work: Callable[[Listener], T], estimate: Callable[[], float]) -> Run[T]:
    """Return the newest outcome in `slot`. `settings` must name all that `work` reads, besides the open data."""
    session, data = state.session(), state.dataset()
    request = repr((data.digest, settings))
    done, result = session.memory.get(("result", slot), (None, None))
    if request == done:
        QUEUE.leave(session.id)
        return Run(result, True)
    status = st.empty()
    try:
        seconds = estimate()
        if session.memory.get("paused") == request:
            _offer("Cancelled. Change a setting, or run it again.", request)
            return Run(result)
        if seconds > _ASK_FIRST and session.memory.get("agreed") != request:
            _offer(f"This takes about {_duration(seconds)}. Fewer rows or PCA first would make it quicker.", request)
            return Run(result)
        # A result carries its dataset's name and notes, which must not reach another user with the same numbers.
        key = request, data.name, data.notes, repr(data.origin)
        if not (job := finished(key, work, watch := Watch(status, request, seconds), _is_heavy(seconds))).future.done():
            return _so_far(slot, job, watch)
        session.memory["result", slot] = request, job.future.result()
    except sc.InputError as error:
        with status:
            text.problem(error)
        return Run(result)
    status.empty()
    return Run(job.future.result(), True)


def seconds_for(recipe: dict[str, Any]) -> float:
    data, method = state.dataset(), sc.METHODS[recipe["method"]]
    steps = preparation.parse(preparation.spell_out(data, recipe["prepare"], method.linear))
    return sizing.seconds_for(method, len(data), min([data.X.shape[1], *(size for _, size in steps if size)]), recipe)


def result_for(page: str, recipe: dict[str, Any]) -> Run[Result]:
    data = state.dataset()
    return outcome_of(page, recipe, lambda listen: sc.run(data, progress=listen, **recipe), lambda: seconds_for(recipe))


def last_result(page: str) -> Result | None:
    return state.session().memory.get(("result", page), (None, None))[1]


def is_quick(page: str) -> bool:
    """Whether the page's last run was quick enough for the views to follow a slider."""
    result = last_result(page)
    # A first run may have been slow only for compiling, which the estimate leaves out.
    return result is None or result.seconds < 1 or seconds_for(result.used) < 0.1
