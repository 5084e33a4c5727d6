"""What every page runs inside: the navigation and the style sheet."""

import streamlit as st

from subspace_app import ASSETS, ROOT, component, warm_up
from subspace_core.wording import counted

st.set_page_config("Subspace Explorer", str(ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=280)
st.logo(str(ASSETS / "logo.svg"), icon_image=str(ASSETS / "icon.svg"), size="large")
st.html(ASSETS / "style.css")
component.mount("scripts", "scripts")  # the browser fetches them meanwhile
warm_up.wait_for_opening()  # which is also importing what comes next

from subspace_app import address, inspector, slider, state  # noqa: E402

pages = [
    st.Page(ROOT / "pages/data.py", title="Data", icon=":material/dataset:"),
    st.Page(ROOT / "pages/embed.py", title="Embed", icon=":material/scatter_plot:"),
    st.Page(ROOT / "pages/cluster.py", title="Cluster", icon=":material/workspaces:", url_path="home", default=True),
    st.Page(ROOT / "pages/outliers.py", title="Outliers", icon=":material/troubleshoot:"),
    st.Page(ROOT / "pages/compare.py", title="Compare", icon=":material/compare:"),
    st.Page(ROOT / "pages/learn.py", title="Learn", icon=":material/school:"),
]
# The default page's address is "/", so a hidden page leads there from "/cluster".
alias = st.Page(lambda: st.switch_page(pages[2]), title="Cluster", url_path="cluster", visibility="hidden")
address.restore()
page, session = st.navigation([*pages, alias], position="top"), state.session()
state.enter_page(sees_outliers=page.title == "Outliers")
inspector.step_out_button()
if session.ordinary is not None and not session.focused:
    label = f"Bring back {counted(len(session.kept) - len(session.ordinary), 'outlier')}"
    st.sidebar.button(label, on_click=state.leave_out, args=(None,), icon=":material/undo:", width="stretch")
page.run()
slider.answer()
warm_up.page_is_shown()
