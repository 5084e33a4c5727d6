"""One HTML file that works offline."""

from collections.abc import Iterable
from html import escape
from importlib.metadata import version

from subspace_core.figures.overview import plotly_figures
from subspace_core.measures import MEASURES
from subspace_core.result import Result

_STYLE = """body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.45 sans-serif; color: #1b2430; }
main, .facts { display: grid; grid-template-columns: repeat(auto-fit, minmax(26rem, 1fr)); gap: 0 2rem; }
th { padding-right: 1.5rem; font-weight: normal; color: #566; text-align: left; } h2 { font-size: 1.1rem; }"""


def _table(title: str, rows: Iterable[tuple[str, object]]) -> str:
    lines = "".join(f"<tr><th>{escape(name)}</th><td>{escape(str(value))}</td></tr>" for name, value in rows)
    return f"<section><h2>{title}</h2><table>{lines}</table></section>"


def report_html(result: Result) -> str:
    data, method = result.data, result.method
    measures = ((MEASURES[name].title, format(value, MEASURES[name].format)) for name, value in result.measures.items())
    options = {"full_html": False, "config": {"showSendToCloud": False, "displaylogo": False}, "default_height": 420}
    figures = "".join(
        f"<section><h2>{title}</h2>{figure.to_html(include_plotlyjs=not place, **options)}</section>"
        for place, (title, figure) in enumerate(plotly_figures(result).items())
    )
    return f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(data.name)}</title>
<style>{_STYLE}</style>
<h1>{escape(method.title)}: {escape(data.name)}</h1>
<p>{len(data):,} rows of {data.X.shape[1]:,} columns. {escape(" ".join(data.notes + result.notes))}</p>
<div class="facts">{_table("Measures", measures)}{_table("Parameters", result.used.items())}</div>
<main>{figures}</main>
<h2>Sources</h2><p>{escape(method.idea)} Method: {escape(method.paper)}.
Software: Subspace Explorer {version("subspace-explorer")}.</p></html>"""
