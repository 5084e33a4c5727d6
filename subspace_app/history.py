"""The runs so far, with their measures. One can be pinned, or gone back to."""

import uuid
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from subspace_app import controls, linked, payloads, state
from subspace_core.catalog import describe_recipe
from subspace_core.result import Result

_MOST = 40  # besides the pinned ones


@dataclass
class Entry:
    recipe: dict[str, Any]
    measures: dict[str, float]
    seconds: float
    pinned: bool = False
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


def entries(page: str) -> list[Entry]:
    """The newest first."""
    return state.session().memory.setdefault(("history", page), [])


def record(page: str, recipe: dict[str, Any], result: Result) -> None:
    past = entries(page)
    if all(entry.recipe != recipe for entry in past):
        past.insert(0, Entry(recipe, result.measures, result.seconds))
        for old in [entry for entry in past if not entry.pinned][_MOST:]:
            past.remove(old)


def show(name: str, page: str) -> None:
    session = state.session()
    past = sorted(entries(page), key=lambda entry: not entry.pinned)

    def act() -> None:
        pressed = st.session_state[f"view-{name}-history"].get("pressed") or {}
        for entry in (entry for entry in past if entry.id == pressed.get("id")):
            if pressed["action"] == "open":
                controls.adopt(page, entry.recipe)
            else:
                entry.pinned = not entry.pinned

    rows = [
        {
            "id": entry.id,
            "title": describe_recipe(entry.recipe, session.data.kind),
            "current": entry.recipe == session.recipes[page],
            "actions": {"pin": "★ Pinned" if entry.pinned else "☆ Pin", "open": "Go back"},
        }
        for entry in past
    ]
    content = payloads.runs(rows, [entry.measures for entry in past], [entry.seconds for entry in past], page)
    linked.show(f"{name}-history", "runs", content, on_pressed_change=act)
