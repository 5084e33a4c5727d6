"""Colours, and the plain dicts that figures are made of.

Figures are plotly's own JSON. Building them as dicts skips its validation, which would take longer than a run.
"""

import html
from typing import Any, TypeAlias

Figure: TypeAlias = dict[str, Any]
Trace: TypeAlias = dict[str, Any]

# From Okabe and Ito's and Paul Tol's palettes for colour-blind readers; each shows on white and on near-black.
COLORS = (
    *("#0077bb", "#ee7733", "#009988", "#cc79a7", "#e6b800", "#56b4e9"),
    *("#cc3311", "#8a6fdf", "#999933", "#aa4499", "#8c6d53", "#66ccaa"),
)
SYMBOLS = ("circle", "square", "diamond", "triangle-up")
NEUTRAL = "#8b929c"
VIRIDIS = ("#482878", "#3e4989", "#31688e", "#26828e", "#1f9e89", "#35b779", "#6ece58", "#b5de2b", "#fde725")
WEIGHTS = ("rgba(0,119,187,0)", "#5aa7d6", "#1565a8", "#0a2350")
WEIGHTS_ON_DARK = ("rgba(0,119,187,0)", "#2b7fc0", "#7fd0f0", "#ffffff")
NEGATIVE = ("#b5340b", "#ee7733", "#f0a070")
SIGNED = ("#0b5394", "#6fb1dc", "#f4f4f2", "#f0a070", "#b5340b")


def color(slot: int) -> str:
    return COLORS[slot % len(COLORS)] if slot >= 0 else NEUTRAL


def symbol(slot: int) -> str:
    """Once the colours run out, the shapes change."""
    return SYMBOLS[max(slot, 0) // len(COLORS) % len(SYMBOLS)]


def color_scale(colors: tuple[str, ...]) -> list[list[Any]]:
    return [[place / (len(colors) - 1), shade] for place, shade in enumerate(colors)]


def plain(text: object) -> str:
    """Keep the user's text from being read as plotly's markup."""
    return html.escape(str(text), quote=False)


def short(name: str) -> str:
    """A column's name for a tick. Both ends stay, since related names often differ only at one."""
    return plain(name if len(name) <= 16 else f"{name[:9]}…{name[-6:]}")


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    return {"title": {"text": title}, "zeroline": False, "automargin": True} | more


def rule(axis: str, place: float, shade: str = NEUTRAL) -> dict[str, Any]:
    """A dotted line across the plot, at `place` on the "x" or "y" axis."""
    other = "y" if axis == "x" else "x"
    ends = {f"{axis}0": place, f"{axis}1": place, f"{other}0": 0, f"{other}1": 1, f"{other}ref": "paper"}
    return {"type": "line", "line": {"color": shade, "dash": "dot", "width": 2}} | ends


def figure(traces: list[Trace], **layout: Any) -> Figure:
    return {"data": traces, "layout": {"showlegend": False, "margin": {"l": 8, "r": 8, "t": 8, "b": 8}} | layout}
