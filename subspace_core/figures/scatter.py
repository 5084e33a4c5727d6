"""Points in two or three dimensions. Every trace's `customdata` holds its rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from subspace_core.arrays import Array
from subspace_core.embed.axes import padded
from subspace_core.figures import style
from subspace_core.figures.coloring import Coloring
from subspace_core.figures.links import Lines
from subspace_core.figures.style import Figure, Trace, rule


@dataclass(frozen=True)
class Placement:
    """Where the points go. Axes with no titles have no meaning of their own, and get no ticks."""

    coordinates: Array
    titles: Sequence[str] = ()
    captions: Sequence[tuple[float, float, str]] = ()
    stretched: bool = False  # the axes have different units, and fill the frame
    rules: tuple[float, float] | None = None  # lines across the plot, at this x and this y
    reversed: Sequence[bool] = field(default=(False, False, False))


def _trace(coordinates: Array, rows: Array, name: str, marker: dict[str, Any]) -> Trace:
    kind = "scatter3d" if coordinates.shape[1] == 3 else "scattergl"
    position = dict(zip("xyz", coordinates[rows].T, strict=False))
    return {
        "type": kind,
        "mode": "markers",
        "name": style.plain(name),
        "customdata": rows,
        "marker": marker,
        **position,
    }


def _line_trace(coordinates: Array, lines: Lines) -> Trace:
    rows = np.c_[lines.pairs, np.full(len(lines.pairs), -1)].ravel()  # a gap after each pair
    position = dict(zip("xyz", np.where(rows < 0, np.nan, coordinates[rows].T), strict=False))
    return {
        "type": "scatter3d" if coordinates.shape[1] == 3 else "scattergl",
        "mode": "lines",
        "name": lines.caption,
        "showlegend": bool(lines.caption),
        "customdata": rows,
        "line": {"color": lines.color, "width": lines.width},
        "hoverinfo": "skip",
        **position,
    }


def scatter(
    placement: Placement,
    coloring: Coloring,
    dimensions: int = 2,
    wrong: Array | None = None,
    lines: Sequence[Lines] = (),
    ring_name: str = "wrong",
) -> Figure:
    """`wrong` marks the points that get a ring, such as those in the wrong cluster."""
    coordinates = placement.coordinates[:, :dimensions]
    coordinates = padded(coordinates, max(coordinates.shape[1], 2))
    count, dimensions = coordinates.shape
    size = float(np.clip(45 / count**0.3, 2, 9))
    traces = [_line_trace(coordinates, each) for each in lines]
    if coloring.names:
        for code, (name, slot) in enumerate(zip(coloring.names, coloring.slots, strict=True)):
            symbol = style.symbol(slot).replace("triangle-up", "cross" if dimensions == 3 else "triangle-up")
            marker = {"color": style.color(slot), "symbol": symbol, "size": size}
            traces.append(_trace(coordinates, np.flatnonzero(coloring.values == code), name, marker))
    else:
        known = np.isfinite(coloring.values)
        shading = {"color": coloring.values[known], "colorscale": style.color_scale(style.VIRIDIS), "showscale": True}
        traces.append(_trace(coordinates, np.flatnonzero(known), "", shading | {"size": size}))
        if not known.all():
            traces.append(
                _trace(coordinates, np.flatnonzero(~known), "missing", {"color": style.NEUTRAL, "size": size})
            )
    if wrong is not None and wrong.any():
        ring = {"symbol": "circle-open", "size": size + 4, "color": "#444444"}
        traces.append(_trace(coordinates, np.flatnonzero(wrong), ring_name, ring))

    axes = {}
    for place, name in enumerate("xyz"[:dimensions]):
        titled = place < len(placement.titles)
        axes[f"{name}axis"] = style.axis(
            style.plain(placement.titles[place]) if titled else "",
            visible=titled,
            autorange="reversed" if placement.reversed[place] else True,
        )
    layout: dict[str, Any] = {"scene": axes | {"aspectmode": "data"}}
    if dimensions == 2:
        layout = axes | {"yaxis": axes["yaxis"] | ({} if placement.stretched else {"scaleanchor": "x"})}
        layout["shapes"] = [rule(name, place) for name, place in zip("xy", placement.rules or (), strict=False)]
    else:
        for axis in axes.values():
            del axis["automargin"]
    return style.figure(
        traces,
        showlegend=bool(coloring.title),
        legend={"title": {"text": style.plain(coloring.title)}},
        annotations=[{"x": x, "y": y, "text": text, "showarrow": False} for x, y, text in placement.captions],
        **layout,
    )
