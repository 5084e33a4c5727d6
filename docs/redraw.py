"""Rewrite docs/methods.md from the catalog, and redraw the README's picture: python -m docs.redraw"""

from collections.abc import Sequence
from pathlib import Path

import subspace_core as sc
from subspace_core.parameters import Parameter

ROOT = Path(__file__).parent.parent


def _settings(parameters: Sequence[Parameter]) -> str:
    return ", ".join(f"`{p.name}={p.default!r}`" for p in parameters if p.name != "random_state")


def reference() -> str:
    lines = ["# Methods and generators", "", "<!-- Written by docs/redraw.py from the catalog. -->", ""]
    lines += ["`subspace-explorer run --help` explains each parameter. `None` means estimated from the data.", ""]
    lines += ["| id | use it when | parameters | estimator | source |", "|---|---|---|---|---|"]
    for m in sc.METHODS.values():
        estimator = f"`{m.estimator}`" if m.estimator else ""
        lines.append(f"| `{m.id}` | {m.use_when} | {_settings(m.parameters)} | {estimator} | {m.paper} |")
    lines += ["", "## Generators", "", "`sc.generate(id, ...)` also takes `random_state`.", ""]
    lines += ["| id | what it makes | parameters |", "|---|---|---|"]
    lines += [f"| `{name}` | {g.idea} | {_settings(g.parameters)} |" for name, g in sc.GENERATORS.items()]
    return "\n".join(lines) + "\n"


def main() -> None:
    from tests.driver import COMMAND, App, chromium, serving

    (ROOT / "docs/methods.md").write_text(reference(), encoding="utf-8")
    with serving(COMMAND, "--no-browser") as address, chromium() as browser:
        app = App(browser, address, "data")
        app.open_card("Shaded shapes")
        app.go("Cluster")
        app.press("Data")
        app.page.mouse.move(*app.spot(app.inside("main", "view.screen[0].indexOf(Math.max(...view.screen[0]))")))
        app.page.screenshot(path=ROOT / "assets/screenshot.png")


if __name__ == "__main__":
    main()
