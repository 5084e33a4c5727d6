"""Bold, plain marks for figures that are seen from far away. They take points in two or three dimensions."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from subspace_core.arrays import Array, Sparse
from subspace_core.figures import style
from subspace_core.figures.style import Figure, Trace

INK = "#1b2430"  # the view swaps it for the theme's text colour
WRONG = "#e0245e"
FAINT = "rgba(139,146,156,0.45)"
BLUE, ORANGE, GREEN = style.COLORS[:3]


def tint(color: str, opacity: float) -> str:
    return f"rgba({','.join(str(int(color[at : at + 2], 16)) for at in (1, 3, 5))},{opacity})"


def _trace(points: ArrayLike, mode: str, **look: Any) -> Trace:
    columns = np.atleast_2d(np.asarray(points, float)).T
    kind = "scatter3d" if len(columns) == 3 else "scatter"
    return {"type": kind, "mode": mode, "hoverinfo": "skip", **dict(zip("xyz", columns, strict=False)), **look}


def dots(points: ArrayLike, color: Any = BLUE, size: Any = 8, **marker: Any) -> Trace:
    return _trace(points, "markers", marker={"color": color, "size": size, "line": {"width": 0}} | marker)


def by_group(points: Array, groups: Array, size: Any = 8, **marker: Any) -> Trace:
    return dots(points, [style.color(group) for group in groups], size, **marker)


def by_value(points: Array, values: Array, size: float = 8) -> list[Trace]:
    """In bands of one colour each, which plotly draws sooner than a colour for every point."""
    colors = style.VIRIDIS[1:]
    bands = np.digitize(values, np.linspace(values.min(), values.max(), len(colors) + 1)[1:-1])
    return [dots(points[bands == band], colors[band], size) for band in np.unique(bands)]


def rings(points: ArrayLike, color: str = INK, size: float = 18) -> Trace:
    return dots(points, color, size, symbol="circle-open", line={"width": 2.5}, opacity=1)


def line(points: ArrayLike, color: str = INK, width: float = 3, dash: str = "solid", fill: str = "") -> Trace:
    trace = _trace(points, "lines", line={"color": color, "width": width, "dash": dash})
    return trace | ({"fill": "toself", "fillcolor": fill} if fill else {})


def segments(starts: Array, ends: Array, color: str = FAINT, width: float = 1) -> Trace:
    starts, ends = np.broadcast_arrays(starts, ends)
    return line(np.stack([starts, ends, np.full(ends.shape, np.nan)], axis=1).reshape(-1, ends.shape[1]), color, width)


def links(points: Array, pairs: Array, color: str = FAINT, width: float = 1) -> Trace:
    return segments(points[pairs[:, 0]], points[pairs[:, 1]], color, width)


def pairs_of(graph: Sparse) -> Array:
    return np.transpose(sparse.triu(abs(graph) + abs(graph).T).nonzero())


def words(points: ArrayLike, texts: Sequence[str], color: Any = INK, position: Any = "middle center") -> Trace:
    return _trace(points, "text", text=list(texts), textfont={"color": color}, textposition=position)


def direction(degrees: float | Array) -> Array:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def degrees_of(vector: Array) -> float:
    """The slope of the line along `vector`, from 0 to 180."""
    return float(np.degrees(np.arctan2(vector[1], vector[0])) % 180)


def circle(radius: float = 1.0, count: int = 120) -> Array:
    turns = np.linspace(0, 2 * np.pi, count + 1)
    return radius * np.c_[np.cos(turns), np.sin(turns)]


def space(traces: list[Trace], around: ArrayLike | None = None, camera: tuple[float, float] = (0.5, 0.35)) -> Figure:
    """Equal scales and no axes. The frame holds still `around` some points; `camera` is a yaw and a pitch for 3D."""
    if traces[0]["type"] == "scatter3d":
        return style.figure(traces, scene={"aspectmode": "data"}, meta={"camera": camera})
    axes = {"xaxis": style.axis(visible=False), "yaxis": style.axis(visible=False, scaleanchor="x")}
    if around is not None:
        for axis, values in zip(axes.values(), np.transpose(around), strict=True):
            room = 0.05 * np.ptp(values)
            axis["range"] = [values.min() - room, values.max() + room]
    return style.figure(traces, **axes)


def chart(traces: list[Trace], x: dict[str, Any], y: dict[str, Any], **layout: Any) -> Figure:
    """`x` and `y` hold an axis's title and whatever else plotly takes."""
    return style.figure(traces, xaxis={"nticks": 6} | style.axis(**x), yaxis={"nticks": 5} | style.axis(**y), **layout)


def bars(x: Any, y: Any, color: Any = BLUE, **look: Any) -> Trace:
    return {"type": "bar", "x": x, "y": y, "marker": {"color": color}, "hoverinfo": "skip"} | look


def cells(values: Array, colors: tuple[str, ...], low: float, high: float, **look: Any) -> Trace:
    scale = {"zmin": low, "zmax": high, "colorscale": style.color_scale(colors), "showscale": False}
    return {"type": "heatmap", "z": values, "hoverinfo": "skip"} | scale | look


def picture(traces: list[Trace], square: bool = True) -> Figure:
    """A matrix or an image, with its first row on top."""
    height, width = traces[0]["z"].shape
    frame: dict[str, Any] = {"visible": False, "constrain": "domain"}
    upright = frame | {"range": [height - 0.5, -0.5]} | ({"scaleanchor": "x"} if square else {})
    return chart(traces, frame | {"range": [-0.5, width - 0.5]}, upright)


def weights_picture(weights: Sparse, groups: Array) -> Figure:
    """The rows go by group. Weight between two groups is red."""
    order = np.argsort(groups, kind="stable")
    shades, same = np.sqrt(np.abs(weights.toarray()))[np.ix_(order, order)], groups[order, None] == groups[order]
    colors = (WRONG, tint(WRONG, 0.75), tint(style.NEUTRAL, 0.06), tint("#2b8bcb", 0.75), "#2b8bcb")
    top = float(np.quantile(shades[shades > 0], 0.9))
    ends = np.r_[0, np.cumsum(np.unique(groups, return_counts=True)[1])] - 0.5
    frames = [line([(a, a), (a, b), (b, b), (b, a), (a, a)], FAINT, 1.5) for a, b in pairwise(ends)]
    return picture([cells(np.where(same, shades, -shades), colors, -top, top), *frames])
