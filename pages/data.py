import streamlit as st

from subspace_app import controls, dataset_controls, gallery, preview, state

shelves, shown = st.columns([11, 9], gap="medium")
problems = shown.container()
with st.sidebar:
    dataset_controls.generator_controls(problems)
    dataset_controls.reading_controls(problems)
    dataset_controls.keep_controls(problems)
    preparation = controls.preparation_control(state.dataset())
with shown:
    preview.preview(state.dataset(), preparation)
with shelves:
    gallery.gallery()
