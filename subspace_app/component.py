"""The one Streamlit component that draws every view. It imports little, so that a page can use it at once."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import plotly
import streamlit as st
from streamlit.components.v1 import declare_component

from subspace_app import ASSETS

_LOADER = """export default function (component) {
  import(new URL(component.data.urls.views, document.baseURI)).then((views) => views.update(component));
}"""
_component = st.components.v2.component("linked_view", js=_LOADER, isolate_styles=False)


@cache
def _version() -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted((ASSETS / "view").iterdir())))).hexdigest()[:8]


@cache
def _urls() -> dict[str, str]:
    """Have Streamlit serve our scripts and plotly.js, under names that change when they do."""
    views = declare_component(f"views_{_version()}", path=ASSETS / "view")
    library = declare_component(f"plotly_{plotly.__version__}", path=Path(plotly.__file__).parent / "package_data")
    return {"views": f"component/{views.name}/main.js", "plotly": f"component/{library.name}/plotly.min.js"}


def mount(key: str, kind: str, stamp: tuple[str, float] = ("", 0), content: Any = None, **callbacks: Any) -> Any:
    data = {"kind": kind, "dataset": stamp[0], "since": stamp[1], "urls": _urls(), "content": content}
    return _component(key=f"view-{key}", data=data, **callbacks)
