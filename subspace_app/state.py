"""What a browser session remembers across reruns and pages."""

import os
import uuid
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

import subspace_core as sc
from subspace_app import LAUNCH_PATH
from subspace_app.sources import Source, file_source, generator_source
from subspace_core.arrays import Array
from subspace_core.data.dataset import Dataset


@dataclass
class Session:
    source: Source
    whole: Dataset  # as it was read or generated
    kept: Dataset  # the classes and rows that the user keeps of it
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    opened: int = 0  # how many datasets were opened. It is part of the keys of widgets that start afresh with each.
    problem: str = ""  # why the last dataset asked for did not open
    settings: dict[str, Any] = field(default_factory=dict)  # what `whole` and `kept` were made with
    memory: dict[Any, Any] = field(default_factory=dict)  # all that holds only for `kept`: selection, colours, results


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
    return session().kept


def key(name: str) -> str:
    """A widget key that lasts as long as the open dataset."""
    return f"{name}-{session().opened}"


def open_source(source: Source) -> None:
    """Switch to another dataset. If it cannot be opened, the present one stays."""
    current = session()
    try:
        data = source.open()
    except sc.InputError as error:
        current.problem = str(error)
        return
    current.source, current.whole, current.problem, current.settings = source, data, "", {}
    current.opened += 1
    keep(data)


def keep(data: Dataset) -> None:
    current = session()
    if data.digest != current.kept.digest:
        current.memory = {}
    current.kept = data


def selection() -> Array:
    """The selected rows, as places in `dataset()`."""
    return session().memory.get("selection", np.empty(0, int))
