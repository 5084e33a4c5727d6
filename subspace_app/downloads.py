"""The buttons that take a result away."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from subspace_app import state
from subspace_core.arrays import Array
from subspace_core.data.preparation import can_undo
from subspace_core.data.readers.workspace import SUFFIX, Workspace, workspace_bytes
from subspace_core.export.formats import content_of
from subspace_core.export.table import csv_text, mended_table
from subspace_core.result import Result

_MENDED = {"completed": "Data with its gaps filled", "repaired": "Data with its corrupt cells replaced"}
_OTHERS = {".html": "Report (HTML)", ".py": "Python script", ".json": "Recipe (JSON)"}


def _workspace(session: state.Session, selection: Array) -> bytes:
    index, seen = session.kept.meta.index, session.data.meta.index
    left_out = None if session.ordinary is None else ~index.isin(session.ordinary.meta.index)
    chosen = seen if session.focused and not len(selection) else seen[selection]
    return workspace_bytes(Workspace(session.kept, session.recipes, np.flatnonzero(index.isin(chosen)), left_out))


def buttons(result: Result) -> None:
    """Each file is made only when its button is pressed."""
    rows, name = state.selection(), result.recipe["method"]
    details: dict[str, Any] = dict(result.details)

    def mended(key: str) -> bytes:
        return csv_text(mended_table(result, details[key])).encode()

    button = partial(st.download_button, on_click="ignore", icon=":material/download:", size="small")
    if len(rows):
        button("Selection", partial(content_of, result, ".csv", rows), f"selection-{name}.csv")
    button("CSV", partial(content_of, result, ".csv"), f"{name}.csv", help="Every row, with what was found for it.")
    with st.popover("More", size="small"), st.container(gap="xsmall"):
        for suffix, title in ((".xlsx", "Excel"), (".parquet", "Parquet")):
            button(title, partial(content_of, result, suffix), name + suffix)
            if len(rows):
                button(
                    f"{title}, selected rows", partial(content_of, result, suffix, rows), f"selection-{name}{suffix}"
                )
        for key in details.keys() & _MENDED.keys() if can_undo(result.data, result.used["prepare"]) else ():
            button(_MENDED[key], partial(mended, key), f"{key}.csv")
        for suffix, title in (_OTHERS | ({} if result.affinity is None else {".npz": "Affinity (sparse NPZ)"})).items():
            button(title, partial(content_of, result, suffix), name + suffix)
        button(
            "Workspace",
            partial(_workspace, state.session(), rows),
            f"workspace{SUFFIX}",
            help="Upload it to go on later.",
        )
