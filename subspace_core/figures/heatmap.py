"""The affinity matrix as a picture."""

from typing import Any

import numpy as np

from subspace_core.arrays import Array, Sparse
from subspace_core.figures import style
from subspace_core.figures.style import Figure

_MOST_CELLS = 128  # along each side. Any finer, and a sparse graph's cells would be specks.


def binned(affinity: Sparse, order: Array) -> Array:
    """Return the mean weight between each two runs of rows, with the rows in `order`."""
    count = len(order)
    cells = min(count, _MOST_CELLS)
    cell = np.argsort(order) * cells // count
    pairs = np.repeat(cell, np.diff(affinity.indptr)) * cells + cell[affinity.indices]
    sizes = np.bincount(cell)
    return np.bincount(pairs, affinity.data, cells * cells).reshape(cells, cells) / np.outer(sizes, sizes)


def affinity_heatmap(affinity: Sparse, labels: Array | None = None) -> Figure:
    """Draw the rows in input order, or sorted by `labels`. The shade is the square root of a cell's weight."""
    count = affinity.shape[0]
    order = np.arange(count) if labels is None else np.argsort(labels, kind="stable")
    shades = np.sqrt(binned(affinity, order)).astype(np.float32)
    step = count / len(shades)
    traces: list[style.Trace] = [
        {
            "type": "heatmap",
            "z": shades,
            **{"x0": step / 2, "dx": step, "y0": step / 2, "dy": step},
            "zmin": 0,
            "zmax": float(np.quantile(shades[shades > 0], 0.97)) if shades.any() else 1,
            "colorscale": style.color_scale(style.WEIGHTS),
            "showscale": False,
            "hoverinfo": "skip",
        }
    ]
    if labels is not None:
        ends = np.cumsum(np.bincount(labels)).astype(float)
        starts, gap = np.r_[0, ends[:-1]], np.full(len(ends), np.nan)
        traces.append(
            {
                "type": "scatter",
                "mode": "lines",
                "x": np.c_[starts, ends, ends, starts, starts, gap].ravel(),
                "y": np.c_[starts, starts, ends, ends, starts, gap].ravel(),
                "line": {"color": style.NEUTRAL, "width": 1},
                "hoverinfo": "skip",
            }
        )
    frame: dict[str, Any] = {"constrain": "domain", "showgrid": False, "showline": True, "mirror": True, "nticks": 7}
    title = "rows, in input order" if labels is None else "rows, sorted by cluster"
    return style.figure(
        traces,
        xaxis=style.axis(title + (f" (about {step:.0f} to a cell)" if step >= 1.5 else ""), range=[0, count], **frame),
        yaxis=style.axis(range=[count, 0], scaleanchor="x", showticklabels=False, **frame),
        margin={"l": 14, "r": 8, "t": 14, "b": 8},
        meta={"order": order, "on_dark": style.color_scale(style.WEIGHTS_ON_DARK)},
    )
