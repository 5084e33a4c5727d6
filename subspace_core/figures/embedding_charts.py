"""The charts that explain an embedding."""

import numpy as np

from subspace_core.arrays import Array
from subspace_core.figures import style
from subspace_core.figures.charts import axis_bars, counting_axis
from subspace_core.figures.style import Figure

_MOST_COLUMNS = 60
_MOST_DOTS = 1200


def by_axis_chart(values: Array, used: int, x_title: str, y_title: str, form: str = ".3g") -> Figure:
    bars = axis_bars(values, used) | {
        "texttemplate": f"%{{y:{form}}}" if len(values) <= 16 else "",
        "textposition": "outside",
        "cliponaxis": False,
        "hovertemplate": f"%{{x}}: %{{y:{form}}}<extra></extra>",
    }
    top = 1.25 * float(values.max(initial=0)) or 1.0
    return style.figure(
        [bars], xaxis=counting_axis(x_title, max(len(values), 4)), yaxis=style.axis(y_title, range=[0, top])
    )


def shares_by_column(shares: Array, names: tuple[str, ...], parts: tuple[str, str], left_over: Array) -> Figure:
    """Split each column's variance into an explained share and the rest, which is `left_over` in its own units."""
    shown = np.sort(
        np.argsort(-shares, kind="stable")[np.unique(np.linspace(0, len(shares) - 1, _MOST_COLUMNS).astype(int))]
    )
    labels = [style.short(names[place]) for place in shown]
    heights = shares[shown], (1 - shares[shown]) * (left_over[shown] > 0)
    traces = [
        {
            "type": "bar",
            "name": part,
            "y": height,
            "customdata": left_over[shown],
            "hovertext": labels,
            "marker": {"color": style.color(slot)},
            "hovertemplate": f"%{{hovertext}}: {part} %{{y:.1%}}"
            + ", variance %{customdata:.3g}" * (slot < 0)
            + "<extra></extra>",
        }
        for part, height, slot in zip(parts, heights, (0, -1), strict=True)
    ]
    title = f"{len(shown)} of {len(names):,} columns, from across the range" * (len(shown) < len(names))
    return style.figure(
        traces,
        barmode="stack",
        showlegend=True,
        legend={"yanchor": "middle", "y": 0.5},
        xaxis=style.axis(title, tickvals=np.arange(len(shown)), ticktext=labels, showticklabels=len(shown) <= 30),
        yaxis=style.axis("variance", tickformat=".0%", range=[0, 1]),
    )


def lengths_chart(lengths: Array, x_title: str, y_title: str, diagonal: bool = True) -> Figure:
    """Lengths in the data (first column) against lengths in the embedding. The worst pairs are always drawn."""
    worst = np.argsort(-np.abs(lengths[:, 1] - lengths[:, 0]))[: 50 * diagonal]
    shown = lengths[np.union1d(worst, np.arange(0, len(lengths), len(lengths) // _MOST_DOTS + 1))]
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": shown[:, 0].copy(),
        "y": shown[:, 1].copy(),
        "marker": {"size": 4, "color": style.color(0), "opacity": 0.5},
        "hovertemplate": "%{x:.3g} → %{y:.3g}<extra></extra>",
    }
    top = float(shown[:, 0].max())
    line = {"type": "line", "x0": 0, "y0": 0, "x1": top, "y1": top, "line": {"color": style.color(1), "width": 1}}
    return style.figure([dots], xaxis=style.axis(x_title), yaxis=style.axis(y_title), shapes=[line] * diagonal)
