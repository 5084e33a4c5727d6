"""The experiments' figures, with ours beside the published ones."""

from collections.abc import Mapping, Sequence
from typing import Any

from subspace_core.arrays import Array
from subspace_core.figures import style
from subspace_core.figures.style import Figure, Trace

_ERRORS = ("#e3f1ee", "#fbd9a5", "#f7a866", "#ee7733")  # light enough for black figures
LEGEND_ABOVE = {"showlegend": True, "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}}


def error_map(errors: Array, angles: Sequence[float], counts: Sequence[int], form: str) -> Figure:
    """Cells stand at whole numbers: x is a place in `counts`, and y one in `angles`."""
    cells = {
        "type": "heatmap",
        "z": errors,
        "zmin": 0,
        "zmax": float(errors.max()) or 1,
        "colorscale": style.color_scale(_ERRORS),
        "texttemplate": f"%{{z:{form}}}",
        "textfont": {"color": "#111111"},
        "showscale": False,
        "hoverinfo": "none",
        "xgap": 2,
        "ygap": 2,
    }

    def ticks(title: str, texts: list[str]) -> dict[str, Any]:
        places = list(range(len(texts)))
        return style.axis(
            title, tickvals=places, ticktext=texts, range=[-0.5, len(texts) - 0.5], showgrid=False, ticks=""
        )

    return style.figure(
        [cells],
        xaxis=ticks("points on each subspace", list(map(str, counts))),
        yaxis=ticks("angle", [f"{angle:g}°" for angle in angles]),
    )


def error_bars(rows: Sequence[tuple[str, float, float | None]]) -> Figure:
    """A row holds a method's name, our error and the published one."""
    names, ours, published = map(list, zip(*sorted(rows, key=lambda row: -row[1]), strict=True))
    traces: list[Trace] = [
        {"type": "bar", "orientation": "h", "name": "ours", "x": ours, "y": names, "marker": {"color": style.color(0)}}
    ]
    if any(published):
        marker = {"color": style.color(1), "symbol": "diamond", "size": 11}
        traces.append(
            {"type": "scatter", "mode": "markers", "name": "published", "x": published, "y": names, "marker": marker}
        )
    else:
        traces[0] |= {"texttemplate": "%{x:.1f}", "textposition": "auto"}
    return style.figure(
        traces,
        xaxis=style.axis("error, %", rangemode="tozero"),
        yaxis=style.axis(dtick=1, showgrid=False, ticklabelstandoff=6),
        **(LEGEND_ABOVE if any(published) else {}),
    )


def curves(series: Mapping[str, Sequence[tuple[Any, ...]]], x_title: str, y_title: str) -> Figure:
    """A series has rows of x, our figure and the published one, which is drawn dotted in the same colour."""
    traces: list[Trace] = []
    for slot, (name, rows) in enumerate(series.items()):
        x, ours, published = map(list, zip(*rows, strict=True))
        look = {"type": "scatter", "mode": "lines+markers", "x": x}
        line = {"color": style.color(slot), "width": 3}
        traces.append(look | {"name": name, "y": ours, "line": line, "marker": {"size": 9}})
        if any(published):
            hollow = {"size": 10, "symbol": "diamond-open"}
            dotted = {"name": "published", "y": published, "line": line | {"dash": "dot"}, "marker": hollow}
            traces.append(look | dotted | {"showlegend": False})
    return style.figure(
        traces,
        xaxis=style.axis(f"{x_title}; dotted lines are the published figures", tickvals=x),
        yaxis=style.axis(y_title, rangemode="tozero"),
        **LEGEND_ABOVE,
    )
