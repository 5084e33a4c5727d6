import streamlit as st

from subspace_app import ASSETS
from subspace_app.learn import contents, experiments, lesson

st.html(ASSETS / "learn.css")
with st.container(key="learn"):
    with st.container(key="learn-head", horizontal=True, vertical_alignment="center"):
        heading = st.empty()
        chosen = contents.choose()
    if chosen == contents.EXPERIMENTS:
        experiments.show(heading)
    else:
        lesson.show(chosen, contents.files()[chosen], heading)
