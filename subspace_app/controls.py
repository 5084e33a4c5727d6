"""Widgets made from the catalog's descriptions."""

from collections.abc import Container, Sequence
from typing import Any

import streamlit as st

from subspace_app import state
from subspace_app.slider import slider
from subspace_core import METHODS
from subspace_core.catalog.method import Method
from subspace_core.data.dataset import Dataset
from subspace_core.data.steps import STEPS
from subspace_core.parameters import Parameter
from subspace_core.result import Result

KEPT: dict[str, Any] = {"persist_state": "session"}  # a widget keeps its value while another page is open
WORKBENCH = "method"  # the owner of the workbench's controls; the Compare page has others


def parameter_control(parameter: Parameter, key: str, kind: str = "", live: bool = False) -> Any:
    default = parameter.default_for(kind)
    common = {"key": key, "help": parameter.help, **KEPT}
    match parameter.type:
        case "bool":
            return st.toggle(parameter.title, default, **common)
        case "choice":
            options = [parameter.if_none] * bool(parameter.if_none) + [*parameter.choices]
            chosen = st.selectbox(parameter.title, options, options.index(default or parameter.if_none), **common)
            return None if chosen == parameter.if_none else chosen
        case "ints":
            return st.text_input(parameter.title, ", ".join(map(str, default)), **common)
    return slider(parameter, key, default, live)


def parameter_key(parameter: Parameter, owner: str, kind: str) -> str:
    """Methods that have the very same parameter share its value, so that they are easy to compare."""
    return state.key(f"{owner}-{parameter.name}-{parameter.default_for(kind)}-{parameter.usual}-{parameter.choices}")


def parameter_controls(
    parameters: Sequence[Parameter], owner: str, kind: str = "", live: bool = False
) -> dict[str, Any]:
    """The main parameters first, and the rest folded away."""
    values = {}
    main = st.container()
    more = st.expander("More settings", type="compact") if any(p.advanced for p in parameters) else main
    for parameter in parameters:
        with more if parameter.advanced else main:
            values[parameter.name] = parameter_control(parameter, parameter_key(parameter, owner, kind), kind, live)
    return values


def _method_key(yields: str, owner: str) -> str:
    """Where the default method tunes itself, new data goes back to it."""
    return state.key(f"{owner}-{yields}") if (owner, yields) != (WORKBENCH, "embedding") else "method-embedding"


def _preparation_keys(owner: str) -> tuple[str, str]:
    return state.key(f"prepare-{owner}"), state.key(f"pca-first-{owner}")


def set_controls(parameters: Sequence[Parameter], owner: str, kind: str, values: dict[str, Any]) -> None:
    for parameter in parameters:
        value = parameter.check(values.get(parameter.name, parameter.default_for(kind)))
        value = ", ".join(map(str, value)) if parameter.type == "ints" else value
        st.session_state[parameter_key(parameter, owner, kind)] = parameter.if_none if value is None else value


def adopt(yields: str, recipe: dict[str, Any], owner: str = WORKBENCH) -> None:
    """Set the owner's controls to a recipe. Call it before they are drawn."""
    method, kind = METHODS[recipe["method"]], state.dataset().kind
    st.session_state[_method_key(yields, owner)] = method.id
    set_controls(method.parameters, owner, kind, recipe)
    st.session_state.update(zip(_preparation_keys(owner), (recipe["prepare"], None), strict=True))


def take_over_button(yields: str, result: Result) -> None:
    help = "Switch to the chosen method, with its preparation and parameters, and tune it by hand."
    st.button(
        "Take over", icon=":material/tune:", help=help, on_click=adopt, args=(yields, result.used), width="stretch"
    )


def method_box(yields: str, owner: str, label: str, visibility: Any) -> Method:
    # The few in front come first, and the rest by family. A page's own methods go before those that it shares.
    methods = [method for method in METHODS.values() if yields in method.yields]
    methods.sort(key=lambda method: (not method.in_front, method.yields[0] != yields))
    titles = {m.id: m.title if m.in_front else f"{m.title} · {m.family.lower()}" for m in methods}
    first = state.session().source.method if yields != "embedding" else ""
    index = [*titles].index(first) if first in titles else 0
    key = _method_key(yields, owner)
    return METHODS[st.selectbox(label, titles, index, titles.__getitem__, key, label_visibility=visibility, **KEPT)]


def method_control(yields: str) -> Method:
    method = method_box(yields, WORKBENCH, "Method", "visible")
    st.caption(f"{method.idea} **When:** {method.use_when}", help=f"$${method.formula}$$\n\n{method.paper}")
    return method


_PCA_FIRST = Parameter(
    "pca",
    "PCA first",
    "Keep only this many principal directions. It removes noise and saves time.",
    None,
    usual=(2, 500),
    scale="log",
    if_none="off",
)


def preparation_control(data: Dataset, owner: str = WORKBENCH) -> str:
    step_key, size_key = _preparation_keys(owner)
    titles = {"auto": "Automatic"}
    titles |= {name: step.title for name, step in STEPS.items() if data.image_shape or not step.needs_images}
    help = "\n\n".join(f"**{STEPS[name].title}:** {STEPS[name].help}" for name in titles if name in STEPS)
    adopted = st.session_state.get(step_key, "auto")
    titles.setdefault(adopted, adopted.replace("+", " → "))
    step = st.selectbox("Preparation", titles, format_func=titles.__getitem__, key=step_key, help=help, **KEPT)
    size = parameter_control(_PCA_FIRST, size_key) if data.X.shape[1] > 3 else None
    return f"{step}+pca:{size:.0f}" if size else step


def recipe_controls(method: Method, owner: str, without: Container[str] = ()) -> dict[str, Any]:
    data = state.dataset()
    values = parameter_controls([p for p in method.parameters if p.name not in without], owner, data.kind)
    return {"method": method.id, "prepare": preparation_control(data, owner), **values}
