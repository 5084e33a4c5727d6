"""The Python side of the linked views. `assets/view/` is the browser's side."""

import base64
from typing import Any

import numpy as np
import streamlit as st

from subspace_app import component, payloads, state
from subspace_app.parcels import Parcel
from subspace_core.data.dataset import Dataset
from subspace_core.figures.coloring import Coloring
from subspace_core.result import Result


def _packed(value: Any) -> Any:
    """Make `value` JSON, with arrays as base64."""
    if isinstance(value, np.ndarray):
        small, whole = value.dtype in (bool, np.uint8), value.dtype.kind in "iu"
        dtype = "u1" if small else "i4" if whole else "f4" if value.dtype == np.float32 else "f8"
        return {"dtype": dtype, "shape": value.shape, "bytes": base64.b64encode(value.astype(dtype).tobytes()).decode()}
    if isinstance(value, dict):
        return {name: _packed(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_packed(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def show(key: str, kind: str, content: dict[str, Any], **callbacks: Any) -> Any:
    """Draw a view. `kind` is one of the KINDS in `main.js`."""
    return component.mount(key, kind, state.stamp(), _packed(content), **callbacks)


def _remember_selection() -> None:
    sent = st.session_state["view-points"].get("selection")
    if sent and sent["dataset"] == state.dataset().digest:
        state.session().memory["selection"] = np.unique(np.array(sent["rows"], int).clip(0, len(state.dataset()) - 1))
        state.session().memory.pop("restored", None)


def share(data: Dataset, coloring: Coloring, result: Result | None = None, company: Any = None) -> None:
    """Give the page's views what they all need to know about the rows, and show the selection's status line."""
    memory = state.session().memory
    if "rows" not in memory:
        memory["rows"] = Parcel(_packed(payloads.rows(data)))
    shared = {"rows": memory["rows"].address, "restored": memory.get("restored"), "company": company}
    show("points", "status", payloads.points(data, coloring, result) | shared, on_selection_change=_remember_selection)
