"""The small charts that explain a result."""

import math
from typing import Any

import numpy as np

from subspace_core.arrays import Array
from subspace_core.figures import style
from subspace_core.figures.coloring import Coloring
from subspace_core.figures.style import Figure

_MOST_LOADINGS = 40


def counting_axis(title: str, count: int) -> dict[str, object]:
    return style.axis(
        title, dtick=1 if count <= 24 else 5 * (count // 80 + 1), range=[0.4, count + 0.6], showgrid=False
    )


def spectrum_chart(values: Array, used: int) -> Figure:
    """The Laplacian's smallest eigenvalues, with the `used` ones in colour."""
    values = values[: max(2 * used, 15)]
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": np.arange(1, len(values) + 1),
        "y": np.sqrt(values),  # the gaps that matter are among the smallest
        "customdata": values,
        "marker": {"size": 9, "color": [style.color(0 if place < used else -1) for place in range(len(values))]},
        "hovertemplate": "λ<sub>%{x}</sub> = %{customdata:.3g}<extra></extra>",
    }
    return style.figure(
        [trace],
        xaxis=counting_axis(
            f"the Laplacian's smallest eigenvalues; a jump after the first {used} is a clear cut", len(values)
        ),
        yaxis=style.axis("√eigenvalue"),
        shapes=[style.rule("x", used + 0.5, style.color(1))],
    )


def dimensions_chart(profiles: Array, dimensions: Array, clusters: Coloring, title: str, beyond: int) -> Figure:
    """A line for each cluster, with a large dot `beyond` places past its dimension."""
    shown = min(profiles.shape[1], 2 * int(dimensions.max()) + 4)
    places = np.arange(1, shown + 1)
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "x": places,
            "y": values[:shown],
            "line": {"color": style.color(slot), "width": 1.5},
            "marker": {"size": np.where(places == dimension + beyond, 11, 4)},
            "hovertemplate": f"cluster {label}, dimension {dimension}<br>value %{{x}}: %{{y:.3g}}<extra></extra>",
        }
        for label, (values, dimension, slot) in enumerate(zip(profiles, dimensions, clusters.slots, strict=True))
    ]
    return style.figure(
        traces,
        xaxis=counting_axis(title, shown),
        yaxis=style.axis("relative size", rangemode="tozero"),
    )


def axis_bars(values: Array, used: int) -> style.Trace:
    """A bar for each axis, with the `used` ones in colour."""
    places = np.arange(1, len(values) + 1)
    colors = [style.color(0 if place <= used else -1) for place in places]
    return {"type": "bar", "x": places, "y": values, "marker": {"color": colors}}


def scree_chart(shares: Array, used: int) -> Figure:
    bars = axis_bars(shares, used) | {"hovertemplate": "axis %{x}: %{y:.2%}<extra></extra>"}
    running = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": bars["x"],
        "y": np.cumsum(shares),
        "line": {"color": style.color(1)},
        "hovertemplate": "first %{x} together: %{y:.2%}<extra></extra>",
    }
    return style.figure(
        [bars, running],
        xaxis=counting_axis("axis; the line is the running total", len(shares)),
        yaxis=style.axis("variance", tickformat=".0%", range=[0, 1.05]),
    )


def signed_heatmap(values: Array, **more: object) -> style.Trace:
    limit = float(np.nanmax(np.abs(values))) or 1.0
    scale = {"zmin": -limit, "zmax": limit, "colorscale": style.color_scale(style.SIGNED)}
    return {"type": "heatmap", "z": values, "colorbar": {"thickness": 10, "outlinewidth": 0}} | scale | more


def loadings_chart(loadings: Array, names: tuple[str, ...], axis_names: tuple[str, ...]) -> Figure:
    """Each axis's weight on each column, for the columns that weigh most."""
    shown = np.sort(np.argsort(-np.abs(loadings).max(axis=0), kind="stable")[:_MOST_LOADINGS])
    labels = [style.short(names[place]) for place in shown]
    trace = signed_heatmap(
        loadings[:, shown],
        y=[name.partition(" (")[0] for name in axis_names[: len(loadings)]]
        or [f"dim {place + 1}" for place in range(len(loadings))],
        text=[labels] * len(loadings),
        hovertemplate="%{text} on %{y}: %{z:.3f}<extra></extra>",
        texttemplate="%{z:.2f}" if len(shown) <= 13 and len(loadings) <= 5 else "",
        xgap=1,
        ygap=1,
    )
    title = f"the {len(shown)} heaviest of {len(names):,} columns" * (len(shown) < len(names))
    return style.figure(
        [trace],
        xaxis=style.axis(title, tickvals=np.arange(len(shown)), ticktext=labels, showgrid=False),
        yaxis=style.axis(autorange="reversed", showgrid=False),
    )


def montage(rows: Array, image_shape: tuple[int, int], across: int) -> Array:
    """Lay rows out as images, `across` to a line, with NaN between them."""
    height, width = image_shape
    lines = math.ceil(len(rows) / across)
    tiles = np.full((lines * across, height + 1, width + 1), np.nan, np.float32)
    tiles[: len(rows), :height, :width] = rows.reshape(-1, height, width)
    return tiles.reshape(lines, across, height + 1, width + 1).swapaxes(1, 2).reshape(lines * (height + 1), -1)


def image_axes(title: str) -> dict[str, object]:
    bare: dict[str, Any] = {"showgrid": False, "showticklabels": False, "ticks": "", "constrain": "domain"}
    return {"xaxis": style.axis(title, **bare), "yaxis": style.axis(autorange="reversed", scaleanchor="x", **bare)}


def loading_images(loadings: Array, image_shape: tuple[int, int]) -> Figure:
    shown = loadings[:10]
    trace = signed_heatmap(montage(shown, image_shape, min(len(shown), 5)), hoverinfo="skip")
    return style.figure([trace], **image_axes("each axis as an image, in reading order"))
