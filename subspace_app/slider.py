"""Our own slider, since Streamlit's reports only on release."""

import math
from typing import Any

import streamlit as st

from subspace_app import linked, state
from subspace_core.parameters import Parameter


def _stops(parameter: Parameter, default: Any) -> list[float]:
    """The round values at which a slider stops."""
    low, high = parameter.usual or (parameter.low, parameter.high)
    high = max(high, default or 0)
    powers = [round(m * 10.0**e, 9) for e in range(-6, 7) for m in (1, 1.5, 2, 3, 4, 5, 7)]
    if parameter.scale == "log":
        stops = powers
    elif parameter.type == "int":
        stops = [*range(41), *range(45, 101, 5), *powers]
    else:
        step = max(s for e in range(-6, 7) for s in (10.0**e, 2 * 10.0**e, 5 * 10.0**e) if s <= (high - low) / 40)
        stops = [round(place * step, 9) for place in range(math.floor(low / step), math.ceil(high / step))]
    chosen = {stop for stop in stops if low <= stop <= high and (parameter.type != "int" or stop == int(stop))}
    return sorted(chosen | {low, high} | ({default} - {None}))


def slider(parameter: Parameter, key: str, default: Any, live: bool) -> Any:
    """The value is kept in `st.session_state[key]`, where others may set it. If `live`, it follows a drag."""
    value = st.session_state.get(key, default)
    value = None if isinstance(value, str) else value
    numbers = sorted({*_stops(parameter, default), *(() if value is None else (value,))})  # it may lie between stops
    stops: list[Any] = [None] * bool(parameter.if_none) + numbers

    def moved() -> dict[str, Any]:
        return st.session_state.get(f"view-slider-{key}", {}).get("moved") or {}

    def take() -> None:
        if move := moved():
            st.session_state[key] = parameter.check(move["value"])
            state.session().move = move

    content = {
        "title": parameter.title,
        "help": parameter.help,
        "stops": stops,
        "labels": list(map(parameter.label, stops)),
        "place": stops.index(value),
        "live": live,
        "turn": moved().get("turn", 0),
    }
    linked.show(f"slider-{key}", "slider", content, on_moved_change=take)
    return value


def is_held() -> bool:
    """Whether this rerun is for a value that a slider is only passing."""
    return bool(state.session().move.get("held"))


def answer() -> None:
    """Tell the sliders that the page has been drawn."""
    session = state.session()
    linked.show("answer", "answer", {"turn": session.move.get("turn", 0)})
    session.move = session.move | {"held": False}
