"""Charts that explain outlier scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from subspace_core.arrays import Array
from subspace_core.figures import style
from subspace_core.figures.style import Figure

_MOST_COLUMNS = 8
_FLAGGED = style.color(6)


def reason_chart(parts: Array, seen: Array, expected: Array, names: Sequence[str], title: str) -> Figure:
    """The columns that add most to a row's distance."""
    shares = np.maximum(parts, 0) / (np.maximum(parts, 0).sum() or 1.0)
    columns = np.argsort(-shares, kind="stable")[:_MOST_COLUMNS]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shares[columns],
        "y": np.arange(len(columns)),
        "text": [f"{seen[place]:,.5g}, expected {expected[place]:,.4g}" for place in columns],
        "textposition": "auto",
        "constraintext": "none",
        "marker": {"color": style.color(0)},
        "hovertext": [style.plain(names[place]) for place in columns],
        "hoverinfo": "text",
    }
    ticks: dict[str, Any] = {"tickvals": bars["y"], "ticktext": [style.short(names[place]) for place in columns]}
    return style.figure(
        [bars],
        xaxis=style.axis(f"{title}: each column's share of its oddness", tickformat=".0%", range=[0, 1.08]),
        yaxis=style.axis(range=[max(len(columns), 4) - 0.5, -0.5], showgrid=False, **ticks),
    )


def score_histogram(scores: Array, threshold: float, selection: Array) -> Figure:
    """Both axes are logarithmic, so that a single far row shows. A bin never straddles the threshold."""
    low = max(min(np.quantile(scores, 0.01), threshold / 1.2), 0.1)
    logs, mark = np.log10(np.maximum(scores, low)), np.log10(max(threshold, low))
    width = (max(logs.max(), mark) - np.log10(low) + 0.01) / 50
    places, counts = np.unique(np.ceil((logs - mark) / width), return_counts=True)
    bars = {
        "type": "bar",
        "x": mark + (places - 0.5) * width,
        "y": counts,
        "width": 0.92 * width,
        "customdata": 10 ** (mark + (places - 0.5) * width),
        "marker": {"color": [_FLAGGED if place > 0 else style.color(0) for place in places]},
        "hovertemplate": "%{y} near %{customdata:.3g}<extra></extra>",
    }
    chosen = logs[selection[:500]]
    look = {"symbol": "triangle-up", "size": 10, "color": style.color(4)}
    marks = {"type": "scatter", "mode": "markers", "x": chosen, "y": np.full(len(chosen), 0.7), "marker": look}
    ticks = [
        m * 10.0**e
        for e in range(-3, 30)
        for m in ((1, 1.5, 2, 3, 5, 7) if width < 0.03 else (1, 3) if width < 0.1 else (1,))
    ]
    return style.figure(
        [bars, marks | {"hoverinfo": "skip"}],
        xaxis=style.axis(
            "score; the line is the threshold",
            tickvals=np.log10(ticks),
            ticktext=[f"{t:g}" for t in ticks],
            showgrid=False,
        ),
        yaxis=style.axis("rows", type="log", dtick=1, range=[-0.3, np.log10(counts.max()) + 0.15]),
        shapes=[style.rule("x", float(mark), _FLAGGED)],
    )


def detection_curve(kind: str, scores: Array, truth: Array, threshold: float) -> Figure:
    """The "roc" or the "precision" curve, with a dot at the threshold."""
    order = np.argsort(-scores, kind="stable")
    ends = np.flatnonzero(np.r_[np.diff(scores[order]) != 0, True])  # equal scores are flagged together
    found, flagged = np.r_[0, truth[order].cumsum()[ends]], np.r_[0, ends + 1]
    recall, now = found / truth.sum(), np.searchsorted(flagged, (scores > threshold).sum())
    x, y, titles = (flagged - found) / (~truth).sum(), recall, ("ordinary rows flagged", "outliers found")
    if kind == "precision":
        x, y, titles = (
            recall,
            np.r_[found[1] / flagged[1], found[1:] / flagged[1:]],
            ("outliers found", "flags that are right"),
        )
    shown, common = (
        np.unique(np.linspace(0, len(x) - 1, 1000).astype(int)),
        {"type": "scatter", "hovertemplate": "%{x:.1%}, %{y:.1%}<extra></extra>"},
    )
    line = common | {"mode": "lines", "x": x[shown], "y": y[shown], "line": {"color": style.color(0)}}
    dot = common | {"mode": "markers", "x": x[[now]], "y": y[[now]], "marker": {"color": _FLAGGED, "size": 11}}
    axes = [
        style.axis(title, tickformat=".0%", range=[-0.03, 1.05])
        for title in (f"{titles[0]}; the dot is the threshold", titles[1])
    ]
    return style.figure([line, dot], xaxis=axes[0], yaxis=axes[1])
