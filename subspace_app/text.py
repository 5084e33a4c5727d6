"""Showing text that may hold the user's own words, which must never be read as Markdown or HTML."""

import html
import re
from collections.abc import Iterable

import streamlit as st


def literal(text: str) -> str:
    """For widget labels, which take only Markdown. The word joiner stops links and :shortcodes: from forming."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda match: f"\\{match[0]}" + "\u2060" * (match[0] in ":@.-<>"), text)


def problem(message: object) -> None:
    st.html(f'<div class="problem" role="alert">{html.escape(str(message))}</div>')


def notes_html(sentences: Iterable[str]) -> str:
    return f'<div class="notes">{html.escape(" ".join(sentences))}</div>'


def heading_html(title: str, detail: str) -> str:
    return f'<div class="heading"><b>{html.escape(title)}</b><span>{html.escape(detail)}</span></div>'
