"""The shelves of datasets to choose from, and the upload."""

import base64
import html
from contextlib import suppress

import streamlit as st

from subspace_app import sources, state, text
from subspace_app.sources import Source
from subspace_core import InputError
from subspace_core.data.readers import KINDS_OF_FILE
from subspace_core.figures.pictures import thumbnail

_LARGEST_PREVIEWED = 30_000_000  # bytes
_WHERE_TO_GET = """The two classic benchmarks may not be passed on, so get them from their owners:
the cropped **Extended Yale B** faces from [UC San Diego](http://vision.ucsd.edu/~iskwak/ExtYaleDatabase/ExtYaleB.html),
and the **Hopkins 155** tracks from [Johns Hopkins](http://www.vision.jhu.edu/data/hopkins155/).
Start the app with the folder that you unpack."""


@st.cache_data(max_entries=500, show_spinner=False)
def _face(source_id: str, _source: Source) -> tuple[str, str]:
    """Return a card's picture as HTML, and the line under its title."""
    if _source.size < 0:
        return "<i></i>", "all its images"
    if _source.size > _LARGEST_PREVIEWED:
        return "<i></i>", f"{_source.size / 1e6:,.0f} MB"
    with suppress(InputError):
        data = _source.open()
        picture = f'<img alt="" src="data:image/png;base64,{base64.b64encode(thumbnail(data)).decode()}">'
        return picture, f"{len(data):,} × {data.X.shape[1]:,}" + f" · {data.kind}" * (data.kind != "table")
    return "<i></i>", "cannot be read"


def _shelf(name: str, shelved: list[Source]) -> None:
    with st.container(horizontal=True, key=f"shelf-{name}"):
        for place, source in enumerate(shelved):
            picture, line = _face(source.id, source)
            folder, _, title = map(html.escape, source.title.rpartition("/"))
            line = f"{folder} · {line}" if folder else line
            chosen = " chosen" * (source.id == state.session().source.id)
            with st.container(key=f"card-{name}-{place}"):
                st.html(f'<div class="card{chosen}">{picture}<b>{title}</b><span>{line}</span></div>')
                st.button(
                    text.literal(source.title), f"open-{name}-{place}", on_click=state.open_source, args=(source,)
                )


def _upload(key: str) -> None:
    if files := st.session_state[key]:
        state.open_source(sources.upload_source([(file.name, file.getvalue()) for file in files]))
        st.session_state.uploads += 1  # a new, empty drop zone, which also takes the same file again once mended


def _paste() -> None:
    if pasted := st.session_state.pasted:
        state.open_source(sources.upload_source([("pasted.txt", pasted.encode())]))


def gallery() -> None:
    key = f"upload-{st.session_state.setdefault('uploads', 0)}"
    st.file_uploader(
        "Open your own tables, arrays, images, texts or video",
        help=KINDS_OF_FILE,
        accept_multiple_files=True,
        key=key,
        on_change=_upload,
        args=(key,),
    )
    launched = state.launch_path()
    shelves = {"Generated": sources.generator_sources, "Real": sources.sample_sources}
    if launched:
        shelves = {"Your folder": lambda: sources.folder_sources(launched)} | shelves
    bar = st.container(horizontal=True, horizontal_alignment="distribute")
    shelf = bar.segmented_control(
        "Shelf",
        shelves,
        default=next(iter(shelves)),
        required=True,
        key="shelf",
        label_visibility="collapsed",
        persist_state="session",
    )
    with bar.popover("Paste", icon=":material/content_paste:"), st.form("paste", clear_on_submit=True, border=False):
        st.text_area("Cells from a spreadsheet, or delimited text", key="pasted", height=160)
        st.form_submit_button("Open", on_click=_paste)
    shelved = shelves[shelf]()
    _shelf(shelf.split()[0].lower(), shelved)
    if not shelved:
        st.caption("The folder holds no file that can be read.")
    elif len(shelved) == sources.MOST_FILES:
        st.caption(f"Only the first {sources.MOST_FILES} files are shown.")
    if shelf == "Real":
        st.caption("To add your own files here, start the app with `subspace-explorer FOLDER`.")
        st.caption(_WHERE_TO_GET)
