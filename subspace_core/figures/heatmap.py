"""Matrices over the rows, as pictures. `layout.meta.order` says which row stands where."""

from typing import Any

import numpy as np

from subspace_core.arrays import Array, Sparse
from subspace_core.figures import style
from subspace_core.figures.style import Figure, Trace
from subspace_core.measures.graph import mean_weights
from subspace_core.result import MatrixSample

_MOST_CELLS = 128  # along each side. Any finer, and a sparse graph's cells would be specks.


Window = tuple[int, int, int]  # the first column, the first row, and how many of each


def _shades(matrix: Sparse, order: Array, window: Window) -> Array:
    """The signed square root of the mean weight between each two runs of rows, with the rows in `order`."""
    left, top, span = window
    if span < len(order):
        matrix, order = matrix[order[top : top + span]][:, order[left : left + span]], np.arange(span)
    means = mean_weights(matrix, order, _MOST_CELLS)
    return np.sign(means) * np.sqrt(np.abs(means))


def _heatmap(shades: Array, order: Array, title: str, more: list[Trace], window: Window | None, **look: Any) -> Figure:
    left, first, span = window or (0, 0, len(order))
    step = span / len(shades)
    top = float(np.quantile(np.abs(shades[shades != 0]), 0.97)) if shades.any() else 1.0
    signed = bool(shades.min() < 0)
    light, dark = (
        (*style.NEGATIVE, *colors) if signed else colors for colors in (style.WEIGHTS, style.WEIGHTS_ON_DARK)
    )
    trace = {
        "type": "heatmap",
        "z": shades.astype(np.float32),
        **{"x0": left + step / 2, "dx": step, "y0": first + step / 2, "dy": step},
        "zmin": -top if signed else 0,
        "zmax": top,
        "colorscale": style.color_scale(light),
        "showscale": False,
        "hoverinfo": "skip",
    }
    frame: dict[str, Any] = {"constrain": "domain", "showgrid": False, "showline": True, "mirror": True, "nticks": 7}
    return style.figure(
        [trace | look, *more],
        xaxis=style.axis(title + "; orange is negative" * signed, range=[left, left + span], **frame),
        yaxis=style.axis(range=[first + span, first], scaleanchor="x", showticklabels=False, ticks="", **frame),
        margin={"l": 14, "r": 8, "t": 14, "b": 8},
        meta={"order": order, "window": window, "on_dark": style.color_scale(dark)},
    )


def _sparse_heatmap(
    matrix: Sparse, keys: Array | None, sorted_by: str, more: list[Trace], window: Window | None
) -> Figure:
    count = matrix.shape[0]
    order = np.arange(count) if keys is None else np.argsort(keys, kind="stable")
    title = "rows in input order" if keys is None else f"rows by {sorted_by}"
    window = window or (0, 0, count)
    title += f", {window[2] / _MOST_CELLS:,.0f} to a cell; scroll to zoom" * (window[2] >= 1.5 * _MOST_CELLS)
    return _heatmap(_shades(matrix, order, window), order, title, more, window)


def affinity_heatmap(affinity: Sparse, labels: Array | None = None, window: Window | None = None) -> Figure:
    """Draw the rows in input order, or sorted by `labels` with a frame around each cluster."""
    if labels is None:
        return _sparse_heatmap(affinity, None, "", [], window)
    ends = np.cumsum(np.bincount(labels)).astype(float)
    starts, gap = np.r_[0, ends[:-1]], np.full(len(ends), np.nan)
    frames = {
        "type": "scatter",
        "mode": "lines",
        "x": np.c_[starts, ends, ends, starts, starts, gap].ravel(),
        "y": np.c_[starts, starts, ends, ends, starts, gap].ravel(),
        "line": {"color": style.NEUTRAL, "width": 1},
        "hoverinfo": "skip",
    }
    return _sparse_heatmap(affinity, labels, "cluster", [frames], window)


def weights_heatmap(weights: Sparse, first_axis: Array | None, window: Window | None) -> Figure:
    return _sparse_heatmap(weights, first_axis, "first axis", [], window)


def sample_heatmap(sample: MatrixSample) -> Figure:
    title = "rows by first axis" + f", {len(sample.values)} shown" * (len(sample.values) < len(sample.order))
    return _heatmap(
        sample.values,
        sample.order,
        title,
        [],
        None,
        showscale=True,
        colorbar={"thickness": 8, "outlinewidth": 0, "len": 0.7},
    )
