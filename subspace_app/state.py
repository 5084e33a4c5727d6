"""What a browser session remembers across reruns and pages."""

import os
import time
import uuid
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

import subspace_core as sc
from subspace_app import LAUNCH_PATH, ROOT
from subspace_app.sources import Source, file_source, generator_source
from subspace_core.arrays import Array
from subspace_core.data.dataset import Dataset

WORKBENCHES = {"embedding": "Embed", "clusters": "Cluster", "outliers": "Outliers"}


@dataclass
class Session:
    source: Source
    whole: Dataset  # as it was read or generated
    kept: Dataset  # the classes and rows that the user keeps of it
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    opened: int = 0  # how many datasets were opened. It is part of the keys of widgets that start afresh with each.
    problem: str = ""  # why the last dataset asked for did not open
    settings: dict[str, Any] = field(default_factory=dict)  # what `whole` and `kept` were made with
    recipes: dict[str, dict[str, Any]] = field(default_factory=dict)  # each page's settings, as last run
    waiting: dict[str, dict[str, Any]] = field(default_factory=dict)  # saved ones, which each page takes when opened
    ordinary: Dataset | None = None  # `kept` without its outliers, if the user has left them out
    sees_outliers: bool = False  # the open page works on all of `kept` even so
    move: dict[str, Any] = field(default_factory=dict)  # a slider's last report
    focused: list[Dataset] = field(default_factory=list)  # selections that were stepped into, each within the last
    stamp: tuple[str, float] = "", 0
    memories: dict[str, dict[Any, Any]] = field(default_factory=dict)

    @property
    def levels(self) -> list[Dataset]:
        return [self.kept if self.sees_outliers or self.ordinary is None else self.ordinary, *self.focused]

    @property
    def data(self) -> Dataset:
        return self.levels[-1]

    @property
    def memory(self) -> dict[Any, Any]:
        """All that holds only for `data`: selection, colours, results."""
        return self.memories.setdefault(self.data.digest, {})


def launch_path() -> Path | None:
    return Path(os.environ[LAUNCH_PATH]) if os.environ.get(LAUNCH_PATH) else None


def session() -> Session:
    if "session" not in st.session_state:
        source = generator_source("three-subspaces")
        data = source.open()
        st.session_state.session = Session(source, data, data)
        if (path := launch_path()) and path.is_file():
            open_source(file_source(path, path.name))
    return st.session_state.session


def dataset() -> Dataset:
    return session().data


def stamp() -> tuple[str, float]:
    """The open data's digest, and since when it is open, by which the browser knows outdated views."""
    current = session()
    if (digest := current.data.digest) != current.stamp[0]:
        current.stamp = digest, max(time.time(), current.stamp[1] + 0.001)
    return current.stamp


def enter_page(sees_outliers: bool) -> None:
    current = session()
    if current.ordinary is not None and not current.focused and sees_outliers != current.sees_outliers:
        current.memory.pop("selection", None)  # the browser drops it too, when the rows change
    current.sees_outliers = sees_outliers


def leave_out(flags: Array | None) -> None:
    """Hide the flagged rows of `kept` from the other pages, or with None bring them back."""
    current = session()
    current.ordinary = None if flags is None else current.kept.subset(~flags)
    current.memories = {current.kept.digest: current.memories.get(current.kept.digest, {})}


def select(rows: Array) -> None:
    """Make a selection here, for the browser to show."""
    session().memory.update(selection=rows, restored=(uuid.uuid4().hex, rows))


def focus() -> None:
    """Work on the selected rows alone."""
    session().focused.append(dataset().subset(selection()))


def step_out() -> None:
    current = session()
    if current.focused:
        current.memories.pop(current.focused.pop().digest, None)
        select(selection())


def send_to_workbench(yields: str, recipe: dict[str, Any]) -> None:
    """For a callback, in which Streamlit cannot switch pages; the page then calls `follow_to_workbench`."""
    session().waiting[yields], st.session_state["leave-for"] = recipe, yields


def follow_to_workbench() -> None:
    if yields := st.session_state.pop("leave-for", None):
        st.switch_page(ROOT / f"pages/{WORKBENCHES[yields].lower()}.py")


def key(name: str) -> str:
    """A widget key that lasts as long as the open dataset."""
    return f"{name}-{session().opened}"


def open_source(source: Source) -> None:
    """Switch to another dataset. If it cannot be opened, the present one stays."""
    current = session()
    try:
        saved = source.workspace() if source.workspace else None
        data = saved.data if saved else source.open()
    except sc.InputError as error:
        current.problem = str(error)
        return
    current.source, current.whole, current.problem, current.settings = source, data, "", {}
    current.opened += 1
    current.recipes, current.waiting = (dict(saved.recipes if saved else {}) for _ in range(2))
    current.focused = []
    keep(data)
    if saved:
        current.ordinary = None if saved.left_out is None else data.subset(~saved.left_out)
        current.memories = {
            data.digest: {"selection": saved.selection, "restored": (uuid.uuid4().hex, saved.selection)}
        }


def keep(data: Dataset) -> None:
    digest = data.digest  # slow, so it comes first: `session` is where a run that a newer one replaced gets stopped
    current = session()
    if digest != current.kept.digest:
        current.memories, current.ordinary, current.focused = {}, None, []
    current.kept = data


def selection() -> Array:
    """The selected rows, as places in `dataset()`."""
    return session().memory.get("selection", np.empty(0, int))
