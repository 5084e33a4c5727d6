"""The entry point for `streamlit run app.py`."""

import streamlit as st

from subspace_app import SHELL, parcels
from subspace_app.warm_up import lifespan

app = st.App(SHELL, lifespan=lifespan, routes=[parcels.ROUTE])
