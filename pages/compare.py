from typing import Any

import streamlit as st

from subspace_app import state
from subspace_app.compare import side_by_side, sweeping
from subspace_app.controls import KEPT

state.follow_to_workbench()
modes = {"Side by side": side_by_side.show, "Sweep": sweeping.show}
switch: dict[str, Any] = {"required": True, "label_visibility": "collapsed", "width": "stretch", **KEPT}
with st.sidebar:
    mode = st.segmented_control("How", modes, default="Side by side", key="compare-how", **switch)
    st.session_state.setdefault("compare-what", "clusters")
    titles = state.WORKBENCHES
    yields = st.segmented_control("What", titles, format_func=titles.__getitem__, key="compare-what", **switch)
modes[mode](yields)
